// Paths on a grid of one floor.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include "grids.hpp"
#include "numbers.hpp"

namespace fray::testing {
namespace {

using Stop = Sweep::Stop;

double length_of(Vec3 from, const std::vector<Vec3>& corners) {
  double length = 0;
  for (const Vec3 corner : corners) length += flat_distance(std::exchange(from, corner), corner);
  return length;
}

TEST(Path, ChainOfCellsIsAsShortAsDijkstras) {
  int found = 0;
  int cut_off = 0;
  on_random_maps(200, 10, [&](const GridTerrain& terrain, Random& random) {
    const GridMap& map = terrain.map();
    const Cell from = random_floor(map, random);
    const Cell to = random_floor(map, random);
    const double shortest = dijkstra(map, from)[number_of(map, to)];

    const auto path = terrain.cell_path(from, to);
    ASSERT_EQ(path.has_value(), shortest < kInfinity);
    ++(path ? found : cut_off);
    if (!path) return;

    double walked = 0;
    for (Cell last = from; const Cell cell : path->cells) {
      EXPECT_TRUE(may_move(map, last, cell));
      walked += std::hypot(cell.column - last.column, cell.row - last.row);
      last = cell;
    }
    EXPECT_EQ(path->cells.front(), from);
    EXPECT_EQ(path->cells.back(), to);
    EXPECT_NEAR(walked, shortest, 1e-9);
    EXPECT_NEAR(path->length, shortest, 1e-9);
  });
  EXPECT_GT(found, 1000);
  EXPECT_GT(cut_off, 100);
}

TEST(Path, EveryCornerCanBeSweptToAndTheWalkIsNoLongerThanTheChain) {
  on_random_maps(200, 20, [](const GridTerrain& terrain, Random& random) {
    const GridMap& map = terrain.map();
    const Vec3 from = standing(map, random);
    const Vec3 to = standing(map, random);
    const double shortest = dijkstra(map, cell_of(map, from))[number_of(map, cell_of(map, to))];

    const std::vector<Vec3> corners = terrain.path(from, to, kInfinity);
    ASSERT_EQ(corners.empty(), shortest == kInfinity);
    if (corners.empty()) return;

    for (Vec3 last = from; const Vec3 corner : corners) {
      EXPECT_EQ(terrain.sweep(last, corner).end, corner);
      EXPECT_EQ(brute_force_sweep(map, last, corner).stop, Stop::none);
      last = corner;
    }
    EXPECT_EQ(corners.back(), to);
    // Each end is up to half a diagonal from its cell's centre.
    EXPECT_LE(length_of(from, corners), (shortest + std::numbers::sqrt2) * map.cell);
  });
}

TEST(Path, WalkerWhoseStepsAreRoundedNeverCatchesOnACorner) {
  on_random_maps(200, 20, [](const GridTerrain& terrain, Random& random) {
    Vec3 body = as_floats(standing(terrain.map(), random));
    const double stride = random.between(0.1, 0.5);
    for (const Vec3 corner : terrain.path(body, standing(terrain.map(), random), kInfinity)) {
      for (double left = kInfinity; left > stride;) {
        left = flat_distance(body, corner);
        const Sweep step = terrain.sweep(body, as_floats(body + (corner - body) * std::min(stride / left, 1.0)));
        ASSERT_EQ(step.stop, Stop::none);
        body = step.end;
      }
    }
  });
}

TEST(Path, LimitOnLengthIsKeptAndLosesNoWalkThatFitsIt) {
  on_random_maps(300, 100, [](const GridTerrain& terrain, Random& random) {
    const Vec3 from = standing(terrain.map(), random);
    const Vec3 to = standing(terrain.map(), random);
    const std::vector<Vec3> unlimited = terrain.path(from, to, kInfinity);
    const double length = length_of(from, unlimited);

    EXPECT_EQ(terrain.path(from, to, length), unlimited);
    EXPECT_LE(length_of(from, terrain.path(from, to, length * 0.95)), length * 0.95);
  });
}

TEST(Path, LimitOnLengthLosesNoWalkAlongAJaggedCorridor) {
  // The corridor allows no diagonal move, so its chain of cells is far longer than the straight line along it.
  constexpr int kSide = 60;
  GridMap map{.width = kSide, .height = kSide, .blocked = std::vector<std::uint8_t>(std::size_t{kSide} * kSide, 1)};
  for (int row = 0; row + 1 < kSide; ++row) {
    map.blocked[number_of(map, {row, row})] = 0;
    map.blocked[number_of(map, {row + 1, row})] = 0;
  }
  const GridTerrain terrain(map);
  const Vec3 from{0.6, 0, 0.5};
  const Vec3 to{kSide - 1.4, 0, kSide - 1.5};

  EXPECT_EQ(terrain.path(from, to, flat_distance(from, to) + 0.1), std::vector{to});
}

TEST(Path, OpenGroundIsCrossedInOneLegAndAWallIsNoGoal) {
  const GridTerrain terrain(drawn({"......", "......", ".....#"}));
  const Vec3 from{0.2, 0, 2.7};

  EXPECT_EQ(terrain.path(from, {5.1, 9, 0.3}, 100), (std::vector<Vec3>{{5.1, 0, 0.3}}));
  EXPECT_EQ(terrain.path(from, from, 0), std::vector{from});
  EXPECT_TRUE(terrain.path(from, {5.5, 0, 2.5}, 100).empty());
  EXPECT_FALSE(terrain.cell_path({0, 0}, {5, 2}));
  EXPECT_FALSE(terrain.cell_path({-1, 0}, {0, 0}));
}

}  // namespace
}  // namespace fray::testing
