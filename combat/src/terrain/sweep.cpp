// A straight walk over the floors of a grid.
#include <algorithm>
#include <cmath>

#include <fray/combat/grid_terrain.hpp>

#include "terrain/grid.hpp"
#include "terrain/line_walk.hpp"
#include "terrain/plain.hpp"
#include "terrain/storeys.hpp"

namespace fray {
namespace {

/// Where a point falls once a client has reported it, as floats.
Cell reported_cell(const GridMap& map, Vec3 point) {
  // Without volatile, g++ 12 may vectorise the two roundings and then drop them.
  const volatile auto x = static_cast<float>(point.x);
  const volatile auto z = static_cast<float>(point.z);
  return grid::cell_at(map, {.x = x, .z = z});
}

template <typename Floors>
Sweep::Stop barred_axis(const Floors& floors, typename Floors::Spot from, Cell to) {
  if (from.column == to.column) return Sweep::Stop::z;
  if (from.row == to.row) return Sweep::Stop::x;

  const bool only_z = floors.step(from, {to.column, from.row}) && !floors.step(from, {from.column, to.row});
  return only_z ? Sweep::Stop::z : Sweep::Stop::x;
}

/// Ends a walk that began at `start` and, at `contact`, could not get from `spot` into `barred`.
template <typename Floors>
Sweep stop_short(const Floors& floors, Vec3 start, Vec3 contact, typename Floors::Spot spot, Cell barred) {
  const GridMap& map = floors.map();
  const Cell cell{spot.column, spot.row};
  const double skin = std::min(std::max(grid::kSkin, grid::float_gap(contact)), map.cell / 4);
  const Vec3 low = grid::corner(map, cell);
  const Vec3 inset{.x = std::clamp(contact.x, low.x + skin, low.x + map.cell - skin),
                   .y = floors.height(spot),
                   .z = std::clamp(contact.z, low.z + skin, low.z + map.cell - skin)};

  // Give way on the barred axis alone, and no further back than the start, unless rounding could then change cell.
  const Sweep::Stop stop = barred_axis(floors, spot, barred);
  const auto axis = stop == Sweep::Stop::x ? &Vec3::x : &Vec3::z;
  const auto [least, most] = std::minmax(start.*axis, contact.*axis);
  Vec3 end{contact.x, inset.y, contact.z};
  end.*axis = std::clamp(inset.*axis, least, most);

  const bool secure = grid::cell_at(map, end) == cell && reported_cell(map, end) == cell;
  return {.end = secure ? end : inset, .stop = stop};
}

/// Flattened, since g++ otherwise leaves calls in the loop, which double its cost.
template <typename Floors>
[[gnu::flatten]] Sweep sweep_over(const Floors& floors, Vec3 from, Vec3 to) {
  grid::LineWalk walk(floors.map(), from, to);
  const auto start = floors.spot(walk.cell(), from.y);
  if (!start || !std::isfinite(to.x) || !std::isfinite(to.z)) return {.end = from, .stop = Sweep::Stop::x};

  auto spot = *start;
  while (!walk.done()) {
    const grid::Crossing crossing = walk.advance();
    if (!floors.advance(spot, crossing.to))
      return stop_short(floors, from, walk.point(crossing.share), spot, crossing.to);
  }

  // A goal so close to a wall that it would be reported inside it, or on another floor, has met that wall.
  const Vec3 end{to.x, floors.height(spot), to.z};
  if (const Cell reported = reported_cell(floors.map(), to); reported != walk.cell()) {
    auto next = spot;
    if (!floors.advance(next, reported) || !floors.owns(next, end.y))
      return stop_short(floors, from, to, spot, reported);
  }
  return {.end = end, .stop = floors.owns(spot, to.y) ? Sweep::Stop::none : Sweep::Stop::floor};
}

}  // namespace

Sweep GridTerrain::sweep(Vec3 from, Vec3 to) const {
  return plain() ? sweep_over(grid::Plain(*map_), from, to) : sweep_over(storeys(), from, to);
}

}  // namespace fray
