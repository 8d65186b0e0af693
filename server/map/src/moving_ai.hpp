// The grid maps of the MovingAI pathfinding benchmarks.
#pragma once

#include <fray/combat/grid_terrain.hpp>
#include <fray/map/source.hpp>

namespace fray::map {

/// Fills in the map's size and walls.
void read_moving_ai(const Source& source, GridMap& map);

}  // namespace fray::map
