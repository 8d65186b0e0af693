// What a reload may not change: whatever is built into a running scene, or was told to its clients once and for all.

#include <algorithm>

#include <fmt/core.h>

#include <fray/checkpoint/writer.hpp>

#include "reload/steps.hpp"

namespace fray::content {
namespace {

std::string bytes_of(const auto& value) {
  std::string bytes;
  checkpoint::Writer{bytes}(value);
  return bytes;
}

/// One row of the new game, or with no key the top of a table.
struct Fixtures {
  const Game& game;
  Problems& problems;
  std::string table;
  std::string key;

  void require(bool holds, std::string_view field, std::string_view change = "change") const {
    if (holds) return;

    const Game::Origin& origin = game.origins.at(table);
    const auto line = origin.lines.find(key.empty() ? std::string{field} : key);
    const std::string path = key.empty() || field.empty() ? key + std::string{field} : fmt::format("{}.{}", key, field);
    problems.add(origin.file, line != origin.lines.end() ? line->second : 0,
                 fmt::format("{}: cannot {} while the shard runs: restart it", path, change));
  }

  template <class Part>
  void same(const Part& before, const Part& now, std::string_view field) const {
    require(bytes_of(before) == bytes_of(now), field);
  }
};

std::vector<Region> regions_of(const SceneDefinition& scene, bool portals) {
  std::vector<Region> regions = scene.regions;
  std::erase_if(regions, [&](const Region& region) { return region.portal.has_value() != portals; });
  return regions;
}

void check_scene(const SceneDefinition& before, const SceneDefinition& now, const Fixtures& row) {
  row.require(before.terrain->map() == now.terrain->map(), "map", "change, and nor can `size` or `origin`,");
  row.require(std::ranges::equal(before.terrain->blockers(), now.terrain->blockers()) &&
                  bytes_of(before.keepers) == bytes_of(now.keepers),
              "blockers");
  row.same(regions_of(before, false), regions_of(now, false), "regions");
  row.same(regions_of(before, true), regions_of(now, true), "portals");
  row.same(before.instanced, now.instanced, "instanced");
  row.same(before.max_players, now.max_players, "max_players");
  row.same(before.spawns, now.spawns, "spawns");
  row.same(before.lag, now.lag, "lag");
  row.same(before.witnesses, now.witnesses, "witnesses");
  row.same(before.path_budget, now.path_budget, "path_budget");

  // Each of these has defaults that follow from the one before.
  row.same(before.tick, now.tick, "tick");
  if (before.tick == now.tick) row.same(before.frame, now.frame, "frame");
  if (before.tick == now.tick && before.frame == now.frame) {
    row.same(std::pair{before.interest, before.tier_periods}, std::pair{now.interest, now.tier_periods}, "interest");
  }
}

void check_scenes(const Game& running, const Game& next, Problems& problems) {
  const auto find = [](const Game& game, const std::string& key) {
    const auto found = std::ranges::find(game.scenes, key, &SceneDefinition::key);
    return found != game.scenes.end() ? &*found : nullptr;
  };

  for (const SceneDefinition& scene : next.scenes) {
    const Fixtures row{next, problems, "scenes", scene.key};
    const SceneDefinition* before = find(running, scene.key);
    row.require(before != nullptr, "", "be added");
    if (before != nullptr) check_scene(*before, scene, row);
  }
  for (const SceneDefinition& scene : running.scenes) {
    Fixtures{next, problems, "scenes", scene.key}.require(find(next, scene.key) != nullptr, "", "be removed");
  }
  Fixtures{next, problems, "game"}.same(running.scenes.front().key, next.scenes.front().key, "default_scene");
}

void check_archetype(const Archetype& before, const Archetype& now, const Fixtures& row) {
  using Seat = Archetype::Seat;
  using Slot = Archetype::Slot;

  row.require(now.mind || !before.mind, "mind", "be removed");
  row.require(std::ranges::equal(before.seats, now.seats, {}, &Seat::driver, &Seat::driver), "seats",
              "change in number, or in which is the driver's,");
  row.require(std::ranges::equal(before.slots, now.slots, {}, &Slot::key, &Slot::key), "slots",
              "be added, removed or renamed");
  row.same(before.handling.footprint, now.handling.footprint, "handling.footprint");
}

}  // namespace

void check_live(const Game& running, const Game& next, Problems& problems) {
  const Rules& before = *running.rules;
  const Rules& rules = *next.rules;
  check_scenes(running, next, problems);

  const Fixtures settings{next, problems, "game"};
  const auto cache = [](const Game& game) {
    return std::pair{game.animation_cache.line, game.animation_cache.descriptors};
  };
  settings.same(before.data_version, rules.data_version, "data_version");
  settings.same(cache(running), cache(next), "animation");
  Fixtures{next, problems, "animations"}.require(running.animations->hash == next.animations->hash,
                                                 "the animations, here and in archives");

  for (std::uint32_t index = 0; index < before.archetypes.size(); ++index) {
    const Archetype& row = rules.archetypes[ArchetypeId{index}];
    check_archetype(before.archetypes[ArchetypeId{index}], row, {next, problems, "archetypes", row.key});
  }
  for (std::uint32_t index = 0; index < before.properties.size(); ++index) {
    const Property& was = before.properties[PropertyId{index}];
    const Property& now = rules.properties[PropertyId{index}];
    const Fixtures row{next, problems, "properties", now.key};
    row.same(was.type, now.type, "type");
    row.same(was.visible, now.visible, "visible");
  }
}

}  // namespace fray::content
