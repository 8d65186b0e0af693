// Turns a shortest chain of cells into the few straight legs that a body walks.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numbers>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <fray/combat/grid_terrain.hpp>

#include "terrain/grid.hpp"
#include "terrain/line_walk.hpp"
#include "terrain/plain.hpp"
#include "terrain/search.hpp"
#include "terrain/storeys.hpp"

namespace fray {
namespace {

/// Room left beside a wall's corner, in metres, so that a walker whose steps are rounded does not catch on it.
constexpr double kClearance = 0.5;

/// A point, and the floor that it is on.
template <typename Floors>
struct Waypoint {
  Vec3 point;
  typename Floors::Spot spot;
};

/// Whether a point on the border of its cell is close to the corner of a wall or of a high step.
template <typename Floors>
bool near_a_corner(const Floors& floors, typename Floors::Spot spot, Vec3 point) {
  const GridMap& map = floors.map();
  const Vec3 half{.x = map.cell / 2, .z = map.cell / 2};
  const Cell after = grid::cell_at(map, point + half);
  if (flat_distance(point, grid::corner(map, after)) >= std::min(kClearance, map.cell / 4)) return false;

  const Cell opposite{2 * after.column - 1 - spot.column, 2 * after.row - 1 - spot.row};
  return !floors.advance(spot, opposite);
}

template <typename Floors>
[[gnu::flatten]] bool is_clear(const Floors& floors, const Waypoint<Floors>& from, const Waypoint<Floors>& to) {
  auto spot = from.spot;
  for (grid::LineWalk walk(floors.map(), from.point, to.point); !walk.done();) {
    const grid::Crossing crossing = walk.advance();
    const auto left = spot;
    if (!floors.advance(spot, crossing.to) || near_a_corner(floors, left, walk.point(crossing.share))) return false;
  }
  return spot == to.spot;
}

template <typename Floors>
Waypoint<Floors> centre(const Floors& floors, typename Floors::Spot spot) {
  const Vec3 corner = grid::corner(floors.map(), spot);
  const double half = floors.map().cell / 2;
  return {{corner.x + half, floors.height(spot), corner.z + half}, spot};
}

/// The position of a far point of `ahead` with a clear line from `from`; the first is known to have one. Doubling,
/// then halving, keeps a long leg from costing its length squared.
template <typename Floors>
std::size_t far_clear_point(const Floors& floors, const Waypoint<Floors>& from,
                            std::span<const Waypoint<Floors>> ahead) {
  const auto clear = [&](std::size_t at) { return at < ahead.size() && is_clear(floors, from, ahead[at]); };
  if (clear(ahead.size() - 1)) return ahead.size() - 1;

  std::size_t reached = 0;
  std::size_t stride = 1;
  for (; clear(reached + stride); stride *= 2) reached += stride;
  for (stride /= 2; stride > 0; stride /= 2) {
    if (clear(reached + stride)) reached += stride;
  }
  return reached;
}

template <typename Floors>
std::vector<Vec3> pull_string(const Floors& floors, Waypoint<Floors> from, std::span<const typename Floors::Spot> chain,
                              const Waypoint<Floors>& to) {
  std::vector<Waypoint<Floors>> points;
  points.reserve(chain.size() + 1);
  for (const auto spot : chain) points.push_back(centre(floors, spot));
  points.push_back(to);

  std::vector<Vec3> corners;
  for (std::span<const Waypoint<Floors>> ahead = points; !ahead.empty();) {
    const std::size_t reached = far_clear_point(floors, from, ahead);
    from = ahead[reached];
    corners.push_back(from.point);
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

template <typename Floors>
std::optional<CellPath> cell_path_over(const Floors& floors, Cell from, Cell to, double from_y, double to_y) {
  const auto start = floors.spot(from, from_y);
  const auto goal = floors.spot(to, to_y);
  if (!start || !goal) return std::nullopt;

  grid::Effort effort;
  const auto chain = grid::shortest_path(floors, *start, *goal, std::numeric_limits<double>::infinity(), effort);
  if (chain.empty()) return std::nullopt;

  CellPath path{.cells = std::vector<Cell>(chain.begin(), chain.end())};
  for (std::size_t at = chain.size() - 1; at > 0; --at) {
    const bool diagonal = chain[at].column != chain[at - 1].column && chain[at].row != chain[at - 1].row;
    path.length += diagonal ? std::numbers::sqrt2 : 1;
  }
  return path;
}

/// Both ends have ground.
template <typename Floors>
Route route_over(const Terrain& terrain, const Floors& floors, Vec3 from, Vec3 to, double max_length,
                 grid::Effort effort) {
  const GridMap& map = floors.map();
  const Waypoint<Floors> start{from, floors.spot(grid::cell_at(map, from), from.y).value()};
  const Waypoint<Floors> goal{to, floors.spot(grid::cell_at(map, to), to.y).value()};
  if (is_clear(floors, start, goal)) return {.corners = {to}};

  // A chain of cells is longer than the walk made from it: it runs from centre to centre, and between jagged walls
  // it goes round both sides of every diagonal.
  const double longest = max_length / map.cell * std::numbers::sqrt2 + 2;
  const auto chain = grid::shortest_path(floors, start.spot, goal.spot, longest, effort);
  if (chain.empty()) return {.cells = effort.spent, .cut_short = effort.cut_short};

  std::vector<Vec3> corners = pull_string(floors, start, chain, goal);
  if (length_of(from, corners) <= max_length) return {std::move(corners), effort.spent};

  // With no length to spare for keeping clear of a corner, the straight line may still do.
  if (terrain.sweep(from, to).stop == Sweep::Stop::none) return {.corners = {to}, .cells = effort.spent};
  return {.cells = effort.spent};
}

}  // namespace

std::optional<CellPath> GridTerrain::cell_path(Cell from, Cell to, double from_y, double to_y) const {
  if (plain()) return cell_path_over(grid::Plain(*map_), from, to, from_y, to_y);
  return cell_path_over(storeys(), from, to, from_y, to_y);
}

Route GridTerrain::route(Vec3 from, Vec3 to, double max_length, std::uint64_t max_cells) const {
  const auto [goal, stop] = sweep(to, to);
  const bool possible = stop == Sweep::Stop::none && ground(from) && flat_distance(from, goal) <= max_length;
  if (!possible) return {};

  if (plain()) return route_over(*this, grid::Plain(*map_), from, goal, max_length, {.limit = max_cells});
  return route_over(*this, storeys(), from, goal, max_length, {.limit = max_cells});
}

}  // namespace fray
