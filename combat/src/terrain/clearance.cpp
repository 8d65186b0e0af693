// How near a line comes to the sides of cells that cannot be stepped over.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include <fray/combat/grid_terrain.hpp>

#include "terrain/cost_table.hpp"
#include "terrain/grid.hpp"
#include "terrain/line_walk.hpp"
#include "terrain/storeys.hpp"

namespace fray {
namespace {

struct Line {
  Vec3 from;
  Vec3 to;
};

double distance_between(Vec3 point, Line line) {
  const Vec3 way = line.to - line.from;
  const Vec3 offset = point - line.from;
  const double square = way.x * way.x + way.z * way.z;
  const double share = square > 0 ? std::clamp((offset.x * way.x + offset.z * way.z) / square, 0.0, 1.0) : 0;
  return flat_distance(offset, way * share);
}

bool straddles(Line line, Line other) {
  const Vec3 way = other.to - other.from;
  const auto side = [&](Vec3 point) { return way.x * (point.z - other.from.z) - way.z * (point.x - other.from.x); };
  return side(line.from) * side(line.to) < 0;
}

double distance_between(Line a, Line b) {
  if (straddles(a, b) && straddles(b, a)) return 0;
  return std::min(
      {distance_between(a.from, b), distance_between(a.to, b), distance_between(b.from, a), distance_between(b.to, a)});
}

bool parted(const GridMap& map, Cell a, Cell b) {
  return grid::is_floor(map, a) ? !grid::can_step(map, a, b) : grid::is_floor(map, b);
}

/// The least and greatest x of the part of a line that lies between two values of z.
std::pair<double, double> extent(Line line, double low, double high) {
  const Vec3 way = line.to - line.from;
  if (way.z == 0) return std::minmax(line.from.x, line.to.x);

  const auto x_at = [&](double z) { return line.from.x + way.x * std::clamp((z - line.from.z) / way.z, 0.0, 1.0); };
  return std::minmax({x_at(low), x_at(high)});
}

double plain_clearance(const GridMap& map, Line line, double limit) {
  const auto row_at = [&](double z) { return grid::cell_along(z - map.origin.z, map.cell, map.height); };
  const auto column_at = [&](double x) { return grid::cell_along(x - map.origin.x, map.cell, map.width); };
  const int last_row = row_at(std::max(line.from.z, line.to.z) + limit);
  double least = limit;

  // Each cell answers for its two sides of least x and z.
  for (int row = row_at(std::min(line.from.z, line.to.z) - limit); row <= last_row; ++row) {
    const double z = grid::corner(map, {0, row}).z;
    const auto [left, right] = extent(line, z - least, z + map.cell + least);
    const int last_column = column_at(right + least);

    for (Cell cell{column_at(left - least), row}; cell.column <= last_column; ++cell.column) {
      for (const Cell step : {Cell{1, 0}, Cell{0, 1}}) {
        if (!parted(map, cell, {cell.column - step.column, row - step.row})) continue;

        const Line side{grid::corner(map, cell), grid::corner(map, {cell.column + step.row, row + step.column})};
        least = std::min(least, distance_between(line, side));
      }
    }
  }
  return least;
}

/// The floors that a walk along a line passes; none if it is barred.
std::vector<grid::Storey> floors_along(const grid::Storeys& floors, Line line) {
  grid::LineWalk walk(floors.map(), line.from, line.to);
  std::vector<grid::Storey> passed;
  for (auto spot = floors.spot(walk.cell(), line.from.y); spot; spot = floors.move(*spot, walk.advance().to)) {
    passed.push_back(*spot);
    if (walk.done()) return passed;
  }
  return {};
}

Line side_between(const GridMap& map, Cell a, Cell b) {
  const Cell first{std::max(a.column, b.column), std::max(a.row, b.row)};
  const Cell last = a.row == b.row ? Cell{first.column, first.row + 1} : Cell{first.column + 1, first.row};
  return {grid::corner(map, first), grid::corner(map, last)};
}

/// Spreads out from the line's own floors, so that what stands on another floor does not count.
double storeyed_clearance(const grid::Storeys& floors, Line line, double limit) {
  std::vector<grid::Storey> reached = floors_along(floors, line);
  if (reached.empty()) return 0;

  grid::CostTable& marks = grid::fresh_costs(floors.map());
  for (const grid::Storey storey : reached) marks[storey] = 0;

  double least = limit;
  for (std::size_t at = 0; at < reached.size(); ++at) {
    const grid::Storey here = reached[at];
    for (const Cell step : {Cell{1, 0}, Cell{-1, 0}, Cell{0, 1}, Cell{0, -1}}) {
      const Cell next{here.column + step.column, here.row + step.row};
      const std::optional<grid::Storey> there = floors.beside(here, next);
      if (there && marks[*there] == 0) continue;

      const double distance = distance_between(line, side_between(floors.map(), here, next));
      if (distance >= least) continue;

      // A blocker that the line starts in is no obstacle, or a wide body could never leave it.
      if (!there || floors.shut_out(reached.front(), *there)) {
        least = distance;
      } else {
        marks[*there] = 0;
        reached.push_back(*there);
      }
    }
  }
  marks.clear();
  return least;
}

}  // namespace

double GridTerrain::clearance(Vec3 from, Vec3 to, double limit) const {
  if (!ground(from) || !ground(to)) return 0;
  return plain() ? plain_clearance(*map_, {from, to}, limit) : storeyed_clearance(storeys(), {from, to}, limit);
}

}  // namespace fray
