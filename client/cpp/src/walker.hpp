// Walks the client's body at once, and reports the walk in a form that the shard's checks accept.
//
// The shard takes each report as a straight line, between ends rounded to floats. So the walker only ever steps to
// a place that such a line reaches, and where a line would cut a wall's corner it reports the place before.
#pragma once

#include <vector>

#include <fray/combat/world.hpp>

#include "outbox.hpp"

namespace fray::client {

class Walker {
 public:
  Walker(const Terrain& terrain, Outbox& outbox) : terrain_(terrain), outbox_(outbox) {}

  /// Returns whether a new epoch began.
  bool obey(const Control& control, Time now);
  void advance(Time now);

  void walk(std::vector<Vec3> route, Time now);
  /// Both tell the shard of any walking that it has not heard of.
  void stop();
  void flush();
  /// The shard turns a caster in the same way, so this needs no report.
  void face(double yaw) { pose_.yaw = yaw; }

  EntityId body() const { return control_.body; }
  Pose pose() const { return pose_; }
  bool walking() const { return !route_.empty(); }

 private:
  using Span = std::chrono::duration<double, std::milli>;

  /// Returns the metres that it used up, or none if it could not move.
  std::optional<double> step(Vec3 goal, double metres);
  bool reaches(Vec3 from, Vec3 to) const;
  void report(bool stop);

  const Terrain& terrain_;
  Outbox& outbox_;
  Control control_;
  /// The next point is last.
  std::vector<Vec3> route_;
  Pose pose_;
  /// When it was at `pose_`.
  Time at_;

  /// What the shard has been told.
  Vec3 reported_;
  bool reported_moving_ = false;
  bool unreported_ = false;
  Time next_report_;
};

}  // namespace fray::client
