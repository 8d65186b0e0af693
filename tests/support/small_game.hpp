// A game with one of everything that a client can be shown, for tests that bring only their scene.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include <fray/content/game.hpp>

#include "support/temp_folder.hpp"

namespace fray::testing {

/// `scene` holds the fields of the game's one scene. `files` are added to the game's folder.
inline Game small_game(std::string_view scene = "size = [200, 200]",
                       const std::map<std::string, std::string>& files = {}) {
  const TempFolder folder;
  std::filesystem::copy(FRAY_SOURCE_DIR "/tests/support/small_game", folder.path());
  folder.write("scenes.toml", "[yard]\n" + std::string{scene});
  for (const auto& [name, text] : files) folder.write(name, text);
  return load_game(folder.path());
}

}  // namespace fray::testing
