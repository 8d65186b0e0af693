// Which entities exist and what each is. Everything else about an entity is kept by the system that it concerns.
#pragma once

#include <vector>

#include <fray/combat/rules.hpp>
#include <fray/prefetch/prefetch.hpp>

namespace fray {

/// One system's data for each entity. It does not check ids: callers ask the Roster first.
template <class Data>
class PerEntity {
 public:
  Data& add(EntityId entity, Data data = {}) {
    // All the systems' data comes to 3 kB an entity, so a vector's own doubling would leave too much unused.
    if (entity.index() >= items_.capacity()) items_.reserve(entity.index() + (entity.index() / 4) + 16);
    if (entity.index() >= items_.size()) items_.resize(entity.index() + 1);
    return (*this)[entity] = std::move(data);
  }

  Data& operator[](EntityId entity) { return items_[entity.index()]; }
  const Data& operator[](EntityId entity) const { return items_[entity.index()]; }
  void prefetch(EntityId entity) const { fray::prefetch((*this)[entity]); }

  void visit_state(auto& visit) { visit(items_); }

 private:
  std::vector<Data> items_;
};

class Roster {
 public:
  /// Throws std::length_error when every index is taken.
  EntityId add(ArchetypeId archetype);
  void remove(EntityId entity);

  bool exists(EntityId entity) const { return entity && at_index(entity.index()) == entity; }
  EntityId at_index(std::uint32_t index) const { return index < entries_.size() ? entries_[index].id : EntityId{}; }
  ArchetypeId archetype(EntityId entity) const { return entries_[entity.index()].archetype; }
  std::vector<EntityId> all() const;

  void visit_state(auto& visit) { visit(entries_, free_); }

 private:
  struct Entry {
    EntityId id;
    ArchetypeId archetype{};
  };

  /// Index 0 is never given out, so that the id 0 names nobody.
  std::vector<Entry> entries_{1};
  /// The next id of each free index.
  std::vector<EntityId> free_;
};

}  // namespace fray
