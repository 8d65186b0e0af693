#include <stdexcept>
#include <utility>

#include <fray/checkpoint/reader.hpp>
#include <fray/checkpoint/writer.hpp>
#include <fray/scene/scene.hpp>

#include "state.hpp"

namespace fray {

Scene::State::State(const Game& loaded, const Options& options)
    : game(std::make_shared<const Game>(loaded)),
      definition(game->scene(options.name)),
      hooks(load_scripts(*game)),
      own_logic(game->logic ? game->logic(definition) : nullptr),
      space(definition),
      world({*game->rules, *definition.terrain, space, hooks.get(), definition.lag, options.seed,
             definition.path_budget, logic_of(*hooks), definition.regions, definition.witnesses, definition.key,
             options.instance}) {}

std::unique_ptr<lua::Runtime> Scene::State::load_scripts(const Game& loaded) {
  return lua::load(loaded.scripts, *loaded.rules, loaded.script_budget);
}

void Scene::State::resume(std::string_view bytes) {
  std::string rules;
  std::string views;
  std::string game_state;
  checkpoint::Reader{bytes}(rules, views, space, starts.started(), game_state);
  try {
    if (!game_state.empty()) hooks->restore_state(game_state);
  } catch (const std::runtime_error& error) {
    throw std::invalid_argument(error.what());
  }
  world.resume(rules);
  space.interest().resume(views);
}

void Scene::State::conclude_step(const Events& events) {
  space.note_priorities(world, events);
  space.update(world.now());
  hooks->tick(world.now());
  if (recorder.stepped) recorder.stepped(events);
  if (watcher.stepped) watcher.stepped(events);
}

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
  return world().spawn(state_->starts.player(archetype, at));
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

std::string Scene::checkpoint() const {
  std::string bytes;
  checkpoint::Writer{bytes}(world().checkpoint(), interest().checkpoint(), state_->space, state_->starts.started(),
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

}  // namespace fray
