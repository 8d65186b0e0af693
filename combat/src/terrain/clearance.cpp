// How near a line comes to the sides of cells that cannot be stepped over.
#include <algorithm>
#include <cmath>
#include <utility>

#include <fray/combat/grid_terrain.hpp>

#include "terrain/grid.hpp"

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

}  // namespace

double GridTerrain::clearance(Vec3 from, Vec3 to, double limit) const {
  if (!ground(from) || !ground(to)) return 0;

  const Line line{from, to};
  const auto row_at = [&](double z) { return grid::cell_along(z - map_->origin.z, map_->cell, map_->height); };
  const auto column_at = [&](double x) { return grid::cell_along(x - map_->origin.x, map_->cell, map_->width); };
  const int last_row = row_at(std::max(from.z, to.z) + limit);
  double least = limit;

  // Each cell answers for its two sides of least x and z.
  for (int row = row_at(std::min(from.z, to.z) - limit); row <= last_row; ++row) {
    const double z = grid::corner(*map_, {0, row}).z;
    const auto [left, right] = extent(line, z - least, z + map_->cell + least);
    const int last_column = column_at(right + least);

    for (Cell cell{column_at(left - least), row}; cell.column <= last_column; ++cell.column) {
      for (const Cell step : {Cell{1, 0}, Cell{0, 1}}) {
        if (!parted(*map_, cell, {cell.column - step.column, row - step.row})) continue;

        const Line side{grid::corner(*map_, cell), grid::corner(*map_, {cell.column + step.row, row + step.column})};
        least = std::min(least, distance_between(line, side));
      }
    }
  }
  return least;
}

}  // namespace fray
