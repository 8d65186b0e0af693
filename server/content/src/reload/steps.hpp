// The two halves of successor().
#pragma once

#include <fray/content/game.hpp>

#include "reader/problems.hpp"

namespace fray::content {

/// Gives every row of `next` the id that it has in `running`, or else a new one, and retires the rows that it lacks.
/// Throws ContentError if the tags of both are too many.
void renumber(const Game& running, Game& next);

/// Reports what differs between the two and cannot change in a running scene. Their ids must agree.
void check_live(const Game& running, const Game& next, Problems& problems);

}  // namespace fray::content
