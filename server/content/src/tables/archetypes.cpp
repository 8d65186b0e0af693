// archetypes.toml
#include "tables/archetypes.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <fray/combat/limits.hpp>

#include "tables/acting.hpp"
#include "tables/animations.hpp"
#include "tables/rows.hpp"
#include "tables/tags.hpp"

namespace fray::content {
namespace {

constexpr Millis kRespawn{5000};
constexpr Range kBody{0.001, 1000};
constexpr std::string_view kAreaKey = "(area)";

/// What an archetype can do, by its own row, its gear and its talents.
struct Abilities {
  std::vector<SkillId> skills;
  Needs needs;
};

std::optional<Millis> read_respawn(const Field& field) {
  if (!field.is(Value::Kind::flag)) return field.time().value_or(kRespawn);

  if (field.flag().value_or(false)) field.error("must be a time or false, not true");
  return std::nullopt;
}

/// False if a problem may hide some of its skills.
bool read_build(const Record& row, Loading& loading, Archetype& archetype) {
  const std::size_t problems = loading.problems.count();
  archetype.skills = read_list(row["skills"], loading.skills);
  archetype.talents = read_list(row["talents"], loading.talents);
  for (const Field& slot : row["gear"].sorted_entries()) {
    if (const auto gear = slot.reference(loading.gear)) archetype.gear[slot.key()] = *gear;
  }
  const bool spoilt = row["skills"].spoilt() || row["talents"].spoilt() || row["gear"].spoilt();
  const bool sound =
      !spoilt && loading.problems.count() == problems && loading.gear.complete() && loading.talents.complete();

  archetype.ranks = read_skill_ranks(row, archetype.skills, loading);
  archetype.passives = read_passives(row["passives"], loading);
  return sound;
}

Abilities abilities_of(const Archetype& archetype, const Loading& loading) {
  Abilities abilities{.skills = archetype.skills};
  std::set<SkillId> skills{archetype.skills.begin(), archetype.skills.end()};
  std::set<EffectId> passives{archetype.passives.begin(), archetype.passives.end()};

  const auto add = [&](const Kit& kit, bool with_skills) {
    passives.insert(kit.passives.begin(), kit.passives.end());
    for (const auto& [skill, rank] : kit.skills) {
      if (with_skills && skills.insert(skill).second) abilities.skills.push_back(skill);
    }
  };

  // The skills of a part in a vehicle's slot are its rider's.
  std::set<std::string_view> slots;
  for (const Archetype::Slot& slot : archetype.slots) {
    slots.insert(slot.key);
    for (const GearId part : slot.parts) add(loading.rules.gear[part], false);
  }
  for (const auto& [slot, gear] : archetype.gear) add(loading.rules.gear[gear], !slots.contains(slot));
  for (const TalentId talent : archetype.talents) add(loading.rules.talents[talent], true);

  for (const SkillId skill : abilities.skills) abilities.needs.add(loading.skill_needs.at(skill));
  for (const EffectId passive : passives) abilities.needs.add(loading.effect_needs.at(passive));
  return abilities;
}

void read_archetype(const Declared& declared, Loading& loading) {
  const Record row{declared.field,
                   {"formerly",   "player", "boss",  "faction",  "party",      "radius",       "height", "attributes",
                    "modifiers",  "skills", "ranks", "passives", "gear",       "talents",      "immune", "animation",
                    "respawn",    "mind",   "seats", "slots",    "handling",   "needs_driver", "level",  "growth",
                    "properties", "parts",  "hold",  "actions",  "jump_height"}};
  Archetype archetype{.key = declared.field.key(), .formerly = declared.formerly};
  if (archetype.key == kAreaKey || std::ranges::count(archetype.formerly, kAreaKey) > 0) {
    row.error(fmt::format(R"(cannot have the key "{}", which is that of ground areas)", kAreaKey));
  }

  // Whoever wrote `player` wrongly most likely meant one, and is spared a complaint that there is none.
  archetype.player = row["player"] && row["player"].flag().value_or(true);
  archetype.boss = row["boss"].flag().value_or(archetype.boss);
  archetype.radius = row["radius"].number(kBody).value_or(archetype.radius);
  archetype.height = row["height"].number(kBody).value_or(archetype.height);
  archetype.jump_height = row["jump_height"].number({0, 1000}).value_or(archetype.jump_height);
  archetype.respawn = read_respawn(row["respawn"]);

  for (const auto& [attribute, base] : by_reference(row["attributes"], loading.attributes)) {
    archetype.attributes[attribute] = read_attribute_value(base, attribute, attribute_range(attribute)).value_or(0);
  }
  archetype.modifiers = read_modifiers(row["modifiers"], loading);
  archetype.level = row["level"].whole(1, kHighestLevel).value_or(archetype.level);
  archetype.growth = read_modifiers(row["growth"], loading);
  archetype.properties = read_initial_values(row["properties"], loading);
  archetype.immune = read_picked_tags(row["immune"], loading);
  const bool sound = read_build(row, loading, archetype);
  read_vehicle(row, loading, archetype);

  const Abilities abilities = abilities_of(archetype, loading);
  read_animation(row, abilities.needs, loading, archetype);
  check_clips(row["animation"], abilities.skills, archetype, loading);
  if (switched_on(row["mind"])) archetype.mind = read_mind(options_of(row["mind"]), abilities.skills, sound, loading);
  if (archetype.mind && archetype.player && !row["player"].spoilt()) row["mind"].forbid("with `player = true`");

  loading.summoning_keys[loading.rules.archetypes.add(std::move(archetype))] = abilities.needs.summons;
}

/// The skills that anyone might come by: those of any gear, talent or seat.
std::set<SkillId> obtainable_skills(const Rules& rules) {
  std::set<SkillId> skills;
  const auto add = [&](const Kit& kit) {
    for (const auto& [skill, rank] : kit.skills) skills.insert(skill);
  };

  std::ranges::for_each(rules.gear, add);
  std::ranges::for_each(rules.talents, add);
  for (const Archetype& archetype : rules.archetypes) {
    for (const Archetype::Seat& seat : archetype.seats) skills.insert(seat.skills.begin(), seat.skills.end());
  }
  return skills;
}

/// Its openers at any rank, of which an archetype must have one itself. Empty if it need not.
std::set<SkillId> needed_openers(SkillId id, const Rules& rules, const std::set<SkillId>& obtainable) {
  const Skill& skill = rules.skills[id];
  std::set<SkillId> openers;
  for (std::uint32_t rank = 1; rank <= skill.higher_ranks.size() + 1; ++rank) {
    const auto& combo = at_rank(skill, rank).combo;
    if (!combo) return {};
    openers.insert(combo->after.begin(), combo->after.end());
  }

  openers.erase(id);
  if (std::ranges::any_of(openers, [&](SkillId opener) { return obtainable.contains(opener); })) return {};
  return openers;
}

/// Whether a script might teach a skill, or cast one that its caster lacks.
bool may_supply_skills(const lua::Script& script) {
  return script.text.find("learn") != std::string::npos || script.text.find(".cast") != std::string::npos;
}

}  // namespace

void check_openers(const std::vector<Declared>& archetypes, const Loading& loading) {
  // Any other problem may hide an opener.
  if (loading.problems.count() > 0 || std::ranges::any_of(loading.game.scripts, may_supply_skills)) return;

  const Rules& rules = loading.rules;
  const std::set<SkillId> obtainable = obtainable_skills(rules);
  std::vector<std::set<SkillId>> needed(rules.skills.size());
  for (std::size_t index = 0; index < needed.size(); ++index) {
    needed[index] = needed_openers(static_cast<SkillId>(index), rules, obtainable);
  }

  for (std::size_t index = 0; index < archetypes.size(); ++index) {
    const auto& skills = rules.archetypes[static_cast<ArchetypeId>(index)].skills;
    for (const SkillId skill : skills) {
      const auto& openers = needed[static_cast<std::size_t>(skill)];
      if (openers.empty() || std::ranges::any_of(skills, [&](SkillId own) { return openers.contains(own); })) continue;

      archetypes[index].field.peek("skills").error(
          fmt::format(R"("{}" can never be cast: it must follow an opener, such as "{}", and neither this archetype )"
                      "nor any gear, talent or seat gives one",
                      rules.skills[skill].key, rules.skills[*openers.begin()].key));
    }
  }
}

void read_archetypes(const Field& file, const std::vector<Declared>& rows, Loading& loading) {
  for (const Declared& row : rows) read_archetype(row, loading);
  read_sides(rows, loading);

  if (loading.archetypes.complete() && std::ranges::none_of(loading.rules.archetypes, &Archetype::player)) {
    file.error("nobody can play this game: give an archetype `player = true`");
  }
  if (loading.has_ground_areas) loading.rules.area = loading.rules.archetypes.add({.key = std::string{kAreaKey}});
}

}  // namespace fray::content
