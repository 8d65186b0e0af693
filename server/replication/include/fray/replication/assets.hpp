// What a client is given before it joins: the Welcome of a scene, and the assets that it names.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <fray/content/game.hpp>

namespace fray {

/// Encodes everything once, when it is made.
class Assets {
 public:
  explicit Assets(const Game& game);

  /// A whole frame.
  std::string_view welcome(const SceneDefinition& scene) const { return welcomes_.at(scene.key); }
  /// Null if no asset has that hash.
  const std::string* find(std::uint64_t hash) const;

 private:
  std::map<std::string, std::string> welcomes_;
  std::map<std::uint64_t, std::string> assets_;
};

}  // namespace fray
