// Follows a rig's root through each take, a millisecond at a time, and keeps the few keys that describe its way.
#pragma once

#include <vector>

#include <fray/anim_import/source.hpp>

#include "skeletal/rig.hpp"

namespace fray::anim_import {

/// Throws Fault.
std::vector<SourceClip> root_motion(const Rig& rig, const ReadOptions& options);

}  // namespace fray::anim_import
