// The cells that each blocker fills, worked out once and shared by every instance of a scene.
#pragma once

#include <cstdint>
#include <vector>

#include <fray/combat/grid_terrain.hpp>

#include "terrain/cell_index.hpp"

namespace fray::grid {

/// One cell of one blocker. Heights count from the map's origin.
struct Cover {
  std::uint32_t cell = 0;
  std::uint32_t blocker = 0;
  float bottom = 0;
  float top = 0;
};

struct Covers {
  /// Throws std::invalid_argument.
  Covers(const GridMap& map, std::vector<Blocker> unchecked);
  Covers(const Covers&) = delete;
  Covers& operator=(const Covers&) = delete;

  std::vector<Blocker> blockers;
  /// By cell, then by blocker.
  std::vector<Cover> all;
  CellIndex<Cover> by_cell;
};

}  // namespace fray::grid
