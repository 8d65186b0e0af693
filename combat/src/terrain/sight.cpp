// Whether a straight line passes through anything solid.
#include <algorithm>
#include <tuple>
#include <utility>

#include <fray/combat/grid_terrain.hpp>

#include "terrain/grid.hpp"
#include "terrain/line_walk.hpp"
#include "terrain/storeys.hpp"

namespace fray {
namespace {

/// Asks `open(cell, y, other_y)` about the heights between which the line runs in each cell that it touches.
template <typename Open>
[[gnu::flatten]] bool sees_along(const GridMap& map, Vec3 from, Vec3 to, Open open) {
  if (!open(grid::cell_at(map, from), from.y, from.y) || !open(grid::cell_at(map, to), to.y, to.y)) return false;

  grid::LineWalk walk(map, from, to);
  double entry = from.y;
  while (!walk.done()) {
    const auto [left, entered, share] = walk.advance();
    const double y = walk.point(share).y;
    if (!open(left, std::exchange(entry, y), y)) return false;

    const bool diagonal = left.column != entered.column && left.row != entered.row;
    if (diagonal && !(open({entered.column, left.row}, y, y) && open({left.column, entered.row}, y, y))) return false;
  }
  return open(walk.cell(), entry, to.y);
}

bool over_ground(const GridMap& map, Cell cell, double y, double other_y) {
  if (!grid::on_map(map, cell)) return false;

  const double top = map.origin.y + grid::ground_top(map, grid::index(map, cell));
  return top < y + grid::kSkin && top < other_y + grid::kSkin;
}

/// The whole solid counts as a little lower than it is, so that a point on it sees, and yet a thin one has no cracks.
template <typename Solid>
bool pierces(const GridMap& map, const Solid& solid, double y, double other_y) {
  const double lift = grid::kSkin - map.origin.y;
  return std::max(y, other_y) + lift >= solid.bottom && std::min(y, other_y) + lift < solid.top;
}

bool encloses(const grid::Storeys& storeys, const grid::Cover& cover, Vec3 point) {
  const Cell cell = grid::cell_at(storeys.map(), point);
  const auto same = [&](const grid::Cover& other) { return other.blocker == cover.blocker; };
  return pierces(storeys.map(), cover, point.y, point.y) && grid::on_map(storeys.map(), cell) &&
         std::ranges::any_of(storeys.covers(cell), same);
}

}  // namespace

bool GridTerrain::sight(Vec3 from, Vec3 to) const {
  // Always looking the same way along a line makes sight mutual, to the last bit.
  if (std::tie(to.x, to.z) < std::tie(from.x, from.z)) std::swap(from, to);

  const GridMap& map = *map_;
  const auto in_the_open = [&](Cell cell, double y, double other_y) { return over_ground(map, cell, y, other_y); };
  if (plain()) return sees_along(map, from, to, in_the_open);

  const grid::Storeys floors = storeys();
  return sees_along(map, from, to, [&](Cell cell, double y, double other_y) {
    const auto in_the_way = [&](const Slab& slab) { return pierces(map, slab, y, other_y); };
    const auto hides = [&](const grid::Cover& cover) {
      return floors.hides(cover) && pierces(map, cover, y, other_y) && !encloses(floors, cover, from) &&
             !encloses(floors, cover, to);
    };
    return in_the_open(cell, y, other_y) && std::ranges::none_of(floors.slabs(cell), in_the_way) &&
           std::ranges::none_of(floors.covers(cell), hides);
  });
}

}  // namespace fray
