// The ways in which a skill moves its own caster. Each is cut short where it would meet a wall or a ledge.
#include <algorithm>

#include <fray/combat/curves.hpp>
#include <fray/combat/handling.hpp>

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

Motion dash_curve(const Terrain& terrain, Pose from, ClipId clip_id, const Clip& clip, double scale) {
  const auto place_at = [&](Millis time) { return from.position + rotate(root_offset(clip, time), from.yaw) * scale; };

  Motion dash{.state = MotionState::dash, .from = from, .to = from.position, .clip = clip_id, .scale = scale};
  for (const RootKey& key : clip.root) {
    const Vec3 goal = place_at(key.at);
    const Sweep sweep = terrain.sweep(dash.to, goal);

    if (sweep.barred()) {
      // The dash keeps its rhythm and ends at the last whole millisecond before the wall.
      const double whole = flat_distance(dash.to, goal);
      const double part = whole > 0 ? std::min(flat_distance(dash.to, sweep.end) / whole, 1.0) : 0;
      dash.duration += std::chrono::floor<Millis>((key.at - dash.duration) * part);
      dash.to = terrain.sweep(dash.to, place_at(dash.duration)).end;
      return dash;
    }
    dash.duration = key.at;
    dash.to = sweep.end;
  }

  dash.duration = clip.duration;
  return dash;
}

}  // namespace

std::optional<Motion> lay_own_move(const Mover& mover, const Deed& deed, Pose aim, std::span<const Clip> clips) {
  const Archetype& archetype = mover.archetype;
  const Footprint terrain{mover.terrain, archetype.handling.footprint};
  const Vec3 place = mover.from.position;
  const double distance = flat_distance(place, aim.position);

  if (const auto* dash = std::get_if<deed::Dash>(&deed)) {
    const auto found = archetype.clips.find(dash->action);
    if (found == archetype.clips.end() || static_cast<std::size_t>(found->second) >= clips.size()) return std::nullopt;

    const Clip& clip = clips[static_cast<std::size_t>(found->second)];
    return dash_curve(terrain, {place, aim.yaw}, found->second, clip, archetype.root_scale);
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
