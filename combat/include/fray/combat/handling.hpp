// The limits of a vehicle's Handling, as client and server both work them out. docs/vehicles.md gives the rules.
#pragma once

#include <optional>
#include <span>

#include <fray/combat/rules/archetype.hpp>
#include <fray/combat/terrain.hpp>

namespace fray {

/// A terrain as a wide body meets it: sweeps and paths keep its middle `radius` from every wall, cliff and edge. One
/// that is nearer than that already may go wherever it gets no nearer. With a radius of 0 it is the terrain itself.
class Footprint final : public Terrain {
 public:
  Footprint(const Terrain& terrain, double radius) : terrain_(&terrain), radius_(radius) {}

  Bounds bounds() const override { return terrain_->bounds(); }
  std::optional<double> ground(Vec3 point) const override { return terrain_->ground(point); }
  std::optional<Gap> gap(Vec3 point) const override { return terrain_->gap(point); }
  std::span<const Blocker> blockers() const override { return terrain_->blockers(); }
  bool closed(BlockerId blocker) const override { return terrain_->closed(blocker); }
  std::optional<BlockerId> blocker_at(Vec3 point) const override { return terrain_->blocker_at(point); }
  bool sight(Vec3 from, Vec3 to) const override { return terrain_->sight(from, to); }
  Sweep sweep(Vec3 from, Vec3 to) const override;
  /// From the body's edge.
  double clearance(Vec3 from, Vec3 to, double limit) const override;
  /// It looks only at places half a metre apart, and at a bounded number, so it can miss a way that is tight or long.
  Route route(Vec3 from, Vec3 to, double max_length, std::uint64_t max_cells) const override;

 private:
  const Terrain* terrain_;
  double radius_;
};

/// What a driver's reports so far allow of its next. The default is a vehicle at rest.
///
/// It follows a vehicle that obeys the limits exactly, and keeps as near to the reports as those allow. A report may
/// be a little off that one, as floats are, but since the next is judged from the lawful pose, nothing adds up.
struct Momentum {
  struct Step {
    Pose from;
    Pose to;
    double seconds = 0;
    double top_speed = 0;
  };

  /// The fastest that it can be going.
  double speed = 0;
  /// The last pose reported, less the lawful one.
  Pose error;

  Momentum after(const Handling& handling, const Step& step) const;
  /// The error at `place`, as a part of what is allowed. Above 1, the report is refused.
  double strain(Vec3 place) const;
  /// In seconds: no vehicle with this momentum makes the step sooner.
  double least_time(const Handling& handling, const Step& step) const;
};

}  // namespace fray
