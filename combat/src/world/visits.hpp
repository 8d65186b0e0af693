// Vehicles that cross between scenes. One that leaves is replaced as if it had died, and one that comes stays only
// while it is in use, so no scene runs out of them or fills up.
#pragma once

#include <map>
#include <set>

#include "world/footwork.hpp"

namespace fray {

class Visits {
 public:
  Visits(Context& context, const Vehicles& vehicles, Lives& lives, const Footwork& footwork)
      : context_(context), vehicles_(vehicles), lives_(lives), footwork_(footwork) {}

  void arrive(EntityId vehicle);
  void remove(EntityId entity) { visitors_.erase(entity); }
  bool visiting(EntityId entity) const { return visitors_.contains(entity); }
  /// Whether the timer's visitor is to go. If not, it is asked again later.
  bool deserted(const Timer& timer);

  /// To be called just before it is despawned.
  void depart(EntityId vehicle);
  World::Spawn take_replacement(const Timer& timer);

  void visit_state(auto& visit) { visit(visitors_, replacements_, departures_); }

 private:
  Context& context_;
  const Vehicles& vehicles_;
  Lives& lives_;
  const Footwork& footwork_;
  std::set<EntityId> visitors_;
  /// By the number of the departure.
  std::map<std::uint32_t, World::Spawn> replacements_;
  std::uint32_t departures_ = 0;
};

}  // namespace fray
