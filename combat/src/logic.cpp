#include <algorithm>
#include <stdexcept>
#include <utility>

#include <fray/combat/logic.hpp>

namespace fray {
namespace {

PropertyId property_named(const Rules& rules, std::string_view key) {
  const auto id = rules.properties.find(key);
  if (!id) throw std::invalid_argument("there is no property \"" + std::string{key} + '"');
  return *id;
}

}  // namespace

bool MessageKind::fits(const Value& body) const {
  if (!body.nothing() && (!body.is(Value::Type::table) || !body.list().empty())) return false;

  const auto declared = [&](const auto& entry) { return fields.contains(entry.first); };
  const auto given = [&](const auto& field) {
    const Value& value = body[field.first];
    return value.is(field.second.type) || (value.nothing() && field.second.optional);
  };
  return std::ranges::all_of(body.map(), declared) && std::ranges::all_of(fields, given) && fault_of(body).empty();
}

const Value& initial_value(const Rules& rules, ArchetypeId archetype, PropertyId property) {
  const auto& own = rules.archetypes[archetype].properties;
  const auto found = own.find(property);
  return found != own.end() ? found->second : rules.properties[property].initial;
}

Value Turn::property(EntityId entity, std::string_view key) const {
  const PropertyId id = property_named(rules, key);
  if (!facts.exists(entity)) return {};

  for (std::size_t left = orders.size(); left > 0; --left) {
    const Order& held = orders[left - 1];
    const auto* set = std::get_if<deed::SetProperty>(&held.deed);
    if (set == nullptr || held.target != entity || set->property != id) continue;
    return set->value.nothing() ? initial_value(rules, facts.archetype(entity), id) : set->value;
  }
  return facts.property(entity, id);
}

void Turn::set_property(EntityId entity, std::string_view key, Value value) {
  order(entity, deed::SetProperty{property_named(rules, key), std::move(value)});
}

}  // namespace fray
