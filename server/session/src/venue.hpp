// Where a character is or is going, by name, so that it means the same in a record and on another shard.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include <fray/content/game.hpp>

namespace fray {

struct Venue {
  std::string scene;
  /// Empty unless the scene is instanced.
  std::string instance;

  auto operator<=>(const Venue&) const = default;
};

struct Whereabouts {
  Venue venue;
  /// None for one of the scene's starts.
  std::optional<Pose> at;
};

/// Now, or formerly.
inline bool is_called(const SceneDefinition& scene, std::string_view key) {
  return scene.key == key || std::ranges::count(scene.formerly, key) > 0;
}

/// Null if the game has none that is or was called so.
inline const SceneDefinition* scene_called(std::string_view key, const Game& game) {
  const auto found = std::ranges::find_if(game.scenes, [&](const auto& scene) { return is_called(scene, key); });
  return found == game.scenes.end() ? nullptr : &*found;
}

/// Where those in an instance go when it ends.
inline Whereabouts exit_of(const SceneDefinition::Instanced& instanced) {
  return {{instanced.exit}, instanced.exit_at};
}

}  // namespace fray
