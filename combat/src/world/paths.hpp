// Gets NPCs to places: straight there if nothing is in the way, and otherwise by a search, when its turn comes.
//
// Searches run every 50 ms, and between them never look at more cells than the World's budget. Each is first given a
// few cells. One that needs more waits in a second queue. Each queue is sure of half the budget, so hopeless searches
// cannot hold up easy ones, nor easy ones starve the rest.
#pragma once

#include <deque>
#include <limits>
#include <optional>
#include <vector>

#include "world/legs.hpp"

namespace fray {

class Paths {
 public:
  struct Trip {
    /// On the ground.
    Vec3 goal;
    double pace = 1;
    /// It may stop this far from the goal, with the goal in sight.
    double short_by = 0;
    /// The part of that which is the width of whoever stands there, and so counts only over the ground.
    double edge = 0;
    double max_length = std::numeric_limits<double>::infinity();
  };

  Paths(Context& context, const Bodies& bodies, Legs& legs) : context_(context), bodies_(bodies), legs_(legs) {}

  void add(EntityId entity) { travellers_.add(entity); }

  /// Call it as often as the goal moves: a route that still leads near it is kept. It does nothing to one that cannot
  /// walk where it likes.
  void go(EntityId npc, const Trip& trip);
  /// Both end its trip, but not a flight in fear. The first remembers its failures.
  void halt(EntityId npc);
  void stop(EntityId npc) {
    halt(npc);
    forget_failures(npc);
  }

  /// The time from the first to the latest of the searches that have failed in a row; none if the latest did not.
  std::optional<Millis> lost_for(EntityId npc) const { return travellers_[npc].lost_for; }
  void forget_failures(EntityId npc) { travellers_[npc].lost_for.reset(); }

  /// After a blocker has switched: has it think again if its way is now barred, or if there may be a new or shorter
  /// one.
  void reconsider(EntityId npc, bool opened);

  void on_timer();

  void visit_state(auto& visit) { visit(travellers_, quick_, slow_, timer_set_); }

 private:
  struct Traveller {
    /// Set while it waits for a search.
    std::optional<Trip> wanted;
    bool queued = false;
    /// The goal of the searched route that it is on.
    std::optional<Vec3> bound_for;
    std::optional<Millis> lost_for;
    Time failed_at;
  };

  bool free(EntityId npc) const { return bodies_[npc].able() && legs_.can_walk(npc); }
  bool go_straight(EntityId npc, const Trip& trip);
  /// Gives each in turn `each` cells, until `cells` are spent. Returns how many are left.
  std::uint64_t serve(std::deque<EntityId>& queue, std::uint64_t each, std::uint64_t cells);
  void conclude(EntityId npc, std::vector<Vec3> corners);
  void set_timer();

  Context& context_;
  const Bodies& bodies_;
  Legs& legs_;
  PerEntity<Traveller> travellers_;
  std::deque<EntityId> quick_;
  std::deque<EntityId> slow_;
  bool timer_set_ = false;
  std::vector<Vec3> straight_{1};
};

}  // namespace fray
