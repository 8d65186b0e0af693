#include "terrain/level.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <stdexcept>
#include <string>
#include <utility>

#include "terrain/grid.hpp"

namespace fray::grid {
namespace {

void require_of_map(bool holds, const char* rule) {
  if (!holds) throw std::invalid_argument(std::string("a map's ") + rule);
}

void validate(const GridMap& map) {
  require_of_map(map.width > 0 && map.height > 0, "width and height must be at least 1");
  const std::size_t cells = static_cast<std::size_t>(map.width) * map.height;
  require_of_map(map.blocked.size() == cells, "`blocked` must hold width x height values");
  require_of_map(map.heights.empty() || map.heights.size() == cells,
                 "`heights` must be empty or hold width x height values");

  require_of_map(std::isfinite(map.cell) && map.cell > 0, "`cell` must be a number above 0");
  require_of_map(std::isfinite(map.max_step) && map.max_step >= 0, "`max_step` must be a number, 0 or more");

  for (const Vec3 corner : {map.origin, corner(map, {map.width, map.height})}) {
    require_of_map(in_range(corner), "`origin` and `cell` must keep it within 1e9 m of zero");
    require_of_map(
        float_gap(corner) <= map.cell / 4,
        "`origin` must be nearer zero, or its `cell` larger: so far out, a float cannot tell its cells apart");
  }
  require_of_map(std::ranges::all_of(map.heights, [](float height) { return std::isfinite(height); }),
                 "`heights` must be finite");
  require_of_map(std::ranges::max(map.blocked) <= GridMap::kVoid, "`blocked` must hold only the four kinds of ground");
  require_of_map(std::isfinite(map.headroom) && map.headroom > 0, "`headroom` must be a number above 0");
}

void validate_slabs(const GridMap& map) {
  if (map.slabs.empty()) return;

  // So a step leads to one floor at most, and a point near a floor belongs to no other.
  require_of_map(map.headroom >= map.max_step + 0.00999, "`headroom` must be at least 0.01 more than its `max_step`");
  require_of_map(map.slabs.size() <= INT32_MAX, "`slabs` must be fewer than 2^31");

  const Slab* last = nullptr;
  std::size_t stacked = 0;
  for (const Slab& slab : map.slabs) {
    require_of_map(slab.cell < map.blocked.size(), "`slabs` must lie on it");
    require_of_map(last == nullptr || last->cell <= slab.cell, "`slabs` must be in the order of their cells");
    require_of_map(slab.bottom >= -kFarthest && slab.bottom <= slab.top && slab.top <= kFarthest,
                   "`slabs` must each have a top no lower than its bottom, within 1e9 m of zero");
    require_of_map(map.blocked[slab.cell] != GridMap::kWall, "`slabs` must not be over a wall");

    stacked = last != nullptr && last->cell == slab.cell ? stacked + 1 : 1;
    require_of_map(stacked <= GridMap::kMostSlabsInACell, "`slabs` must be at most 64 to a cell");
    require_of_map(slab.bottom >= (stacked > 1 ? last->top : ground_top(map, slab.cell)),
                   "`slabs` must each be above the slab or the ground under it");
    last = &slab;
  }
}

Bounds measure(const GridMap& map) {
  Bounds bounds{.min = map.origin, .max = corner(map, {map.width, map.height})};

  // A wall's height means nothing, and tools fill it with marks such as -9999.
  float lowest = std::numeric_limits<float>::infinity();
  float highest = -lowest;
  for (std::size_t cell = 0; cell < map.heights.size(); ++cell) {
    if (map.blocked[cell] != 0) continue;
    lowest = std::min(lowest, map.heights[cell]);
    highest = std::max(highest, map.heights[cell]);
  }
  if (map.heights.empty() && std::ranges::find(map.blocked, GridMap::kFloor) != map.blocked.end()) lowest = highest = 0;

  for (const Slab& slab : map.slabs) {
    if (!slab.floor) continue;
    lowest = std::min(lowest, slab.top);
    highest = std::max(highest, slab.top);
  }
  if (lowest <= highest) {
    bounds.min.y += lowest;
    bounds.max.y += highest;
  }
  return bounds;
}

}  // namespace

Level::Level(GridMap unchecked) : map(std::move(unchecked)) {
  validate(map);
  validate_slabs(map);
  bounds = measure(map);
  slabs = CellIndex<Slab>(map.slabs, map.blocked.size());
}

}  // namespace fray::grid
