#include "aiming.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include <fray/combat/floors.hpp>

namespace fray::client {
namespace {

Step::Affects kind_for(Skill::Aim aim) {
  if (aim == Skill::Aim::corpse) return Step::Affects::corpses;
  return aim == Skill::Aim::enemy ? Step::Affects::enemies : Step::Affects::allies;
}

/// The ground under a body that may be in a seat or in the air.
Vec3 foot_of(const Terrain& terrain, Vec3 place) {
  return {place.x, terrain.ground(place).value_or(place.y), place.z};
}

/// Rounding, or a seat, can put an entity a little way into a wall. Sight is then left to the shard.
bool in_sight(const Terrain& terrain, Vec3 from, Vec3 to) {
  const auto from_ground = terrain.ground(from);
  const auto to_ground = terrain.ground(to);
  return !from_ground || !to_ground ||
         terrain.sight({from.x, *from_ground + kChestHeight, from.z}, {to.x, *to_ground + kChestHeight, to.z});
}

/// `radius` is that of the target, which need only reach into an arc.
bool facing(const Client& client, const Cast& cast, const Skill& skill, double radius) {
  const Entity& self = client.self();
  const Archetype::Seat* seat = seat_of(client, self);
  if ((!skill.arc && seat == nullptr) || (skill.targeted() && cast.target == self.id)) return true;

  // Enough for the rounding of a yaw on the wire.
  constexpr double kSlack = 0.001;
  const Pose own = client.pose(self);
  const Pose aim = placement(client, cast, skill);
  const double allowance = kSlack + std::atan2(radius, flat_distance(own.position, aim.position));
  const auto within = [&](std::optional<double> arc, double middle) {
    return !arc || std::abs(std::remainder(aim.yaw - middle, 2 * std::numbers::pi)) <= *arc / 2 + allowance;
  };

  if (skill.aim != Skill::Aim::self && !within(skill.arc, own.yaw)) return false;
  return seat == nullptr || within(seat->arc, client.pose(*client.find(self.motion.vehicle)).yaw + seat->yaw);
}

}  // namespace

bool Client::affects(Step::Affects kind, const Entity& entity) const {
  if (entity.archetype == rules().area || (entity.health > 0) == (kind == Step::Affects::corpses)) return false;

  const Side& own = self().side;
  const Stance toward = stance(entity);
  const Archetype::Seat* seat = seat_of(*this, entity);
  if (toward != Stance::friendly && seat != nullptr && !seat->exposed) return false;

  switch (kind) {
    case Step::Affects::enemies: return toward == Stance::hostile;
    case Step::Affects::all: return entity.id != self().id;
    case Step::Affects::party:
      return toward == Stance::friendly &&
             (own.master == entity.side.master || (own.party != 0 && own.party == entity.side.party));
    default: return toward == Stance::friendly;
  }
}

const Archetype::Seat* seat_of(const Client& client, const Entity& entity) {
  const Entity* vehicle = entity.motion.state == MotionState::ride ? client.find(entity.motion.vehicle) : nullptr;
  if (vehicle == nullptr || vehicle->motion.state == MotionState::ride) return nullptr;

  const auto& seats = client.rules().archetypes[vehicle->archetype].seats;
  return entity.motion.seat < seats.size() ? &seats[entity.motion.seat] : nullptr;
}

std::optional<Refusal> check_aim(const Client& client, const Cast& cast, const Skill& skill) {
  const Terrain& terrain = *client.scene().terrain;
  Vec3 place = cast.point;
  double radius = 0;
  if (skill.targeted()) {
    const Entity* target = client.find(cast.target);
    if (target == nullptr || !client.affects(kind_for(skill.aim), *target)) return Refusal::no_target;

    place = client.pose(*target).position;
    radius = client.rules().archetypes[target->archetype].radius;
  }

  if (skill.aim != Skill::Aim::self) {
    const Vec3 from = client.pose(client.self()).position;
    const double gap = flat_distance(from, place) - radius;
    if (!spans(terrain, foot_of(terrain, from), foot_of(terrain, place), gap, skill.range))
      return Refusal::out_of_range;
    if (skill.min_range > 0 && gap < skill.min_range) return Refusal::too_close;
    if (!skill.targeted() && !terrain.ground(place)) return Refusal::out_of_sight;
    if (skill.needs_sight && !in_sight(terrain, from, place)) return Refusal::out_of_sight;
  }
  return facing(client, cast, skill, radius) ? std::nullopt : std::optional{Refusal::not_facing};
}

Pose placement(const Client& client, const Cast& cast, const Skill& skill) {
  const Pose own = client.pose(client.self());
  if (skill.aim == Skill::Aim::self) return {own.position, cast.yaw.value_or(own.yaw)};

  Vec3 place = skill.targeted() ? client.pose(*client.find(cast.target)).position : cast.point;
  place.y = client.scene().terrain->ground(place).value_or(own.position.y);
  return {place, flat_distance(own.position, place) > 0 ? yaw_toward(own.position, place) : own.yaw};
}

std::vector<EntityId> hit_list(const Client& client, const Step& step, Pose aim) {
  const Terrain& terrain = *client.scene().terrain;
  const Pose at{foot_of(terrain, step.on == Step::On::self ? client.pose(client.self()).position : aim.position),
                aim.yaw};

  std::vector<std::pair<double, EntityId>> touched;
  const auto consider = [&](const Entity& entity) {
    if (!client.affects(step.affects, entity)) return;

    const Archetype& archetype = client.rules().archetypes[entity.archetype];
    const Vec3 base = client.pose(entity).position;
    if (touches(*step.shape, at, {base, archetype.radius, archetype.height}) &&
        on_its_floor(terrain, *step.shape, at.position, foot_of(terrain, base)) &&
        in_sight(terrain, at.position, base)) {
      touched.emplace_back(flat_distance(at.position, base), entity.id);
    }
  };
  consider(client.self());
  std::ranges::for_each(client.visible(), consider);

  std::ranges::sort(touched);
  std::vector<EntityId> hits;
  for (const auto& [distance, entity] : touched) {
    if (hits.size() < step.max_targets) hits.push_back(entity);
  }
  return hits;
}

}  // namespace fray::client
