// The values of the game's own properties. An entity that has set none holds nothing.
#pragma once

#include <algorithm>
#include <map>

#include "world/context.hpp"

namespace fray {

class Properties {
 public:
  explicit Properties(Context& context) : context_(context) {}

  void add(EntityId entity) { values_.add(entity); }

  const Value& get(EntityId entity, PropertyId property) const {
    const auto found = values_[entity].find(property);
    if (found != values_[entity].end()) return found->second;
    return initial_value(*context_.rules, context_.roster.archetype(entity), property);
  }

  /// Nothing puts back its initial value. A value that has been set is kept even if it equals that, so a character
  /// keeps what it had when a later version of the game starts others with more.
  void set(EntityId entity, PropertyId property, const Value& value) {
    const Value& initial = initial_value(*context_.rules, context_.roster.archetype(entity), property);
    if (get(entity, property) != (value.nothing() ? initial : value)) {
      context_.journal.events().properties.push_back({entity, property});
    }

    if (value.nothing()) {
      values_[entity].erase(property);
    } else {
      values_[entity][property] = value;
    }
  }

  /// Those that have been set.
  const std::map<PropertyId, Value>& of(EntityId entity) const { return values_[entity]; }

  void visit_state(auto& visit) { visit(values_); }

 private:
  Context& context_;
  PerEntity<std::map<PropertyId, Value>> values_;
};

}  // namespace fray
