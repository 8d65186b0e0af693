#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>
#include <map>
#include <stdexcept>
#include <utility>

#include <fray/checkpoint/reader.hpp>
#include <fray/checkpoint/writer.hpp>
#include <fray/combat/logic.hpp>
#include <fray/lua_ext/scripts.hpp>
#include <fray/scene/scene.hpp>

#include "interest_space.hpp"

namespace fray {
namespace {

/// Places with ground, spread evenly over the map's floors.
std::vector<Vec3> sample_floors(const GridTerrain& terrain) {
  constexpr std::size_t kSamples = 32;
  const GridMap& map = terrain.map();
  const std::size_t floors =
      std::ranges::count(map.blocked, GridMap::kFloor) + std::ranges::count(map.slabs, true, &Slab::floor);

  std::vector<Vec3> samples;
  auto offer = [&, seen = std::size_t{0}](std::size_t cell, double height) mutable {
    if (seen++ < floors * samples.size() / kSamples) return;

    const auto [row, column] = std::div(static_cast<int>(cell), map.width);
    const Vec3 place = map.origin + Vec3{(column + 0.5) * map.cell, height, (row + 0.5) * map.cell};
    if (const auto ground = terrain.ground(place)) samples.push_back({place.x, *ground, place.z});
  };
  for (std::size_t cell = 0; cell < map.blocked.size(); ++cell) {
    if (map.blocked[cell] == GridMap::kFloor) offer(cell, map.heights.empty() ? 0 : map.heights[cell]);
  }
  for (const Slab& slab : map.slabs) {
    if (slab.floor) offer(slab.cell, slab.top);
  }
  return samples;
}

/// The whole map, as an area whose centre is in its largest part, and so not on a roof or in a walled yard.
Area anywhere(const GridTerrain& terrain) {
  constexpr std::uint64_t kSearchedCells = 4096;
  struct Part {
    Vec3 place;
    int samples = 1;
  };

  std::vector<Part> parts;
  for (const Vec3 sample : sample_floors(terrain)) {
    const auto reaches = [&](Vec3 from, Vec3 to) {
      const Route route = terrain.route(from, to, std::numeric_limits<double>::infinity(), kSearchedCells);
      return route.cut_short || !route.corners.empty();
    };
    const auto part = std::ranges::find_if(
        parts, [&](const Part& each) { return reaches(sample, each.place) && reaches(each.place, sample); });
    if (part == parts.end()) {
      parts.push_back({sample});
    } else {
      ++part->samples;
    }
  }

  const auto [min, max] = terrain.bounds();
  return {parts.empty() ? min : std::ranges::max(parts, {}, &Part::samples).place, flat_distance(min, max)};
}

std::unique_ptr<lua::Runtime> load_scripts(const Game& game) {
  return lua::load(game.scripts, *game.rules, game.script_budget);
}

}  // namespace

struct Scene::State {
  State(const Game& loaded, const Options& options)
      : game(std::make_shared<const Game>(loaded)),
        definition(game->scene(options.name)),
        hooks(load_scripts(*game)),
        own_logic(game->logic ? game->logic(definition) : nullptr),
        space(definition),
        world({*game->rules, *definition.terrain, space, hooks.get(), definition.lag, options.seed,
               definition.path_budget, logic_of(*hooks), definition.regions, definition.witnesses, definition.key,
               options.instance}) {}

  Logic* logic_of(lua::Runtime& scripts) const { return own_logic ? own_logic.get() : scripts.logic(); }

  /// The players that several starts suit take them in turn.
  Area start_for(ArchetypeId archetype) {
    std::vector<Area> areas;
    for (const auto& start : definition.starts) {
      if (start.archetype.value_or(archetype) == archetype) areas.push_back(start.area);
    }
    if (areas.empty() && !whole_map) whole_map = anywhere(*definition.terrain);
    return areas.empty() ? *whole_map : areas[started[archetype]++ % areas.size()];
  }

  World::Spawn player_spawn(ArchetypeId archetype, std::optional<Pose> at) {
    return placed({.archetype = archetype, .home = start_for(archetype), .observes = true}, at);
  }

  /// No start is written for a vehicle, so any will do.
  World::Spawn visitor_spawn(ArchetypeId archetype, std::optional<Pose> at) {
    const Area home = definition.starts.empty() ? start_for(archetype) : definition.starts.front().area;
    World::Spawn spawn = placed({.archetype = archetype, .home = home, .visits = true}, at);
    if (spawn.at) spawn.home = {.centre = *spawn.at};
    return spawn;
  }

  World::Spawn placed(World::Spawn spawn, std::optional<Pose> at) const {
    if (const auto ground = at ? world.terrain().ground(at->position) : std::nullopt) {
      spawn.at = Vec3{at->position.x, *ground, at->position.z};
      spawn.yaw = at->yaw;
    }
    return spawn;
  }

  void conclude_step(const Events& events) {
    space.note_priorities(world, events);
    space.update(world.now());
    hooks->tick(world.now());
    if (recorder.stepped) recorder.stepped(events);
    if (watcher.stepped) watcher.stepped(events);
  }

  /// The part of a reload that may fail. It changes nothing that is running.
  void bequeath(const Game& next, lua::Runtime& scripts) {
    if (next.follows.lock() != game->rules) {
      throw ContentError{{{"game.toml", 0, "was loaded to follow other content than is running now: reload again"}}};
    }

    try {
      const lua::SavedState state = hooks->save_state();
      // Only new scripts can mend this, so it must not keep them out for good.
      if (!state.fault.empty() && std::exchange(reported_fault, state.fault) != state.fault) {
        throw std::runtime_error(state.fault + ". Reload again to leave all such values behind");
      }
      scripts.inherit_state(state.bytes);
    } catch (const std::runtime_error& error) {
      throw ContentError{
          {{"scripts", 0, "the state of scene \"" + definition.key + "\" cannot move: " + error.what()}}};
    }
  }

  void exchange(std::shared_ptr<const Game>& next, std::unique_ptr<lua::Runtime>& scripts) {
    world.reload(*next->rules, scripts.get(), logic_of(*scripts));
    scripts->set_profiling(hooks->profiling());
    reported_fault.clear();
    game.swap(next);
    hooks.swap(scripts);

    // All else in it is the same, and the world and the space refer to it.
    const SceneDefinition& fresh = game->scene(definition.key);
    definition.formerly = fresh.formerly;
    definition.starts = fresh.starts;
    definition.bots = fresh.bots;
    if (recorder.reloaded) recorder.reloaded();
    if (watcher.reloaded) watcher.reloaded();
  }

  void resume(std::string_view bytes) {
    std::string rules;
    std::string views;
    std::string game_state;
    checkpoint::Reader{bytes}(rules, views, space, started, game_state);
    try {
      if (!game_state.empty()) hooks->restore_state(game_state);
    } catch (const std::runtime_error& error) {
      throw std::invalid_argument(error.what());
    }
    world.resume(rules);
    space.interest().resume(views);
  }

  std::shared_ptr<const Game> game;
  SceneDefinition definition;
  std::unique_ptr<lua::Runtime> hooks;
  std::unique_ptr<Logic> own_logic;
  InterestSpace space;
  World world;
  /// What last kept `GameState` from moving in a reload.
  std::string reported_fault;
  std::optional<Area> whole_map;
  std::map<ArchetypeId, std::size_t> started;
  struct Watcher {
    std::function<void(const Events&)> stepped;
    std::function<void()> reloaded;
  };
  Watcher recorder;
  Watcher watcher;
};

Scene::Reload::Reload(std::shared_ptr<const Game> game) : game_(std::move(game)), scripts_(load_scripts(*game_)) {}

Scene::Scene(const Game& game, const Options& options) : state_(std::make_unique<State>(game, options)) {
  if (!options.checkpoint.empty()) {
    state_->resume(options.checkpoint);
    return;
  }

  for (const auto& [blocker, archetype, respawn] : definition().keepers) {
    const Blocker& box = definition().terrain->blockers()[static_cast<std::size_t>(blocker)];
    world().spawn(
        {.archetype = archetype, .home = {.centre = box.at}, .yaw = box.yaw, .respawn = respawn, .keeps = blocker});
  }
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
  return world().spawn({.archetype = game()->archetype(archetype), .home = {.centre = at}, .yaw = yaw});
}

EntityId Scene::spawn_player(ArchetypeId archetype, std::optional<Pose> at) {
  return world().spawn(state_->player_spawn(archetype, at));
}

Scene::Joined Scene::join(const Join& join) {
  World::Spawn spawn = state_->player_spawn(join.archetype, join.at);
  spawn.enters = true;
  const EntityId player = world().spawn(spawn);
  try {
    if (auto error = world().enter(player, join.arrival)) return {.error = std::move(error)};
  } catch (const std::invalid_argument& error) {
    if (world().exists(player)) world().despawn(player);
    return {.error = ScriptError{.message = error.what()}};
  }
  return {player};
}

Scene::Likeness Scene::leave(EntityId player) {
  world().leave(player);
  Likeness last = likeness(player);
  world().despawn(player);
  return last;
}

Scene::Likeness Scene::likeness(EntityId player) const {
  // One in the air is saved where it would have landed, not at the foot of what it is crossing.
  const Motion& motion = world().motion(player);
  const Pose footing = motion.flight ? Pose{motion.to, motion.from.yaw} : world().footing(player);
  Likeness likeness{world().archetype(player), footing, world().snapshot(player)};
  if (motion.state == MotionState::ride) likeness.ride = Ride{world().archetype(motion.vehicle), motion.seat};
  return likeness;
}

Scene::Company Scene::company(EntityId entity) const {
  const Motion& motion = world().motion(entity);
  const EntityId body = motion.state == MotionState::ride ? motion.vehicle : entity;
  const auto riders = world().riders(body);
  const auto is_character = [&](EntityId each) { return !state_->world.facts().character(each).empty(); };

  Company all{.carrier = riders.empty() ? EntityId{} : body};
  if (is_character(body)) {
    all.players.push_back({body});
  } else if (all.carrier) {
    all.vehicle = likeness(body);
  }
  for (std::uint32_t place = 0; place < riders.size(); ++place) {
    if (riders[place] && is_character(riders[place])) all.players.push_back({riders[place], place});
  }
  return all;
}

Scene::Likeness Scene::send_off(EntityId vehicle) {
  Likeness last = likeness(vehicle);
  world().send_off(vehicle);
  return last;
}

EntityId Scene::bring(const Likeness& vehicle, std::optional<Pose> at) {
  const EntityId entity = world().spawn(state_->visitor_spawn(vehicle.archetype, at));
  try {
    world().restore(entity, vehicle.snapshot);
  } catch (const std::invalid_argument&) {
    world().despawn(entity);
    throw;
  }
  return entity;
}

bool Scene::seat(EntityId player, EntityId vehicle, std::uint32_t seat) {
  return world().seat(player, vehicle, seat);
}

void Scene::post(Input input) {
  world().post(std::move(input));
}

void Scene::submit(EntityId entity, Command command) {
  world().submit(entity, std::move(command));
}

const Events& Scene::step() {
  return step(world().now() + definition().tick);
}

const Events& Scene::step(Time now, const std::function<void()>& before_views) {
  const Events& events = world().step(now);
  if (before_views) before_views();
  state_->conclude_step(events);
  return events;
}

void Scene::reload(std::span<Scene* const> scenes, std::span<Reload> reloads) {
  if (scenes.size() != reloads.size()) throw std::invalid_argument("each scene needs a Reload of its own");

  for (std::size_t at = 0; at < scenes.size(); ++at)
    scenes[at]->state_->bequeath(*reloads[at].game_, *reloads[at].scripts_);
  for (std::size_t at = 0; at < scenes.size(); ++at)
    scenes[at]->state_->exchange(reloads[at].game_, reloads[at].scripts_);
}

void Scene::reload(Reload& reload) {
  Scene::reload(std::array{this}, {&reload, 1});
}

std::string Scene::checkpoint() const {
  std::string bytes;
  checkpoint::Writer{bytes}(world().checkpoint(), interest().checkpoint(), state_->space, state_->started,
                            state_->hooks->save_state().bytes);
  return bytes;
}

const Events* Scene::play(std::string_view& tape) {
  const Events* events = world().play(tape);
  if (events != nullptr) state_->conclude_step(*events);
  return events;
}

void Scene::watch(std::function<void(const Events&)> stepped, std::function<void()> reloaded) {
  state_->watcher = {std::move(stepped), std::move(reloaded)};
}

bool Scene::recorded() const {
  return state_->recorder.stepped != nullptr;
}

void Scene::record(std::function<void(const Events&)> stepped, std::function<void()> reloaded) {
  state_->recorder = {std::move(stepped), std::move(reloaded)};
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

const std::string& Scene::instance() const {
  return world().instance();
}

const std::shared_ptr<const Game>& Scene::game() const {
  return state_->game;
}

const Rules& Scene::rules() const {
  return *game()->rules;
}

lua::Runtime& Scene::scripts() {
  return *state_->hooks;
}

bool fits(const Game& game, const SceneDefinition& scene, ArchetypeId vehicle) {
  return game.rules->archetypes.contains(vehicle) && misfit(scene.interest, game.rules->archetypes[vehicle]).empty();
}

}  // namespace fray
