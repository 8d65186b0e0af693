#include <algorithm>
#include <limits>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include <fray/scene/scene.hpp>
#include <fray/workbench/range.hpp>

#include "grounds.hpp"

namespace fray::workbench {
namespace {

constexpr std::uint32_t kLastLayer = 65'535;
/// No game has so many, so the targets are each other's friends and nobody else's.
constexpr std::uint32_t kTargetsParty = std::numeric_limits<std::uint32_t>::max();

void require(bool sound, const std::string& otherwise) {
  if (!sound) throw std::invalid_argument(otherwise);
}

void check_limits(const Trial& trial) {
  require(trial.targets >= 1 && trial.targets <= 64, "there must be from 1 to 64 targets");
  require(trial.distance >= 0 && trial.distance <= 200, "the distance must be from 0 to 200 m");
  require(trial.health > 0 && trial.health <= 1, "the targets' health must be above 0%, and at most 100%");
  require(trial.duration > Millis{0} && trial.duration <= std::chrono::hours{1},
          "a run must last from 1 ms to an hour");
  require(trial.seeds >= 1 && trial.seeds <= 100'000, "there must be from 1 to 100,000 seeds");
}

/// Scripts see its key, while that key goes on naming the original.
ArchetypeId add_variant(Rules& rules, Archetype archetype) {
  std::string key = std::exchange(archetype.key, "");
  archetype.formerly.clear();
  archetype.mind.reset();

  const ArchetypeId id = rules.archetypes.add(std::move(archetype));
  rules.archetypes[id].key = std::move(key);
  return id;
}

Archetype dressed(const Rules& rules, const Trial& trial) {
  Archetype caster = rules.archetypes[find_row(rules.archetypes, "archetype", trial.archetype)];
  for (const auto& [slot, key] : trial.gear) {
    if (key.empty()) {
      require(caster.gear.erase(slot) == 1, fmt::format(R"("{}" has nothing in the slot "{}")", caster.key, slot));
    } else {
      caster.gear[slot] = find_row(rules.gear, "gear", key);
    }
  }
  for (const std::string& key : trial.talents) {
    const TalentId talent = find_row(rules.talents, "talent", key);
    if (std::ranges::count(caster.talents, talent) == 0) caster.talents.push_back(talent);
  }
  for (const auto& [key, rank] : trial.ranks) {
    const SkillId skill = find_row(rules.skills, "skill", key);
    const std::size_t last = rules.skills[skill].higher_ranks.size() + 1;
    require(rank >= 1 && rank <= last, fmt::format(R"("{}" has no rank {}: its last is {})", key, rank, last));

    if (std::ranges::count(caster.skills, skill) == 0) caster.skills.push_back(skill);
    caster.ranks[skill] = rank;
  }
  return caster;
}

Archetype tamed(const Rules& rules, const Trial& trial) {
  Archetype target{.key = "target"};
  if (!trial.target.empty()) target = rules.archetypes[find_row(rules.archetypes, "archetype", trial.target)];

  target.faction = 0;
  target.party = kTargetsParty;
  target.immune.set(kKnock);
  target.modifiers.push_back({.attribute = kSpeed, .layer = kLastLayer, .percent = -1});
  return target;
}

bool deals_damage(const Step& step) {
  return step.amount && step.amount->kind == Amount::Kind::damage;
}

bool harms(const Effect& effect) {
  const auto ends_in_damage = [](const Trigger& trigger) {
    return trigger.on == Trigger::On::expire && deals_damage(trigger.step);
  };
  return (effect.tick && deals_damage(*effect.tick)) || std::ranges::any_of(effect.triggers, ends_in_damage);
}

bool harms(const Rules& rules, const Skill& skill) {
  const auto harmful_deed = [&](const Deed& deed) {
    const auto* apply = std::get_if<deed::Apply>(&deed);
    return apply ? harms(rules.effects[apply->effect]) : std::holds_alternative<deed::Summon>(deed);
  };
  const auto harmful_step = [&](const Step& step) {
    return deals_damage(step) || std::ranges::any_of(step.deeds, harmful_deed) ||
           std::ranges::any_of(step.own_deeds, harmful_deed);
  };
  return std::ranges::any_of(skill.steps, harmful_step) || (skill.toggle && harms(rules.effects[*skill.toggle]));
}

/// What can be cast least often comes first, so that what is always ready fills the gaps.
std::vector<SkillId> default_rotation(const Rules& rules, std::vector<KnownSkill> known) {
  std::erase_if(known, [&](const KnownSkill& each) { return !harms(rules, *each.skill); });
  std::ranges::stable_sort(known, std::greater{}, [](const KnownSkill& each) {
    const Skill& skill = *each.skill;
    return std::tuple{skill.combo.has_value(), std::max(skill.cooldown, skill.group ? skill.group->cooldown : Millis{}),
                      std::ranges::none_of(skill.steps, deals_damage)};
  });

  std::vector<SkillId> rotation(known.size());
  std::ranges::transform(known, rotation.begin(), &KnownSkill::id);
  return rotation;
}

Range::Turn read_turn(const Rules& rules, std::string_view text) {
  // A key may itself hold a colon.
  const std::size_t colon = rules.skills.find(text) ? std::string_view::npos : text.rfind(':');
  Range::Turn turn{find_row(rules.skills, "skill", text.substr(0, colon))};
  if (colon != std::string_view::npos) turn.keeps_up = find_row(rules.effects, "effect", text.substr(colon + 1));
  return turn;
}

}  // namespace

Range::Range(const Game& original, Trial wanted) : trial(std::move(wanted)), game(original) {
  check_limits(trial);
  Rules rules = *game.rules;
  if (trial.archetype.empty()) {
    const auto first = std::ranges::find_if(rules.archetypes, &Archetype::player);
    require(first != rules.archetypes.end(), "the game has no archetype that a client may play: name one");
    trial.archetype = first->key;
  }

  caster = add_variant(rules, dressed(*original.rules, trial));
  target = add_variant(rules, tamed(*original.rules, trial));
  game.rules = std::make_shared<const Rules>(rules);
  game.scenes = {open_ground(original)};

  Scene fitting{game, {}};
  const auto known = fitting.world().skills(fitting.world().spawn({.archetype = caster}));
  if (trial.rotation.empty()) {
    for (const SkillId skill : default_rotation(rules, {known.begin(), known.end()})) {
      trial.rotation.push_back(rules.skills[skill].key);
    }
    const std::string_view hint =
        rules.archetypes[caster].seats.empty() ? "" : ": give a seat's skill a rank, as in --rank SKILL=1";
    require(!trial.rotation.empty(), fmt::format(R"("{}" has no skill that deals damage{})", trial.archetype, hint));
  }

  for (const std::string& text : trial.rotation) {
    rotation.push_back(read_turn(rules, text));
    require(std::ranges::count(known, rotation.back().skill, &KnownSkill::id) > 0,
            fmt::format(R"("{}" does not have the skill "{}": give it a rank, or gear that grants it)", trial.archetype,
                        rules.skills[rotation.back().skill].key));
  }
}

void Range::set_target_health(double health) {
  Rules rules = *game.rules;
  Archetype& archetype = rules.archetypes[target];
  rules.attributes[kMaxHealth].max = static_cast<double>(kMaxAmount);
  archetype.attributes[kMaxHealth] = health;
  game.rules = std::make_shared<const Rules>(std::move(rules));
}

}  // namespace fray::workbench
