// The ways in which a skill moves its own caster. Each is cut short where it would meet a wall or a ledge.
#include <algorithm>
#include <limits>

#include <fray/combat/curves.hpp>
#include <fray/combat/handling.hpp>
#include <fray/combat/readiness.hpp>

namespace fray {
namespace {

Vec3 ahead_of(const Terrain& terrain, Pose from, double metres) {
  return terrain.sweep(from.position, from.position + rotate({.z = metres}, from.yaw)).end;
}

Motion rush_curve(const Terrain& terrain, Pose from, double metres, double speed) {
  const Vec3 to = ahead_of(terrain, from, metres);
  const std::chrono::duration<double> time{flat_distance(from.position, to) / speed};
  return {.state = MotionState::dash, .duration = std::chrono::ceil<Millis>(time), .from = from, .to = to};
}

/// A dash with its clip, its direction and its scales, and no way yet.
Motion aim_dash(const deed::Dash& deed, ClipId id, const Clip& clip, Vec3 place, Pose aim, double scale) {
  Motion dash{.state = MotionState::dash, .from = {place, aim.yaw}, .to = place, .clip = id, .scale = scale};
  const Millis span = paced(clip.duration, deed.pace);
  if (span != clip.duration) dash.span = span;
  if ((!deed.distance && !deed.gap) || !scalable(clip)) return dash;

  const Vec3 whole = root_offset(clip, clip.duration);
  double metres = deed.distance.value_or(std::numeric_limits<double>::infinity());
  if (deed.gap) {
    const double away = flat_distance(place, aim.position);
    metres = std::clamp(away - *deed.gap, 0.0, metres);
    if (away > 0) dash.from.yaw = yaw_toward(place, aim.position);
    // A clip may end to one side of where it faces.
    dash.from.yaw = dash.turned(-yaw_toward({}, whole));
  }
  dash.scale = metres / flat_distance({}, whole);
  dash.height_scale = scale;
  return dash;
}

/// Sets how long the dash lasts and where it ends. At a wall it keeps its rhythm, and ends at the last whole
/// millisecond before it.
void sweep_dash(const Terrain& terrain, const Clip& clip, Motion& dash) {
  const auto place_at = [&](Millis time) {
    return dash.from.position + rotate(root_offset(clip, time), dash.from.yaw) * dash.scale;
  };
  dash.duration = dash.span.value_or(clip.duration);

  Millis reached{};
  for (const RootKey& key : clip.root) {
    const Vec3 goal = place_at(key.at);
    const Sweep sweep = terrain.sweep(dash.to, goal);

    if (sweep.barred()) {
      const double whole = flat_distance(dash.to, goal);
      const double part = whole > 0 ? std::min(flat_distance(dash.to, sweep.end) / whole, 1.0) : 0;
      reached += std::chrono::floor<Millis>((key.at - reached) * part);
      dash.duration = dash.span ? reached * dash.span->count() / clip.duration.count() : reached;
      dash.to = terrain.sweep(dash.to, place_at(dash.clip_time(clip, dash.duration))).end;
      break;
    }
    reached = key.at;
    dash.to = sweep.end;
  }
  dash.turn = root_yaw(clip, dash.clip_time(clip, dash.duration));
}

}  // namespace

std::optional<Motion> lay_own_move(const Mover& mover, const Actor& actor, const Deed& deed, Pose aim) {
  const Archetype& archetype = mover.archetype;
  const Footprint terrain{mover.terrain, archetype.handling.footprint};
  const Vec3 place = mover.from.position;
  const double distance = flat_distance(place, aim.position);

  if (const auto* dash = std::get_if<deed::Dash>(&deed)) {
    const auto id = actor.clip(dash->action);
    if (!id) return std::nullopt;

    const Clip& clip = actor.rules.clips[static_cast<std::size_t>(*id)];
    Motion curve = aim_dash(*dash, *id, clip, place, aim, archetype.root_scale);
    sweep_dash(terrain, clip, curve);
    return curve;
  }
  if (const auto* rush = std::get_if<deed::Rush>(&deed); rush != nullptr && distance > rush->gap) {
    return rush_curve(terrain, {place, yaw_toward(place, aim.position)}, distance - rush->gap, rush->speed);
  }
  if (const auto* blink = std::get_if<deed::Blink>(&deed)) {
    const bool on_the_place = distance < 1e-6;
    const Pose from{place, on_the_place ? aim.yaw : yaw_toward(place, aim.position)};
    const double metres = on_the_place ? blink->metres : std::min(blink->metres, distance);
    return Motion{.from = from, .to = ahead_of(terrain, from, metres)};
  }
  return std::nullopt;
}

}  // namespace fray
