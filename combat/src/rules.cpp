#include <algorithm>

#include <fray/combat/rules.hpp>

namespace fray {

Deed::Deed() = default;
Deed::Deed(const Deed& other) = default;
Deed::Deed(Deed&& other) noexcept = default;
Deed& Deed::operator=(const Deed& other) = default;
Deed& Deed::operator=(Deed&& other) noexcept = default;
Deed::~Deed() = default;

Table<AttributeId, Attribute> built_in_attributes() {
  Table<AttributeId, Attribute> attributes;
  attributes.add({.key = "max_health", .base = 100, .min = 1, .max = static_cast<double>(kMaxAmount)});
  attributes.add({.key = "speed", .base = 5, .min = 0});
  return attributes;
}

std::vector<std::string> built_in_tags() {
  return {"stun", "root", "silence", "fear", "slow", "knock", "interrupt", "taunt", "damage"};
}

const Destination* find_destination(const Rules& rules, std::string_view scene) {
  const auto found = std::ranges::find(rules.destinations, scene, &Destination::key);
  return found == rules.destinations.end() ? nullptr : &*found;
}

}  // namespace fray
