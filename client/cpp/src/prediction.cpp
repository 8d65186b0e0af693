#include "prediction.hpp"

#include <fray/combat/curves.hpp>

#include "outbox.hpp"

namespace fray::client {

std::optional<Motion> predict_move(const Client& client, Cast& cast, const Skill& skill, Pose aim, double haste) {
  const Archetype& archetype = client.rules().archetypes[client.self().archetype];
  if (client.body() != client.self().id || !on_legs(archetype)) return std::nullopt;

  // The catalog keeps no other deeds.
  const Step* first = nullptr;
  for (const Step& step : skill.steps) {
    if (!step.own_deeds.empty() && (first == nullptr || step.at < first->at)) first = &step;
  }
  if (first == nullptr) return std::nullopt;

  // Nobody knows where a target will be by then.
  const Millis wait = hasted(skill, skill.cast_time, haste) + hasted(skill, first->at, haste);
  if (skill.targeted() && wait > Millis{0}) return std::nullopt;

  // The shard lays it from the floats that it is sent.
  const Pose from = client.pose(client.self());
  if (cast.yaw) {
    aim.yaw = to_float(*cast.yaw);
  } else {
    aim.position = {to_float(aim.position.x), to_float(aim.position.y), to_float(aim.position.z)};
    if (flat_distance(from.position, aim.position) > 0) aim.yaw = yaw_toward(from.position, aim.position);
  }

  auto curve =
      lay_own_move({*client.scene().terrain, archetype, from}, first->own_deeds.front(), aim, client.rules().clips);
  if (!curve) return std::nullopt;

  curve->start = *cast.stamp + wait;
  cast.lead = {.start = curve->start, .end = {curve->to, curve->start + curve->duration}};
  if (skill.targeted()) cast.lead->seen = aim.position;
  return curve;
}

}  // namespace fray::client
