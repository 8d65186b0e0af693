// Collects the events of the step in progress, and keeps those of the last step for the caller to read.
#pragma once

#include <fray/combat/events.hpp>

#include "world/roster.hpp"

namespace fray {

class Journal {
 public:
  void add(EntityId entity) {
    positions_.add(entity);
    if (entity.index() >= is_stirred_.size()) is_stirred_.resize(entity.index() + 1);
  }

  Events& events() { return open_; }
  void changed(EntityId entity, unsigned parts);

  /// Those who may have gained or lost the means to walk, in no order and with repeats. Steering empties it.
  std::vector<EntityId>& disturbed() { return disturbed_; }

  /// The index of one that an NPC may have come to notice since it was last taken: it has moved, say, or changed sides.
  std::optional<std::uint32_t> take_stirred();

  const Events& publish();

  void visit_state(auto& visit) { visit(open_, disturbed_, stirred_, is_stirred_, positions_); }

 private:
  Events open_;
  Events published_;
  std::vector<EntityId> disturbed_;
  std::vector<std::uint32_t> stirred_;
  std::vector<bool> is_stirred_;
  /// Where each entity's entry is in `open_.changes`, if the entry there is its own.
  PerEntity<std::uint32_t> positions_;
};

}  // namespace fray
