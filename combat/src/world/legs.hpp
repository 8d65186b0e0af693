// Walks the bodies that no client does: NPCs, and anyone who is afraid. A walk ends when anything else takes the body.
#pragma once

#include <vector>

#include "world/bodies.hpp"
#include "world/stats.hpp"

namespace fray {

class Legs {
 public:
  Legs(Context& context, const Stats& stats, Bodies& bodies) : context_(context), stats_(stats), bodies_(bodies) {}

  void add(EntityId entity) { walks_.add(entity); }

  /// Straight to each point in turn, at `pace` times its speed. It replaces any walk, and a wall ends it.
  void walk(EntityId entity, const std::vector<Vec3>& route, double pace = 1);
  void stop(EntityId entity);
  bool walking(EntityId entity) const { return !walks_[entity].route.empty(); }
  /// Not while it is stunned, rooted, carried, without speed, or casting what moving would end.
  bool can_walk(EntityId entity) const;
  /// Whether something now stands in the way of the rest of its walk.
  bool barred(EntityId entity) const;
  /// Where its walk ends, or else where it is.
  Vec3 destination(EntityId entity) const {
    return walking(entity) ? walks_[entity].route.front() : bodies_.pose(entity).position;
  }

  /// Rouses the mind of one that has come to the end of its walk.
  void on_stride(const Timer& timer);

  void visit_state(auto& visit) { visit(walks_); }

 private:
  struct Walk {
    /// The next point is last.
    std::vector<Vec3> route;
    double pace = 1;
    /// The body's count after the latest stride.
    std::uint32_t displacements = 0;
    bool timer_set = false;
  };

  void set_out(EntityId entity);

  Context& context_;
  const Stats& stats_;
  Bodies& bodies_;
  PerEntity<Walk> walks_;
};

}  // namespace fray
