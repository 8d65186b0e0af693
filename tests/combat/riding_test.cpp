// Boarding, driving, and every way of getting off.
#include <string_view>
#include <vector>

#include "combat/arena.hpp"

namespace fray::testing {
namespace {

using Reasons = std::vector<std::string_view>;

struct Riding : ArenaTest {
  /// A wagon at `place`, with both seats taken.
  void crew(Vec3 place = {}) {
    cart = spawn(wagon, place);
    driver = spawn(blue, place);
    passenger = spawn(blue, place);
    EXPECT_EQ(send(driver, Board{.vehicle = cart}), "accepted");
    EXPECT_EQ(send(passenger, Board{.vehicle = cart}), "accepted");
  }

  /// Leaves the wagon moving at x 1.
  void set_off() {
    crew();
    run_to(at(100));
    EXPECT_EQ(walk(driver, {.x = 1}, at(100)), "accepted");
    EXPECT_EQ(motion(cart), MotionState::move);
  }

  SkillId kill = add_damage(100);
  EntityId cart;
  EntityId driver;
  EntityId passenger;
};

TEST_F(Riding, DriverMovesTheVehicleAtItsSpeedAndRidersTurnWithTheirSeats) {
  crew();
  run_to(at(1000));
  Move move = move_of(driver, {.x = 10}, at(1000));
  move.to.yaw = kEast;
  send(driver, move);

  EXPECT_TRUE(close_to(position(cart), {.x = 10}));
  EXPECT_TRUE(close_to(position(driver), {11, 1, 0}));
  EXPECT_TRUE(close_to(position(passenger), {10, 1, -2}));
  EXPECT_EQ(walk(passenger, {.x = 10}, at(1000)), "dropped");
  EXPECT_EQ(blames(), Reasons{});
}

TEST_F(Riding, BoardingIsRefusedWithItsReason) {
  const EntityId empty = spawn(wagon, {.x = 32});
  crew();

  EXPECT_EQ(send(spawn(blue), Board{.vehicle = cart}), "no_seat");
  EXPECT_EQ(send(spawn(blue, {.x = 33}), Board{.vehicle = empty, .seat = 2}), "no_seat");
  EXPECT_EQ(send(spawn(blue, {.x = 36.6}), Board{.vehicle = empty}), "out_of_range");
  EXPECT_EQ(send(spawn(blue, {.x = 29}), Board{.vehicle = empty}), "out_of_sight");
  EXPECT_EQ(send(spawn(red, {.x = 33}), Board{.vehicle = empty}), "no_target");
  EXPECT_EQ(send(spawn(blue), Board{.vehicle = driver}), "no_target");
  EXPECT_EQ(send(spawn(wagon, {.x = 33}), Board{.vehicle = empty}), "unable");
  EXPECT_EQ(send(driver, Board{.vehicle = cart}), "unable");
  EXPECT_EQ(send(spawn(blue), Alight{}), "unable");

  EXPECT_EQ(send(driver, Alight{}), "accepted");
  EXPECT_EQ(send(driver, Board{.vehicle = cart}), "cooldown");
  run_to(at(1000));
  EXPECT_EQ(send(driver, Board{.vehicle = cart, .seat = 0}), "accepted");
}

TEST_F(Riding, VehicleOfNoFactionTakesNoEnemyOfThoseAboard) {
  rules.archetypes[wagon].faction = 0;
  cart = spawn(wagon);

  EXPECT_EQ(send(spawn(red), Board{.vehicle = cart, .seat = 1}), "accepted");
  EXPECT_EQ(send(spawn(blue), Board{.vehicle = cart}), "no_target");
  EXPECT_EQ(send(spawn(red), Board{.vehicle = cart}), "accepted");
}

TEST_F(Riding, RiderWhoseSeatHangsOverAWallIsSetDownOnTheNearSide) {
  crew({.x = 29.5});
  send(passenger, Alight{});

  EXPECT_TRUE(close_to(position(passenger), {.x = 30}, 0.01));
  EXPECT_EQ(world().control(passenger).body, passenger);
  EXPECT_EQ(world().control(passenger).pose.position, position(passenger));
  EXPECT_FALSE(world().riders(cart)[1]);
}

TEST_F(Riding, DriverWhoLeavesDoesNotKeepTheVehiclesSpeed) {
  set_off();
  send(driver, Alight{});
  run_to(at(200));
  Move move = move_of(driver, {2, 0, 1}, at(200));
  --move.speed_serial;
  send(driver, move);

  EXPECT_TRUE(close_to(position(driver), {1, 0, 1}));
  EXPECT_EQ(motion(cart), MotionState::idle);
}

TEST_F(Riding, VehicleSteersItselfOnlyWhileTheDriversSeatIsFree) {
  crew();
  EXPECT_FALSE(world().control(cart).body);

  send(driver, Alight{});
  EXPECT_EQ(world().control(cart).body, cart);
}

TEST_F(Riding, StunnedDriverStopsTheVehicleAndCannotLeave) {
  const EffectId stun = add(Effect{.tags = tags_of({kStun}), .duration = 500ms});
  set_off();
  apply({}, driver, stun);

  EXPECT_EQ(motion(cart), MotionState::idle);
  EXPECT_EQ(send(driver, Alight{}), "unable");
  run_to(at(600));
  EXPECT_EQ(world().control(driver).body, cart);
}

TEST_F(Riding, DriverWhoDiesFallsOffAndTheVehicleStops) {
  rules.archetypes[wagon].needs_driver = false;
  set_off();
  send(spawn(red), Cast{.skill = kill, .target = driver});

  EXPECT_EQ(motion(driver), MotionState::dead);
  EXPECT_TRUE(close_to(position(driver), {1, 0, 1}));
  EXPECT_EQ(motion(cart), MotionState::idle);
  EXPECT_EQ(motion(passenger), MotionState::ride);
  EXPECT_FALSE(world().riders(cart)[0]);
}

TEST_F(Riding, DriverWhoIsDespawnedFreesTheSeat) {
  set_off();
  world().despawn(driver);

  EXPECT_EQ(motion(cart), MotionState::idle);
  EXPECT_EQ(send(spawn(blue), Board{.vehicle = cart, .seat = 0}), "accepted");
}

TEST_F(Riding, DriverWhoIsTeleportedGoesAlone) {
  set_off();
  world().teleport(driver, {{.x = 200}});

  EXPECT_EQ(world().control(driver).body, driver);
  EXPECT_EQ(position(driver).x, 200);
  EXPECT_EQ(position(cart).x, 1);
  EXPECT_FALSE(world().riders(cart)[0]);
}

TEST_F(Riding, VehicleThatDiesSetsItsRidersDownUnhurt) {
  set_off();
  send(spawn(red), Cast{.skill = kill, .target = cart});

  EXPECT_TRUE(close_to(position(passenger), {.x = 3}));
  EXPECT_EQ(health(passenger), 100);
  EXPECT_EQ(world().control(driver).body, driver);
  EXPECT_EQ(send(spawn(blue), Board{.vehicle = cart}), "no_target");
}

TEST_F(Riding, VehicleThatIsDespawnedSetsItsRidersDown) {
  set_off();
  world().despawn(cart);

  EXPECT_EQ(motion(passenger), MotionState::idle);
  EXPECT_TRUE(close_to(position(driver), {1, 0, 1}));
  EXPECT_EQ(world().control(driver).body, driver);
}

TEST_F(Riding, VehicleThatIsTeleportedTakesItsRidersAndDropsTheDriversOldMoves) {
  set_off();
  const Move old = move_of(driver, {.x = 2}, at(200));
  world().teleport(cart, {{.x = 200}});
  run_to(at(200));
  send(driver, old);

  EXPECT_TRUE(close_to(position(passenger), {202, 1, 0}));
  EXPECT_EQ(world().control(driver).pose.position.x, 200);
  EXPECT_EQ(blames(), Reasons{});
}

TEST_F(Riding, RiderIsNeitherKnockedOffNorAbleToDash) {
  const SkillId shove =
      add(Skill{.aim = Skill::Aim::enemy, .range = 9, .steps = {{.deeds = {deed::Knockback{4, 400ms}}}}});
  const SkillId roll = add(Clip{200ms, {{0ms, {}}, {200ms, {.z = 1}}}});
  crew();
  send(spawn(red), Cast{.skill = shove, .target = passenger});

  EXPECT_EQ(motion(passenger), MotionState::ride);
  EXPECT_EQ(send(passenger, Cast{.skill = roll}), "unable");
}

TEST_F(Riding, BoardingEndsStealthAndAHiddenVehicleHidesItsRiders) {
  const EffectId stealth = add(Effect{.duration = 9s, .hidden = true});
  cart = spawn(wagon);
  const EntityId rogue = spawn(blue);
  apply(rogue, rogue, stealth);

  send(rogue, Board{.vehicle = cart});
  EXPECT_TRUE(world().effects(rogue).empty());
  apply(cart, cart, stealth);
  EXPECT_TRUE(world().hidden(rogue));
}

}  // namespace
}  // namespace fray::testing
