// Holds a path to the terrain that gave it.
#pragma once

#include <vector>

#include <gtest/gtest.h>

#include <fray/combat/terrain.hpp>

namespace fray::testing {

inline void expect_walkable(const Terrain& terrain, Vec3 from, const std::vector<Vec3>& corners, Vec3 to) {
  ASSERT_FALSE(corners.empty());
  for (const Vec3 corner : corners) {
    const Sweep leg = terrain.sweep(from, corner);
    ASSERT_EQ(leg.stop, Sweep::Stop::none);
    ASSERT_EQ(leg.end, corner);
    from = corner;
  }
  EXPECT_EQ(from, to);
}

}  // namespace fray::testing
