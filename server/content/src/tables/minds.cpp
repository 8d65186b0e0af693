// An archetype's `mind`.
#include <algorithm>

#include <fmt/core.h>

#include "tables/archetypes.hpp"
#include "tables/rows.hpp"

namespace fray::content {
namespace {

using Target = Mind::Tactic::Target;

/// An NPC that healed every scratch would do nothing else.
constexpr double kWorthHealing = 0.7;

bool is_foe(Target target) {
  return target == Target::victim || target == Target::random;
}

Target usual_target(const Skill& skill) {
  if (skill.aim == Skill::Aim::enemy) return Target::victim;
  if (skill.targeted()) return Target::weakest_ally;

  const auto seeks_foes = [](const Step& step) {
    const bool selects = step.shape || step.chain || step.projectile;
    return selects && (step.affects == Step::Affects::enemies || step.affects == Step::Affects::all);
  };
  return skill.moves_caster() || std::ranges::any_of(skill.steps, seeks_foes) ? Target::victim : Target::self;
}

Mind::Tactic tactic_for(SkillId id, const Skill& skill, Target target) {
  const auto heals = [](const Step& step) { return step.amount && step.amount->kind == Amount::Kind::heal; };
  const bool healing = !is_foe(target) && std::ranges::any_of(skill.steps, heals);
  return {.skill = id, .target = target, .below = healing ? kWorthHealing : 1};
}

/// What a mind has to choose from.
struct Repertoire {
  std::set<SkillId> skills;
  bool complete = true;
};

std::optional<SkillId> read_tactic_skill(const Field& field, const Repertoire& repertoire, const Loading& loading) {
  const auto id = field.reference(loading.skills);
  if (!id) return std::nullopt;

  const Skill& skill = loading.rules.skills[*id];
  if (repertoire.complete && !repertoire.skills.contains(*id)) {
    field.error(
        fmt::format(R"("{}" is not among the archetype's `skills`, or those of its gear and talents)", skill.key));
  }
  return id;
}

std::optional<Mind::Tactic> read_tactic(const Field& item, const Repertoire& repertoire, const Loading& loading) {
  const bool bare = !item.is(Value::Kind::table);
  const Record row{bare ? item.holding(nullptr) : item, {"skill", "target", "below", "phases"}};

  const auto id = read_tactic_skill(bare ? item : row["skill"].require(), repertoire, loading);
  const auto target = row["target"].word<Target>({"victim", "random", "self", "weakest_ally"});
  const auto below = row["below"].fraction(kSomePart);
  std::vector<std::uint32_t> phases;
  for (const Field& phase : row["phases"].list(kMaxItems)) phases.push_back(phase.whole(1, kHighestPhase).value_or(1));
  if (!id) return std::nullopt;

  const Skill& skill = loading.rules.skills[*id];
  const bool at_enemy = skill.aim == Skill::Aim::enemy;
  if (target && skill.targeted() && is_foe(*target) != at_enemy && !loading.flawed_skills.contains(*id)) {
    row["target"].error(
        fmt::format(R"(does not suit "{}", which is aimed at an {})", skill.key, at_enemy ? "enemy" : "ally"));
  }

  Mind::Tactic tactic = tactic_for(*id, skill, target.value_or(usual_target(skill)));
  tactic.below = below.value_or(tactic.below);
  tactic.phases = std::move(phases);
  return tactic;
}

}  // namespace

Mind read_mind(const Field& field, const std::vector<SkillId>& skills, bool complete, Loading& loading) {
  const Record row{field, {"aggro", "assist", "leash", "reach", "stroll", "script", "tactics"}};

  Mind mind;
  mind.aggro = row["aggro"].number(kDistance).value_or(mind.aggro);
  mind.assist = row["assist"].number(kDistance).value_or(mind.assist);
  mind.leash = row["leash"].number(kSize).value_or(mind.leash);
  mind.reach = row["reach"].number(kDistance).value_or(mind.reach);
  mind.stroll = row["stroll"].fraction({0.01, 1}).value_or(mind.stroll);
  mind.script = read_script(row["script"], &lua::Script::minds, loading);

  const Repertoire repertoire{{skills.begin(), skills.end()}, complete};
  for (const Field& item : row["tactics"].list(kMaxItems)) {
    if (auto tactic = read_tactic(item, repertoire, loading)) mind.tactics.push_back(std::move(*tactic));
  }
  if (row["tactics"]) return mind;

  for (const SkillId id : skills) {
    const Skill& skill = loading.rules.skills[id];
    mind.tactics.push_back(tactic_for(id, skill, usual_target(skill)));
  }
  return mind;
}

}  // namespace fray::content
