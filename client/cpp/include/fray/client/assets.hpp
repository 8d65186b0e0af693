// What a client fetches from the shard before it joins a scene.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <fray/anim/archive.hpp>
#include <fray/combat/grid_terrain.hpp>
#include <fray/combat/rules.hpp>

namespace fray::client {

struct Catalog {
  std::string game;
  /// Every row, with its key and what a client needs in order to cast. Amounts, modifiers, talents and scripts
  /// stay with the server, and so do all deeds but those that move a caster.
  Rules rules;
  /// Each archetype's parts, and the action that each of the rules' clips is of.
  anim::Repertoire repertoire;
};

/// What has come of asking for an animation's action.
struct FetchedAction {
  /// Null until it has arrived.
  std::shared_ptr<const anim::Directions> directions;
  /// Why the last try failed, if it did.
  std::string failure;
};

/// Decoded assets, by hash. Clients on one thread that share a cache fetch and hold each asset once.
struct AssetCache {
  std::map<std::uint64_t, std::shared_ptr<const Catalog>> catalogs;
  std::map<std::uint64_t, std::shared_ptr<const GridTerrain>> terrains;
  /// By the terrain's hash, then the blockers'.
  std::map<std::uint64_t, std::map<std::uint64_t, std::shared_ptr<const GridTerrain>>> with_blockers;
  std::map<std::uint64_t, std::shared_ptr<const anim::Index>> animations;
  /// A game may put in those that it ships, and take out those that it is done with.
  std::map<std::uint64_t, std::shared_ptr<const anim::Directions>> actions;

  /// How many fetched terrains it keeps, and which, with the latest joined last. Those that a game puts in stay.
  std::size_t max_terrains = 8;
  std::vector<std::uint64_t> fetched_terrains;
};

/// A region that sends whoever enters it to another scene. The shard decides that; this is for drawing it.
struct Portal {
  RegionId region{};
  /// Its middle, on the ground.
  Pose pose;
  /// Above 0 for a disc. Otherwise it is a box, as wide and deep along its own x and z.
  double radius = 0;
  double width = 0;
  double depth = 0;
  /// Where it leads, and whether each party has an instance of that.
  std::string scene;
  bool instanced = false;
};

/// The scene that a client is in.
struct SceneInfo {
  std::string key;
  Millis tick{};
  /// The most entities that a view holds.
  std::uint32_t cap = 0;
  /// Others' positions are rounded to this many metres.
  double step = 0;

  std::shared_ptr<const Catalog> catalog;
  /// If it has blockers it is this client's own instance, and follows the shard's.
  std::shared_ptr<const GridTerrain> terrain;
  std::shared_ptr<const anim::Index> animations;
  /// Whether the Login named other animations than these.
  bool animations_out_of_date = false;

  /// Their keys, by RegionId.
  std::vector<std::string> regions;
  std::vector<Portal> portals;

  /// Where load-test bots should roam (none for everywhere), and whether they should close in on enemies, and jump.
  std::optional<Area> bot_area;
  bool bots_chase = true;
  bool bots_jump = false;
};

}  // namespace fray::client
