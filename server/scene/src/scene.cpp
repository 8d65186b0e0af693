#include <algorithm>
#include <cstdlib>
#include <map>
#include <utility>

#include <fray/lua_ext/scripts.hpp>
#include <fray/scene/scene.hpp>

#include "interest_space.hpp"

namespace fray {
namespace {

/// The whole map, as an area whose centre has ground.
Area anywhere(const GridTerrain& terrain) {
  const GridMap& map = terrain.map();
  const auto free_cell = std::ranges::find(map.blocked, 0) - map.blocked.begin();
  const auto [row, column] = std::div(static_cast<int>(free_cell), map.width);

  const auto [min, max] = terrain.bounds();
  return {map.origin + Vec3{.x = column + 0.5, .z = row + 0.5} * map.cell, flat_distance(min, max)};
}

}  // namespace

struct Scene::State {
  State(Game loaded, const Options& options)
      : game(std::move(loaded)),
        definition(game.scene(options.name)),
        hooks(lua::load(game.scripts, *game.rules, game.script_budget)),
        space(definition.interest, definition.terrain->bounds()),
        world({*game.rules, *definition.terrain, space, hooks.get(), definition.lag, options.seed,
               definition.path_budget}),
        whole_map(anywhere(*definition.terrain)) {}

  /// The players that several starts suit take them in turn.
  Area start_for(ArchetypeId archetype) {
    std::vector<Area> areas;
    for (const auto& start : definition.starts) {
      if (start.archetype.value_or(archetype) == archetype) areas.push_back(start.area);
    }
    return areas.empty() ? whole_map : areas[started[archetype]++ % areas.size()];
  }

  Game game;
  const SceneDefinition& definition;
  std::unique_ptr<Hooks> hooks;
  InterestSpace space;
  World world;
  Area whole_map;
  std::map<ArchetypeId, std::size_t> started;
};

Scene::Scene(const Game& game, const Options& options) : state_(std::make_unique<State>(game, options)) {
  for (const auto& spawn : definition().spawns) {
    for (std::uint32_t count = 0; count < spawn.count; ++count) {
      world().spawn({.archetype = spawn.archetype,
                     .home = spawn.area,
                     .yaw = spawn.yaw,
                     .patrol = spawn.patrol,
                     .wanders = spawn.wanders,
                     .pause = spawn.pause,
                     .respawn = spawn.respawn});
    }
  }
}

Scene::~Scene() = default;

EntityId Scene::spawn(std::string_view archetype, Vec3 at, double yaw) {
  return world().spawn({.archetype = state_->game.archetype(archetype), .home = {.centre = at}, .yaw = yaw});
}

EntityId Scene::spawn_player(ArchetypeId archetype, std::optional<Pose> at) {
  World::Spawn spawn{.archetype = archetype, .home = state_->start_for(archetype)};
  if (const auto ground = at ? definition().terrain->ground(at->position) : std::nullopt) {
    spawn.at = Vec3{at->position.x, *ground, at->position.z};
    spawn.yaw = at->yaw;
  }

  const EntityId player = world().spawn(spawn);
  state_->space.interest().observe(player.index());
  return player;
}

void Scene::submit(EntityId entity, Command command) {
  world().submit(entity, std::move(command));
}

void Scene::set_target(EntityId player, EntityId target) {
  state_->space.set_target(player, target);
}

const Events& Scene::step() {
  return step(world().now() + definition().tick);
}

const Events& Scene::step(Time now) {
  const Events& events = world().step(now);
  state_->space.note_priorities(world(), events);
  state_->space.interest().update(world().now().time_since_epoch());
  return events;
}

World& Scene::world() {
  return state_->world;
}

const World& Scene::world() const {
  return state_->world;
}

const aoi::Interest& Scene::interest() const {
  return state_->space.interest();
}

const SceneDefinition& Scene::definition() const {
  return state_->definition;
}

const Rules& Scene::rules() const {
  return *state_->game.rules;
}

}  // namespace fray
