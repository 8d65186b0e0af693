#include "world/curves.hpp"

#include <algorithm>
#include <cmath>

#include <fray/combat/curves.hpp>

namespace fray {
namespace {

/// A floor further than this below where a flight began is not one that a knock may simply put the body on.
constexpr double kShallowDrop = 0.5;

bool over_a_drop(const Context& context, const Body& body) {
  if (!body.motion.flight) return false;

  const auto gap = context.terrain.gap(body.pose.position);
  return !gap || !gap->standable || gap->floor < body.motion.from.position.y - kShallowDrop;
}

Launch shove(const Context& context, Vec3 way, Millis time) {
  time = std::max(time, Millis{1});
  return {.velocity = way * (1000 / static_cast<double>(time.count())),
          .drift = time,
          .gravity = context.rules->jumping.gravity};
}

std::optional<Knock> knock_in_the_air(const Context& context, EntityId entity, Pose from, const Launch& launch,
                                      MotionState state) {
  auto flight = lay_flight({context.terrain, context.archetype(entity), from}, launch);
  if (!flight) return std::nullopt;

  flight->state = state;
  return Knock{*flight};
}

}  // namespace

std::optional<Knock> knockback_curve(const Context& context, const Bodies& bodies, EntityId entity, double yaw,
                                     double metres, Millis duration) {
  const Vec3 way = rotate({.z = metres}, yaw);
  const Pose from = bodies.pose(entity);
  if (over_a_drop(context, bodies[entity])) {
    return knock_in_the_air(context, entity, from, shove(context, way, duration), MotionState::knockback);
  }

  const Vec3 ground = bodies.footing(entity).position;
  const Sweep sweep = context.terrain_for(entity).sweep(ground, ground + way);
  Knock knock{{.state = MotionState::knockback, .duration = duration, .from = from, .to = sweep.end}};

  const Archetype& archetype = context.archetype(entity);
  if (!sweep.barred() || metres == 0 || !context.rules->jumping.knock_over_ledges || !on_legs(archetype)) return knock;

  // It keeps its rhythm as far as the brink, and covers the rest of the way as it falls.
  const double rest = std::max(0.0, 1 - flat_distance(ground, sweep.end) / std::abs(metres));
  const double played = 1 - std::sqrt(rest);
  const Millis to_brink = std::chrono::round<Millis>(duration * played);
  knock.fall =
      lay_flight({context.terrain, archetype, {sweep.end, from.yaw}}, shove(context, way * rest, duration - to_brink));
  if (knock.fall) {
    knock.curve.duration = to_brink;
    knock.curve.scale = played;
  }
  return knock;
}

std::optional<Knock> knock_up_curve(const Context& context, const Bodies& bodies, EntityId entity, double metres,
                                    Millis duration) {
  const Pose from = bodies.pose(entity);
  if (over_a_drop(context, bodies[entity])) {
    const double gravity = context.rules->jumping.gravity;
    const Launch launch{.lift = std::sqrt(2 * gravity * std::max(0.0, metres)), .gravity = gravity};
    return knock_in_the_air(context, entity, from, launch, MotionState::knock_up);
  }

  if (const auto gap = context.terrain.gap(from.position)) {
    metres = std::min(metres, std::max(0.0, gap->ceiling - context.archetype(entity).height - from.position.y));
  }
  return Knock{{.state = MotionState::knock_up,
                .duration = duration,
                .from = from,
                .to = bodies.footing(entity).position,
                .height = metres}};
}

}  // namespace fray
