// A game while it is being loaded, and the steps that fill it in. Each step reads one table, and may refer to the
// tables of the steps before it. After a problem a step goes on with a stand-in value, as the game will be refused.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include <fray/content/game.hpp>

#include "reader/field.hpp"
#include "reader/problems.hpp"

namespace fray::content {

/// Any attribute's value, and any amount.
inline constexpr double kLargest = static_cast<double>(kMaxAmount);
/// In metres. A scene's 65,535 steps of position are then at most 0.1 m each.
inline constexpr double kLargestScene = 6500;
inline constexpr Range kDistance{0, kLargestScene};
inline constexpr Range kSize{0.001, kLargestScene};
/// The most items in a list that has no limit of its own.
inline constexpr std::size_t kMaxItems = 1024;
/// Blows any closer would flood a tick.
inline constexpr Millis kShortestPeriod{10};

/// The actions of one raw id. Their clips follow one another, in the order of the names.
struct Actions {
  std::size_t first_clip = 0;
  Keys names{"action"};
};

struct Loading {
  std::filesystem::path folder;
  Problems problems;
  /// All but its rules.
  Game game;
  Rules rules;

  Names<ScriptId> scripts{"script"};
  Names<AttributeId> attributes{"attribute"};
  Names<ResourceId> resources{"resource"};
  Names<EffectId> effects{"effect"};
  Names<SkillId> skills{"skill"};
  /// Positions among the archive's descriptors.
  Names<std::size_t> animations{"animation"};
  /// By raw id, for each one whose actions could be read.
  std::map<std::string, Actions> actions;
  Names<ArchetypeId> archetypes{"archetype"};

  /// game.toml's defaults for other tables.
  Millis global_cooldown{1000};
  std::optional<AttributeId> power;
  /// Whether `power` is missing because of a problem already reported.
  bool power_spoilt = false;

  /// Empty if game.toml does not list them, and then any name will do.
  Names<std::size_t> factions{"faction"};
  Names<std::size_t> parties{"party"};

  /// As game.toml gives it, to be looked up once the scenes are read.
  std::optional<Field> default_scene;

  /// What the scenes so far have asked for.
  std::uint64_t map_bytes = 0;
  std::uint64_t cells = 0;
};

void read_scripts(Loading& loading);
void read_attributes(const Field& file, Loading& loading);
void read_settings(const Field& file, Loading& loading);
void read_resources(const Field& file, Loading& loading);
void read_effects(const Field& file, Loading& loading);
void read_skills(const Field& file, Loading& loading);
void read_animations(const Field& file, Loading& loading);
void read_archetypes(const Field& file, Loading& loading);
void read_scenes(const Field& file, Loading& loading);
void check_scripts(Loading& loading);

}  // namespace fray::content
