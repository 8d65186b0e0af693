// How a vehicle moves: its footprint, its acceleration and its turn rate.
#include <cmath>

#include <fray/combat/handling.hpp>
#include <fray/combat/random.hpp>

#include "crewed.hpp"

namespace fray::testing {
namespace {

/// 40 m square, with a wall over z 20 to 21 that has a gate over x 9 to 11 and another over x 30 to 34.
GridTerrain gated_yard() {
  GridMap map{.width = 40, .height = 40};
  for (int z = 0; z < 40; ++z) {
    for (int x = 0; x < 40; ++x) map.blocked.push_back(z == 20 && !(x >= 9 && x < 11) && !(x >= 30 && x < 34) ? 1 : 0);
  }
  return GridTerrain{map};
}

TEST(Footprints, ClearanceIsTheDistanceToTheNearestWallCornerOrEdge) {
  const GridTerrain yard = gated_yard();
  EXPECT_DOUBLE_EQ(yard.clearance({20, 0, 10}, {20, 0, 17}, 5), 3);
  EXPECT_DOUBLE_EQ(yard.clearance({20, 0, 10}, {20, 0, 17}, 2), 2);
  EXPECT_DOUBLE_EQ(yard.clearance({10, 0, 10}, {10, 0, 30}, 5), 1);
  EXPECT_DOUBLE_EQ(yard.clearance({32, 0, 18}, {32, 0, 18}, 5), std::sqrt(8));
  EXPECT_DOUBLE_EQ(yard.clearance({20, 0, 10}, {38.5, 0, 5}, 5), 1.5);
  EXPECT_DOUBLE_EQ(yard.clearance({20.5, 0, 10}, {20.5, 0, 30}, 5), 0);
}

TEST(Footprints, WideBodyStopsAtANarrowGateAndIsRoutedThroughAWideOne) {
  const GridTerrain yard = gated_yard();
  const Footprint wide{yard, 1.25};
  EXPECT_TRUE(close_to(wide.sweep({10, 0, 10}, {10, 0, 30}).end, {10, 0, 20 - 0.75}, 0.01));
  EXPECT_EQ(Footprint(yard, 0.9).sweep({10, 0, 10}, {10, 0, 30}).stop, Sweep::Stop::none);

  // It starts too near the wall.
  Vec3 place{5.2, 0, 19.7};
  double furthest = 0;
  for (const Vec3 corner : wide.path(place, {10, 0, 30}, 100)) {
    EXPECT_EQ(wide.sweep(place, corner).stop, Sweep::Stop::none);
    place = corner;
    furthest = std::max(furthest, corner.x);
  }
  EXPECT_TRUE(close_to(place, {10, 0, 30}));
  EXPECT_GE(furthest, 31.25);

  EXPECT_TRUE(wide.path({10, 0, 10}, {10, 0, 30}, 40).empty());
  EXPECT_TRUE(wide.path({10, 0, 10}, {20, 0, 19}, 100).empty());
  EXPECT_TRUE(Footprint(yard, 2.1).path({10, 0, 10}, {10, 0, 30}, 100).empty());
}

TEST(Footprints, NoRunOfMovesEverBringsAWideBodyNearerToAWall) {
  const GridTerrain yard = gated_yard();
  const Footprint wide{yard, 2.1};
  Random random{3};
  Vec3 place{32, 0, 15};
  for (int move = 0; move < 3000; ++move) {
    const double metres = std::pow(10, random.between(-3, 1));
    place = slide(wide, place, place + rotate({.z = metres}, random.between(-2, 2)));
    ASSERT_GE(yard.clearance(place, place, 3), 2.1 - 1e-6) << move;
    ASSERT_LT(place.z, 20) << move;
  }
}

using Handled = Crewed;

TEST_F(Handled, FootprintStopsADriverAKnockbackAndAFlightShortOfAWallOrCliff) {
  kind().handling.footprint = 2;
  const EffectId fear = restraint(kFear);
  set_out({25, 0, 0});

  EXPECT_EQ(drive({{29, 0, 0}}, 1s), "wall");
  EXPECT_TRUE(close_to(position(cart), {28, 0, 0}, 0.01));

  world().teleport(cart, {{20, 0, 0}});
  apply(spawn(red, {15, 0, 0}), cart, fear);
  wait(2s);
  EXPECT_GE(terrain.clearance(position(cart), position(cart), 3), 2);
  EXPECT_GT(position(cart).x, 25);

  world().teleport(cart, {{0, 0, 0}});
  world().perform({spawn(red, {5, 0, 0}), cart, deed::Knockback{20, 500ms}});
  wait(1s);
  EXPECT_TRUE(close_to(position(cart), {-8, 0.4, 0}, 0.01));
}

TEST_F(Handled, VehicleThatStartsTooNearAWallCanDriveAlongOrAwayButNoNearer) {
  kind().handling.footprint = 2;
  set_out({29.5, 0, 0});

  EXPECT_EQ(drive({{29.5, 0, 3}}, 1s), "accepted");
  EXPECT_EQ(drive({{29, 0, 3}}, 1s), "accepted");
  EXPECT_EQ(drive({{29.5, 0, 3}}, 1s), "wall");
  EXPECT_EQ(drive({{25, 0, 3}}, 1s), "accepted");
}

TEST_F(Handled, VehicleGathersSpeedAtItsRateAndAStopLosesAllOfIt) {
  kind().handling.acceleration = 4;
  set_out();

  for (int tenth = 1; tenth <= 25; ++tenth) {
    ASSERT_EQ(drive({{100 + 2 * std::pow(tenth / 10.0, 2), 0, 0}}, 100ms), "accepted") << tenth;
  }
  EXPECT_EQ(drive({{113.5, 0, 0}}, 100ms), "accepted");
  EXPECT_EQ(drive({{114.5, 0, 0}}, 100ms, true), "accepted");
  EXPECT_TRUE(blames().empty());

  EXPECT_EQ(drive({{114.6, 0, 0}}, 100ms), "handling");
  EXPECT_TRUE(close_to(position(cart), {114.5, 0, 0}));
  EXPECT_EQ(blames(), std::vector<std::string_view>{"handling"});
}

TEST_F(Handled, CrawlingBanksNoSpeed) {
  kind().handling.acceleration = 4;
  set_out();

  for (int tenth = 1; tenth <= 50; ++tenth) ASSERT_EQ(drive({{100 + tenth * 0.01, 0, 0}}, 100ms), "accepted");
  EXPECT_EQ(drive({{100.6, 0, 0}}, 100ms), "handling");
}

TEST_F(Handled, VehicleTurnsAtItsRateAndMovesOnlyAlongItsYaw) {
  kind().handling.turn_rate = 1;
  set_out();

  // A circle at full speed and full lock.
  for (int tenth = 1; tenth <= 70; ++tenth) {
    const double yaw = tenth / 10.0;
    ASSERT_EQ(drive({{110 - 10 * std::cos(yaw), 0, 10 * std::sin(yaw)}, yaw}, 100ms), "accepted") << tenth;
  }

  world().teleport(cart, {{100, 0, 0}});
  EXPECT_EQ(drive({{100, 0, 0}, 0.15}, 100ms), "handling");
  EXPECT_EQ(drive({{100.3, 0, 0}}, 100ms), "handling");
  EXPECT_EQ(drive({{100, 0, -0.3}}, 100ms), "handling");
  EXPECT_EQ(drive({{100, 0, 0}, 1}, 1s), "accepted");
}

TEST_F(Handled, TurnIsPaidForEvenInOneLongReport) {
  kind().handling.turn_rate = kPi;
  set_out();

  // Half a second of turning to +x, at full speed, makes only 10 / pi metres that way.
  EXPECT_EQ(drive({{109.9, 0, 0}, kPi / 2}, 1s), "handling");
  EXPECT_EQ(drive({{100 + 5 + 10 / kPi, 0, 0}, kPi / 2}, 1s), "accepted");
}

TEST_F(Handled, ErrorsTooSmallToRefuseCannotBeAddedUp) {
  kind().handling = {.acceleration = 4, .turn_rate = 1};
  set_out();

  const auto accepted_of = [&](auto pose_at) {
    world().teleport(cart, {{100, 0, 0}});
    int count = 0;
    while (count < 1000 && drive(pose_at(count + 1.0), 1ms) == "accepted") ++count;
    return count;
  };
  EXPECT_LE(accepted_of([](double n) { return Pose{{100 + n * 0.001, 0, 0}}; }), 11) << "a centimetre sideways";
  EXPECT_LE(accepted_of([](double n) { return Pose{{100, 0, 0}, n * 0.0011}; }), 101) << "a hundredth of a radian";
  EXPECT_LE(accepted_of([](double n) { return Pose{{100, 0, 2.1 * n * n / 1e6}}; }), 320) << "a centimetre ahead";
  EXPECT_EQ(accepted_of([](double n) { return Pose{{100, 0, 2 * n * n / 1e6}}; }), 1000);
}

TEST_F(Handled, HostsMovesKeepTheirSpeedFromOneToTheNext) {
  kind().handling.acceleration = 4;
  cart = spawn(wagon, {100, 0, 0});

  for (const double x : {102, 108, 117, 127}) {
    wait(1s);
    send(cart, Move{.to = {{x, 0, 0}}});
    EXPECT_TRUE(close_to(position(cart), {x, 0, 0}));
  }
  send(cart, Move{.to = world().pose(cart), .stop = true});
  const Vec3 stopped = position(cart);
  wait(1s);
  send(cart, Move{.to = {stopped + Vec3{.x = 3}}});
  EXPECT_EQ(world().control(cart).correction, Refusal::handling);
  EXPECT_TRUE(blames().empty());
}

TEST_F(Handled, CastDoesNotSpinAVehicleThatHasATurnRate) {
  const SkillId shot = add_damage(10);
  kind().skills = {shot};
  kind().handling.turn_rate = 1;
  cart = spawn(wagon, {100, 0, 0});

  EXPECT_EQ(send(cart, Cast{.skill = shot, .target = spawn(red, {110, 0, 0})}), "accepted");
  EXPECT_EQ(world().pose(cart).yaw, 0);
}

}  // namespace
}  // namespace fray::testing
