// Drops the samples of a root's way that straight lines between the others stand in for.
#pragma once

#include <span>
#include <vector>

#include <fray/combat/clip.hpp>

namespace fray::anim_import {

/// `samples` are evenly spaced, and at least two. The result has the first and the last, and passes every other within
/// kPathTolerance and kYawTolerance at that sample's own time; it is empty for a root that stays where it is. The work
/// grows as n log n at worst.
std::vector<RootKey> thin(std::span<const RootKey> samples);

}  // namespace fray::anim_import
