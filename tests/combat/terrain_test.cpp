#include <algorithm>
#include <cmath>
#include <numbers>
#include <queue>
#include <stdexcept>
#include <string_view>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include <fray/combat/grid_terrain.hpp>
#include <fray/combat/random.hpp>

#include "numbers.hpp"

namespace fray::testing {
namespace {

using Stop = Sweep::Stop;

/// `#` is a wall, and a digit is a floor of that many quarter metres.
GridMap drawn(const std::vector<std::string_view>& rows) {
  GridMap map{.width = static_cast<int>(rows.front().size()), .height = static_cast<int>(rows.size())};
  for (const std::string_view row : rows) {
    for (const char cell : row) {
      map.blocked.push_back(cell == '#' ? 1 : 0);
      map.heights.push_back(cell >= '0' && cell <= '9' ? static_cast<float>(cell - '0') / 4 : 0);
    }
  }
  return map;
}

int below(Random& random, int count) {
  return static_cast<int>(random.below(count));
}

GridMap random_map(Random& random) {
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

int number_of(const GridMap& map, Cell cell) {
  return cell.row * map.width + cell.column;
}

bool is_open(const GridMap& map, Cell cell) {
  if (cell.column < 0 || cell.row < 0 || cell.column >= map.width || cell.row >= map.height) return false;
  return map.blocked[number_of(map, cell)] == 0;
}

double level(const GridMap& map, Cell cell) {
  return map.origin.y + (map.heights.empty() ? 0 : map.heights[number_of(map, cell)]);
}

bool may_move(const GridMap& map, Cell a, Cell b) {
  const auto side = [&](Cell from, Cell to) {
    return is_open(map, from) && is_open(map, to) && std::abs(level(map, from) - level(map, to)) < map.max_step + 1e-6;
  };
  const auto by = [&](Cell between) { return side(a, between) && side(between, b); };
  return std::abs(a.column - b.column) <= 1 && std::abs(a.row - b.row) <= 1 && by({a.column, b.row}) &&
         by({b.column, a.row});
}

Cell cell_of(const GridMap& map, Vec3 point) {
  return {static_cast<int>(std::floor((point.x - map.origin.x) / map.cell)),
          static_cast<int>(std::floor((point.z - map.origin.z) / map.cell))};
}

Vec3 point_at(const GridMap& map, double column, double row) {
  return map.origin + Vec3{.x = column * map.cell, .z = row * map.cell};
}

Vec3 as_floats(Vec3 point) {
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
std::vector<Visit> visits(const GridMap& map, Vec3 from, Vec3 to) {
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
Sweep brute_force_sweep(const GridMap& map, Vec3 from, Vec3 to) {
  Cell cell = cell_of(map, from);
  for (const Visit& visit : visits(map, from, to)) {
    if (!may_move(map, cell, visit.cell)) {
      const Vec3 contact = from + (to - from) * visit.enters;
      return {{contact.x, level(map, cell), contact.z}, cell.row == visit.cell.row ? Stop::x : Stop::z};
    }
    cell = visit.cell;
  }
  return {.end = {to.x, level(map, cell), to.z}};
}

bool brute_force_sight(const GridMap& map, Vec3 from, Vec3 to) {
  return std::ranges::all_of(visits(map, from, to), [&](const Visit& visit) {
    const double lowest = std::min(std::lerp(from.y, to.y, visit.enters), std::lerp(from.y, to.y, visit.leaves));
    return is_open(map, visit.cell) && lowest >= level(map, visit.cell);
  });
}

/// The length of the shortest walk to every cell.
std::vector<double> dijkstra(const GridMap& map, Cell start) {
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

Cell random_floor(const GridMap& map, Random& random) {
  for (;;) {
    const Cell cell{below(random, map.width), below(random, map.height)};
    if (is_open(map, cell)) return cell;
  }
}

Vec3 standing(const GridMap& map, Random& random) {
  const Cell cell = random_floor(map, random);
  const Vec3 point = point_at(map, cell.column + random.between(0.01, 0.99), cell.row + random.between(0.01, 0.99));
  return {point.x, level(map, cell), point.z};
}

Vec3 near(const GridMap& map, Vec3 point, Random& random) {
  return point + Vec3{.x = random.between(-4, 4), .z = random.between(-4, 4)} * map.cell;
}

/// On a corner, side or centre of a cell, or a hair from one: where rounding decides.
Vec3 awkward(const GridMap& map, Vec3 around, Random& random) {
  const auto offset = [&] {
    const double hair = random.chance(0.5) ? 0 : random.between(-1, 1) * std::pow(10, random.between(-13, -2));
    return (below(random, 9) - 4) / 2.0 + hair;
  };
  const Cell cell = cell_of(map, around);
  const double column = cell.column + offset();
  return point_at(map, column, cell.row + offset());
}

double length_of(Vec3 from, const std::vector<Vec3>& corners) {
  double length = 0;
  for (const Vec3 corner : corners) length += flat_distance(std::exchange(from, corner), corner);
  return length;
}

TEST(Ground, IsTheFloorOfTheCellAndNothingInAWallOrOffTheMap) {
  GridMap map = drawn({"0#", "46"});
  map.cell = 2;
  map.origin = {-10, 5, -20};
  const GridTerrain terrain(map);

  EXPECT_EQ(terrain.ground({-10, 0, -20}), 5);
  EXPECT_EQ(terrain.ground({-9, 0, -18}), 6);
  EXPECT_EQ(terrain.ground({-7, 0, -17}), 6.5);
  for (const double x : {-8.0, -10.001, -6.0, 1e300, -kInfinity, std::nan("")}) {
    EXPECT_EQ(terrain.ground({x, 0, -19}), std::nullopt) << x;
  }
  EXPECT_EQ(terrain.bounds().min, (Vec3{-10, 5, -20}));
  EXPECT_EQ(terrain.bounds().max, (Vec3{-6, 6.5, -16}));
}

TEST(Ground, HeightGivenToAWallDoesNotStretchTheBounds) {
  const GridTerrain terrain({.width = 3, .height = 1, .blocked = {1, 0, 0}, .heights = {-9999, 2, 3}});

  EXPECT_EQ(terrain.bounds().min.y, 2);
  EXPECT_EQ(terrain.bounds().max.y, 3);
}

TEST(Ground, MapThatContradictsItselfIsRefused) {
  const std::vector<GridMap> maps{
      {},
      {.width = 2, .height = 1, .blocked = {0}},
      {.width = 1, .height = 1, .blocked = {0}, .heights = {0, 0}},
      {.width = 1, .height = 1, .blocked = {0}, .heights = {std::nanf("")}},
      {.width = 1, .height = 1, .cell = 0, .blocked = {0}},
      {.width = 1, .height = 1, .max_step = -1, .blocked = {0}},
      {.width = 1, .height = 1, .origin = {.x = kInfinity}, .blocked = {0}},
      {.width = 1, .height = 1, .cell = 0.01, .origin = {.z = -1e5}, .blocked = {0}},
  };
  for (const GridMap& map : maps) EXPECT_THROW(GridTerrain{map}, std::invalid_argument) << &map - maps.data();
}

TEST(Sweep, StopsWhereBruteForceStops) {
  int stopped = 0;
  int arrived = 0;
  on_random_maps(200, 100, [&](const GridTerrain& terrain, Random& random) {
    const Vec3 from = standing(terrain.map(), random);
    const Vec3 to = near(terrain.map(), from, random);
    if (cell_of(terrain.map(), to) != cell_of(terrain.map(), as_floats(to))) return;

    const Sweep expected = brute_force_sweep(terrain.map(), from, to);
    const Sweep swept = terrain.sweep(from, to);
    EXPECT_EQ(swept.stop, expected.stop);
    EXPECT_EQ(swept.end.y, expected.end.y);
    EXPECT_LE(flat_distance(swept.end, expected.end), expected.stop == Stop::none ? 0 : 0.006);
    ++(expected.stop == Stop::none ? arrived : stopped);
  });
  EXPECT_GT(stopped, 2000);
  EXPECT_GT(arrived, 2000);
}

TEST(Sweep, NoAimAtACornerOrASideGetsThroughOrRoundsIntoAWall) {
  on_random_maps(200, 300, [](const GridTerrain& terrain, Random& random) {
    const GridMap& map = terrain.map();
    const Vec3 from = awkward(map, standing(map, random), random);
    const Vec3 to = awkward(map, from, random);
    if (!terrain.ground(from)) return;

    const Vec3 end = terrain.sweep(from, to).end;
    ASSERT_EQ(terrain.ground(end), end.y);
    EXPECT_TRUE(may_move(map, cell_of(map, end), cell_of(map, as_floats(end))));

    // The deep inside of a wall bars a line however it is rounded.
    for (const Visit& visit : visits(map, from, end)) {
      const Vec3 middle = from + (end - from) * ((visit.enters + visit.leaves) / 2);
      const Vec3 off_centre = middle - point_at(map, visit.cell.column + 0.5, visit.cell.row + 0.5);
      const double depth = map.cell / 2 - std::max(std::abs(off_centre.x), std::abs(off_centre.z));
      EXPECT_TRUE(is_open(map, visit.cell) || depth < 0.006) << depth;
    }
  });
}

TEST(Sweep, BodyThatReportsFloatsNeverLeavesTheCellsItCanWalkTo) {
  on_random_maps(300, 1, [](const GridTerrain& terrain, Random& random) {
    const GridMap& map = terrain.map();
    Vec3 body = standing(map, random);
    const std::vector<double> lengths = dijkstra(map, cell_of(map, body));

    for (int step = 0; step < 1000; ++step) {
      const Vec3 to = awkward(map, body, random);
      body = as_floats(random.chance(0.5) ? slide(terrain, body, to) : terrain.sweep(body, to).end);
      ASSERT_TRUE(is_open(map, cell_of(map, body))) << step;
      ASSERT_LT(lengths[number_of(map, cell_of(map, body))], kInfinity) << step;
    }
  });
}

TEST(Sweep, EndKeepsItsGroundAsFloatsFarFromZero) {
  for (const double far : {7000.0, 99'000.0, -99'000.0, 999'000.0}) {
    GridMap map = drawn({"###", "#.#", "###"});
    map.origin = {.x = far, .z = far};
    const GridTerrain terrain(map);

    Random random(5);
    for (int trial = 0; trial < 200; ++trial) {
      const Vec3 from = point_at(map, 1.5, 1.5);
      ASSERT_TRUE(terrain.ground(as_floats(slide(terrain, from, near(map, from, random))))) << far;
    }
  }
}

TEST(Sweep, NobodySqueezesBetweenWallsThatMeetAtACorner) {
  const GridTerrain terrain(drawn({".#", "#."}));
  const Vec3 here{0.5, 0, 0.5};
  const Vec3 there{1.5, 0, 1.5};

  EXPECT_EQ(cell_of(terrain.map(), slide(terrain, here, there)), (Cell{0, 0}));
  EXPECT_EQ(cell_of(terrain.map(), slide(terrain, there, here)), (Cell{1, 1}));
  EXPECT_FALSE(terrain.sight(here, there));
  EXPECT_TRUE(terrain.path(here, there, kInfinity).empty());
}

TEST(Sweep, StairsAreClimbedAndACliffStopsABodyBothWays) {
  const GridTerrain terrain(drawn({"02469"}));

  const Sweep up = terrain.sweep({0.5, 0, 0.5}, {4.5, 0, 0.5});
  EXPECT_EQ(up.stop, Stop::x);
  EXPECT_NEAR(up.end.x, 3.995, 0.004);
  EXPECT_EQ(up.end.y, 1.5);
  EXPECT_EQ(terrain.sweep({4.5, 2.25, 0.5}, {0.5, 0, 0.5}).end.y, 2.25);
}

TEST(Sweep, StairOfExactlyTheGreatestStepIsClimbedThoughFloatsCannotHoldIt) {
  const GridTerrain terrain(
      {.width = 4, .height = 1, .max_step = 0.3, .blocked = {0, 0, 0, 0}, .heights = {100.1F, 100.4F, 100.7F, 101}});

  EXPECT_EQ(terrain.sweep({0.5, 0, 0.5}, {3.5, 0, 0.5}).stop, Stop::none);
}

TEST(Sweep, VastStepStopsAtTheEdgeOfTheMap) {
  const GridTerrain terrain(drawn({"....", "...."}));
  const Sweep swept = terrain.sweep({0.5, 0, 0.5}, {4e300, 0, 1e300});

  EXPECT_EQ(swept.stop, Stop::x);
  EXPECT_LT(flat_distance(swept.end, {4, 0, 0.5 + 3.5 / 4}), 0.006);
}

TEST(Sweep, BodyInAWallOrBoundForNoFinitePlaceStaysPut) {
  const GridTerrain terrain(drawn({".#", ".."}));
  const Vec3 walled{1.5, 0, 0.5};
  const Vec3 from{0.5, 0, 0.5};

  EXPECT_EQ(terrain.sweep(walled, from).end, walled);
  EXPECT_EQ(slide(terrain, walled, {1.5, 0, 1.5}), walled);
  for (const Vec3 to : {Vec3{std::nan(""), 0, 1.5}, Vec3{kInfinity, 0, 1.5}, Vec3{0.7, 0, -kInfinity}}) {
    EXPECT_EQ(terrain.sweep(from, to).end, from);
    EXPECT_EQ(slide(terrain, from, to), from);
    EXPECT_FALSE(terrain.sight(from, to));
    EXPECT_TRUE(terrain.path(from, to, kInfinity).empty());
  }
}

TEST(Slide, GoesOnAlongTheOpenAxisAsBruteForceDoesAndGainsNoDistance) {
  int slid = 0;
  on_random_maps(200, 100, [&](const GridTerrain& terrain, Random& random) {
    const GridMap& map = terrain.map();
    const Vec3 from = standing(map, random);
    const Vec3 to = near(map, from, random);
    const Vec3 end = slide(terrain, from, to);

    const Sweep first = brute_force_sweep(map, from, to);
    const Vec3 turn = first.end + (from - first.end) * 1e-6;
    const Vec3 goal = first.stop == Stop::x ? Vec3{turn.x, 0, to.z} : Vec3{to.x, 0, turn.z};
    const Vec3 expected = first.stop == Stop::none ? to : brute_force_sweep(map, turn, goal).end;

    EXPECT_LT(flat_distance(end, expected), 0.01);
    EXPECT_LE(flat_distance(from, end), flat_distance(from, to) + 1e-9);
    if (flat_distance(first.end, expected) > 0.1) ++slid;
  });
  EXPECT_GT(slid, 2000);
}

TEST(Slide, RunnerPressedAgainstAWallKeepsItsSpeedAlongIt) {
  const GridTerrain terrain(drawn({"##########", ".........."}));
  Vec3 body{0.5, 0, 1.4};
  for (int step = 0; step < 36; ++step) body = as_floats(slide(terrain, body, body + Vec3{0.25, 0, -0.25}));

  EXPECT_EQ(body.x, 9.5);
  EXPECT_NEAR(body.z, 1.005, 0.004);
}

TEST(Sight, AgreesWithBruteForce) {
  int seen = 0;
  int hidden = 0;
  on_random_maps(200, 100, [&](const GridTerrain& terrain, Random& random) {
    const Vec3 from = standing(terrain.map(), random) + Vec3{.y = random.between(-0.1, 1.5)};
    const Vec3 to = standing(terrain.map(), random) + Vec3{.y = random.between(-0.1, 1.5)};

    // A line that grazes the ground may go either way.
    const Vec3 lift{.y = 0.005};
    const bool expected = brute_force_sight(terrain.map(), from, to);
    if (expected != brute_force_sight(terrain.map(), from + lift, to + lift)) return;

    EXPECT_EQ(terrain.sight(from, to), expected);
    ++(expected ? seen : hidden);
  });
  EXPECT_GT(seen, 2000);
  EXPECT_GT(hidden, 2000);
}

TEST(Sight, IsMutualEvenPastCorners) {
  on_random_maps(200, 300, [](const GridTerrain& terrain, Random& random) {
    const Vec3 chest{.y = 0.75};
    const Vec3 a = awkward(terrain.map(), standing(terrain.map(), random), random) + chest;
    const Vec3 b = awkward(terrain.map(), a, random) + chest;
    EXPECT_EQ(terrain.sight(a, b), terrain.sight(b, a));
  });
}

TEST(Sight, PassesOverALowRidgeButNeverOverAWall) {
  const GridTerrain terrain(drawn({"040", "0#0"}));

  EXPECT_TRUE(terrain.sight({0.5, 1.2, 0.5}, {2.5, 1.2, 0.5}));
  EXPECT_FALSE(terrain.sight({0.5, 0.8, 0.5}, {2.5, 0.8, 0.5}));
  EXPECT_FALSE(terrain.sight({0.5, 100, 1.5}, {2.5, 100, 1.5}));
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
