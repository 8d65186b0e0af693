#include "world/curves.hpp"

#include <algorithm>

namespace fray {

Motion knockback_curve(const Context& context, const Bodies& bodies, EntityId entity, double yaw, double metres,
                       Millis duration) {
  const Vec3 ground = bodies.footing(entity).position;
  return {.state = MotionState::knockback,
          .duration = duration,
          .from = bodies.pose(entity),
          .to = context.terrain_for(entity).sweep(ground, ground + rotate({.z = metres}, yaw)).end};
}

Motion knock_up_curve(const Bodies& bodies, EntityId entity, double metres, Millis duration) {
  return {.state = MotionState::knock_up,
          .duration = duration,
          .from = bodies.pose(entity),
          .to = bodies.footing(entity).position,
          .height = metres};
}

Motion rush_curve(const Context& context, EntityId entity, Pose from, double metres, double speed) {
  const Vec3 to = context.terrain_for(entity).sweep(from.position, from.position + rotate({.z = metres}, from.yaw)).end;
  const std::chrono::duration<double> time{flat_distance(from.position, to) / speed};
  return {.state = MotionState::dash, .duration = std::chrono::ceil<Millis>(time), .from = from, .to = to};
}

Motion dash_curve(const Context& context, EntityId entity, Pose from, ClipId clip_id, double scale) {
  const Clip& clip = context.rules.clips[static_cast<std::size_t>(clip_id)];
  const auto place_at = [&](Millis time) { return from.position + rotate(root_offset(clip, time), from.yaw) * scale; };

  Motion dash{.state = MotionState::dash, .from = from, .to = from.position, .clip = clip_id, .scale = scale};
  for (const RootKey& key : clip.root) {
    const Vec3 goal = place_at(key.at);
    const Sweep sweep = context.terrain_for(entity).sweep(dash.to, goal);

    if (sweep.stop != Sweep::Stop::none) {
      // The dash keeps its rhythm and ends at the last whole millisecond before the wall.
      const double whole = flat_distance(dash.to, goal);
      const double part = whole > 0 ? std::min(flat_distance(dash.to, sweep.end) / whole, 1.0) : 0;
      dash.duration += std::chrono::floor<Millis>((key.at - dash.duration) * part);
      dash.to = context.terrain_for(entity).sweep(dash.to, place_at(dash.duration)).end;
      return dash;
    }
    dash.duration = key.at;
    dash.to = sweep.end;
  }

  dash.duration = clip.duration;
  return dash;
}

}  // namespace fray
