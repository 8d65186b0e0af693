// A check that loading leaves out, as it reads only those actions of an archive that the content names.
#pragma once

#include <fray/content/game.hpp>

namespace fray {

/// Reads every other action, which a client may ask for. Throws ContentError with each that is missing or damaged.
void check_actions(const Game& game);

}  // namespace fray
