// The animation cache's figures, who has pinned what, and what has failed.
#pragma once

#include "admin/clerk.hpp"

namespace fray::admin {

/// The cache must outlive the draft, which points into its library.
Clerk::Draft draft_animations(const anim::Cache& cache);

}  // namespace fray::admin
