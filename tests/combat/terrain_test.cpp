// Ground, sweeps and sight on a grid of one floor.
#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <vector>

#include "grids.hpp"
#include "numbers.hpp"

namespace fray::testing {
namespace {

using Stop = Sweep::Stop;

bool brute_force_sight(const GridMap& map, Vec3 from, Vec3 to) {
  return std::ranges::all_of(visits(map, from, to), [&](const Visit& visit) {
    const double lowest = std::min(std::lerp(from.y, to.y, visit.enters), std::lerp(from.y, to.y, visit.leaves));
    return is_open(map, visit.cell) && lowest >= level(map, visit.cell);
  });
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

}  // namespace
}  // namespace fray::testing
