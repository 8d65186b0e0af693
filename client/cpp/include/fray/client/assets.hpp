// What a client fetches from the shard before it joins a scene.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <fray/combat/grid_terrain.hpp>
#include <fray/combat/rules.hpp>

namespace fray::client {

struct Catalog {
  std::string game;
  /// Every row, with its key and what a client needs in order to cast. Amounts, modifiers, talents and scripts
  /// stay with the server, and so do all deeds but those that move a caster.
  Rules rules;
};

/// The game's animation archive.
struct Animations {
  struct Descriptor {
    std::string id;
    std::string raw_id;
    double scale = 1;
  };
  struct Event {
    std::string name;
    Millis at{};
  };
  struct Action {
    std::string raw_id;
    std::string name;
    std::vector<Event> events;
  };

  std::vector<Descriptor> descriptors;
  /// Both by ClipId.
  std::vector<Action> actions;
  std::vector<Clip> clips;
};

/// Decoded assets, by hash. Clients on one thread that share a cache fetch and hold each asset once.
struct AssetCache {
  std::map<std::uint64_t, std::shared_ptr<const Catalog>> catalogs;
  std::map<std::uint64_t, std::shared_ptr<const GridTerrain>> terrains;
  /// By the terrain's hash, then the blockers'.
  std::map<std::uint64_t, std::map<std::uint64_t, std::shared_ptr<const GridTerrain>>> with_blockers;
  std::map<std::uint64_t, std::shared_ptr<const Animations>> animations;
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
  std::shared_ptr<const Animations> animations;

  /// Their keys, by RegionId.
  std::vector<std::string> regions;

  /// Where load-test bots should roam (none for everywhere), and whether they should close in on enemies.
  std::optional<Area> bot_area;
  bool bots_chase = true;
};

}  // namespace fray::client
