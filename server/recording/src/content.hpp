// Names what a scene depends on by what was loaded, so a comment or a table's file format changes nothing.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include <fray/content/game.hpp>

namespace fray::recording {

/// As Recording::content.
std::map<std::string, std::uint64_t> content_of(const Game& game, const SceneDefinition& scene);

}  // namespace fray::recording
