// Steers a vehicle toward one point after another, a little inside the limits of its Handling.
//
// It takes a bend slowly enough to stay clear of the walls beside the leg, on the spot if there is no room, and to keep
// the point well outside its turning circle. So the bearing always closes, and it never circles.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include <fray/combat/handling.hpp>

namespace fray::client {

class Helm {
 public:
  struct Stride {
    Pose to;
    Millis time{};
    double speed = 0;
    bool arrives = false;
  };

  /// It starts at rest.
  explicit Helm(const Handling& handling = {}) : handling_(handling) {}

  const Handling& handling() const { return handling_; }
  /// Whether there is anything to steer: without these limits, a vehicle walks.
  bool needed() const { return handling_.acceleration || handling_.turn_rate; }

  /// Where it would get to in `time`, or in less if it arrives.
  Stride plan(const Terrain& terrain, Pose from, Vec3 goal, double top_speed, Millis time) {
    if (!bend_speed_) bend_speed_ = bend_speed(terrain, from, goal);

    Stride best = stride(from, goal, top_speed, time);
    while (best.arrives && best.time > Millis{1}) {
      const Stride sooner = stride(from, goal, top_speed, best.time - Millis{1});
      if (!sooner.arrives) break;
      best = sooner;
    }
    return best;
  }

  void take(const Stride& stride) { speed_ = stride.speed; }
  void slow_to(double speed) { speed_ = std::min(speed_, speed); }
  /// The next plan is toward another point.
  void end_leg() { bend_speed_.reset(); }
  /// Stops, and makes the rest of this leg's turn on the spot.
  void brake() {
    speed_ = 0;
    bend_speed_ = 0;
  }

 private:
  /// The part of each limit that it uses.
  static constexpr double kPace = 0.999;
  /// In the open, it swings this many metres wide of a leg.
  static constexpr double kWidestSwing = 3;

  static double angle_to(Pose from, Vec3 goal) {
    return std::remainder(yaw_toward(from.position, goal) - from.yaw, 2 * std::numbers::pi);
  }

  double bend_speed(const Terrain& terrain, Pose from, Vec3 goal) const {
    if (!handling_.turn_rate) return 0;

    // A leg that runs into a wall has no room at its end, which is no reason to crawl at its start.
    const Sweep leg = terrain.sweep(from.position, goal);
    const Vec3 end = leg.stop == Sweep::Stop::none ? leg.end : (from.position + leg.end) * 0.5;
    const double swing = terrain.clearance(from.position, end, 2 * kWidestSwing) / 2;
    return swing * *handling_.turn_rate / std::max(1 - std::cos(angle_to(from, goal)), 1e-9);
  }

  Stride stride(Pose from, Vec3 goal, double top_speed, Millis time) const {
    const double seconds = std::chrono::duration<double>{time}.count();
    const double distance = flat_distance(from.position, goal);
    const double angle = angle_to(from, goal);
    const double rate = handling_.turn_rate.value_or(0) * kPace;
    const bool lined_up = !handling_.turn_rate || std::abs(angle) <= rate * seconds;

    double limit = top_speed * kPace;
    if (!lined_up) {
      const double radius_to_goal = distance / (2 * std::sin(std::min(std::abs(angle), std::numbers::pi / 2)));
      limit = std::min({limit, bend_speed_.value_or(0), rate * radius_to_goal / 2});
    }
    const double start = handling_.acceleration ? std::min(speed_, limit) : limit;
    const double speed = std::min(limit, start + handling_.acceleration.value_or(0) * kPace * seconds);
    const double metres = (start + speed) / 2 * seconds;

    const double turn = lined_up ? angle : std::copysign(rate * seconds, angle);
    const bool arrives = lined_up && metres >= distance;
    const Vec3 way =
        lined_up ? (goal - from.position) * (metres / distance) : rotate({.z = metres}, from.yaw + turn / 2);
    const double yaw = std::remainder(from.yaw + turn, 2 * std::numbers::pi);
    return {{arrives ? goal : from.position + way, yaw}, time, speed, arrives};
  }

  Handling handling_;
  double speed_ = 0;
  /// The fastest that it may go until it faces the end of this leg.
  std::optional<double> bend_speed_;
};

}  // namespace fray::client
