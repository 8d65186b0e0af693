#include <algorithm>

#include <fray/recording/recording.hpp>

#include "content.hpp"
#include "digest.hpp"

namespace fray::recording {

std::vector<std::string> mismatches(const Recording& recording, const Game& game) {
  // Another build may hash the same content differently.
  if (recording.build != this_build()) {
    return {"it was made by fray " + recording.build + ", and this is " + std::string{this_build()}};
  }

  const auto scene = std::ranges::find(game.scenes, recording.scene, &SceneDefinition::key);
  if (scene == game.scenes.end()) return {"the game has no scene \"" + recording.scene + '"'};

  std::vector<std::string> found;
  auto present = content_of(game, *scene);
  for (const auto& [part, hash] : recording.content) {
    const auto now = present.extract(part);
    if (!now || now.mapped() != hash) found.push_back(part + (now ? " changed since it was made" : " is missing"));
  }
  for (const auto& [part, hash] : present) found.push_back(part + " was added since it was made");
  return found;
}

Replay replay(const Recording& recording, const Game& game,
              const std::function<void(const Scene&, const Events&)>& watch) {
  Scene scene{game, {.name = recording.scene, .checkpoint = recording.checkpoint}};
  std::string_view calls = recording.calls;
  Replay result;

  for (const std::uint64_t expected : recording.steps) {
    const Events* events = scene.play(calls);
    if (events == nullptr) throw std::invalid_argument("its calls end before its steps do");
    if (watch) watch(scene, *events);

    const std::uint64_t step = digest(scene.world(), *events);
    result.hash = fold(result.hash, step);
    ++result.ticks;
    if (step == expected) continue;

    result.diverged = scene.world().now();
    break;
  }
  return result;
}

}  // namespace fray::recording
