// Death and respawn: what dying ends, and where and when an entity comes back.
#pragma once

#include "world/vehicles.hpp"

namespace fray {

class Lives {
 public:
  Lives(Context& context, Stats& stats, Bodies& bodies, Effects& effects, Vehicles& vehicles)
      : context_(context), stats_(stats), bodies_(bodies), effects_(effects), vehicles_(vehicles) {}

  void add(EntityId entity, Area home, double yaw) { homes_.add(entity, {home, yaw}); }

  /// A random place with ground. If the area has very little, it may be the centre.
  Vec3 place_in(Area area);

  /// Lays down everyone who has died since the last call in this step.
  void settle();
  void end_step() { settled_ = 0; }
  void lay_down(EntityId entity);
  void on_respawn(const Timer& timer);

 private:
  struct Home {
    Area area;
    double yaw = 0;
  };

  Context& context_;
  Stats& stats_;
  Bodies& bodies_;
  Effects& effects_;
  Vehicles& vehicles_;
  PerEntity<Home> homes_;
  std::size_t settled_ = 0;
};

}  // namespace fray
