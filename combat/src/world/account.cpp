// Explains an attribute: each layer, and each source in it.
#include <stdexcept>

#include "world/systems.hpp"

namespace fray {
namespace {

std::string name_of(const Systems& s, EntityId entity, AttributeSheet::Source source) {
  const auto number = static_cast<std::uint32_t>(source);
  switch (static_cast<Stats::Origin>(source >> 32U)) {
    case Stats::Origin::archetype: return "archetype " + s.context.archetype(entity).key;
    case Stats::Origin::kit: return s.books.contributor(entity, number);
    case Stats::Origin::effect: return "effect " + s.influence.contributor(entity, number).key;
    default: return "host source " + std::to_string(number);
  }
}

/// What the primary attributes give it.
std::vector<Account::Part> derived_parts(const Systems& s, const AttributeSheet& sheet, const Attribute& attribute) {
  std::vector<Account::Part> parts;
  parts.reserve(attribute.from.size() + 1);
  for (const auto& [primary, factor] : attribute.from) {
    parts.push_back({"from " + s.context.rules->attributes[primary].key, sheet[primary] * factor});
  }
  if (attribute.script) {
    const auto result = s.context.hooks->derive(*attribute.script, sheet.values());
    parts.push_back({"its script", std::holds_alternative<double>(result) ? std::get<double>(result) : 0});
  }
  return parts;
}

}  // namespace

Account World::account(EntityId entity, AttributeId attribute) const {
  const Systems& s = *systems_;
  Account account{.value = this->attribute(entity, attribute)};

  const AttributeSheet& sheet = s.stats.sheet(entity);
  const Attribute& row = s.context.rules->attributes[attribute];
  const auto& own = s.context.archetype(entity).attributes;
  account.base = own.contains(attribute) ? own.at(attribute) : row.base;

  double start = account.base;
  if (!row.primary()) {
    for (const auto& part : account.layers.emplace_back(Account::Layer{0, derived_parts(s, sheet, row)}).parts)
      start += part.flat;
  }
  for (const auto& [source, modifier] : sheet.entries(attribute)) {
    if (account.layers.empty() || account.layers.back().layer != modifier.layer)
      account.layers.push_back({modifier.layer});
    account.layers.back().parts.push_back({name_of(s, entity, source), modifier.flat, modifier.percent});
  }

  for (Account::Layer& layer : account.layers) layer.result = sheet.merge(attribute, start, layer.layer);
  return account;
}

}  // namespace fray
