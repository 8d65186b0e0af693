// A game with one of everything that a client can be shown, for tests that bring only their scene.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include <fray/content/game.hpp>

#include "support/read_file.hpp"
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

/// The same, with the rows of rich_game/ after its own: every way to cast, and every kind of news.
inline Game rich_game(std::string_view scene = "size = [200, 200]", std::map<std::string, std::string> files = {}) {
  const std::filesystem::path support = FRAY_SOURCE_DIR "/tests/support";
  for (const auto& entry : std::filesystem::directory_iterator{support / "rich_game"}) {
    const auto name = entry.path().filename();
    for (const char* folder : {"small_game", "rich_game"}) files[name] += read_file(support / folder / name);
  }
  return small_game(scene, files);
}

}  // namespace fray::testing
