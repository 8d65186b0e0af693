#include "netcheck/runner.hpp"

#include <algorithm>
#include <numbers>
#include <utility>
#include <vector>

namespace fray::sim {
namespace {

constexpr int kCorners = 12;

}  // namespace

bool Runner::act(client::Client& client) {
  const auto sent = std::ranges::find_if(course_.rotation, [&](SkillId id) { return cast(client, id); });
  if (sent != course_.rotation.end()) stands_ = client.skill(*sent)->moving_ends;

  if (client.body() && !client.walking() && !(stands_ && client.casting())) run(client);
  return sent != course_.rotation.end();
}

Millis Runner::patience(const client::Client& client, Millis most) const {
  for (const SkillId id : course_.rotation) {
    if (const Millis wait = client.ready_at(id) - client.now(); wait > Millis{0}) most = std::min(most, wait);
  }
  return most;
}

bool Runner::cast(client::Client& client, SkillId id) const {
  if (client.ready_at(id) > client.now() || client.toggled(id)) return false;

  const Skill* skill = client.skill(id);
  if (skill == nullptr) return false;

  const Cast cast{.skill = id,
                  .target = skill->aim == Skill::Aim::ally ? client.self().id : target_,
                  .yaw = yaw_toward(client.pose(client.self()).position, {})};
  if (client.check(cast) == Refusal::not_facing) client.face(*cast.yaw);
  return !client.check(cast) && !client.cast(cast).refusal;
}

void Runner::run(client::Client& client) const {
  const double bearing = yaw_toward({}, client.pose(client.self()).position);

  std::vector<Vec3> lap;
  for (int corner = 1; corner <= kCorners; ++corner) {
    lap.push_back(rotate({.z = course_.radius}, bearing + corner * 2 * std::numbers::pi / kCorners));
  }
  client.walk(std::move(lap));
}

}  // namespace fray::sim
