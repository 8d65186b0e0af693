#include "fighting.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fray/combat/floors.hpp>

#include "roaming.hpp"

namespace fray::bots {
namespace {

constexpr Millis kCastEvery{1000};
/// So that a cast stays on its beat when a turn comes a little late.
constexpr Millis kBeatSlack{100};
constexpr Millis kChaseEvery{700};
constexpr double kLongestChase = 30;
constexpr double kBeforeAGate = 5;

struct Mark {
  const client::Entity* entity = nullptr;
  Vec3 place;
  double distance = std::numeric_limits<double>::infinity();
};

/// Null unless the entity is a keeper.
const Blocker* kept_by(const client::Client& client, EntityId entity) {
  const auto blockers = client.scene().terrain->blockers();
  for (std::uint32_t id = 0; id < blockers.size(); ++id) {
    if (client.keeper(BlockerId{id}) == entity) return &blockers[id];
  }
  return nullptr;
}

/// Drives to the near side of a gate, and then straight at it. For any other foe a driver keeps its vehicle rolling.
bool ram(client::Client& client, const Mark& foe) {
  const Blocker* gate = kept_by(client, foe.entity->id);
  if (gate == nullptr) return false;

  const double side = rotate(place_of(client) - foe.place, -gate->yaw).z;
  const Vec3 before = foe.place + rotate({.z = std::copysign(gate->size.z / 2 + kBeforeAGate, side)}, gate->yaw);
  if (flat_distance(place_of(client), foe.place) > flat_distance(before, foe.place) + 1)
    return head_for(client, before);

  client.walk({foe.place});
  return true;
}

/// Gates are left to drivers. A vehicle is left alone, since it is its riders who fight, unless it shelters one.
const client::Entity* foe_in(const client::Client& client, const client::Entity& other) {
  if (!client.rules().archetypes[other.archetype].seats.empty()) return nullptr;
  if (kept_by(client, other.id) != nullptr) return nullptr;
  if (client.affects(Step::Affects::enemies, other)) return &other;

  const client::Entity* vehicle = other.motion.vehicle ? client.find(other.motion.vehicle) : nullptr;
  const bool shelters = vehicle != nullptr && client.stance(other) == Stance::hostile;
  return shelters && client.affects(Step::Affects::enemies, *vehicle) ? vehicle : nullptr;
}

const client::Entity* gate_in(const client::Client& client, const client::Entity& other) {
  return kept_by(client, other.id) != nullptr && client.affects(Step::Affects::enemies, other) ? &other : nullptr;
}

const client::Entity* corpse_in(const client::Client& client, const client::Entity& other) {
  return client.affects(Step::Affects::corpses, other) ? &other : nullptr;
}

template <class Pick>
Mark nearest(const client::Client& client, Pick pick) {
  const Vec3 from = client.pose(client.self()).position;

  Mark best;
  for (const client::Entity& other : client.visible()) {
    const client::Entity* picked = pick(client, other);
    if (picked == nullptr) continue;

    const Vec3 place = client.pose(*picked).position;
    const double distance = flat_distance(from, place) - client.rules().archetypes[picked->archetype].radius;
    if (distance < best.distance) best = {picked, place, distance};
  }
  return best;
}

/// A driver goes for a gate before anything else.
Mark chosen_foe(const client::Client& client) {
  if (client.body() && client.body() != client.self().id) {
    const Mark gate = nearest(client, gate_in);
    if (gate.distance <= kLongestChase) return gate;
  }
  return nearest(client, foe_in);
}

/// How near an enemy must be for the skill to touch it; none for a skill that is not for enemies.
std::optional<double> reach_of(const Skill& skill) {
  if (skill.aim == Skill::Aim::enemy) return skill.range;

  for (const Step& step : skill.steps) {
    const bool shot = step.projectile && !step.projectile->homing;
    const bool harms = step.affects == Step::Affects::enemies || step.affects == Step::Affects::all;
    if (!harms || !(shot || step.shape)) continue;

    if (skill.aim == Skill::Aim::point) return skill.range;
    return shot ? step.projectile->range : reach(*step.shape);
  }
  return std::nullopt;
}

/// None if there is nothing to use the skill on.
std::optional<Cast> aim(const client::Client& client, SkillId id, const Mark& foe) {
  const Skill& skill = *client.skill(id);
  const bool chases = client.scene().bots_chase;
  Cast cast{.skill = id, .target = client.self().id, .point = place_of(client)};

  if (client.toggled(id)) return std::nullopt;
  if (skill.aim == Skill::Aim::corpse) {
    const Mark corpse = nearest(client, corpse_in);
    if (corpse.entity == nullptr) return std::nullopt;
    return Cast{.skill = id, .target = corpse.entity->id, .yaw = yaw_toward(cast.point, corpse.place)};
  }

  // Bots that do not chase are a fixed workload, and cast whether or not it does any good.
  if (foe.entity == nullptr) return chases || skill.aim == Skill::Aim::enemy ? std::nullopt : std::optional{cast};
  if (chases && foe.distance > reach_of(skill).value_or(kLongestChase)) return std::nullopt;

  cast.yaw = yaw_toward(client.pose(client.self()).position, foe.place);
  if (skill.aim == Skill::Aim::enemy) cast.target = foe.entity->id;
  if (reach_of(skill)) cast.point = foe.place;
  return cast;
}

/// Returns why it sent nothing. A bot keeps its own beat, so it never has a cast held.
std::optional<Refusal> use(client::Client& client, SkillId id, const Mark& foe) {
  const auto cast = aim(client, id, foe);
  if (!cast) return Refusal::no_target;

  if (client.skill(id)->arc && cast->yaw && client.check(*cast) == Refusal::not_facing) client.face(*cast->yaw);
  const auto refusal = client.check(*cast);
  return refusal ? refusal : client.cast(*cast).refusal;
}

/// Its archetype's in the order that the game lists them, and then the others that it knows.
std::vector<SkillId> rotation(const client::Client& client) {
  const auto& listed = client.rules().archetypes[client.self().archetype].skills;

  std::vector<SkillId> skills;
  for (const KnownSkill& known : client.skills()) skills.push_back(known.id);
  std::ranges::stable_sort(skills, {}, [&](SkillId id) { return std::ranges::find(listed, id); });
  return skills;
}

/// A combo's window will not wait for the beat.
bool follow_up(client::Client& client) {
  return std::ranges::any_of(client.skills(), [&](const KnownSkill& known) {
    const bool open = known.skill->combo && client.cooldowns().combo_open(*known.skill, client.now());
    return open && !use(client, known.id, nearest(client, foe_in));
  });
}

}  // namespace

bool Fighter::cast(client::Client& client) {
  if (!next_cast_) next_cast_ = client.now() + delay_;
  if (client.self().health <= 0) return false;
  if (follow_up(client)) return true;
  if (client.now() < *next_cast_) return false;

  const std::vector<SkillId> skills = rotation(client);
  const Mark foe = chosen_foe(client);
  for (std::size_t tried = 0; tried < skills.size(); ++tried) {
    const std::size_t turn = (next_skill_ + tried) % skills.size();
    const auto refusal = use(client, skills[turn], foe);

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
  for (const KnownSkill& known : client.skills()) wanted = std::min(wanted, reach_of(*known.skill).value_or(wanted));

  const Mark foe = chosen_foe(client);
  const Vec3 chest{.y = kChestHeight};
  if (foe.distance > kLongestChase) return chasing_ = false;
  if (client.body() != client.self().id) return chasing_ = ram(client, foe);

  const Terrain& terrain = *client.scene().terrain;
  const Vec3 from = place_of(client);
  if (spans(terrain, from, foe.place, foe.distance, wanted * 0.8) && terrain.sight(from + chest, foe.place + chest)) {
    client.stop();
    return chasing_ = true;
  }
  return chasing_ = head_for(client, foe.place);
}

}  // namespace fray::bots
