#include "prediction.hpp"

#include <fray/combat/curves.hpp>

#include "outbox.hpp"

namespace fray::client {

std::optional<Motion> predict_move(const Client& client, Cast& cast, const Skill& skill, const Actor& actor, Pose aim,
                                   double haste) {
  const Archetype& archetype = actor.archetype;
  if (client.body() != client.self().id || !on_legs(archetype)) return std::nullopt;

  // The catalog keeps no other deeds.
  const Schedule schedule = schedule_of(skill, actor);
  const Step* first = nullptr;
  Millis at{};
  for (const Step& step : skill.steps) {
    const auto beat = step.own_deeds.empty() ? std::nullopt : next_beat(step, schedule, {}, actor.rules.clips);
    if (!beat || (first != nullptr && beat->at >= at)) continue;

    first = &step;
    at = beat->at;
  }
  if (first == nullptr) return std::nullopt;

  // Nobody knows where a target will be by then.
  const Millis wait = hasted(skill, skill.cast_time, haste) + hasted(skill, at, haste);
  if (skill.targeted() && wait > Millis{0}) return std::nullopt;

  // The shard lays it from the floats that it is sent.
  const Pose from = client.pose(client.self());
  if (cast.yaw) {
    aim.yaw = to_float(*cast.yaw);
  } else {
    aim.position = {to_float(aim.position.x), to_float(aim.position.y), to_float(aim.position.z)};
    if (flat_distance(from.position, aim.position) > 0) aim.yaw = yaw_toward(from.position, aim.position);
  }

  Deed move = first->own_deeds.front();
  if (auto* dash = std::get_if<deed::Dash>(&move)) dash->pace *= pace_of(skill, haste);
  auto curve = lay_own_move({*client.scene().terrain, archetype, from}, actor, move, aim);
  if (!curve) return std::nullopt;

  curve->start = *cast.stamp + wait;
  cast.lead = {.start = curve->start, .end = {curve->to, curve->start + curve->duration}};
  if (skill.targeted()) cast.lead->seen = aim.position;
  return curve;
}

}  // namespace fray::client
