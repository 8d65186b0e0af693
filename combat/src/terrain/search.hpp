// A* over a grid's cells. The same question always gets the same path, on any thread and any platform.
#pragma once

#include <optional>

#include <fray/combat/grid_terrain.hpp>

namespace fray::grid {

/// How many cells a search may look at, and how many it did.
struct Effort {
  std::uint64_t limit = UINT64_MAX;
  std::uint64_t spent = 0;
  bool cut_short = false;
};

/// None if the effort runs out, or there is no path of at most `max_length` cells. No cell is visited that such a path
/// could not pass.
std::optional<CellPath> shortest_path(const GridMap& map, Cell from, Cell to, double max_length, Effort& effort);

}  // namespace fray::grid
