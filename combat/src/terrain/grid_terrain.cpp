#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>

#include <fray/combat/grid_terrain.hpp>

#include "terrain/grid.hpp"
#include "terrain/line_walk.hpp"

namespace fray {
namespace {

/// How far short of a wall a body stops. A float is good to a quarter of a millimetre within 8 km of zero.
constexpr double kSkin = 0.004;

/// Keeps every point of a map well inside the range of a float.
constexpr double kFarthest = 1e9;

/// At least the gap between one float and the next, around a point.
double float_gap(Vec3 point) {
  return std::max(std::abs(point.x), std::abs(point.z)) * 0x1p-23;
}

void require(bool holds, const std::string& rule) {
  if (!holds) throw std::invalid_argument("a map's " + rule);
}

void validate(const GridMap& map) {
  require(map.width > 0 && map.height > 0, "width and height must be at least 1");
  const std::size_t cells = static_cast<std::size_t>(map.width) * map.height;
  require(map.blocked.size() == cells, "`blocked` must hold width x height values");
  require(map.heights.empty() || map.heights.size() == cells, "`heights` must be empty or hold width x height values");

  const auto in_range = [](Vec3 point) {
    return std::abs(point.x) <= kFarthest && std::abs(point.y) <= kFarthest && std::abs(point.z) <= kFarthest;
  };
  require(std::isfinite(map.cell) && map.cell > 0, "`cell` must be a number above 0");
  require(std::isfinite(map.max_step) && map.max_step >= 0, "`max_step` must be a number, 0 or more");

  for (const Vec3 corner : {map.origin, grid::corner(map, {map.width, map.height})}) {
    require(in_range(corner), "`origin` and `cell` must keep it within 1e9 m of zero");
    require(float_gap(corner) <= map.cell / 4,
            "`origin` must be nearer zero, or its `cell` larger: so far out, a float cannot tell its cells apart");
  }
  require(std::ranges::all_of(map.heights, [](float height) { return std::isfinite(height); }),
          "`heights` must be finite");
}

Bounds measure(const GridMap& map) {
  Bounds bounds{.min = map.origin, .max = grid::corner(map, {map.width, map.height})};

  // A wall's height means nothing, and tools fill it with marks such as -9999.
  float lowest = std::numeric_limits<float>::infinity();
  float highest = -lowest;
  for (std::size_t cell = 0; cell < map.heights.size(); ++cell) {
    if (map.blocked[cell] != 0) continue;
    lowest = std::min(lowest, map.heights[cell]);
    highest = std::max(highest, map.heights[cell]);
  }
  if (lowest <= highest) {
    bounds.min.y += lowest;
    bounds.max.y += highest;
  }
  return bounds;
}

/// Where a point falls once a client has reported it, as floats.
Cell reported_cell(const GridMap& map, Vec3 point) {
  // Without volatile, g++ 12 may vectorise the two roundings and then drop them.
  const volatile auto x = static_cast<float>(point.x);
  const volatile auto z = static_cast<float>(point.z);
  return grid::cell_at(map, {.x = x, .z = z});
}

Sweep::Stop barred_axis(const GridMap& map, Cell from, Cell to) {
  if (from.column == to.column) return Sweep::Stop::z;
  if (from.row == to.row) return Sweep::Stop::x;

  const bool only_z =
      grid::can_step(map, from, {to.column, from.row}) && !grid::can_step(map, from, {from.column, to.row});
  return only_z ? Sweep::Stop::z : Sweep::Stop::x;
}

/// Ends a walk that began at `start` and, at `contact`, could not get from `cell` into `barred`.
Sweep stop_short(const GridMap& map, Vec3 start, Vec3 contact, Cell cell, Cell barred) {
  const double skin = std::min(std::max(kSkin, float_gap(contact)), map.cell / 4);
  const Vec3 low = grid::corner(map, cell);
  const Vec3 inset{.x = std::clamp(contact.x, low.x + skin, low.x + map.cell - skin),
                   .y = grid::floor_height(map, cell),
                   .z = std::clamp(contact.z, low.z + skin, low.z + map.cell - skin)};

  // Give way on the barred axis alone, and no further back than the start, unless rounding could then change cell.
  const Sweep::Stop stop = barred_axis(map, cell, barred);
  const auto axis = stop == Sweep::Stop::x ? &Vec3::x : &Vec3::z;
  const auto [least, most] = std::minmax(start.*axis, contact.*axis);
  Vec3 end{contact.x, inset.y, contact.z};
  end.*axis = std::clamp(inset.*axis, least, most);

  const bool secure = grid::cell_at(map, end) == cell && reported_cell(map, end) == cell;
  return {.end = secure ? end : inset, .stop = stop};
}

}  // namespace

GridTerrain::GridTerrain(GridMap map) : map_(std::move(map)) {
  validate(map_);
  bounds_ = measure(map_);
}

Bounds GridTerrain::bounds() const {
  return bounds_;
}

std::optional<double> GridTerrain::ground(Vec3 point) const {
  const Cell cell = grid::cell_at(map_, point);
  if (!grid::is_floor(map_, cell)) return std::nullopt;
  return grid::floor_height(map_, cell);
}

Sweep GridTerrain::sweep(Vec3 from, Vec3 to) const {
  grid::LineWalk walk(map_, from, to);
  if (!grid::is_floor(map_, walk.cell()) || !std::isfinite(to.x) || !std::isfinite(to.z)) {
    return {.end = from, .stop = Sweep::Stop::x};
  }

  while (!walk.done()) {
    const grid::Crossing crossing = walk.advance();
    if (!grid::can_move(map_, crossing.from, crossing.to)) {
      return stop_short(map_, from, walk.point(crossing.share), crossing.from, crossing.to);
    }
  }

  // A goal so close to a wall that it would be reported inside it has met that wall.
  const Cell cell = walk.cell();
  const Cell reported = reported_cell(map_, to);
  if (reported != cell && !grid::can_move(map_, cell, reported)) return stop_short(map_, from, to, cell, reported);

  return {.end = {to.x, grid::floor_height(map_, cell), to.z}};
}

bool GridTerrain::sight(Vec3 from, Vec3 to) const {
  // Always looking the same way along a line makes sight mutual, to the last bit.
  if (std::tie(to.x, to.z) < std::tie(from.x, from.z)) std::swap(from, to);

  const auto open = [this](Cell cell, double y) {
    return grid::is_floor(map_, cell) && grid::floor_height(map_, cell) <= y + kSkin;
  };
  if (!open(grid::cell_at(map_, from), from.y) || !open(grid::cell_at(map_, to), to.y)) return false;

  // Over a level floor a line is lowest where it enters or leaves, so the borders are the only places to look.
  for (grid::LineWalk walk(map_, from, to); !walk.done();) {
    const auto [left, entered, share] = walk.advance();
    const double y = walk.point(share).y;
    if (!open(left, y) || !open(entered, y)) return false;

    const bool diagonal = left.column != entered.column && left.row != entered.row;
    if (diagonal && !(open({entered.column, left.row}, y) && open({left.column, entered.row}, y))) return false;
  }
  return true;
}

}  // namespace fray
