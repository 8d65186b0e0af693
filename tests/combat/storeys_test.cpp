// Maps with several floors, and blockers.
#include <cmath>
#include <limits>
#include <numbers>
#include <optional>
#include <stdexcept>
#include <vector>

#include <gmock/gmock.h>

#include <fray/combat/grid_terrain.hpp>
#include <fray/combat/handling.hpp>

#include "walkable.hpp"

namespace fray::testing {
namespace {

using Stop = Sweep::Stop;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr double kSky = std::numeric_limits<double>::infinity();
constexpr BlockerId kGate{0};

/// A yard of 40 by 20 m. Between z = 8 and 12, stairs rise from x = 4 to a deck at y = 4, which runs from x = 12 to 30
/// and is half a metre thick. The stairs hang in the air, so that the top two can be walked under.
GridMap bridge_map() {
  GridMap map{.width = 40, .height = 20, .blocked = std::vector<std::uint8_t>(800)};
  for (std::uint32_t row = 8; row < 12; ++row) {
    for (std::uint32_t column = 4; column < 30; ++column) {
      const float top = std::min(4.0F, static_cast<float>(column - 3) / 2);
      map.slabs.push_back({row * 40 + column, top - 0.5F, top});
    }
  }
  return map;
}

/// The gate crosses the whole yard at x = 20, up to the deck.
GridTerrain gated_bridge(bool stops_sight = true) {
  return {GridTerrain(bridge_map()), {{"gate", {20.5, 0, 10}, {1, 4, 20}, 0, stops_sight}}};
}

TEST(Storeys, APointBelongsToTheHighestFloorWithinAStepAboveIt) {
  const GridTerrain yard(bridge_map());
  for (const double y : {-9.0, 0.0, 3.4}) EXPECT_EQ(yard.ground({20, y, 10}), 0) << y;
  for (const double y : {3.5, 4.0, 90.0}) EXPECT_EQ(yard.ground({20, y, 10}), 4) << y;
  EXPECT_EQ(yard.ground({7.5, 0, 10}), 2) << "there is no headroom under this stair";
  EXPECT_EQ(yard.bounds().max.y, 4);
}

TEST(Storeys, AGapRunsFromTheSolidBelowToTheSolidAbove) {
  const GridTerrain yard(bridge_map());
  EXPECT_EQ(yard.gap({20, 1, 10}), (Gap{0, 3.5, true}));
  EXPECT_EQ(yard.gap({20, 3.7, 10}), std::nullopt);
  EXPECT_EQ(yard.gap({20, 3.999, 10}), (Gap{4, kSky, true}));
  EXPECT_EQ(yard.gap({7.5, 0, 10}), (Gap{0, 1.5, false}));
  EXPECT_EQ(yard.gap({20, -1, 10}), std::nullopt);
  EXPECT_EQ(yard.gap({-1, 1, 10}), std::nullopt);
}

TEST(Storeys, SteepGroundAndVoidsAreSeenOverButNotWalkedOn) {
  const GridTerrain strip({.width = 5,
                           .height = 1,
                           .blocked = {0, GridMap::kSteep, GridMap::kVoid, 0, GridMap::kWall},
                           .heights = {0, 0.5, 9, 0, 0}});
  EXPECT_EQ(strip.sweep({0.5, 0, 0.5}, {3.5, 0, 0.5}).stop, Stop::x);
  EXPECT_TRUE(strip.sight({0.5, 1, 0.5}, {3.5, 1, 0.5}));
  EXPECT_FALSE(strip.sight({0.5, 0.2, 0.5}, {3.5, 0.2, 0.5}));
  EXPECT_EQ(strip.gap({1.5, 1, 0.5}), (Gap{0.5, kSky, false}));
  EXPECT_EQ(strip.gap({2.5, -50, 0.5}), (Gap{-kSky, kSky, false}));
  EXPECT_EQ(strip.gap({4.5, 900, 0.5}), std::nullopt);
}

TEST(Storeys, ABridgeIsWalkedOnAndUnder) {
  const GridTerrain yard(bridge_map());
  EXPECT_EQ(yard.sweep({20, 0, 2}, {20, 0, 18}).stop, Stop::none);
  EXPECT_EQ(yard.sweep({1, 0, 10}, {25, 4, 10}).stop, Stop::none);
  EXPECT_EQ(yard.sweep({15, 0, 10}, {1, 0, 10}).stop, Stop::x) << "the stairs come down on one's head";

  const Vec3 along_the_edge = slide(yard, {20, 4, 10}, {24, 4, 18});
  EXPECT_EQ(along_the_edge.x, 24);
  EXPECT_EQ(along_the_edge.y, 4);
  EXPECT_NEAR(along_the_edge.z, 12, 0.01);
}

TEST(Storeys, ASweepThatEndsUnderItsGoalHasNotArrived) {
  const Sweep sweep = GridTerrain(bridge_map()).sweep({20, 0, 2}, {20, 4, 10});
  EXPECT_EQ(sweep.stop, Stop::floor);
  EXPECT_FALSE(sweep.barred());
  EXPECT_EQ(sweep.end, (Vec3{20, 0, 10}));
}

TEST(Storeys, TheWayFromUnderABridgeToItsDeckGoesRoundByTheStairs) {
  const GridTerrain yard(bridge_map());
  const Vec3 under{25, 0, 10};
  const Vec3 over{25, 4, 10};
  for (const double radius : {0.0, 1.0}) {
    SCOPED_TRACE(radius);
    const Footprint body(yard, radius);
    const std::vector<Vec3> up = body.path(under, over, 100);
    expect_walkable(body, under, up, over);
    EXPECT_TRUE(std::ranges::any_of(up, [](Vec3 corner) { return corner.x < 5; }));
    expect_walkable(body, over, body.path(over, under, 100), under);
    EXPECT_TRUE(body.path(under, over, 30).empty());
  }
  EXPECT_TRUE(yard.route(under, over, 100, 10).cut_short);
  EXPECT_TRUE(Footprint(yard, 2.1).path(under, over, 100).empty());
}

TEST(Storeys, ADecksEdgeHemsInOnlyThoseOnIt) {
  const GridTerrain yard(bridge_map());
  EXPECT_EQ(yard.clearance({18, 4, 11}, {22, 4, 11}, 5), 1);
  EXPECT_EQ(yard.clearance({18, 0, 11}, {22, 0, 11}, 5), 5);

  const Footprint wagon(yard, 1);
  EXPECT_EQ(wagon.sweep({20, 0, 10}, {20, 0, 16}).stop, Stop::none);
  const Vec3 end = wagon.sweep({1.5, 0, 10}, {35, 0, 10}).end;
  EXPECT_NEAR(end.x, 29, 0.01);
  EXPECT_EQ(end.y, 4);
}

TEST(Storeys, SightPassesUnderAndOverADeckButNotThroughIt) {
  const GridTerrain yard(bridge_map());
  EXPECT_TRUE(yard.sight({20, 1, 2}, {20, 1, 18}));
  EXPECT_TRUE(yard.sight({20, 5, 11.5}, {20, 1, 18}));
  EXPECT_FALSE(yard.sight({20, 5, 10}, {22, 1, 10}));
  EXPECT_FALSE(yard.sight({20, 5, 10}, {20, 1, 10}));
}

TEST(Storeys, ADeckWithNoThicknessHasNoCracksAtTheBordersOfCells) {
  const GridTerrain sheet({.width = 2, .height = 1, .blocked = {0, 0}, .slabs = {{0, 3, 3}, {1, 3, 3}}});
  for (int millimetres = -10; millimetres <= 10; ++millimetres) {
    const double y = 3 + millimetres / 1000.0;
    EXPECT_FALSE(sheet.sight({0.5, y + 1, 0.5}, {1.5, y - 1, 0.5})) << y;
  }
}

TEST(Storeys, SlabsThatMakeNoSenseAreRefused) {
  const std::vector<std::vector<Slab>> faults{{{2, 3, 4}},
                                              {{1, 3, 4}},
                                              {{0, 4, 3}},
                                              {{0, -1, 3}},
                                              {{0, 3, NAN}},
                                              {{0, 3, 5}, {0, 4, 6}},
                                              std::vector<Slab>(65, {0, 3, 3})};
  for (const auto& slabs : faults) {
    EXPECT_THROW(GridTerrain({.width = 2, .height = 1, .blocked = {0, 1}, .slabs = slabs}), std::invalid_argument);
  }
  EXPECT_THROW(GridTerrain({.width = 1, .height = 1, .max_step = 2, .blocked = {0}, .slabs = {{0, 3, 4}}}),
               std::invalid_argument);
}

TEST(BlockedGround, AClosedGateBarsThoseBelowButNotThoseOnTheDeck) {
  GridTerrain yard = gated_bridge();
  EXPECT_NEAR(yard.sweep({15, 0, 3}, {25, 0, 3}).end.x, 20, 0.01);
  EXPECT_EQ(yard.clearance({19, 0, 10}, {19, 0, 10}, 2), 1);
  EXPECT_TRUE(yard.path({15, 0, 3}, {25, 0, 3}, 500).empty());
  EXPECT_EQ(yard.gap({20.5, 1, 3}), std::nullopt);
  EXPECT_EQ(yard.gap({20.5, 5, 3}), (Gap{4, kSky, false}));
  EXPECT_EQ(yard.blocker_at({20.5, 0, 10}), kGate);
  EXPECT_EQ(yard.ground({20.5, 0, 10}), 0);

  EXPECT_EQ(yard.sweep({15, 4, 10}, {25, 4, 10}).stop, Stop::none);
  EXPECT_EQ(yard.gap({20.5, 5, 10}), (Gap{4, kSky, true}));
  EXPECT_EQ(yard.blocker_at({20.5, 4, 10}), std::nullopt);

  yard.set_closed(kGate, false);
  EXPECT_EQ(yard.path({15, 0, 3}, {25, 0, 3}, 500).size(), 1);
  EXPECT_EQ(yard.gap({20.5, 1, 3}), (Gap{0, kSky, true}));
  EXPECT_EQ(yard.blocker_at({20.5, 0, 10}), std::nullopt);
}

TEST(BlockedGround, OneWhoIsCaughtInAGateWalksOutButNotBackIn) {
  const GridTerrain yard = gated_bridge();
  for (const double radius : {0.0, 1.0}) {
    const Footprint body(yard, radius);
    EXPECT_EQ(body.sweep({20.5, 0, 3}, {25, 0, 3}).stop, Stop::none);
    expect_walkable(body, {20.5, 0, 3}, body.path({20.5, 0, 3}, {25, 4, 10}, 100), {25, 4, 10});
    EXPECT_EQ(body.sweep({25, 0, 3}, {20.5, 0, 3}).stop, Stop::x);
  }
  EXPECT_EQ(yard.route({25, 0, 3}, {20.5, 0, 3}, 100, 1000).cells, 0);
}

TEST(BlockedGround, AGateHidesWhatIsBehindItButNotWhatIsInIt) {
  const GridTerrain yard = gated_bridge();
  EXPECT_FALSE(yard.sight({15, 1, 3}, {25, 1, 3}));
  EXPECT_TRUE(yard.sight({15, 5, 3}, {25, 5, 3}));
  EXPECT_TRUE(yard.sight({15, 1, 1}, {20.5, 1, 6}));
  EXPECT_TRUE(yard.sight({20.5, 1, 6}, {22, 1, 1}));
  EXPECT_TRUE(gated_bridge(false).sight({15, 1, 3}, {25, 1, 3}));
}

TEST(BlockedGround, AThinTurnedBlockerLetsNobodyThrough) {
  const GridTerrain field({.width = 20, .height = 20, .blocked = std::vector<std::uint8_t>(400)});
  for (int degrees = 0; degrees < 180; degrees += 5) {
    const double yaw = degrees * std::numbers::pi / 180;
    const Vec3 middle{10, 0, 10};
    const GridTerrain fenced(field, {{"fence", middle, {40, 3, 0.01}, yaw}});
    const Vec3 ahead = rotate({.z = 3}, yaw);
    EXPECT_TRUE(fenced.path(middle - ahead, middle + ahead, 100).empty()) << degrees;
    EXPECT_EQ(fenced.sweep(middle + ahead, middle + ahead + rotate({.x = 5}, yaw)).stop, Stop::none) << degrees;
  }
}

TEST(BlockedGround, InstancesShareTheirMapAndSwitchAlone) {
  const GridTerrain yard = gated_bridge();
  const auto instance = yard.instance();
  instance->set_closed(kGate, false);
  EXPECT_FALSE(instance->closed(kGate));
  EXPECT_TRUE(yard.closed(kGate));
  EXPECT_EQ(&dynamic_cast<const GridTerrain&>(*instance).map(), &yard.map());
  EXPECT_THROW(instance->set_closed(BlockerId{1}, true), std::out_of_range);

  const GridTerrain bare(yard, {});
  EXPECT_EQ(&bare.map(), &yard.map());
  EXPECT_EQ(bare.instance(), nullptr);
}

TEST(BlockedGround, ABlockerThatMakesNoSenseIsRefusedByName) {
  const GridTerrain yard(bridge_map());
  const Blocker sound{"odd", {5, 0, 5}, {1, 1, 1}};
  const std::vector<std::vector<Blocker>> faults{{{"odd", {5, 0, 5}, {1, 0, 1}}},
                                                 {{"odd", {-5, 0, 5}, {1, 1, 1}}},
                                                 {{"odd", {kSky, 0, 5}, {1, 1, 1}}},
                                                 std::vector(17, sound),
                                                 std::vector(GridTerrain::kMostBlockers + 1, sound)};
  for (const auto& blockers : faults) {
    EXPECT_THAT([&] { return GridTerrain(yard, blockers); }, ThrowsMessage<std::invalid_argument>(HasSubstr("`odd`")));
  }
}

}  // namespace
}  // namespace fray::testing
