// Grids of one floor, drawn or random, and their rules to hold a terrain against.
#pragma once

#include <algorithm>
#include <cmath>
#include <queue>
#include <string_view>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include <fray/combat/grid_terrain.hpp>
#include <fray/combat/random.hpp>

#include "numbers.hpp"

namespace fray::testing {

/// `#` is a wall, and a digit is a floor of that many quarter metres.
inline GridMap drawn(const std::vector<std::string_view>& rows) {
  GridMap map{.width = static_cast<int>(rows.front().size()), .height = static_cast<int>(rows.size())};
  for (const std::string_view row : rows) {
    for (const char cell : row) {
      map.blocked.push_back(cell == '#' ? 1 : 0);
      map.heights.push_back(cell >= '0' && cell <= '9' ? static_cast<float>(cell - '0') / 4 : 0);
    }
  }
  return map;
}

inline int below(Random& random, int count) {
  return static_cast<int>(random.below(count));
}

inline GridMap random_map(Random& random) {
  GridMap map{.width = 2 + below(random, 14), .height = 2 + below(random, 14)};
  if (random.chance(0.6)) {
    map.cell = random.between(0.1, 4);
    map.origin = {random.between(-4000, 4000), random.between(-50, 50), random.between(-4000, 4000)};
  }

  const double walls = random.between(0, 0.35);
  const bool hilly = random.chance(0.5);
  for (int cell = 0; cell < map.width * map.height; ++cell) {
    map.blocked.push_back(cell > 0 && random.chance(walls) ? 1 : 0);
    if (hilly) map.heights.push_back(static_cast<float>(below(random, 5)) / 4);
  }
  return map;
}

/// Calls `check(terrain, random)` many times on each of many maps, until it fails.
template <typename Check>
void on_random_maps(int maps, int trials, Check check) {
  for (int seed = 0; seed < maps && !::testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const GridTerrain terrain(random_map(random));
    for (int trial = 0; trial < trials && !::testing::Test::HasFailure(); ++trial) check(terrain, random);
  }
}

// The rules of a grid, written again without the terrain's own code.

inline int number_of(const GridMap& map, Cell cell) {
  return cell.row * map.width + cell.column;
}

inline bool is_open(const GridMap& map, Cell cell) {
  if (cell.column < 0 || cell.row < 0 || cell.column >= map.width || cell.row >= map.height) return false;
  return map.blocked[number_of(map, cell)] == 0;
}

inline double level(const GridMap& map, Cell cell) {
  return map.origin.y + (map.heights.empty() ? 0 : map.heights[number_of(map, cell)]);
}

inline bool may_move(const GridMap& map, Cell a, Cell b) {
  const auto side = [&](Cell from, Cell to) {
    return is_open(map, from) && is_open(map, to) && std::abs(level(map, from) - level(map, to)) < map.max_step + 1e-6;
  };
  const auto by = [&](Cell between) { return side(a, between) && side(between, b); };
  return std::abs(a.column - b.column) <= 1 && std::abs(a.row - b.row) <= 1 && by({a.column, b.row}) &&
         by({b.column, a.row});
}

inline Cell cell_of(const GridMap& map, Vec3 point) {
  return {static_cast<int>(std::floor((point.x - map.origin.x) / map.cell)),
          static_cast<int>(std::floor((point.z - map.origin.z) / map.cell))};
}

inline Vec3 point_at(const GridMap& map, double column, double row) {
  return map.origin + Vec3{.x = column * map.cell, .z = row * map.cell};
}

inline Vec3 as_floats(Vec3 point) {
  // g++ 12 can drop a pair of roundings when it vectorises them.
  const volatile auto x = static_cast<float>(point.x);
  const volatile auto z = static_cast<float>(point.z);
  return {x, point.y, z};
}

/// The shares of a line between which it is inside a cell.
struct Visit {
  Cell cell;
  double enters = 0;
  double leaves = 1;

  void clip(double from, double to, double low, double high) {
    if (from == to) {
      if (from < low || from >= high) leaves = -1;
      return;
    }
    const double at_low = (low - from) / (to - from);
    const double at_high = (high - from) / (to - from);
    enters = std::max(enters, std::min(at_low, at_high));
    leaves = std::min(leaves, std::max(at_low, at_high));
  }
};

/// Clips the line against every cell of the map and of the ring around it.
inline std::vector<Visit> visits(const GridMap& map, Vec3 from, Vec3 to) {
  std::vector<Visit> found;
  for (int row = -1; row <= map.height; ++row) {
    for (int column = -1; column <= map.width; ++column) {
      const Vec3 low = point_at(map, column, row);
      const Vec3 high = point_at(map, column + 1, row + 1);
      Visit visit{.cell = {column, row}};
      visit.clip(from.x, to.x, low.x, high.x);
      visit.clip(from.z, to.z, low.z, high.z);
      if (visit.leaves > visit.enters + 1e-9) found.push_back(visit);
    }
  }
  std::ranges::sort(found, {}, &Visit::enters);
  return found;
}

/// Ends on the very border that bars the way.
inline Sweep brute_force_sweep(const GridMap& map, Vec3 from, Vec3 to) {
  Cell cell = cell_of(map, from);
  for (const Visit& visit : visits(map, from, to)) {
    if (!may_move(map, cell, visit.cell)) {
      const Vec3 contact = from + (to - from) * visit.enters;
      return {{contact.x, level(map, cell), contact.z}, cell.row == visit.cell.row ? Sweep::Stop::x : Sweep::Stop::z};
    }
    cell = visit.cell;
  }
  return {.end = {to.x, level(map, cell), to.z}};
}

/// The length of the shortest walk to every cell.
inline std::vector<double> dijkstra(const GridMap& map, Cell start) {
  std::vector<double> lengths(map.blocked.size(), kInfinity);
  std::priority_queue<std::pair<double, int>> nearest;
  nearest.emplace(0, number_of(map, start));
  while (!nearest.empty()) {
    const auto [negated, number] = nearest.top();
    nearest.pop();
    if (lengths[number] != kInfinity) continue;
    lengths[number] = -negated;

    const Cell cell{number % map.width, number / map.width};
    for (int way = 0; way < 9; ++way) {
      const Cell next{cell.column + way % 3 - 1, cell.row + way / 3 - 1};
      const double step = std::hypot(next.column - cell.column, next.row - cell.row);
      if (may_move(map, cell, next)) nearest.emplace(negated - step, number_of(map, next));
    }
  }
  return lengths;
}

inline Cell random_floor(const GridMap& map, Random& random) {
  for (;;) {
    const Cell cell{below(random, map.width), below(random, map.height)};
    if (is_open(map, cell)) return cell;
  }
}

inline Vec3 standing(const GridMap& map, Random& random) {
  const Cell cell = random_floor(map, random);
  const Vec3 point = point_at(map, cell.column + random.between(0.01, 0.99), cell.row + random.between(0.01, 0.99));
  return {point.x, level(map, cell), point.z};
}

}  // namespace fray::testing
