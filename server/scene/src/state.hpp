// What a Scene is made of.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include <fray/combat/logic.hpp>
#include <fray/lua_ext/scripts.hpp>
#include <fray/scene/scene.hpp>

#include "interest_space.hpp"
#include "starts.hpp"

namespace fray {

struct Scene::State {
  struct Watcher {
    std::function<void(const Events&)> stepped;
    std::function<void()> reloaded;
  };

  State(const Game& loaded, const Options& options);

  static std::unique_ptr<lua::Runtime> load_scripts(const Game& loaded);
  Logic* logic_of(lua::Runtime& scripts) const { return own_logic ? own_logic.get() : scripts.logic(); }

  void resume(std::string_view bytes);
  void conclude_step(const Events& events);

  /// The part of a reload that may fail. It changes nothing that is running.
  void bequeath(const Game& next, lua::Runtime& scripts);
  /// The rest of it, which leaves the old content in its arguments.
  void exchange(std::shared_ptr<const Game>& next, std::unique_ptr<lua::Runtime>& scripts);

  std::shared_ptr<const Game> game;
  SceneDefinition definition;
  std::unique_ptr<lua::Runtime> hooks;
  std::unique_ptr<Logic> own_logic;
  InterestSpace space;
  World world;
  Starts starts{definition, world};
  /// What last kept `GameState` from moving in a reload.
  std::string reported_fault;
  Watcher recorder;
  Watcher watcher;
};

}  // namespace fray
