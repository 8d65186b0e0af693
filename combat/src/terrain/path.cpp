// Turns a shortest chain of cells into the few straight legs that a body walks.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numbers>
#include <span>
#include <utility>
#include <vector>

#include <fray/combat/grid_terrain.hpp>

#include "terrain/grid.hpp"
#include "terrain/line_walk.hpp"
#include "terrain/search.hpp"

namespace fray {
namespace {

/// Room left beside a wall's corner, in metres, so that a walker whose steps are rounded does not catch on it.
constexpr double kClearance = 0.5;

/// Whether `point`, on a border between cells, is close to the corner of a wall or of a high step.
bool near_a_corner(const GridMap& map, Vec3 point) {
  const Vec3 half{.x = map.cell / 2, .z = map.cell / 2};
  const Cell after = grid::cell_at(map, point + half);
  if (flat_distance(point, grid::corner(map, after)) >= std::min(kClearance, map.cell / 4)) return false;

  const Cell before{after.column - 1, after.row - 1};
  return !grid::is_floor(map, before) || !grid::can_move(map, before, after);
}

bool is_clear(const GridMap& map, Vec3 from, Vec3 to) {
  for (grid::LineWalk walk(map, from, to); !walk.done();) {
    const grid::Crossing crossing = walk.advance();
    if (!grid::can_move(map, crossing.from, crossing.to) || near_a_corner(map, walk.point(crossing.share))) {
      return false;
    }
  }
  return true;
}

Vec3 centre(const GridMap& map, Cell cell) {
  const Vec3 corner = grid::corner(map, cell);
  return {corner.x + map.cell / 2, grid::floor_height(map, cell), corner.z + map.cell / 2};
}

/// The position of a far point of `ahead` with a clear line from `from`; the first is known to have one. Doubling,
/// then halving, keeps a long leg from costing its length squared.
std::size_t far_clear_point(const GridMap& map, Vec3 from, std::span<const Vec3> ahead) {
  const auto clear = [&](std::size_t at) { return at < ahead.size() && is_clear(map, from, ahead[at]); };
  if (clear(ahead.size() - 1)) return ahead.size() - 1;

  std::size_t reached = 0;
  std::size_t stride = 1;
  for (; clear(reached + stride); stride *= 2) reached += stride;
  for (stride /= 2; stride > 0; stride /= 2) {
    if (clear(reached + stride)) reached += stride;
  }
  return reached;
}

std::vector<Vec3> pull_string(const GridMap& map, Vec3 from, std::span<const Cell> cells, Vec3 to) {
  std::vector<Vec3> points;
  points.reserve(cells.size() + 1);
  for (const Cell cell : cells) points.push_back(centre(map, cell));
  points.push_back(to);

  std::vector<Vec3> corners;
  for (std::span<const Vec3> ahead = points; !ahead.empty();) {
    const std::size_t reached = far_clear_point(map, from, ahead);
    from = ahead[reached];
    corners.push_back(from);
    ahead = ahead.subspan(reached + 1);
  }
  return corners;
}

double length_of(Vec3 from, std::span<const Vec3> corners) {
  double length = 0;
  for (const Vec3 corner : corners) {
    length += flat_distance(from, corner);
    from = corner;
  }
  return length;
}

}  // namespace

std::optional<CellPath> GridTerrain::cell_path(Cell from, Cell to, double /*from_y*/, double /*to_y*/) const {
  grid::Effort effort;
  return grid::shortest_path(*map_, from, to, std::numeric_limits<double>::infinity(), effort);
}

Route GridTerrain::route(Vec3 from, Vec3 to, double max_length, std::uint64_t max_cells) const {
  const auto [goal, stop] = sweep(to, to);
  const bool possible = stop == Sweep::Stop::none && ground(from) && flat_distance(from, goal) <= max_length;
  if (!possible) return {};
  if (is_clear(*map_, from, goal)) return {.corners = {goal}};

  // A chain of cells is longer than the walk made from it: it runs from centre to centre, and between jagged walls
  // it goes round both sides of every diagonal.
  const double longest = max_length / map_->cell * std::numbers::sqrt2 + 2;
  grid::Effort effort{.limit = max_cells};
  const auto chain =
      grid::shortest_path(*map_, grid::cell_at(*map_, from), grid::cell_at(*map_, goal), longest, effort);
  if (!chain) return {.cells = effort.spent, .cut_short = effort.cut_short};

  std::vector<Vec3> corners = pull_string(*map_, from, chain->cells, goal);
  if (length_of(from, corners) <= max_length) return {std::move(corners), effort.spent};

  // With no length to spare for keeping clear of a corner, the straight line may still do.
  if (sweep(from, goal).stop == Sweep::Stop::none) return {.corners = {goal}, .cells = effort.spent};
  return {.cells = effort.spent};
}

}  // namespace fray
