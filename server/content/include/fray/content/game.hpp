// A game: a folder of tables and Lua, loaded and checked whole. docs/content.md is the reference for the files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <fray/anim/cache.hpp>
#include <fray/aoi/interest.hpp>
#include <fray/combat/grid_terrain.hpp>
#include <fray/combat/region.hpp>
#include <fray/combat/rules.hpp>
#include <fray/lua_ext/scripts.hpp>

namespace fray {

struct SceneDefinition {
  /// Where players start and respawn.
  struct Start {
    /// None for every archetype.
    std::optional<ArchetypeId> archetype;
    Area area;
  };
  /// Entities that the scene begins with. They respawn in the same area.
  struct Spawn {
    ArchetypeId archetype{};
    Area area;
    double yaw = 0;
    std::uint32_t count = 1;
    /// These are as in World::Spawn.
    std::vector<Vec3> patrol;
    bool wanders = false;
    Millis pause{2000};
    std::optional<Millis> respawn;
  };
  /// An entity that stands in a blocker, as in World::Spawn.
  struct Keeper {
    BlockerId blocker{};
    ArchetypeId archetype{};
    std::optional<Millis> respawn;
  };
  /// How `fray bots` play here.
  struct Bots {
    /// Where they roam; none for everywhere.
    std::optional<Area> area;
    /// Whether fighters close in on enemies, rather than keep roaming.
    bool chase = true;
    /// Whether they jump now and then.
    bool jump = false;
  };
  /// For a scene that runs only as instances, each begun for whoever travels there.
  struct Instanced {
    /// How long one lasts with nobody in it.
    Millis linger{300'000};
    /// On one shard at once.
    std::uint32_t max_instances = 100;
    /// The plain scene for whoever is in one as it ends, or logs in afterwards.
    std::string exit;
    /// None for that scene's own start.
    std::optional<Pose> exit_at;
  };

  std::string key;
  std::vector<std::string> formerly;
  /// With its blockers as they are at first. World::terrain() has them as they are in a running scene.
  std::shared_ptr<const GridTerrain> terrain;
  Millis tick{50};
  /// How long news of others may wait, so as to share a frame. A whole number of ticks, and at least one.
  Millis frame{100};
  aoi::Settings interest;
  /// The time between movement updates for each tier: one more than `interest.tier_edges`. Each is a whole number of
  /// ticks, and no shorter than `frame` or the one before it.
  std::vector<Millis> tier_periods{Millis{100}, Millis{200}, Millis{400}};
  LagRules lag;
  WitnessRules witnesses;
  /// As in World::Definition.
  std::uint32_t path_budget = 20'000;
  /// A player that none of these suits starts anywhere.
  std::vector<Start> starts;
  std::vector<Spawn> spawns;
  std::vector<Keeper> keepers;
  /// By RegionId. Its portals are the last of them.
  std::vector<Region> regions;
  Bots bots;
  /// In it, or in each instance of it.
  std::optional<std::uint32_t> max_players;
  std::optional<Instanced> instanced;
};

class Logic;

/// Copies share the rules, the terrain and the animations.
struct Game {
  /// Where a table is written.
  struct Origin {
    std::string file;
    /// Empty unless the file is a workbook.
    std::string sheet;
    /// Of its rows, by key.
    std::map<std::string, int> lines;
  };

  std::string name;
  /// Where it was loaded from, as an absolute path.
  std::filesystem::path folder;
  std::shared_ptr<const Rules> rules;
  /// The default scene, which is never instanced, then any others by key.
  std::vector<SceneDefinition> scenes;
  /// The clips of its repertoire are the rules' clips, in the same order.
  std::shared_ptr<const anim::Library> animations;
  anim::Cache::Settings animation_cache;
  /// Whether to refuse a client that ships other animations than these.
  bool refuse_out_of_date = false;
  /// By ScriptId.
  std::vector<lua::Script> scripts;
  lua::Budget script_budget;
  /// Set it to make each scene's logic in C++. Where it is unset or gives null, the scene runs the game's Lua logic.
  std::function<std::unique_ptr<Logic>(const SceneDefinition&)> logic;
  /// By the name of the table, such as "skills".
  std::map<std::string, Origin> origins;
  /// For a successor(): how many reloads have led to it, and the rules of the game that it follows.
  std::uint32_t edition = 0;
  std::weak_ptr<const Rules> follows;

  /// Each finds a row by its key, or throws std::invalid_argument suggesting the nearest.
  ArchetypeId archetype(std::string_view key) const;
  AttributeId attribute(std::string_view key) const;
  EffectId effect(std::string_view key) const;
  SkillId skill(std::string_view key) const;
  /// The default scene, for an empty key.
  const SceneDefinition& scene(std::string_view key) const;
};

struct Problem {
  /// From the game's folder.
  std::string file;
  /// In a sheet, the row. 0 if it is on no one line.
  int line = 0;
  /// Names the row and the field, after any sheet and cell.
  std::string message;
};

/// what() lists every problem, a line each, as `file:line: message`.
class ContentError : public std::runtime_error {
 public:
  explicit ContentError(std::vector<Problem> problems);

  /// By file, then sheet, then line.
  const std::vector<Problem>& problems() const { return problems_; }

 private:
  std::vector<Problem> problems_;
};

/// Throws ContentError with everything that is wrong.
Game load_game(const std::filesystem::path& folder);

/// Fits a game just loaded to take over from a running one: each row keeps its id, and one that is gone is retired.
/// Throws ContentError with all that cannot change without a restart. docs/reload.md lists those.
Game successor(const Game& running, Game next);

}  // namespace fray
