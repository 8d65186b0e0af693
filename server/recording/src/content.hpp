// What a recording carries of its game, and how it names the rest: by what was loaded, so that a comment or a file's
// format changes nothing.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include <fray/content/game.hpp>

namespace fray::recording {

inline constexpr const char* kSettingsPart = "the scene's settings";

/// As Recording::content: what no reload can change, and a replay reads.
std::map<std::string, std::uint64_t> stage_of(SceneDefinition scene);

/// As Recording::Edition::content.
std::string encode_edition(const Game& game);
/// The successor of `game` that has those tables and scripts. Throws std::invalid_argument if it cannot read them.
Game decode_edition(std::string_view bytes, Game game);

}  // namespace fray::recording
