// Walks the client's body at once, and reports the walk in a form that the shard's checks accept.
//
// The shard takes each report as a straight line between ends that are floats, and allows nothing for their rounding.
// So the walker rounds toward the place last reported, and walks on from what it reported. It only ever steps to a
// place that such a line reaches, and where a line would cut a wall's corner it reports the place before.
// A vehicle is held to its Handling in the same way: every stride is first put to the shard's own check.
#pragma once

#include <optional>
#include <vector>

#include <fray/combat/curves.hpp>
#include <fray/combat/world.hpp>

#include "helm.hpp"
#include "outbox.hpp"

namespace fray::client {

class Walker {
 public:
  Walker(const Terrain& terrain, double gravity, Outbox& outbox)
      : terrain_(terrain), gravity_(gravity), outbox_(outbox) {}

  /// `handling` is that of the Control's body. `legs` is its archetype, if that is the client's own and no vehicle.
  /// Returns whether a new epoch began.
  bool obey(const Control& control, const Handling& handling, const Archetype* legs, Time now);
  /// For a new catalog, in which `own` is the client's archetype.
  void refit(double gravity, const Archetype& own) {
    gravity_ = gravity;
    if (legs_ != nullptr) legs_ = &own;
  }
  /// Takes the place to which another has driven the client's entity.
  void carry(Pose pose);
  /// Stands where it is, with nothing to walk.
  void freeze() {
    carry(pose_);
    control_.body = {};
    legs_ = nullptr;
  }
  void advance(Time now);

  void walk(std::vector<Vec3> route, bool over_ledges, Time now);
  /// With no velocity, the way that it is walking. Returns whether it left the ground.
  bool jump(std::optional<Vec3> velocity, Time now);
  /// Follows a curve that a cast has announced, from its start. A report before then gives it up.
  void lead(const Motion& curve, Time now);
  /// Begins such a curve if it is due. It must be called whenever the clock moves.
  void keep_time(Time now);
  /// Stops, and reports that it faces that way. With a turn rate, that takes time.
  void turn(double yaw, Time now);
  /// Both tell the shard of any walking that it has not heard of.
  void stop();
  void flush();
  /// The shard turns a caster in the same way, so this needs no report.
  void face(double yaw) {
    if (!helm_.handling().turn_rate) pose_.yaw = yaw;
  }

  EntityId body() const { return control_.body; }
  std::uint32_t epoch() const { return control_.epoch; }
  /// On a curve, that of its end.
  Pose pose() const { return pose_; }
  /// The curve of its own that is not over by then; null if there is none.
  const Motion* curve(Time time) const;
  /// Whether a curve is announced, and yet to begin.
  bool planned() const { return planned_; }
  bool walking() const { return !route_.empty(); }

 private:
  using Span = std::chrono::duration<double, std::milli>;
  using Moment = std::chrono::time_point<SceneClock, Span>;

  /// An epoch may begin between two floats, so its first report can be a little longer than the walk. This pays for it.
  static constexpr double kPace = 0.999;

  /// Walks until `now` or the route's next point, or reports a corner, or gives up the route.
  void step(Time now);
  /// The same for a vehicle that must be steered, by one short stride.
  void drive(Time now);
  /// If a ledge lies before `aim`, walks up to it and over, and returns true.
  bool step_off(Vec3 aim, Vec3 goal, Time now);
  std::optional<Motion> lay(Pose from, Vec3 velocity, bool lift) const;
  /// From the place last reported.
  bool leap(Vec3 velocity, bool lift, Time stamp);
  void next_leg();
  void pivot(Time now);
  Footprint terrain() const { return {terrain_, helm_.handling().footprint}; }
  /// What the shard would make of a report of `place`.
  Sweep as_reported(Vec3 place) const;
  Momentum momentum_at(Pose pose, Moment time) const;
  /// Whether a report now would be a step, and one that its stamp covers.
  bool has_stepped() const;
  bool has_news() const { return has_stepped() || (helm_.handling().turn_rate && pose_.yaw != reported_yaw_); }
  void report(bool stop);

  const Terrain& terrain_;
  double gravity_;
  Outbox& outbox_;
  Control control_;
  const Archetype* legs_ = nullptr;
  /// The next point is last.
  std::vector<Vec3> route_;
  Pose pose_;
  /// When it was at `pose_`.
  Moment at_;
  Helm helm_;
  std::optional<double> turning_to_;
  /// It has had to stop on this leg, and has reported no step since.
  bool balked_ = false;
  bool over_ledges_ = false;
  std::optional<Motion> curve_;
  bool planned_ = false;

  /// What the shard has been told.
  Vec3 reported_;
  double reported_yaw_ = 0;
  Momentum momentum_;
  Time reported_at_;
  bool reported_moving_ = false;
  Time next_report_;
};

}  // namespace fray::client
