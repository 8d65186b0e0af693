// Names what a scene depends on by what was loaded, so a comment or a table's file format changes nothing.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include <fray/content/game.hpp>

namespace fray::recording {

/// As Recording::content.
std::map<std::string, std::uint64_t> content_of(const Game& game, const SceneDefinition& scene);
/// The same for a recording with editions: only what no reload can change, and a replay reads.
std::map<std::string, std::uint64_t> stage_of(SceneDefinition scene);

/// As Recording::Edition::content.
std::string encode_edition(const Game& game);
/// The successor of `game` that has those tables and scripts. Throws std::invalid_argument if it cannot read them.
Game decode_edition(std::string_view bytes, Game game);

}  // namespace fray::recording
