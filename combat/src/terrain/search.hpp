// A* over a grid's floors. The same question always gets the same path, on any thread and any platform.
#pragma once

#include <cstdint>
#include <vector>

#include <fray/combat/grid_terrain.hpp>

namespace fray::grid {

/// How many cells a search may look at, and how many it did.
struct Effort {
  std::uint64_t limit = UINT64_MAX;
  std::uint64_t spent = 0;
  bool cut_short = false;
};

/// Both ends are included, and `Floors` is Plain or Storeys.
/// Empty if the effort runs out, or there is no path of at most `max_length` cells. No cell is visited that such a path
/// could not pass.
template <typename Floors, typename Spot = typename Floors::Spot>
std::vector<Spot> shortest_path(const Floors& floors, Spot from, Spot to, double max_length, Effort& effort);

}  // namespace fray::grid
