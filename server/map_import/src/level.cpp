#include "level.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include <fmt/core.h>

#include <fray/map/limits.hpp>
#include <fray/map/load.hpp>

namespace fray::map_import {
namespace {

/// In metres. Recast's work grows with a tile's height.
constexpr double kMaxTallness = 100'000;

/// A column's lowest solid is the ground, and goes down for ever. Solids past a cell's limit are joined to its last.
void add_column(std::span<const Solid> column, GridMap& map) {
  const auto cell = static_cast<std::uint32_t>(map.blocked.size());
  if (column.empty()) {
    map.blocked.push_back(GridMap::kVoid);
    map.heights.push_back(map.heights.empty() ? 0 : map.heights.back());
    return;
  }

  map.blocked.push_back(column[0].floor ? GridMap::kFloor : GridMap::kSteep);
  map.heights.push_back(column[0].top);
  for (std::size_t each = 1; each < column.size(); ++each) {
    if (each <= GridMap::kMostSlabsInACell) map.slabs.push_back({.cell = cell, .bottom = column[each].bottom});
    map.slabs.back().top = column[each].top;
    map.slabs.back().floor = column[each].floor;
  }
}

}  // namespace

Grid grid_over(Bounds bounds, double cell, const std::filesystem::path& file) {
  const double reach = std::min(map::kMaxOrigin, (map::kMaxCellsFromZero - 1) * cell);
  const double farthest =
      std::max({-bounds.min.x, -bounds.min.y, -bounds.min.z, bounds.max.x, bounds.max.y, bounds.max.z});
  if (!(farthest <= reach)) {
    throw map::Error(file, 0,
                     fmt::format("the level reaches {:g} m from zero, past the limit of {:g} m: check --unit and "
                                 "--position, and look for a stray vertex",
                                 farthest, reach));
  }

  // An edge that rounding has put a hair past a cell's side does not start another cell.
  constexpr double kHair = 1e-3;
  const double column = std::floor(bounds.min.x / cell + kHair);
  const double row = std::floor(bounds.min.z / cell + kHair);
  const double width = std::max(std::ceil(bounds.max.x / cell - kHair) - column, 1.0);
  const double height = std::max(std::ceil(bounds.max.z / cell - kHair) - row, 1.0);
  const Vec3 size = bounds.max - bounds.min;
  if (std::max(width, height) > map::kMaxSide || width * height > map::kMaxCells || size.y > kMaxTallness) {
    throw map::Error(
        file, 0,
        fmt::format("the level is {:.0f} x {:.0f} m and {:.0f} m tall, which at --cell {} is over the limit of "
                    "{} cells, {} a side or {} m tall: raise --cell, or give --unit 0.01 if it is in centimetres",
                    size.x, size.z, size.y, cell, map::kMaxCells, map::kMaxSide, kMaxTallness));
  }
  return {{column * cell + 0.0, 0, row * cell + 0.0}, cell, static_cast<int>(width), static_cast<int>(height)};
}

GridMap to_map(const Level& level, const Agent& agent, std::vector<std::string>& warnings) {
  const Grid& grid = level.grid;
  GridMap map{.width = grid.width,
              .height = grid.height,
              .cell = grid.cell,
              .origin = grid.origin,
              .max_step = level.max_step,
              .headroom = headroom_for(agent)};
  map.blocked.reserve(grid.size());
  map.heights.reserve(grid.size());
  for (std::size_t cell = 0; cell < grid.size(); ++cell) add_column(level.columns[cell], map);

  const auto like_first = [&](float height) { return height == map.heights.front(); };
  if (map.slabs.empty() && std::ranges::all_of(map.heights, like_first)) {
    map.origin.y = map.heights.front();
    map.heights = {};
  }

  // With a step as high as a body, one floor could not be told from the next.
  if (const double most = map.headroom - 0.02; !map.slabs.empty() && map.max_step > most) {
    map.max_step = most;
    warnings.push_back(
        fmt::format("slopes that rise more than {:.2f} m from cell to cell cannot be walked: lower --cell", most));
  }
  return map;
}

}  // namespace fray::map_import
