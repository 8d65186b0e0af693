#include <algorithm>

#include <fray/recording/recording.hpp>

#include "content.hpp"
#include "digest.hpp"

namespace fray::recording {
namespace {

Game first_game(const Recording& recording, const Game& game) {
  if (recording.editions.empty()) throw std::invalid_argument("it has no tables");
  return decode_edition(recording.editions.front().content, game);
}

/// A scene that makes a recording's calls, and its reloads between them.
class Rerun {
 public:
  Rerun(const Recording& recording, const Game& game)
      : recording_(recording),
        scene_(first_game(recording, game), {.name = recording.scene, .checkpoint = recording.checkpoint}) {}

  const Scene& scene() const { return scene_; }

  const Events& step() {
    for (;; reload()) {
      const bool last = next_edition_ >= recording_.editions.size();
      const std::size_t end = last ? recording_.calls.size() : recording_.editions[next_edition_].from;
      if (end < played_ || end > recording_.calls.size()) throw std::invalid_argument("its reloads are out of order");

      std::string_view calls = std::string_view{recording_.calls}.substr(played_, end - played_);
      const Events* events = scene_.play(calls);
      played_ = end - calls.size();
      if (events != nullptr) return *events;
      if (last) throw std::invalid_argument("its calls end before its steps do");
    }
  }

 private:
  void reload() {
    const std::string& content = recording_.editions[next_edition_++].content;
    Scene::Reload reload{std::make_shared<const Game>(decode_edition(content, *scene_.game()))};
    scene_.reload(reload);
  }

  const Recording& recording_;
  Scene scene_;
  std::size_t played_ = 0;
  std::size_t next_edition_ = 1;
};

}  // namespace

std::vector<std::string> mismatches(const Recording& recording, const Game& game) {
  const auto scene = std::ranges::find(game.scenes, recording.scene, &SceneDefinition::key);
  if (scene == game.scenes.end()) return {"the game has no scene \"" + recording.scene + '"'};

  std::vector<std::string> found;
  for (const auto& [part, hash] : stage_of(*scene)) {
    // Another build may have more settings, and so hash the same ones differently.
    if (part == kSettingsPart && recording.build != this_build()) continue;

    const auto then = recording.content.find(part);
    if (then == recording.content.end() || then->second != hash) found.push_back(part + " changed since it was made");
  }
  return found;
}

Replay replay(const Recording& recording, const Game& game,
              const std::function<void(const Scene&, const Events&)>& watch) {
  Rerun rerun{recording, game};
  const Scene& scene = rerun.scene();
  Replay result;

  for (const std::uint64_t expected : recording.steps) {
    const Events& events = rerun.step();
    if (watch) watch(scene, events);

    const std::uint64_t step = digest(scene.world(), events);
    result.hash = fold(result.hash, step);
    ++result.ticks;
    if (step == expected) continue;

    result.diverged = scene.world().now();
    break;
  }
  return result;
}

}  // namespace fray::recording
