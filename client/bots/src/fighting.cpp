#include "fighting.hpp"

#include <algorithm>
#include <limits>

#include "roaming.hpp"

namespace fray::bots {
namespace {

constexpr Millis kCastEvery{1000};
/// So that a cast stays on its beat when a turn comes a little late.
constexpr Millis kBeatSlack{100};
constexpr Millis kChaseEvery{700};
constexpr double kLongestChase = 30;

struct Foe {
  const client::Entity* entity = nullptr;
  Vec3 place;
  double distance = std::numeric_limits<double>::infinity();
};

/// A vehicle is left alone: it is its riders who fight.
Foe nearest_foe(const client::Client& client) {
  const auto& archetypes = client.rules().archetypes;
  const client::Entity& self = client.self();
  const Vec3 from = client.pose(self).position;

  Foe nearest;
  for (const client::Entity& other : client.visible()) {
    const Archetype& archetype = archetypes[other.archetype];
    if (other.health <= 0 || !archetype.seats.empty() || !hostile(archetypes[self.archetype], archetype)) continue;
    if (other.motion.vehicle && other.motion.vehicle == self.motion.vehicle) continue;

    const Vec3 place = client.pose(other).position;
    const double distance = flat_distance(from, place) - archetype.radius;
    if (distance < nearest.distance) nearest = {&other, place, distance};
  }
  return nearest;
}

/// How near an enemy must be for the skill to touch it; none for a skill that is not for enemies.
std::optional<double> reach_of(const Skill& skill) {
  if (skill.aim == Skill::Aim::enemy) return skill.range;
  if (!skill.shape || skill.affects == Skill::Affects::allies) return std::nullopt;
  return skill.aim == Skill::Aim::point ? skill.range : reach(*skill.shape);
}

/// None if there is nothing to use the skill on.
std::optional<Cast> aim(const client::Client& client, SkillId id, const Foe& foe) {
  const Skill& skill = client.rules().skills[id];
  const bool chases = client.scene().bots_chase;
  Cast cast{.skill = id, .target = client.self().id, .point = place_of(client)};

  // Bots that do not chase are a fixed workload, and cast whether or not it does any good.
  if (foe.entity == nullptr) return chases || skill.aim == Skill::Aim::enemy ? std::nullopt : std::optional{cast};
  if (chases && foe.distance > reach_of(skill).value_or(kLongestChase)) return std::nullopt;

  cast.yaw = yaw_toward(client.pose(client.self()).position, foe.place);
  if (skill.aim == Skill::Aim::enemy) cast.target = foe.entity->id;
  if (reach_of(skill)) cast.point = foe.place;
  return cast;
}

}  // namespace

bool Fighter::cast(client::Client& client) {
  const auto& skills = client.rules().archetypes[client.self().archetype].skills;
  if (!next_cast_) next_cast_ = client.now() + delay_;
  if (client.now() < *next_cast_ || client.self().health <= 0) return false;

  const Foe foe = nearest_foe(client);
  for (std::size_t tried = 0; tried < skills.size(); ++tried) {
    const std::size_t turn = (next_skill_ + tried) % skills.size();
    const auto cast = aim(client, skills[turn], foe);
    const auto refusal = cast ? client.cast(*cast).refusal : Refusal::no_target;

    if (refusal == Refusal::global_cooldown || refusal == Refusal::busy) return false;
    if (refusal) continue;

    next_skill_ = turn + 1;
    next_cast_ = std::max(*next_cast_, client.now() - kBeatSlack) + kCastEvery;
    return true;
  }

  next_cast_ = client.now() + kCastEvery / 4;
  return false;
}

bool Fighter::chase(client::Client& client) {
  if (client.now() < next_chase_) return chasing_;
  next_chase_ = client.now() + kChaseEvery;

  double wanted = kLongestChase;
  for (const SkillId skill : client.rules().archetypes[client.self().archetype].skills) {
    wanted = std::min(wanted, reach_of(client.rules().skills[skill]).value_or(wanted));
  }

  const Foe foe = nearest_foe(client);
  const Vec3 chest{.y = kChestHeight};
  if (foe.distance > kLongestChase) return chasing_ = false;
  if (foe.distance < wanted * 0.8 && client.scene().terrain->sight(place_of(client) + chest, foe.place + chest)) {
    client.stop();
    return chasing_ = true;
  }
  return chasing_ = head_for(client, foe.place);
}

}  // namespace fray::bots
