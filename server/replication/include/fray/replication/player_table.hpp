// A record for each player of a scene. It is found by entity, and gone through in order of index at a cost that does
// not grow with the NPCs whose indexes lie between.
#pragma once

#include <algorithm>
#include <cstdint>
#include <ranges>
#include <vector>

#include <fray/combat/units.hpp>
#include <fray/prefetch/prefetch.hpp>

namespace fray {

/// A Record has a member `entity`, and is in use while that names somebody.
template <class Record>
class PlayerTable {
 public:
  /// The record of the player's index, which may still be that of an earlier player. It may move the others.
  Record& place_of(EntityId player) {
    if (player.index() >= records_.size()) records_.resize(player.index() + 1);

    const auto place = std::ranges::lower_bound(indexes_, player.index());
    if (place == indexes_.end() || *place != player.index()) indexes_.insert(place, player.index());
    return records_[player.index()];
  }

  /// Null for an entity that is no player.
  Record* find(EntityId entity) { return holds(entity) ? &records_[entity.index()] : nullptr; }
  const Record* find(EntityId entity) const { return holds(entity) ? &records_[entity.index()] : nullptr; }
  void prefetch(EntityId entity) const {
    if (entity.index() < records_.size()) fray::prefetch(records_[entity.index()]);
  }

  /// Those that have been in use since the last sweep().
  auto all() {
    return indexes_ | std::views::transform([this](std::uint32_t index) -> Record& { return records_[index]; });
  }

  void sweep() {
    std::erase_if(indexes_, [this](std::uint32_t index) { return !records_[index].entity; });
  }

 private:
  bool holds(EntityId entity) const {
    return entity && entity.index() < records_.size() && records_[entity.index()].entity == entity;
  }

  std::vector<Record> records_;
  std::vector<std::uint32_t> indexes_;
};

}  // namespace fray
