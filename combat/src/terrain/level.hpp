// A map that has been checked, with what is worked out from it once and shared by every terrain on it.
#pragma once

#include <cstddef>
#include <limits>

#include <fray/combat/grid_terrain.hpp>

#include "terrain/cell_index.hpp"

namespace fray::grid {

inline constexpr float kSky = std::numeric_limits<float>::infinity();

/// How high above the origin a cell is solid, slabs aside.
inline float ground_top(const GridMap& map, std::size_t cell) {
  if (map.blocked[cell] == GridMap::kWall) return kSky;
  if (map.blocked[cell] == GridMap::kVoid) return -kSky;
  return map.heights.empty() ? 0 : map.heights[cell];
}

struct Level {
  /// Throws std::invalid_argument.
  explicit Level(GridMap unchecked);
  Level(const Level&) = delete;
  Level& operator=(const Level&) = delete;

  GridMap map;
  Bounds bounds;
  CellIndex<Slab> slabs;
};

}  // namespace fray::grid
