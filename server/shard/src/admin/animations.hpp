// The animation cache's figures, who has pinned what, and what has failed.
#pragma once

#include "admin/clerk.hpp"

namespace fray::admin {

/// The cache must be of the game's animations.
Clerk::Draft draft_animations(const Game& game, const anim::Cache& cache);

}  // namespace fray::admin
