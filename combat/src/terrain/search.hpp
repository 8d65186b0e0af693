// A* over a grid's cells. The same question always gets the same path, on any thread and any platform.
#pragma once

#include <optional>

#include <fray/combat/grid_terrain.hpp>

namespace fray::grid {

/// None if there is no path of at most `max_length` cells. No cell is visited that such a path could not pass.
std::optional<CellPath> shortest_path(const GridMap& map, Cell from, Cell to, double max_length);

}  // namespace fray::grid
