// Gives running scenes new content: all of them, or none.
#include <array>
#include <stdexcept>
#include <utility>

#include "state.hpp"

namespace fray {

Scene::Reload::Reload(std::shared_ptr<const Game> game)
    : game_(std::move(game)), scripts_(State::load_scripts(*game_)) {}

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

void Scene::State::bequeath(const Game& next, lua::Runtime& scripts) {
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
    throw ContentError{{{"scripts", 0, "the state of scene \"" + definition.key + "\" cannot move: " + error.what()}}};
  }
}

void Scene::State::exchange(std::shared_ptr<const Game>& next, std::unique_ptr<lua::Runtime>& scripts) {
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

}  // namespace fray
