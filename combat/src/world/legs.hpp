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

  void on_stride(const Timer& timer);

 private:
  struct Walk {
    /// The next point is last.
    std::vector<Vec3> route;
    double pace = 1;
    /// The body's count after the latest stride.
    std::uint32_t displacements = 0;
    bool timer_set = false;
  };

  bool free_to_walk(EntityId entity) const;
  void set_out(EntityId entity);

  Context& context_;
  const Stats& stats_;
  Bodies& bodies_;
  PerEntity<Walk> walks_;
};

}  // namespace fray
