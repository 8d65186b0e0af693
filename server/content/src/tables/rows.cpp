#include "tables/rows.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace fray::content {
namespace {

constexpr std::uint32_t kMaxLayer = 65'535;
constexpr double kLargestPercent = 1000;
constexpr double kFastest = 1000;

std::optional<AttributeId> read_power(const Field& field, const Loading& loading) {
  if (field) return field.reference(loading.attributes);

  if (!loading.power && !loading.power_spoilt) {
    field.require(R"(with a `percent`, as game.toml has no `damage.power` and there is no attribute "attack")");
  }
  return loading.power;
}

}  // namespace

std::vector<Field> declare_rows(const Field& file, Keys& keys, std::size_t limit) {
  auto entries = file.sorted_entries();
  if (file.spoilt()) keys.mark_incomplete();
  if (entries.size() > limit) {
    file.error(fmt::format("has more rows than the limit of {}", limit));
    keys.mark_incomplete();
    return {};
  }

  std::vector<Field> rows;
  for (Field& entry : entries) {
    if (entry.is(Value::Kind::table)) {
      if (!keys.find(entry.key())) keys.add(entry.key());
      rows.push_back(std::move(entry));
    } else {
      entry.error("is not a row: a row starts with its key in single brackets, [like_this], and its fields follow");
      keys.mark_incomplete();
    }
  }
  return rows;
}

std::vector<std::string> read_formerly(const Field& field, std::string_view key, Keys& keys) {
  std::vector<std::string> formerly;
  for (const Field& item : field.list(kMaxItems)) {
    const auto name = item.name();
    if (!name) continue;

    if (const auto owner = keys.find(*name)) {
      item.error(fmt::format(R"("{}" already names the {} "{}")", *name, keys.noun(), keys.current()[*owner]));
    } else {
      keys.add_former(*name, keys.find(key).value_or(0));
      formerly.push_back(*name);
    }
  }
  return formerly;
}

Range attribute_range(AttributeId attribute) {
  if (attribute == kMaxHealth) return {0, kLargest};
  if (attribute == kSpeed) return {0, kFastest};
  return {-kLargest, kLargest};
}

std::vector<Modifier> read_modifiers(const Field& field, const Loading& loading) {
  std::vector<Modifier> modifiers;
  for (const Field& item : field.list(kMaxItems)) {
    const Record row{item, {"attribute", "layer", "flat", "percent"}};
    if (!row["flat"] && !row["percent"]) row.error("needs `flat` or `percent`");

    modifiers.push_back({.attribute = row["attribute"].require().reference(loading.attributes).value_or(kMaxHealth),
                         .layer = row["layer"].whole(0, kMaxLayer).value_or(0),
                         .flat = row["flat"].fraction({-kLargest, kLargest}).value_or(0),
                         .percent = row["percent"].fraction({-1, kLargestPercent}).value_or(0)});
  }
  return modifiers;
}

std::optional<Amount> read_amount(const Record& row, const Loading& loading) {
  if (row["damage"] && !row["damage"].spoilt()) row["heal"].forbid("beside `damage`: give one of the two");

  const Field& field = row["damage"] ? row["damage"] : row["heal"];
  if (!field) return std::nullopt;

  Amount amount{.kind = row["damage"] ? Amount::Kind::damage : Amount::Kind::heal};
  if (!field.is(Value::Kind::table)) {
    amount.flat = field.number({0, kLargest}).value_or(0);
    return amount;
  }

  const Record parts{field, {"power", "percent", "flat"}};
  amount.percent = parts["percent"].fraction({0, kLargestPercent}).value_or(0);
  amount.flat = parts["flat"].number({0, kLargest}).value_or(0);
  if (!parts["percent"]) {
    parts["power"].forbid("without a `percent`");
    if (!parts["power"] && !parts["flat"]) parts.error("needs `flat` or `percent`");
  } else if (!parts["percent"].spoilt()) {
    amount.power = read_power(parts["power"], loading);
  }
  return amount;
}

std::optional<ScriptId> read_script(const Field& field, const Loading& loading) {
  const auto written = field.name();
  if (!written) return std::nullopt;

  // A script's whole path is too many letters from its name for the usual suggestion.
  std::string name = *written;
  std::ranges::replace(name, '\\', '/');
  if (name.starts_with("scripts/")) name.erase(0, name.find('/') + 1);
  if (name.ends_with(".lua")) name.erase(name.rfind('.'));
  if (loading.scripts.find(*written) || !loading.scripts.find(name)) return field.reference(loading.scripts);

  field.error(fmt::format(R"(there is no script "{}" (did you mean "{}"?))", *written, name));
  return std::nullopt;
}

std::optional<ScriptId> read_stage_script(const Record& row, Loading& loading) {
  const auto script = read_script(row["script"], loading);
  if (script) loading.game.scripts[static_cast<std::size_t>(*script)].stages = true;

  if (!row["damage"] && !row["heal"]) {
    row["script"].forbid("without an amount to work on: add `damage = 0` or `heal = 0`");
  }
  return script;
}

}  // namespace fray::content
