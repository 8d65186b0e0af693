// Where a mesh lets the agent stand, walk and see.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "levels.hpp"

namespace fray::map_import {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Optional;

/// A ramp along x up to a deck at 4 m, which is 3.5 m over the ground.
Shapes bridge() {
  return Shapes{}.ground().sheet({-8, 0, -2}, {-2, 4, 2}).box({-2, 3.5, -2}, {8, 4, 2});
}

TEST_F(Levels, BridgeIsWalkedOnAndUnder) {
  const GridTerrain terrain = read(bridge());

  EXPECT_THAT(terrain.ground({4, 0, 0}), at_height(0));
  EXPECT_THAT(terrain.ground({4, 4, 0}), at_height(4));
  EXPECT_THAT(walk(terrain, {4.25, 0, -8}, {4.25, 0, 8}), Optional(DoubleNear(16, 0.01)));
  EXPECT_THAT(walk(terrain, {-9, 0, 0.25}, {6, 4, 0.25}), Optional(DoubleNear(15, 0.01)));
  EXPECT_GT(walk(terrain, {6, 0, 0}, {6, 4, 0}), 24);
  EXPECT_FALSE(terrain.sight({4, 1, 0}, {5, 5, 0}));
  EXPECT_TRUE(terrain.sight({4, 1, -8}, {4, 1, 8}));
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Levels, GroundUnderALowBeamIsForShortAgentsOnly) {
  const Shapes level = Shapes{}.ground().box({-1, 1.5, -10}, {1, 2, 10});

  EXPECT_FALSE(walk(read(level), {-5, 0, 0}, {5, 0, 0}));
  EXPECT_TRUE(walk(read(level, {.agent = {.height = 1.5}}), {-5, 0, 0}, {5, 0, 0}));
}

TEST_F(Levels, NobodyStandsInsideAClosedBox) {
  for (const double bottom : {0.0, -1.0, 0.0005}) {
    const GridTerrain terrain = read(Shapes{}.ground().box({-4, bottom, -4}, {4, 5, 4}));
    EXPECT_THAT(terrain.ground({0, 0, 0}), at_height(5)) << bottom;
    EXPECT_FALSE(terrain.gap({0, 2, 0})) << bottom;
    EXPECT_THAT(warnings, IsEmpty());
  }
}

TEST_F(Levels, StackedAndOverlappingBoxesAreOneSolid) {
  const GridTerrain terrain = read(Shapes{}
                                       .box({-10, -3, -10}, {10, 0, 10})
                                       .box({-4, 0, -4}, {4, 3, 4})
                                       .box({-4, 3, -4}, {4, 6, 4})
                                       .box({-2, 1, -2}, {2, 9, 2}));

  EXPECT_THAT(terrain.ground({0, -3, 0}), at_height(9));
  EXPECT_THAT(terrain.ground({3.25, -3, 0}), at_height(6));
  EXPECT_THAT(terrain.ground({8, -3, 0}), at_height(0));
}

TEST_F(Levels, GroundInsideABoxWithNoBottomIsLeftOut) {
  const Shapes level = Shapes{}.ground().bottomless_box({-4, -0.2, -4}, {4, 5, 4});

  EXPECT_THAT(read(level).ground({0, 0, 0}), at_height(5));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("--keep-sealed")));
  EXPECT_THAT(read(level, {.keep_sealed = true}).ground({0, 0, 0}), at_height(0));
}

TEST_F(Levels, SheetsWithOneSideOrTwoLeaveTheAirUnderThem) {
  Shapes level = Shapes{}.ground().sheet({-10, 4, -10}, {10, 4, 10});
  for (const bool two_sided : {false, true}) {
    for (auto corners : two_sided ? Shapes{level}.faces : Shapes{}.faces) {
      std::ranges::reverse(corners);
      level.face(corners);
    }
    const GridTerrain terrain = read(level);
    EXPECT_THAT(terrain.ground({0, 0, 0}), at_height(0));
    EXPECT_THAT(terrain.ground({0, 4, 0}), at_height(4));
  }
}

TEST_F(Levels, FloorsKeepTheAgentsRadiusFromWalls) {
  const Shapes level = Shapes{}.ground().box({0, 0, -10}, {2, 3, 10});
  const GridTerrain wide = read(level, {.agent = {.radius = 1}});
  const GridTerrain thin = read(level, {.agent = {.radius = 0}});

  EXPECT_FALSE(wide.ground({-0.75, 0, 0}));
  EXPECT_FALSE(wide.ground({2.75, 0, 0}));
  EXPECT_TRUE(wide.ground({-1.25, 0, 0}));
  EXPECT_TRUE(wide.ground({3.25, 0, 0}));
  EXPECT_TRUE(wide.sight({-0.25, 1, -5}, {-0.25, 1, 5}));
  EXPECT_THAT(thin.ground({-0.25, 0, 0}), at_height(0));
  EXPECT_THAT(thin.ground({2.25, 0, 0}), at_height(0));
}

TEST_F(Levels, TwoMetreDoorwayIsOpenHoweverItLiesAndANarrowOneIsShut) {
  std::mt19937 random{4};
  std::uniform_real_distribution<double> any{0, 1};
  for (int trial = 0; trial < 16; ++trial) {
    const double yaw = trial < 6 ? 0 : any(random) * std::numbers::pi;
    const Vec3 shift{any(random), 0, any(random)};
    for (const double half : {1.0, 0.25}) {
      Shapes level;
      level.box({-20, 0, 0}, {-half, 4, 0.6}).box({half, 0, 0}, {20, 4, 0.6}).box({-half, 2.2, 0}, {half, 4, 0.6});
      for (auto& corners : level.faces) {
        for (Vec3& corner : corners) corner = rotate(corner, yaw) + shift;
      }
      const GridTerrain terrain = read(level.ground());
      EXPECT_EQ(walk(terrain, rotate({.z = -5}, yaw), rotate({.z = 5}, yaw)).has_value(), half == 1) << trial;
    }
  }
}

TEST_F(Levels, WallWithNoThicknessStopsFeetAndSightUpToItsTop) {
  for (const double x : {0.0, 0.2, 0.5, 0.93}) {
    const GridTerrain terrain = read(Shapes{}.ground().face({{x, 0, -10}, {x, 0, 10}, {x, 3, 10}, {x, 3, -10}}),
                                     {.cell = 1, .agent = {.radius = 0}});
    EXPECT_FALSE(walk(terrain, {-5, 0, 0}, {5, 0, 0})) << x;
    EXPECT_FALSE(terrain.sight({-5, 2.9, 0}, {5, 2.9, 0})) << x;
    EXPECT_TRUE(terrain.sight({-5, 3.1, 0}, {5, 3.1, 0})) << x;
  }
}

TEST_F(Levels, RampIsWalkedUpToTheSlopeEvenWhereACellRisesMoreThanAStep) {
  const Shapes level =
      Shapes{}.sheet({-10, 0, -3}, {0, 0, 3}).sheet({0, 0, -3}, {5, 5, 3}).sheet({5, 5, -3}, {10, 5, 3});
  const GridTerrain terrain = read(level, {.cell = 1, .agent = {.step = 0.3}});

  EXPECT_THAT(walk(terrain, {-5, 0, 0.5}, {8, 5, 0.5}), Optional(DoubleNear(13, 0.01)));
  EXPECT_THAT(terrain.ground({2.5, 0, 0}), at_height(2.5));
  EXPECT_FALSE(walk(read(level, {.cell = 1, .agent = {.slope_degrees = 40}}), {-5, 0, 0}, {8, 5, 0}));
}

TEST_F(Levels, StairsAreWalkedButALedgeOfTheSameRiseACellIsNot) {
  for (const double cell : {0.5, 1.0}) {
    for (const double edge : {-4.0, -4.3}) {
      Shapes level = Shapes{}.ground().box({-8, 0, -8}, {edge, 0.7, edge}).box({6, 0, 0}, {9, 4, 3});
      for (int stair = 0; stair < 16; ++stair)
        level.box({1.2 + stair * 0.3, 0, 0}, {1.5 + stair * 0.3, (stair + 1) * 0.25, 3});
      const GridTerrain terrain = read(level, {.cell = cell, .agent = {.step = 0.3}});

      EXPECT_THAT(walk(terrain, {-2, 0, 1.6}, {8, 4, 1.6}), Optional(DoubleNear(10, 0.01))) << cell;
      EXPECT_THAT(terrain.ground({-6, 1, -6}), at_height(0.7));
      EXPECT_FALSE(walk(terrain, {0, 0, -6}, {-6, 0.7, -6})) << cell;
    }
  }
}

TEST_F(Levels, KerbOfJustTheStepIsWalked) {
  const Shapes level = Shapes{}.ground().box({0, 0, -10}, {10, 0.3, 10});

  EXPECT_TRUE(walk(read(level, {.agent = {.step = 0.3}}), {-5, 0, 0}, {5, 0.3, 0}));
  EXPECT_FALSE(walk(read(level, {.agent = {.step = 0.2}}), {-5, 0, 0}, {5, 0.3, 0}));
}

TEST_F(Levels, GapBetweenPlanksIsNoHole) {
  const GridTerrain terrain = read(Shapes{}.box({-5, 1, -2}, {0.24, 1.2, 2}).box({0.26, 1, -2}, {5, 1.2, 2}));

  EXPECT_THAT(walk(terrain, {-4, 1.2, 0.25}, {4, 1.2, 0.25}), Optional(DoubleNear(8, 0.01)));
}

TEST_F(Levels, HeightsAreTrueInATowerTallerThanRecastCounts) {
  Shapes level = Shapes{}.ground().box({4, 0, -4}, {6, 900, 4});
  for (const double deck : {159.0, 401.237, 877.71}) level.box({-4, deck - 1, -4}, {4, deck, 4});
  const GridTerrain terrain = read(level);

  for (const double deck : {0.0, 159.0, 401.237, 877.71}) {
    EXPECT_THAT(terrain.ground({0, deck, 0}), at_height(deck));
    EXPECT_FALSE(terrain.gap({5, deck + 1, 0}));
    EXPECT_THAT(terrain.ground({3.75, deck, 0}), ::testing::Not(at_height(deck)));
  }
}

TEST_F(Levels, TilesLeaveNoSeams) {
  Shapes level = Shapes{}.sheet({1000, 0, -2040}, {1040, 0, -2000});
  for (int post = 1; post < 10; ++post)
    level.box({1000.0 + post * 4, 0, -2040.0 + post * 4}, {1001.0 + post * 4, 3, -2039.0 + post * 4});
  const GridTerrain terrain = read(level);

  // A post is 2 x 2 cells, with one more all round. The corner cells' middles are 0.35 m from it.
  EXPECT_EQ(std::ranges::count(terrain.map().blocked, GridMap::kSteep), 9 * 8);
}

TEST_F(Levels, GroundEndsWhereTheMeshDoes) {
  const GridTerrain terrain = read(Shapes{}.sheet({-10, 0, -3}, {-2, 0, 3}).sheet({2, 0, -3}, {10, 0, 3}));

  EXPECT_TRUE(terrain.ground({-2.1, 0, 0}));
  EXPECT_FALSE(terrain.ground({-1.9, 0, 0}));
  EXPECT_FALSE(terrain.ground({-10.1, 0, 0}));
  EXPECT_FALSE(walk(terrain, {-5, 0, 0}, {5, 0, 0}));
  EXPECT_TRUE(terrain.sight({-5, 1, 0}, {5, 1, 0}));
}

TEST_F(Levels, EveryEnginesAxesKeepLeftOnTheLeft) {
  // In fray a model faces +z with +x on its left. The post is ahead and to the left.
  const Shapes level = Shapes{}.ground().box({2, 0, 5}, {4, 3, 8});
  const auto in_engine = [&](auto convert, bool mirrored) {
    Shapes shapes = level;
    for (auto& corners : shapes.faces) {
      std::ranges::transform(corners, corners.begin(), convert);
      if (mirrored) std::ranges::reverse(corners);
    }
    return shapes;
  };
  const GridMap expected = read(level).map();

  // Unity: +z ahead, +x right. Unreal: +x ahead, +y right. Blender: -y ahead, +x left.
  const Shapes unity = in_engine([](Vec3 at) { return Vec3{-at.x, at.y, at.z}; }, true);
  const Shapes unreal = in_engine([](Vec3 at) { return Vec3{at.z, -at.x, at.y} * 100; }, true);
  const Shapes blender = in_engine([](Vec3 at) { return Vec3{at.x, -at.z, at.y}; }, false);
  EXPECT_THAT(read(unity, {.axes = {.left_handed = true}}).ground({3, 0, 6}), at_height(3));
  EXPECT_TRUE(read(unity, {.axes = {.left_handed = true}}).map() == expected);
  EXPECT_TRUE(read(unreal, {.axes = {.left_handed = true, .z_up = true, .unit = 0.01}}).map() == expected);
  EXPECT_TRUE(read(blender, {.axes = {.z_up = true}}).map() == expected);

  // Unreal's exporters swap its y and z.
  const Shapes exported = in_engine([](Vec3 at) { return Vec3{at.z, at.y, -at.x}; }, false);
  EXPECT_TRUE(read(exported, {.axes = {.turn_degrees = -90}}).map() == expected);
  EXPECT_THAT(read(unity, {.axes = {.left_handed = true, .position = {100, 2, 0}}}).ground({-97, 0, 6}), at_height(5));
}

TEST_F(Levels, LikelyMistakesNameTheirFlag) {
  const std::string upside_down = Shapes{}.face({{0, 0, 0}, {9, 0, 0}, {9, 0, 9}, {0, 0, 9}}).obj();
  EXPECT_THAT(refusal("level.obj", upside_down), ::testing::AllOf(HasSubstr("no floor"), HasSubstr("--flip-faces")));
  EXPECT_EQ(refusal("level.obj", upside_down, {.flip_faces = true}), "");
  EXPECT_THAT(refusal("level.obj", Shapes{}.face({{0, 0, 0}, {9, 0, 0}, {9, 9, 0}}).obj()), HasSubstr("--z-up"));
  EXPECT_THAT(refusal("level.obj", Shapes{}.sheet({}, {20000, 0, 20000}).obj()), HasSubstr("--unit 0.01"));
  EXPECT_THAT(refusal("level.obj", bridge().obj(), {.agent = {.step = 2}}), HasSubstr("--step"));

  read(Shapes{}.box({}, {2000, 300, 100}), {.cell = 50});
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("--unit 0.01")));
}

}  // namespace
}  // namespace fray::map_import
