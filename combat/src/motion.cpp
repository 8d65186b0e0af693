#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>
#include <numbers>

#include <fray/combat/motion.hpp>

namespace fray {
namespace {

template <class State>
constexpr unsigned any_of(std::initializer_list<State> states) {
  unsigned bits = 0;
  for (const State state : states) bits |= 1U << static_cast<unsigned>(state);
  return bits;
}

struct Allowed {
  unsigned next_motions;
  unsigned actions;
};

using enum MotionState;
using enum ActionState;

constexpr unsigned kForced = any_of({fall, knockback, knock_up, dead});
constexpr unsigned kOnFoot = any_of({idle, move, jump, dash, ride}) | kForced;

// clang-format off
constexpr std::array<Allowed, 9> kAllowed{{
  /* idle      */ {kOnFoot,                        any_of({none, cast, channel, stun, fear})},
  /* move      */ {kOnFoot,                        any_of({none, cast, channel, fear})},
  /* jump      */ {any_of({idle, move}) | kForced, any_of({none, cast, channel})},
  /* fall      */ {any_of({idle, move}) | kForced, any_of({none, cast, channel, stun, fear})},
  /* dash      */ {any_of({idle}) | kForced,       any_of({none, channel})},
  /* knockback */ {any_of({idle}) | kForced,       any_of({none, stun, fear})},
  /* knock_up  */ {any_of({idle}) | kForced,       any_of({none, stun, fear})},
  /* ride      */ {any_of({idle}),                 any_of({none, cast, channel, stun, fear})},
  /* dead      */ {any_of({idle}),                 any_of({none})},
}};
// clang-format on

const Clip* clip_of(const Motion& motion, std::span<const Clip> clips) {
  const auto clip = motion.clip ? static_cast<std::size_t>(*motion.clip) : clips.size();
  return motion.state == dash && clip < clips.size() ? &clips[clip] : nullptr;
}

/// How far along the ground a curve has come, and how high above it, before it is fitted to its end position.
Vec3 travel(const Motion& motion, Millis elapsed, double part, std::span<const Clip> clips) {
  const Vec3 way{.x = motion.to.x - motion.from.position.x, .z = motion.to.z - motion.from.position.z};

  if (const Clip* clip = clip_of(motion, clips)) {
    const Vec3 offset = root_offset(*clip, motion.clip_time(*clip, elapsed));
    Vec3 moved = rotate(offset, motion.from.yaw) * motion.scale;
    moved.y = offset.y * motion.height_scale.value_or(motion.scale);
    return moved;
  }
  if (motion.state == knockback) return way * (part * (2 - part * motion.scale) / (2 - motion.scale));
  return way * part + Vec3{.y = motion.height * 4 * part * (1 - part)};
}

/// The floor under a place that a curve has come to. Following the ground there keeps it to its own floor.
std::optional<double> floor_under(const Terrain& terrain, Vec3 from, Vec3 place) {
  const Sweep sweep = terrain.sweep(from, place);
  return sweep.barred() ? terrain.ground(place) : sweep.end.y;
}

}  // namespace

double Motion::turned(double angle) const {
  return angle == 0 ? from.yaw : std::remainder(from.yaw + angle, 2 * std::numbers::pi);
}

Millis Motion::clip_time(const Clip& played, Millis elapsed) const {
  if (elapsed >= span.value_or(played.duration)) return played.duration;
  return span ? elapsed * played.duration.count() / span->count() : elapsed;
}

bool may_enter(MotionState from, MotionState to) {
  return (kAllowed.at(static_cast<std::size_t>(from)).next_motions & any_of({to})) != 0;
}

bool may_pair(MotionState motion, ActionState action) {
  return (kAllowed.at(static_cast<std::size_t>(motion)).actions & any_of({action})) != 0;
}

Pose curve_pose(const Motion& motion, Time time, const Terrain& terrain, std::span<const Clip> clips) {
  const Millis elapsed = time - motion.start;
  if (elapsed >= motion.duration) return motion.end();
  if (elapsed <= Millis{0}) return motion.from;

  const Vec3 from = motion.from.position;
  if (motion.flight) {
    Vec3 position = from + (motion.to - from) * motion.flight->progress(elapsed);
    position.y = from.y + motion.flight->rise(elapsed);
    return {position, motion.from.yaw};
  }

  const double part = static_cast<double>(elapsed.count()) / static_cast<double>(motion.duration.count());
  const Vec3 so_far = travel(motion, elapsed, part, clips);
  const Vec3 whole = travel(motion, motion.duration, 1, clips);

  // Whatever the curve would miss its end position by is spread over its length.
  Vec3 position = from + so_far + (motion.to - from - whole) * part;

  if (const auto ground = floor_under(terrain, from, position)) {
    const double start_lift = from.y - terrain.ground(from).value_or(from.y);
    position.y = *ground + std::max(0.0, start_lift * (1 - part) + so_far.y - whole.y * part);
  }

  const Clip* clip = clip_of(motion, clips);
  return {position, motion.turned(clip != nullptr ? root_yaw(*clip, motion.clip_time(*clip, elapsed)) : 0)};
}

}  // namespace fray
