// scenes.toml
#include "tables/scenes.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "tables/rows.hpp"

namespace fray::content {
namespace {

constexpr std::size_t kMaxSpawns = 65'535;
constexpr std::uint32_t kMaxSpawned = 100'000;
constexpr Millis kLongestLag{60'000};

Area read_area(const Record& row, const GridTerrain* terrain) {
  return {.centre = read_place(row["at"].require(), terrain).value_or(Vec3{}),
          .radius = row["radius"].number({0, 2 * kLargestScene}).value_or(0)};
}

void read_walk(const Record& row, bool mindless, const GridTerrain* terrain, SceneDefinition::Spawn& spawn) {
  for (const Field& item : row["patrol"].list(kMaxItems))
    spawn.patrol.push_back(read_place(item, terrain).value_or(Vec3{}));
  spawn.wanders = row["wanders"].flag().value_or(spawn.wanders);
  spawn.pause = row["pause"].time().value_or(spawn.pause);

  if (!row["patrol"] && !row["wanders"]) row["pause"].forbid("without `patrol` or `wanders`");
  if (mindless) {
    row["patrol"].forbid("for an archetype without a `mind`");
    if (spawn.wanders) row["wanders"].forbid("for an archetype without a `mind`");
  } else if (spawn.wanders && !spawn.patrol.empty()) {
    row["wanders"].forbid("beside `patrol`: give one of the two");
  } else if (spawn.wanders) {
    row["radius"].require("with `wanders`");
  }
}

void read_starts(const Field& field, const Loading& loading, SceneDefinition& scene) {
  for (const Field& item : field.list(kMaxItems)) {
    const Record row{item, {"archetype", "at", "radius"}};

    const auto archetype = row["archetype"].reference(loading.archetypes);
    if (archetype && !loading.rules.archetypes[*archetype].player) {
      row["archetype"].forbid("for an archetype without `player = true`: use `spawns`");
    }
    scene.starts.push_back({.archetype = archetype, .area = read_area(row, scene.terrain.get())});
  }
}

void read_spawns(const Field& field, const Loading& loading, SceneDefinition& scene) {
  std::uint64_t total = 0;
  for (const Field& item : field.list(kMaxSpawns)) {
    const Record row{item, {"archetype", "at", "radius", "yaw", "count", "patrol", "wanders", "pause", "respawn"}};

    const auto archetype = row["archetype"].require().reference(loading.archetypes);
    SceneDefinition::Spawn spawn{.archetype = archetype.value_or(ArchetypeId{}),
                                 .area = read_area(row, scene.terrain.get()),
                                 .yaw = row["yaw"].angle(kYaw).value_or(0),
                                 .count = row["count"].whole(1, kMaxSpawned).value_or(1),
                                 .respawn = row["respawn"].time()};
    read_walk(row, archetype && !loading.rules.archetypes[*archetype].mind, scene.terrain.get(), spawn);
    if (archetype) scene.spawns.push_back(spawn);
    total += spawn.count;
  }
  if (total > kMaxSpawned) field.error(fmt::format("add up to {} entities, past the limit of {}", total, kMaxSpawned));
}

void read_bots(const Field& field, SceneDefinition& scene) {
  const Record row{field, {"at", "radius", "chase", "jump"}};

  scene.bots.chase = row["chase"].flag().value_or(scene.bots.chase);
  scene.bots.jump = row["jump"].flag().value_or(scene.bots.jump);
  if (row["at"]) {
    scene.bots.area = read_area(row, scene.terrain.get());
  } else {
    row["radius"].forbid("without `at`");
  }
}

void read_timing(const Record& row, SceneDefinition& scene) {
  // What stands in for a wrong time is the shortest, which trips no check of another.
  if (row["tick"]) scene.tick = row["tick"].time(Millis{5}, Millis{1000}).value_or(Millis{1});

  if (row["frame"]) {
    scene.frame = std::max(scene.tick, read_ticks(row["frame"], scene.tick, Millis{1000}).value_or(Millis{}));
  } else {
    scene.frame = scene.tick > Millis{1} ? nearest_ticks(scene.frame, scene.tick) : scene.tick;
  }
}

void read_lag(const Field& field, Millis tick, LagRules& lag) {
  const Record row{field, {"window", "slow_grace", "max_hit_age"}};

  lag.window = row["window"].time(Millis{1}, kLongestLag).value_or(lag.window);
  if (lag.window <= tick) {
    row["window"].error(fmt::format("must be longer than `tick`, as a command may wait {} ms for one", tick.count()));
  }
  lag.slow_grace = row["slow_grace"].time({}, kLongestLag).value_or(lag.slow_grace);
  lag.max_hit_age = row["max_hit_age"].time({}, kLongestLag).value_or(lag.max_hit_age);
}

void read_witnesses(const Field& field, WitnessRules& witnesses) {
  const Record row{field, {"sample", "panel", "patience"}};

  if (field) row["sample"].require();
  witnesses.sample = row["sample"].fraction({0, 1}).value_or(witnesses.sample);
  witnesses.panel = row["panel"].whole(3, 15).value_or(witnesses.panel);
  witnesses.patience = row["patience"].time(Millis{100}, Millis{10'000}).value_or(witnesses.patience);
}

SceneDefinition read_scene(const Field& field, Keys& keys, Loading& loading, std::vector<Links>& links) {
  const Record row{field,
                   {"formerly", "size", "origin", "map", "tick", "frame", "path_budget", "interest", "lag", "starts",
                    "spawns", "blockers", "regions", "bots", "witnesses", "max_players", "portals", "instanced"}};

  SceneDefinition scene{.key = field.key(), .formerly = read_formerly(row["formerly"], field.key(), keys)};
  scene.terrain = read_terrain(row, loading);
  read_blockers(row["blockers"], loading, scene);
  read_regions(row["regions"], scene);
  read_timing(row, scene);
  scene.path_budget = row["path_budget"].whole(100, 10'000'000).value_or(scene.path_budget);
  read_lag(row["lag"], scene.tick, scene.lag);
  read_witnesses(row["witnesses"], scene.witnesses);
  read_starts(row["starts"], loading, scene);
  read_spawns(row["spawns"], loading, scene);
  read_bots(row["bots"], scene);
  read_interest(row["interest"], loading, scene);
  scene.max_players = row["max_players"].whole(1, kMaxSpawned);
  links.push_back({row["portals"], row["instanced"]});
  return scene;
}

/// The first plain scene in the file; none if a sheet has several, as sorting it must change nothing.
std::optional<std::size_t> first_plain(const Field& file, const Names<std::size_t>& keys, const Loading& loading) {
  const auto& scenes = loading.game.scenes;
  std::vector<std::size_t> plain;
  for (const Field& entry : file.entries()) {
    const auto index = keys.find(entry.key());
    if (index && *index < scenes.size() && !scenes[*index].instanced) plain.push_back(*index);
  }

  if (plain.size() > 1 && file.in_sheet()) {
    loading.default_scene.value().require("where a sheet holds several scenes, so that sorting it changes nothing");
    return std::nullopt;
  }
  return plain.empty() ? std::nullopt : std::optional{plain.front()};
}

/// A game whose scenes are all instanced has been reported already, by their exits.
void put_default_first(const Field& file, const Names<std::size_t>& keys, Loading& loading) {
  auto& scenes = loading.game.scenes;
  const Field& named = loading.default_scene.value();
  const auto index = named || scenes.size() < 2 ? named.reference(keys) : first_plain(file, keys, loading);
  if (!index) return;

  const auto chosen = scenes.begin() + static_cast<std::ptrdiff_t>(*index);
  if (chosen->instanced) named.error(fmt::format(R"("{}" is `instanced`, so nobody can begin there)", chosen->key));
  std::rotate(scenes.begin(), chosen, chosen + 1);
}

}  // namespace

std::optional<Millis> read_ticks(const Field& field, Millis tick, Millis max) {
  const auto time = field.time({}, max);
  if (!time || *time % tick == Millis{}) return time;

  field.error(fmt::format("must be a whole number of ticks, which last {} ms: the nearest is {} ms", tick.count(),
                          nearest_ticks(*time, tick).count()));
  return std::nullopt;
}

Millis nearest_ticks(Millis time, Millis tick) {
  return std::max(tick, (time + tick / 2) / tick * tick);
}

void read_scenes(const Field& file, Loading& loading) {
  Names<std::size_t> keys{"scene"};
  std::vector<Links> links;
  for (const Field& field : declare_rows(file, keys, kMaxCostlyRows)) {
    loading.game.scenes.push_back(read_scene(field, keys, loading, links));
  }
  read_links(links, keys, loading);
  if (!keys.complete()) loading.blockers.mark_incomplete();
  if (keys.complete() && loading.game.scenes.empty()) file.error("a game needs at least one scene");
  put_default_first(file, keys, loading);
}

}  // namespace fray::content
