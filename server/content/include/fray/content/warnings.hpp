// What is wired to nothing in a game that loads.
#pragma once

#include <vector>

#include <fray/content/game.hpp>

namespace fray {

/// None is an error: a program that embeds the game may supply what it lacks, and a game may be half written.
std::vector<Problem> warnings_of(const Game& game);

}  // namespace fray
