// What a grid map says about single cells and their neighbours. Sweeps and paths both ask here, so they agree on
// where a body may go. Any cell may be asked about: off the map is a wall.
#pragma once

#include <cmath>
#include <cstddef>

#include <fray/combat/grid_terrain.hpp>

namespace fray::grid {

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

inline bool is_floor(const GridMap& map, Cell cell) {
  const bool on_map = cell.column >= 0 && cell.column < map.width && cell.row >= 0 && cell.row < map.height;
  return on_map && map.blocked[index(map, cell)] == 0;
}

/// For a cell on the map.
inline double floor_height(const GridMap& map, Cell cell) {
  return map.heights.empty() ? map.origin.y : map.origin.y + map.heights[index(map, cell)];
}

/// Whether a body on the floor `from` can step over a side of that cell into `to`.
inline bool can_step(const GridMap& map, Cell from, Cell to) {
  if (!is_floor(map, to)) return false;
  if (map.heights.empty()) return true;

  // Heights are floats: a stair drawn exactly `max_step` high must not be barred by their rounding.
  const double here = map.heights[index(map, from)];
  const double there = map.heights[index(map, to)];
  const double rounding = (std::abs(here) + std::abs(there)) * 0x1p-24;
  return std::abs(there - here) <= map.max_step + rounding;
}

/// As can_step, for any of the eight neighbours. A diagonal needs both ways round to be open.
inline bool can_move(const GridMap& map, Cell from, Cell to) {
  if (from.column == to.column || from.row == to.row) return can_step(map, from, to);

  const Cell by_x{to.column, from.row};
  const Cell by_z{from.column, to.row};
  return can_step(map, from, by_x) && can_step(map, from, by_z) && can_step(map, by_x, to) && can_step(map, by_z, to);
}

}  // namespace fray::grid
