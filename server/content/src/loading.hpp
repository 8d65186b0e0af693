// A game while it is being loaded, and the steps that fill it in. Each step reads one table, and may refer to the
// tables of the steps before it. After a problem a step goes on with a stand-in value, as the game will be refused.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <numbers>
#include <set>
#include <string>
#include <vector>

#include <fray/combat/limits.hpp>
#include <fray/content/game.hpp>

#include "reader/field.hpp"
#include "reader/problems.hpp"

namespace fray::content {

/// Any attribute's value, and any amount.
inline constexpr double kLargest = static_cast<double>(kMaxAmount);
/// In metres.
inline constexpr Range kDistance{0, kLargestScene};
inline constexpr Range kSize{0.001, kLargestScene};
inline constexpr Range kYaw{-2 * std::numbers::pi, 2 * std::numbers::pi};
inline constexpr Range kOpening{std::numbers::pi / 180, 2 * std::numbers::pi};
inline constexpr double kLargestPercent = 1000;
inline constexpr Range kFactor{0, kLargestPercent};
/// A part of a whole, and one that must not be nothing.
inline constexpr Range kPart{0, 1};
inline constexpr Range kSomePart{0.0001, 1};
/// The most items in a list that has no limit of its own.
inline constexpr std::size_t kMaxItems = 1024;
/// Blows any closer would flood a tick.
inline constexpr Millis kShortestPeriod{10};

/// The actions of one raw id.
struct Actions {
  Keys names{"action"};
  /// Those that are held. None for one that could not be read.
  std::map<std::string, std::optional<ClipId>> clips;
};

/// What an amount that names no school or power gets.
struct Schooling {
  std::optional<SchoolId> school;
  std::optional<AttributeId> power;
  /// Whether `power` may be missing because of a problem already reported.
  bool spoilt = false;
};

/// What a row's steps ask of the archetype that has it, each with the key of a skill or effect that asks.
struct Needs {
  /// What each action of its animation is needed for: `for the dash of "roll"`.
  std::map<std::string, std::string> actions;
  /// Empty if none summons.
  std::string summons;

  void add(const Step& step, const std::string& key);
  void add(const Skill& skill, const std::string& key);
  void add(const Needs& other);
};

/// A row whose keys are known, and whose other fields are still to be read.
struct Declared {
  Field field;
  std::vector<std::string> formerly;
};

struct Loading {
  std::filesystem::path folder;
  Problems problems;
  /// All but its rules and its animations.
  Game game;
  Rules rules;

  Names<ScriptId> scripts{"script"};
  Names<AttributeId> attributes{"attribute"};
  Names<ResourceId> resources{"resource"};
  Names<SchoolId> schools{"school"};
  Names<DiminishingId> diminishing{"row of diminishing returns"};
  Names<EffectId> effects{"effect"};
  Names<SkillId> skills{"skill"};
  Names<GearId> gear{"gear"};
  Names<TalentId> talents{"talent"};
  Names<PropertyId> properties{"property"};
  Names<std::size_t> messages{"message"};
  anim::Library library;
  Names<std::size_t> kinds{"kind of part"};
  Names<std::size_t> animations{"animation"};
  /// By raw id, for each one whose actions could be read.
  std::map<std::string, Actions> actions;
  std::set<std::string, std::less<>> named_actions;
  /// For an action, all that effects put in its place.
  std::map<std::string, std::set<std::string>> replacements;
  Names<ArchetypeId> archetypes{"archetype"};

  /// Those of every scene.
  Names<std::size_t> blockers{"blocker"};

  /// game.toml's defaults for other tables.
  Millis global_cooldown{1000};
  Schooling no_school;
  std::map<SchoolId, Schooling> schoolings;
  std::set<SchoolId> spell_schools;

  /// In step with Rules::tags.
  Names<Tag> tags{"tag"};
  /// Whether game.toml lists them all.
  bool tags_listed = false;
  /// Those that are built in, or that some row has.
  Tags tags_had;

  /// Rows with a problem. What they seem to lack is not another.
  std::set<EffectId> flawed_effects;
  std::set<SkillId> flawed_skills;
  std::set<EffectId> applied_effects;
  std::set<EffectId> passive_effects;
  std::set<PropertyId> untyped_properties;
  bool passives_spoilt = false;
  std::map<EffectId, Needs> effect_needs;
  std::map<SkillId, Needs> skill_needs;
  /// Needs::summons, of each archetype.
  std::map<ArchetypeId, std::string> summoning_keys;
  bool has_ground_areas = false;
  /// For what a field says of rows that may not have been read yet.
  std::vector<std::function<void()>> last_checks;

  /// Empty if game.toml does not list them, and then any name will do.
  Names<std::size_t> factions{"faction"};
  Names<std::size_t> parties{"party"};

  /// As game.toml gives them, to be looked up once the scenes and the archetypes are read.
  std::optional<Field> default_scene;
  std::optional<Field> stances;

  /// What the tables so far have asked for.
  std::size_t parts = 0;
  std::size_t rank_values = 0;
  std::size_t archetype_clips = 0;
  std::uint64_t map_bytes = 0;
  std::uint64_t cells = 0;

  /// By file and options, so that scenes which name the same map share it.
  std::map<std::string, std::shared_ptr<const GridTerrain>> maps;
};

void read_scripts(Loading& loading);
void read_attributes(const Field& file, Loading& loading);
void read_settings(const Field& file, Loading& loading);
void read_schools(const Field& file, Loading& loading);
void read_resources(const Field& file, Loading& loading);
void read_properties(const Field& file, Loading& loading);
void read_messages(const Field& file, Loading& loading);
void read_diminishing(const Field& file, Loading& loading);
/// Enters a table's keys and former keys, so that rows which are read before it can name its rows.
std::vector<Declared> declare(const Field& file, Keys& keys);
void read_effects(const std::vector<Declared>& rows, Loading& loading);
void read_skills(const std::vector<Declared>& rows, Loading& loading);
void read_kits(const Field& gear, const Field& talents, Loading& loading);
void read_animations(const Field& file, Loading& loading);
void read_archetypes(const Field& file, const std::vector<Declared>& rows, Loading& loading);
void read_scenes(const Field& file, Loading& loading);
void check_combos(const std::vector<Declared>& skills, const Loading& loading);
void check_openers(const std::vector<Declared>& archetypes, const Loading& loading);
void check_effect_rings(const std::vector<Declared>& effects, const Loading& loading);
void check_scripts(Loading& loading);

}  // namespace fray::content
