// The state table, the moves that clients report, and the curves that skills start.
#include <array>
#include <string>

#include "combat/arena.hpp"

namespace fray::testing {
namespace {

using Reasons = std::vector<std::string_view>;

TEST(StateTable, AllowsTheTransitionsAndPairsOfTheManual) {
  // clang-format off
  const std::array<std::string, 9> expected{
  //                 next motion  action
  /* idle      */ "xxxxxxxxx xxxx",
  /* move      */ "xxxxxxxxx xxx.",
  /* jump      */ "xx.x.xx.x xxx.",
  /* fall      */ "xx.x.xx.x xxxx",
  /* dash      */ "x..x.xx.x x.x.",
  /* knockback */ "x..x.xx.x x..x",
  /* knock_up  */ "x..x.xx.x x..x",
  /* ride      */ "x........ xxxx",
  /* dead      */ "x........ x..."};
  // clang-format on

  for (std::size_t from = 0; from < expected.size(); ++from) {
    const auto state = static_cast<MotionState>(from);
    std::string row;
    for (int to = 0; to < 9; ++to) row += may_enter(state, static_cast<MotionState>(to)) ? 'x' : '.';
    row += ' ';
    for (int action = 0; action < 4; ++action) row += may_pair(state, static_cast<ActionState>(action)) ? 'x' : '.';
    EXPECT_EQ(row, expected.at(from)) << "motion " << from;
  }
}

struct Walking : ArenaTest {
  EffectId add_slow(double share) { return add(Effect{.duration = 60s, .modifiers = {{kSpeed, 0, 0, -share}}}); }
};

TEST_F(Walking, WalkAtFullSpeedIsAcceptedAndEndsWhenTheClientSaysSo) {
  const EntityId hero = spawn(blue);
  run_to(at(100));
  EXPECT_EQ(walk(hero, {0.3, 0, 0.4}, at(100)), "accepted");
  EXPECT_EQ(motion(hero), MotionState::move);
  EXPECT_EQ(world().motion(hero).speed, 5);
  EXPECT_TRUE(close_to(space.entries.at(hero).place, {0.3, 0, 0.4}));

  run_to(at(200));
  Move last = move_of(hero, {0.6, 0, 0.8}, at(200));
  last.stop = true;
  send(hero, last);
  EXPECT_EQ(motion(hero), MotionState::idle);
  EXPECT_TRUE(close_to(position(hero), {0.6, 0, 0.8}));
}

TEST_F(Walking, WalkerWhoGoesQuietStandsAfterASecond) {
  const EntityId hero = spawn(blue);
  for (const int time : {100, 600}) {
    run_to(at(time));
    walk(hero, {.x = time / 1000.0}, at(time));
  }

  run_to(at(1599));
  EXPECT_EQ(motion(hero), MotionState::move);
  run_to(at(1600));
  EXPECT_EQ(motion(hero), MotionState::idle);
}

TEST_F(Walking, OnePercentTooFastAddsUpUntilItIsCaught) {
  const EntityId hero = spawn(blue);
  for (int step = 1; step <= 12; ++step) {
    run_to(at(step * 100));
    const auto verdict = walk(hero, {.x = step * 0.505}, at(step * 100));
    if (verdict != "accepted") break;
  }

  EXPECT_EQ(blames(), Reasons{"too_fast"});
  EXPECT_EQ(world().control(hero).pose.position, position(hero));
}

TEST_F(Walking, MoveIntoAWallSlidesAlongItAndIsCorrected) {
  const EntityId hero = spawn(blue, {.x = 29});
  run_to(at(1000));

  EXPECT_EQ(walk(hero, {32, 0, 3}, at(1000)), "wall");
  EXPECT_TRUE(close_to(position(hero), {30, 0, 3}, 0.01));
  EXPECT_EQ(world().control(hero).pose.position, position(hero));
  EXPECT_EQ(blames(), Reasons{"wall"});
}

TEST_F(Walking, GroundGivesTheHeightAndACliffIsAWall) {
  const EntityId hero = spawn(blue, {.x = -4});
  run_to(at(2000));

  EXPECT_EQ(walk(hero, {-8, 0.1, 0}, at(1000)), "accepted");
  EXPECT_TRUE(close_to(position(hero), {-8, 0.4, 0}, 1e-6));
  EXPECT_EQ(walk(hero, {-12, 3, 0}, at(2000)), "wall");
  EXPECT_TRUE(close_to(position(hero), {-10, 0.4, 0}, 0.01));
}

// Case M1.
TEST_F(Walking, MovesSentBeforeATeleportWasKnownAreDropped) {
  const EntityId hero = spawn(blue, {.x = 10});
  run_to(at(1000));
  Move old = move_of(hero, {}, at(800));
  world().teleport(hero, {{.x = 500}});

  for (const double x : {10.5, 11.0, 11.5}) {
    run_to(world().now() + 100ms);
    old.to.position.x = x;
    *old.stamp += 100ms;
    send(hero, old);
    EXPECT_EQ(position(hero).x, 500);
    EXPECT_EQ(world().control(hero).pose.position.x, 500);
  }

  run_to(at(1500));
  EXPECT_EQ(walk(hero, {.x = 500.5}, at(1100)), "accepted");
  EXPECT_EQ(position(hero).x, 500.5);
  EXPECT_EQ(world().control(hero).epoch, old.epoch + 1);
  EXPECT_EQ(blames(), Reasons{});
}

// Case M2. Stamps that start here gain the most.
TEST_F(Walking, IdleTimeIsNotBankedPastTheWindow) {
  lag.window = 1s;
  const EntityId cheat = spawn(blue);
  run_to(at(20'000));
  for (int step = 1; step <= 10; ++step)
    world().submit(cheat, move_of(cheat, {.x = step * 2.5}, at(19'000 + step * 500)));
  run_to(at(20'000));

  EXPECT_EQ(position(cheat).x, 5);
  EXPECT_EQ(world().control(cheat).pose.position.x, 5);
  EXPECT_EQ(blames(), Reasons{"bad_stamp"});
}

// Case M2.
TEST_F(Walking, MovesBunchedByAStallAreAllAccepted) {
  lag.window = 1s;
  const EntityId hero = spawn(blue);
  run_to(at(20'800));
  for (int step = 1; step <= 8; ++step) EXPECT_EQ(walk(hero, {.x = step * 0.5}, at(20'000 + step * 100)), "accepted");

  EXPECT_EQ(position(hero).x, 4);
  EXPECT_EQ(world().conduct(hero).move_error, 700ms);
  EXPECT_EQ(blames(), Reasons{});
}

TEST_F(Walking, OutageLongerThanTheWindowCostsOneCorrectionAndNoBlame) {
  const EntityId hero = spawn(blue);
  const std::uint32_t epoch = world().control(hero).epoch;
  for (int step = 1; step <= 50; ++step) world().submit(hero, move_of(hero, {.x = step * 0.5}, at(step * 100)));
  run_to(at(5000));

  EXPECT_EQ(world().control(hero).epoch, epoch + 1);
  EXPECT_EQ(world().control(hero).correction, Refusal::stale);
  EXPECT_EQ(position(hero).x, 0);
  EXPECT_EQ(blames(), Reasons{});
}

// Case M3.
TEST_F(Walking, StepsTakenBeforeASlowWasKnownAreAccepted) {
  rules.attributes[kSpeed].base = 6;
  const EffectId chill = add_slow(0.5);
  const EntityId hero = spawn(blue);
  run_to(at(1000));
  Move move = move_of(hero, {}, at(600));
  apply({}, hero, chill);

  for (int time = 100; time <= 3000; time += 100) {
    run_to(at(1000 + time));
    move.to.position.x += time <= 400 ? 0.6 : 0.3;
    move.stamp = at(600 + time);
    if (time > 400) move.speed_serial = world().control(hero).speed_serial;
    send(hero, move);
    ASSERT_EQ(position(hero), move.to.position);
  }
  EXPECT_EQ(blames(), Reasons{});
}

// Case M3.
TEST_F(Walking, ClientThatNeverAcknowledgesASlowIsClippedToItAfterTheGrace) {
  rules.attributes[kSpeed].base = 6;
  const EffectId chill = add_slow(0.5);
  const EntityId cheat = spawn(blue);
  const std::uint32_t serial = world().control(cheat).speed_serial;
  apply({}, cheat, chill);

  for (int time = 100; time <= 3000; time += 100) {
    run_to(at(time));
    Move move = move_of(cheat, position(cheat) + Vec3{.x = 0.6}, at(time));
    move.speed_serial = serial;
    send(cheat, move);
  }
  EXPECT_NEAR(position(cheat).x, 10.5, 1e-6);
  EXPECT_EQ(world().control(cheat).correction, Refusal::slowed);
  EXPECT_EQ(blames(), Reasons{});
}

TEST_F(Walking, MoveThatAcknowledgesASlowMayHaveBegunBeforeItButTheNextMayNot) {
  const EffectId chill = add_slow(0.5);
  const EntityId hero = spawn(blue);
  run_to(at(80));
  apply({}, hero, chill);
  run_to(at(200));

  EXPECT_EQ(walk(hero, {.x = 0.45}, at(100)), "accepted");
  EXPECT_EQ(walk(hero, {.x = 0.9}, at(200)), "too_fast");
}

TEST_F(Walking, SecondSlowDoesNotRenewTheGraceOfTheFirst) {
  const EffectId chill = add_slow(0.5);
  const EffectId frost = add_slow(0.1);
  const EntityId hero = spawn(blue);
  const Move move = move_of(hero, {.x = 3}, at(600));
  apply({}, hero, chill);
  run_to(at(400));
  apply({}, hero, frost);
  run_to(at(600));
  send(hero, move);

  EXPECT_NEAR(position(hero).x, 2.5 * 0.6, 1e-9);
}

TEST_F(Walking, WrongSerialDoesNotExcuseASpeedThatWasNeverGiven) {
  const EntityId cheat = spawn(blue);
  run_to(at(100));
  Move move = move_of(cheat, {.x = 5}, at(100));
  --move.speed_serial;
  send(cheat, move);

  EXPECT_EQ(position(cheat).x, 0);
  EXPECT_EQ(blames(), Reasons{"too_fast"});
}

TEST_F(Walking, RootedPlayerMayTurnOnTheSpotThoughFloatsRoundItsPlace) {
  rules.attributes[kSpeed].base = 0;
  const EntityId hero = spawn(blue, {.x = 400.1, .z = 0.1});
  run_to(at(100));
  Move turn = move_of(hero, {.x = 400.1F, .z = 0.1F}, at(100));
  turn.to.yaw = 1;
  send(hero, turn);

  EXPECT_EQ(world().pose(hero), (Pose{{.x = 400.1, .z = 0.1}, 1}));
  EXPECT_EQ(motion(hero), MotionState::idle);
  EXPECT_EQ(blames(), Reasons{});
}

// Case M4.
TEST_F(Walking, NumbersThatAreNotFiniteOrAreAbsurdAreRefused) {
  const Vec3 start{10, 0, 10};
  const EntityId hero = spawn(blue, start);
  run_to(at(100));

  for (const double bad : {std::nan(""), kInfinity, -kInfinity, 1e30}) {
    std::array<Move, 4> moves;
    moves.fill(move_of(hero, start, at(100)));
    moves[0].to.position.x = bad;
    moves[1].to.position.y = bad;
    moves[2].to.position.z = bad;
    moves[3].to.yaw = bad;

    for (const Move& move : moves) {
      EXPECT_EQ(send(hero, move), "bad_value");
      EXPECT_TRUE(log.changes.empty());
      EXPECT_EQ(world().footing(hero), Pose{start});
    }
  }
  EXPECT_EQ(send(hero, move_of(hero, start, Time::min())), "bad_value");

  EXPECT_EQ(blames(), Reasons(17, "bad_value"));
  EXPECT_EQ(walk(hero, {10.5, 0, 10}, at(100)), "accepted");
}

TEST_F(Walking, StunStopsAWalkerAndItsTimeCannotBeWalkedAfterwards) {
  const EffectId stun = add(Effect{.tags = tags_of({kStun}), .duration = 1s});
  const EntityId hero = spawn(blue);
  run_to(at(100));
  walk(hero, {.x = 0.5}, at(100));
  apply({}, hero, stun);

  EXPECT_EQ(motion(hero), MotionState::idle);
  EXPECT_EQ(walk(hero, {.x = 0.51}, at(100)), "dropped");
  run_to(at(1200));
  EXPECT_EQ(walk(hero, {.x = 2}, at(1200)), "too_fast");
}

TEST_F(Walking, HostsMoveObeysTheSpeedWithoutBlame) {
  const EntityId wolf = spawn(red);
  run_to(at(100));
  send(wolf, Move{.to = {{.x = 0.5}}});
  run_to(at(200));
  send(wolf, Move{.to = {{.x = 9}}});

  EXPECT_EQ(position(wolf).x, 0.5);
  EXPECT_EQ(world().control(wolf).correction, Refusal::too_fast);
  EXPECT_EQ(blames(), Reasons{});
}

struct Curves : ArenaTest {
  SkillId shove = add(Skill{.aim = Skill::Aim::enemy, .range = 9, .steps = {{.deeds = {deed::Knockback{4, 400ms}}}}});
  SkillId toss = add(Skill{.aim = Skill::Aim::enemy, .range = 9, .steps = {{.deeds = {deed::KnockUp{2, 1s}}}}});
  SkillId roll = add(Clip{600ms, {{0ms, {}}, {200ms, {.z = 1}}, {500ms, {.z = 4}}}});
};

TEST_F(Curves, KnockbackEasesOutAwayFromTheCasterToItsEndPosition) {
  const EntityId hero = spawn(blue);
  const EntityId foe = spawn(red, {.x = 2});
  send(hero, Cast{.skill = shove, .target = foe});
  const Motion entry = world().motion(foe);
  EXPECT_EQ(entry.state, MotionState::knockback);
  EXPECT_TRUE(close_to(entry.to, {.x = 6}));
  EXPECT_FALSE(world().control(foe).body);

  run_to(at(200));
  EXPECT_TRUE(close_to(position(foe), {.x = 5}));
  EXPECT_EQ(curve_pose(entry, at(200), terrain, rules.clips), world().pose(foe));

  run_to(at(400));
  EXPECT_EQ(motion(foe), MotionState::idle);
  EXPECT_EQ(position(foe), entry.to);
  EXPECT_EQ(world().control(foe).body, foe);
  EXPECT_EQ(world().control(foe).pose.position, entry.to);
}

TEST_F(Curves, KnockbackStopsAtAWallAndClimbsAStep) {
  const EntityId hero = spawn(blue, {.x = 27});
  const EntityId walled = spawn(red, {.x = 28});
  const EntityId stepped = spawn(red, {.x = -3});
  send(hero, Cast{.skill = shove, .target = walled});
  send(spawn(blue), Cast{.skill = shove, .target = stepped});

  run_to(at(200));
  EXPECT_TRUE(close_to(position(stepped), {-6, 0.4, 0}, 1e-6));
  run_to(at(400));
  EXPECT_TRUE(close_to(position(walled), {.x = 30}, 0.01));
  EXPECT_LT(position(walled).x, 30);
}

TEST_F(Curves, KnockUpIsAnArcThatLandsWhereItBegan) {
  const EntityId foe = spawn(red, {.x = 2});
  send(spawn(blue), Cast{.skill = toss, .target = foe});

  for (const auto& [time, height] : {std::pair{250, 1.5}, {500, 2.0}, {750, 1.5}, {1000, 0.0}}) {
    run_to(at(time));
    EXPECT_TRUE(close_to(position(foe), {2, height, 0}));
    EXPECT_TRUE(close_to(world().footing(foe).position, {.x = 2}));
  }
  EXPECT_EQ(motion(foe), MotionState::idle);
}

TEST_F(Curves, SecondKnockTakesOverInTheAirAndEndsInItsOwnTime) {
  const EntityId hero = spawn(blue);
  const EntityId foe = spawn(red, {.x = 2});
  send(hero, Cast{.skill = toss, .target = foe});
  run_to(at(750));
  send(hero, Cast{.skill = shove, .target = foe});

  run_to(at(950));
  EXPECT_TRUE(close_to(position(foe), {5, 0.75, 0}));
  run_to(at(1149));
  EXPECT_EQ(motion(foe), MotionState::knockback);
  run_to(at(1150));
  EXPECT_TRUE(close_to(position(foe), {.x = 6}));
}

TEST_F(Curves, OneWhoDiesInTheAirLiesOnTheGround) {
  const SkillId kill = add_damage(100);
  const EntityId hero = spawn(blue);
  const EntityId foe = spawn(red, {.x = 2});
  send(hero, Cast{.skill = toss, .target = foe});
  run_to(at(500));
  send(hero, Cast{.skill = kill, .target = foe});

  run_to(at(2000));
  EXPECT_EQ(motion(foe), MotionState::dead);
  EXPECT_TRUE(close_to(position(foe), {.x = 2}));
}

TEST_F(Curves, DashFollowsItsRootMotionTurnedAndScaled) {
  rules.archetypes[blue].root_scale = 2;
  const EntityId hero = spawn(blue);
  send(hero, Cast{.skill = roll, .yaw = kEast});
  EXPECT_TRUE(close_to(world().motion(hero).to, {.x = 8}));

  for (const auto& [time, x] : {std::pair{100, 1.0}, {300, 4.0}, {599, 8.0}}) {
    run_to(at(time));
    EXPECT_TRUE(close_to(position(hero), {.x = x}));
    EXPECT_EQ(send(hero, Cast{.skill = roll}), "unable");
  }
  run_to(at(600));
  EXPECT_EQ(motion(hero), MotionState::idle);
}

TEST_F(Curves, DashKeepsItsRhythmAndEndsEarlyAtAWall) {
  const EntityId hero = spawn(blue, {.x = 28});
  send(hero, Cast{.skill = roll, .yaw = kEast});

  run_to(at(200));
  EXPECT_TRUE(close_to(position(hero), {.x = 29}));
  run_to(at(300));
  EXPECT_EQ(motion(hero), MotionState::idle);
  EXPECT_TRUE(close_to(position(hero), {.x = 30}, 0.02));
}

TEST_F(Curves, DashFromRightAgainstAWallEndsAtOnce) {
  const EntityId hero = spawn(blue, {.x = 30 - 1e-9});
  send(hero, Cast{.skill = roll, .yaw = kEast});
  EXPECT_EQ(world().motion(hero).duration, 0ms);

  run_to(at(1));
  EXPECT_EQ(motion(hero), MotionState::idle);
  EXPECT_TRUE(close_to(position(hero), {.x = 30}, 0.01));
}

TEST_F(Curves, StunEndsADashWhereItIsButNotAKnockback) {
  const EffectId stun = add(Effect{.tags = tags_of({kStun}), .duration = 1s});
  const EntityId hero = spawn(blue);
  const EntityId foe = spawn(red, {.x = 2});
  send(hero, Cast{.skill = shove, .target = foe});
  send(hero, Cast{.skill = roll, .yaw = 0});
  run_to(at(200));
  apply({}, hero, stun);
  apply({}, foe, stun);

  run_to(at(900));
  EXPECT_TRUE(close_to(position(hero), {.z = 1}));
  EXPECT_TRUE(close_to(position(foe), {.x = 6}));
  EXPECT_EQ(action(foe), ActionState::stun);
}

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
