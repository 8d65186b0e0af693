#include "aiming.hpp"

#include <algorithm>
#include <utility>

namespace fray::client {
namespace {

bool affects(const Client& client, Skill::Affects side, const Entity& target) {
  const Entity& self = client.self();
  if (target.health <= 0) return false;
  if (side == Skill::Affects::all) return target.id != self.id;

  const auto carrier = [](const Entity& entity) { return entity.motion.vehicle ? entity.motion.vehicle : entity.id; };
  const auto& archetypes = client.rules().archetypes;
  const bool enemy =
      hostile(archetypes[self.archetype], archetypes[target.archetype]) && carrier(self) != carrier(target);
  return enemy == (side == Skill::Affects::enemies);
}

/// Rounding, or a seat, can put an entity a little way into a wall. Sight is then left to the shard.
bool in_sight(const Terrain& terrain, Vec3 from, Vec3 to) {
  const auto from_ground = terrain.ground(from);
  const auto to_ground = terrain.ground(to);
  return !from_ground || !to_ground ||
         terrain.sight({from.x, *from_ground + kChestHeight, from.z}, {to.x, *to_ground + kChestHeight, to.z});
}

}  // namespace

std::optional<Refusal> check_aim(const Client& client, const Cast& cast) {
  const Skill& skill = client.rules().skills[cast.skill];
  const Terrain& terrain = *client.scene().terrain;
  if (skill.aim == Skill::Aim::self) return std::nullopt;

  Vec3 place = cast.point;
  double radius = 0;
  if (skill.targeted()) {
    const Entity* target = client.find(cast.target);
    const auto side = skill.aim == Skill::Aim::enemy ? Skill::Affects::enemies : Skill::Affects::allies;
    if (target == nullptr || !affects(client, side, *target)) return Refusal::no_target;

    place = client.pose(*target).position;
    radius = client.rules().archetypes[target->archetype].radius;
  }

  const Vec3 from = client.pose(client.self()).position;
  if (!(flat_distance(from, place) - radius <= skill.range)) return Refusal::out_of_range;
  if (!skill.targeted() && !terrain.ground(place)) return Refusal::out_of_sight;
  return in_sight(terrain, from, place) ? std::nullopt : std::optional{Refusal::out_of_sight};
}

Pose placement(const Client& client, const Cast& cast) {
  const Skill& skill = client.rules().skills[cast.skill];
  const Pose own = client.pose(client.self());
  if (skill.aim == Skill::Aim::self) return {own.position, cast.yaw.value_or(own.yaw)};

  Vec3 place = skill.targeted() ? client.pose(*client.find(cast.target)).position : cast.point;
  place.y = client.scene().terrain->ground(place).value_or(own.position.y);
  return {place, flat_distance(own.position, place) > 0 ? yaw_toward(own.position, place) : own.yaw};
}

std::vector<EntityId> hit_list(const Client& client, const Cast& cast) {
  const Skill& skill = client.rules().skills[cast.skill];
  const Pose at = placement(client, cast);

  std::vector<std::pair<double, EntityId>> touched;
  const auto consider = [&](const Entity& entity) {
    if (!affects(client, skill.affects, entity)) return;

    const Archetype& archetype = client.rules().archetypes[entity.archetype];
    const Vec3 base = client.pose(entity).position;
    if (touches(*skill.shape, at, {base, archetype.radius, archetype.height}) &&
        in_sight(*client.scene().terrain, at.position, base)) {
      touched.emplace_back(flat_distance(at.position, base), entity.id);
    }
  };
  consider(client.self());
  std::ranges::for_each(client.visible(), consider);

  std::ranges::sort(touched);
  std::vector<EntityId> hits;
  for (const auto& [distance, entity] : touched) {
    if (hits.size() < skill.max_targets) hits.push_back(entity);
  }
  return hits;
}

}  // namespace fray::client
