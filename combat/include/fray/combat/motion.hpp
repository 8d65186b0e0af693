// The two states that every entity is in, as a character has a lower and an upper body, and the curves of those
// that move it. A state's fields are its entry parameters: from them, client and server compute the same poses.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include <fray/combat/clip.hpp>
#include <fray/combat/terrain.hpp>

namespace fray {

enum class MotionState : std::uint8_t { idle, move, jump, fall, dash, knockback, knock_up, ride, dead };
enum class ActionState : std::uint8_t { none, cast, channel, stun, fear };

/// A way through the air. Its times count from the start of its curve.
struct Flight {
  /// It rises at `lift` metres a second, slowed by gravity, or with none runs level. From `top_at` it falls from rest.
  double lift = 0;
  double gravity = 0;
  Millis top_at{};
  /// It goes straight toward its end at one speed, for `drift` in all. Something in its way may hold it once.
  Millis drift{};
  Millis held_at{};
  Millis held_for{};

  /// How far above its start it is.
  double rise(Millis elapsed) const;
  /// The part of its way over the ground that it has covered.
  double progress(Millis elapsed) const;
};

struct Motion {
  MotionState state = MotionState::idle;
  Time start;

  /// Move: metres a second, at most.
  double speed = 0;

  /// A curve runs from `from` and ends exactly at `to`.
  Millis duration{};
  Pose from;
  Vec3 to;
  /// Knock-up: the top of the arc, above the ground.
  double height = 0;
  /// Dash: the clip, and what its root motion is multiplied by. With no clip it runs straight, at one speed.
  std::optional<ClipId> clip;
  /// Knockback: the part of its easing that is played, which is less than all if a fall follows.
  double scale = 1;
  /// Dash: what the clip's height is multiplied by instead, if it has been scaled to a distance.
  std::optional<double> height_scale;
  /// Dash: how long the whole clip takes, if haste has changed that.
  std::optional<Millis> span;
  /// Dash: how far its clip has turned it by the end.
  double turn = 0;
  /// Jump and fall, and a knock that finds a body over a drop. Without it a curve follows the ground.
  std::optional<Flight> flight;

  /// Ride.
  EntityId vehicle;
  /// From 0, where content and Lua count from 1.
  std::uint32_t seat = 0;
  /// Which way the rider faces, from the way that its vehicle does.
  double aim = 0;

  bool curve() const { return state >= MotionState::jump && state <= MotionState::knock_up; }
  /// Where a curve ends.
  Pose end() const { return {to, turned(turn)}; }
  /// The yaw of `from`, turned by an angle.
  double turned(double angle) const;
  /// How far into its clip a dash is.
  Millis clip_time(const Clip& played, Millis elapsed) const;
};

struct Action {
  ActionState state = ActionState::none;
  Time start;
  Millis duration{};
  /// Cast and channel.
  SkillId skill{};
  EntityId target;

  bool casting() const { return state == ActionState::cast || state == ActionState::channel; }
};

bool may_enter(MotionState from, MotionState to);
bool may_pair(MotionState motion, ActionState action);

/// Where a curve has its body at any time. `clips` goes by ClipId.
Pose curve_pose(const Motion& motion, Time time, const Terrain& terrain, std::span<const Clip> clips);

/// Where a rider is, given its vehicle's pose, its seat's offset and its aim.
inline Pose seat_pose(Pose vehicle, Vec3 offset, double aim = 0) {
  return {vehicle.position + rotate(offset, vehicle.yaw), vehicle.yaw + aim};
}

}  // namespace fray
