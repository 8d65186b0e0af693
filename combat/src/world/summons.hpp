// Who summoned whom.
#pragma once

#include <span>
#include <vector>

#include "world/sides.hpp"

namespace fray {

class Summons {
 public:
  explicit Summons(Sides& sides) : sides_(sides) {}

  void add(EntityId entity) { entries_.add(entity); }
  /// Its own summons must have gone first.
  void remove(EntityId entity) {
    if (owner(entity)) std::erase(entries_[owner(entity)].summons, entity);
  }

  void bind(EntityId summon, EntityId owner) {
    entries_[summon].owner = owner;
    entries_[owner].summons.push_back(summon);
    sides_.follow(summon, owner);
  }

  EntityId owner(EntityId entity) const { return entries_[entity].owner; }
  /// Oldest first.
  std::span<const EntityId> of(EntityId owner) const { return entries_[owner].summons; }

  void visit_state(auto& visit) { visit(entries_); }

 private:
  struct Entry {
    EntityId owner;
    std::vector<EntityId> summons;
  };

  Sides& sides_;
  PerEntity<Entry> entries_;
};

}  // namespace fray
