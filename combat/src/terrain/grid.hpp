// What a grid map says about single cells and their neighbours. Sweeps and paths both ask here, so they agree on
// where a body may go. Any cell may be asked about: off the map is a wall.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include <fray/combat/grid_terrain.hpp>

namespace fray::grid {

/// How far short of a wall a body stops. A float is good to a quarter of a millimetre within 8 km of zero.
inline constexpr double kSkin = 0.004;

/// Keeps every point of a map well inside the range of a float.
inline constexpr double kFarthest = 1e9;

inline bool in_range(Vec3 point) {
  return std::abs(point.x) <= kFarthest && std::abs(point.y) <= kFarthest && std::abs(point.z) <= kFarthest;
}

/// At least the gap between one float and the next, around a point.
inline double float_gap(Vec3 point) {
  return std::max(std::abs(point.x), std::abs(point.z)) * 0x1p-23;
}

/// One of `count` cells along an axis; anything beyond them, however far, is the cell just outside.
inline int cell_along(double offset, double cell, int count) {
  const double cells = offset / cell;
  if (cells >= count) return count;
  return cells >= 0 ? static_cast<int>(cells) : -1;
}

inline Cell cell_at(const GridMap& map, Vec3 point) {
  return {cell_along(point.x - map.origin.x, map.cell, map.width),
          cell_along(point.z - map.origin.z, map.cell, map.height)};
}

/// The cell's corner of least x and z.
inline Vec3 corner(const GridMap& map, Cell cell) {
  return map.origin + Vec3{.x = cell.column * map.cell, .z = cell.row * map.cell};
}

inline std::size_t index(const GridMap& map, Cell cell) {
  return static_cast<std::size_t>(cell.row) * map.width + cell.column;
}

inline bool on_map(const GridMap& map, Cell cell) {
  return cell.column >= 0 && cell.column < map.width && cell.row >= 0 && cell.row < map.height;
}

inline bool is_floor(const GridMap& map, Cell cell) {
  return on_map(map, cell) && map.blocked[index(map, cell)] == 0;
}

/// For a cell on the map.
inline double floor_height(const GridMap& map, Cell cell) {
  return map.heights.empty() ? map.origin.y : map.origin.y + map.heights[index(map, cell)];
}

/// For two heights of a map. They are floats: a stair drawn exactly `max_step` high must not be barred by rounding.
inline bool within_step(const GridMap& map, double here, double there) {
  const double rounding = (std::abs(here) + std::abs(there)) * 0x1p-24;
  return std::abs(there - here) <= map.max_step + rounding;
}

/// Whether a body on the floor `from` can step over a side of that cell into `to`.
inline bool can_step(const GridMap& map, Cell from, Cell to) {
  if (!is_floor(map, to)) return false;
  return map.heights.empty() || within_step(map, map.heights[index(map, from)], map.heights[index(map, to)]);
}

/// As can_step, for any of the eight neighbours. A diagonal needs both ways round to be open.
inline bool can_move(const GridMap& map, Cell from, Cell to) {
  if (from.column == to.column || from.row == to.row) return can_step(map, from, to);

  const Cell by_x{to.column, from.row};
  const Cell by_z{from.column, to.row};
  return can_step(map, from, by_x) && can_step(map, from, by_z) && can_step(map, by_x, to) && can_step(map, by_z, to);
}

}  // namespace fray::grid
