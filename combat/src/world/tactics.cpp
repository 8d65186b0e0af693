#include "world/tactics.hpp"

#include <algorithm>

namespace fray {
namespace {

/// A healer weighs only this many of its friends, the nearest.
constexpr std::uint32_t kMaxAllies = 64;

}  // namespace

std::optional<Cast> Tactics::choose(EntityId npc) {
  if (bodies_[npc].action.casting()) return std::nullopt;

  for (const Mind::Tactic& tactic : context_.archetype(npc).mind->tactics) {
    if (!tactic.phases.empty() && std::ranges::count(tactic.phases, notes_.phase(npc)) == 0) continue;

    const KnownSkill* known = books_.find(npc, tactic.skill);
    if (known == nullptr || context_.now < books_.cooldowns(npc).ready_at(tactic.skill, *known->skill)) continue;

    // Casting a toggle again would switch it off.
    const Skill& skill = *known->skill;
    if (skill.toggle && effects_.stacks(npc, *skill.toggle) > 0) continue;
    if (const EntityId target = pick_target(npc, tactic, skill)) return cast_at(npc, tactic.skill, target);
  }
  return std::nullopt;
}

Time Tactics::next_chance(EntityId npc) const {
  const Action& action = bodies_[npc].action;
  if (action.casting()) return action.start + action.duration;

  Time next = kNever;
  for (const Mind::Tactic& tactic : context_.archetype(npc).mind->tactics) {
    const KnownSkill* known = books_.find(npc, tactic.skill);
    const Time ready = known != nullptr ? books_.cooldowns(npc).ready_at(tactic.skill, *known->skill) : kNever;
    if (ready > context_.now) next = std::min(next, ready);
  }
  return next;
}

EntityId Tactics::pick_target(EntityId npc, const Mind::Tactic& tactic, const Skill& skill) {
  using enum Mind::Tactic::Target;
  candidates_.clear();

  if (tactic.target == random) {
    for (const Threat& threat : threats_.list(npc)) {
      if (threats_.attackable(threat.foe)) candidates_.push_back(threat.foe);
    }
  } else if (tactic.target == weakest_ally) {
    const Source source{npc, sides_[npc]};
    const Shape around{.radius = std::max(skill.range, context_.archetype(npc).mind->reach)};
    const auto allies =
        targeting_.search({source, Targeting::kind_for(skill.aim == Skill::Aim::corpse ? skill.aim : Skill::Aim::ally),
                           around, bodies_.footing(npc), kMaxAllies});
    candidates_.assign(allies.begin(), allies.end());
  } else {
    candidates_.push_back(tactic.target == self ? npc : threats_.victim(npc));
  }

  std::erase_if(candidates_, [&](EntityId target) { return !suits(npc, tactic, skill, target); });
  if (candidates_.empty()) return {};
  if (tactic.target == random) return candidates_[context_.random.below(candidates_.size())];
  return std::ranges::min(candidates_, {}, [&](EntityId target) { return health_part(target); });
}

bool Tactics::suits(EntityId npc, const Mind::Tactic& tactic, const Skill& skill, EntityId target) const {
  if (health_part(target) > tactic.below) return false;

  // The rules let a skill with no aim be cast anywhere, but a cleave is wasted on someone far off.
  if (skill.aim == Skill::Aim::self && target != npc) {
    const Vec3 place = bodies_.footing(npc).position;
    const double range = std::max(skill.range, context_.archetype(npc).mind->reach) + 1e-6;
    if (!targeting_.within(place, target, range, context_.archetype(target).radius)) return false;
    if (!targeting_.in_sight(place, target)) return false;
  }

  // Facing is judged before cost, and one on foot can turn.
  const auto refusal = casts_.check(npc, cast_at(npc, tactic.skill, target));
  return !refusal || (refusal == Refusal::not_facing && bodies_[npc].on_foot() && stats_.affords(npc, skill.costs));
}

Cast Tactics::cast_at(EntityId npc, SkillId skill, EntityId target) const {
  Cast cast{.skill = skill, .target = target, .point = bodies_.footing(target).position};
  if (target != npc) cast.yaw = yaw_toward(bodies_.footing(npc).position, cast.point);
  return cast;
}

double Tactics::health_part(EntityId entity) const {
  return static_cast<double>(stats_.health(entity)) /
         static_cast<double>(std::max<std::int64_t>(1, stats_.max_health(entity)));
}

}  // namespace fray
