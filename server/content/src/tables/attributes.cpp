// attributes.toml, and resources.toml, whose rows are pools that attributes size.
#include <fmt/core.h>

#include "tables/rows.hpp"

namespace fray::content {
namespace {

void read_limits(const Record& row, AttributeId id, Attribute& attribute) {
  Range range = attribute_range(id);
  attribute.base = read_attribute_value(row["base"], id, range).value_or(attribute.base);

  // A base of no health is of use with `from`, but the result is never less than 1.
  range.min = std::max(range.min, attribute.min);
  attribute.min = read_attribute_value(row["min"], id, range).value_or(range.min);
  attribute.max = read_attribute_value(row["max"], id, range).value_or(range.max);
  if (attribute.min > attribute.max) row["max"].error(fmt::format("is less than `min`, which is {}", attribute.min));
}

}  // namespace

void read_attributes(const Field& file, Loading& loading) {
  std::vector<Attribute> attributes{loading.rules.attributes.begin(), loading.rules.attributes.end()};
  attributes[static_cast<std::size_t>(kSpeed)].max = attribute_range(kSpeed).max;
  for (const auto& built_in : attributes) loading.attributes.add(built_in.key);

  const auto rows = declare_rows(file, loading.attributes, kMaxCostlyRows);
  attributes.resize(loading.attributes.current().size());

  // A `from` may name a row that is further on, or use its former key, so those are read last.
  std::map<std::uint32_t, Field> shares;
  std::vector<bool> secondary(attributes.size());
  for (const Field& field : rows) {
    const Record row{field, {"formerly", "base", "min", "max", "from", "script"}};
    const std::uint32_t index = loading.attributes.find(field.key()).value_or(0);
    Attribute& attribute = attributes[index];

    attribute.key = field.key();
    attribute.formerly = read_formerly(row["formerly"], field.key(), loading.attributes);
    read_limits(row, AttributeId{index}, attribute);

    attribute.script = read_script(row["script"], &lua::Script::derives, loading);

    secondary[index] = row["from"].is(Value::Kind::table) || attribute.script.has_value();
    shares.emplace(index, row["from"]);
  }

  for (const auto& [index, from] : shares) {
    for (const auto& [primary, share] : by_reference(from, loading.attributes)) {
      if (secondary[static_cast<std::size_t>(primary)]) {
        share.error("is not a primary attribute, as it has a `from` or a `script` of its own");
      }
      attributes[index].from.push_back({primary, share.fraction({-kLargest, kLargest}).value_or(0)});
    }
  }

  loading.rules.attributes = {};
  for (auto& attribute : attributes) loading.rules.attributes.add(std::move(attribute));
}

void read_resources(const Field& file, Loading& loading) {
  for (const Field& field : declare_rows(file, loading.resources, kMaxCostlyRows)) {
    const Record row{field, {"formerly", "max", "regen"}};

    loading.rules.resources.add({.key = field.key(),
                                 .formerly = read_formerly(row["formerly"], field.key(), loading.resources),
                                 .max = row["max"].require().reference(loading.attributes).value_or(kMaxHealth),
                                 .regen = row["regen"].reference(loading.attributes)});
  }
}

}  // namespace fray::content
