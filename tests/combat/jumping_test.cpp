// Jumps, falls, knocks at ledges, and the curves that clients start themselves.
#include <numbers>

#include <fray/combat/curves.hpp>
#include <fray/combat/random.hpp>

#include "combat/arena.hpp"

namespace fray::testing {
namespace {

using Reasons = std::vector<std::string_view>;

/// Ground from x -10 to 990 and z -2 to 2, which each test shapes before its first spawn. A jump leaves at 8 m/s, is
/// 1.6 m up after 400 ms, and on the level covers 4 m in 800 ms.
struct Jumps : ArenaTest {
  static constexpr int kWidth = 1000;
  static constexpr int kRows = 4;
  static constexpr Vec3 kRun{.x = 5};

  Jumps() {
    map.blocked.resize(std::size_t{kWidth} * kRows);
    map.heights.resize(map.blocked.size());
    terrain = GridTerrain{map};
    rules.archetypes[blue].jump_height = 1.6;
  }

  template <class Edit>
  void edit(int from_x, int to_x, Edit change) {
    for (int row = 0; row < kRows; ++row) {
      for (int x = from_x; x < to_x; ++x) change(static_cast<std::uint32_t>(row * kWidth + x + 10));
    }
    terrain = GridTerrain{map};
  }
  void raise(int from_x, int to_x, float height, std::uint8_t kind = GridMap::kFloor) {
    edit(from_x, to_x, [&](std::uint32_t cell) {
      map.heights[cell] = height;
      map.blocked[cell] = kind;
    });
  }
  void bridge(int from_x, int to_x, float bottom, float top) {
    edit(from_x, to_x, [&](std::uint32_t cell) { map.slabs.push_back({cell, bottom, top}); });
  }

  /// As a client sends it, with its own reckoning of the end.
  Jump jump_of(EntityId entity, Vec3 from, Vec3 velocity, Time stamp, bool lift = true) {
    const Control& control = world().control(entity);
    Jump jump{velocity, lift, 0, stamp, control.epoch, control.speed_serial};
    if (const auto flight = lay_jump({terrain, rules.archetypes[blue], {from}}, velocity, lift, 20)) {
      jump.end = {flight->to, stamp + flight->duration};
    }
    return jump;
  }
  void jump(EntityId entity, Vec3 velocity = kRun, bool lift = true) {
    send(entity, jump_of(entity, position(entity), velocity, world().now(), lift));
  }
  /// Pushes along +x.
  void shove(EntityId target, double metres, Millis time) {
    world().perform({spawn(red, {.x = -9}), target, deed::Knockback{metres, time}});
  }
  std::string_view correction(EntityId entity) {
    const auto refusal = world().control(entity).correction;
    return refusal ? name(*refusal) : "none";
  }

  GridMap map{.width = kWidth, .height = kRows, .origin = {-10, 0, -2}};
};

TEST_F(Jumps, AJumpIsAParabolaAndItsClientKeepsTheEpoch) {
  const EntityId hero = spawn(blue);
  const std::uint32_t epoch = world().control(hero).epoch;
  jump(hero);

  for (const auto& [time, y] : {std::pair{200, 1.2}, {400, 1.6}, {600, 1.2}}) {
    run_to(at(time));
    EXPECT_EQ(motion(hero), MotionState::jump);
    EXPECT_TRUE(close_to(position(hero), {time * 0.005, y, 0}));
  }
  run_to(at(900));
  ASSERT_EQ(log.landings.size(), 1);
  EXPECT_EQ(log.landings[0].time, at(800));
  EXPECT_NEAR(log.landings[0].fallen, 1.6, 1e-9);
  EXPECT_EQ(walk(hero, {.x = 4.5}, at(900)), "accepted");
  EXPECT_EQ(world().control(hero).epoch, epoch);
}

TEST_F(Jumps, AWallOrTheEdgeOfTheMapStopsItSidewaysOnly) {
  raise(2, 3, 0, GridMap::kWall);
  const EntityId walled = spawn(blue);
  const EntityId edged = spawn(blue, {.x = -8});
  jump(walled);
  jump(edged, {.x = -5});

  run_to(at(600));
  EXPECT_TRUE(close_to(position(walled), {2, 1.2, 0}, 0.06));
  run_to(at(800));
  EXPECT_TRUE(close_to(position(walled), {.x = 2}, 0.06));
  EXPECT_LT(position(walled).x, 2);
  EXPECT_TRUE(close_to(position(edged), {.x = -10}, 0.06));
}

TEST_F(Jumps, ItClearsALowWallAndLandsOnAHigherOrLowerFloor) {
  raise(2, 3, 1, GridMap::kSteep);
  raise(22, 30, 1.2F);
  raise(42, 50, -3.4F);
  const EntityId over = spawn(blue);
  const EntityId up = spawn(blue, {.x = 20});
  const EntityId down = spawn(blue, {.x = 40});
  for (const EntityId each : {over, up, down}) jump(each);

  // Down 0.4 m from the top takes 200 ms, and down 5 m takes 707.
  run_to(at(2000));
  EXPECT_TRUE(close_to(position(over), {.x = 4}));
  EXPECT_TRUE(close_to(position(up), {23, 1.2, 0}, 0.01));
  EXPECT_TRUE(close_to(position(down), {45.535, -3.4, 0}, 0.01));
}

TEST_F(Jumps, OneWhoStandsAgainstACrateRisesPastItsEdgeAndGetsOnTop) {
  raise(1, 9, 1.2F);
  const EntityId hero = spawn(blue, {.x = 0.99});
  jump(hero);

  run_to(at(150));
  EXPECT_LT(position(hero).x, 1);
  run_to(at(1000));
  EXPECT_TRUE(close_to(position(hero), {3, 1.2, 0}, 0.06));
}

TEST_F(Jumps, OneThatWouldEndWhereNobodyCanStandComesDownOnTheLastFloor) {
  raise(2, 20, 0, GridMap::kVoid);
  raise(42, 60, 0.5, GridMap::kSteep);
  raise(81, 83, 0, GridMap::kVoid);
  for (const auto& [from, to] : {std::pair{0.0, 2.0}, {40.0, 42.0}, {80.0, 84.0}}) {
    const EntityId hero = spawn(blue, {.x = from});
    jump(hero);
    run_to(world().now() + 800ms);
    EXPECT_TRUE(close_to(position(hero), {.x = to}, 0.06));
    EXPECT_EQ(terrain.ground(position(hero)), 0);
  }
}

TEST_F(Jumps, UnderABridgeAJumpAndAKnockUpStopAtTheCeiling) {
  bridge(-5, 10, 2.5, 3);
  const EntityId hero = spawn(blue);
  const EntityId tossed = spawn(blue);
  jump(hero);
  world().perform({{}, tossed, deed::KnockUp{4, 1s}});

  double highest = 0;
  for (int time = 5; time <= 1000; time += 5) {
    run_to(at(time));
    highest = std::max(highest, position(hero).y);
    EXPECT_NEAR(position(tossed).y, 0.7 * 4 * (time / 1000.0) * (1 - time / 1000.0), 1e-6);
  }
  EXPECT_NEAR(highest, 0.65, 0.05 + 1e-6);
  EXPECT_EQ(position(hero).y, 0);
}

TEST_F(Jumps, AStepOffABridgeFallsToTheGroundAndOnTheLevelIsRefusedWithoutBlame) {
  bridge(-5, 1, 4, 5);
  const EntityId hero = spawn(blue, {0.99, 5, 0});
  jump(hero, kRun, false);
  EXPECT_EQ(motion(hero), MotionState::fall);

  run_to(at(1000));
  EXPECT_TRUE(close_to(position(hero), {1 + 5 * 0.707, 0, 0}, 0.06));
  EXPECT_EQ(log.landings.at(0).fallen, 5);

  jump(hero, kRun, false);
  EXPECT_EQ(correction(hero), "unable");
  EXPECT_EQ(blames(), Reasons{});
}

TEST_F(Jumps, AMoveInTheAirOrOnAnotherFloorIsFlying) {
  bridge(1, 10, 2.5, 3);
  const EntityId under = spawn(blue);
  const EntityId over = spawn(blue, {5, 3, 0});
  run_to(at(1000));
  EXPECT_EQ(walk(under, {2, 3, 0}, at(1000)), "flying");
  EXPECT_EQ(walk(over, {6, 0, 0}, at(1000)), "flying");
  EXPECT_EQ(walk(under, {0, 1.5, 0}, at(1000)), "flying");

  EXPECT_EQ(position(under), Vec3{});
  EXPECT_EQ(position(over), (Vec3{5, 3, 0}));
  EXPECT_EQ(blames(), (Reasons{"flying", "flying", "flying"}));
}

TEST_F(Jumps, AnEngineThatFollowsTheTrueSlopeIsNotFlying) {
  map.max_step = 1.5;
  for (int x = 0; x < 10; ++x) raise(x, x + 1, 1.5F * static_cast<float>(x));
  const EntityId hero = spawn(blue);

  // Each cell has the height of its low side, so the slope is up to 1.5 m above it.
  for (int step = 1; step < 90; ++step) {
    run_to(at(step * 100));
    ASSERT_EQ(walk(hero, {step * 0.1, step * 0.15, 0}, world().now()), "accepted") << step;
  }
  EXPECT_EQ(position(hero).y, 12);
}

TEST_F(Jumps, ASecondJumpOrAMoveInTheAirIsBlamedAndTheFirstGoesOn) {
  const EntityId twice = spawn(blue);
  const EntityId steers = spawn(blue);
  jump(twice);
  jump(steers);
  run_to(at(400));
  jump(twice);
  walk(steers, {.x = 2}, at(400));
  EXPECT_EQ(blames(), (Reasons{"flying", "flying"}));

  run_to(at(800));
  for (const EntityId each : {twice, steers}) {
    EXPECT_EQ(world().control(each).body, each);
    EXPECT_TRUE(close_to(world().control(each).pose.position, {.x = 4}));
  }
}

TEST_F(Jumps, AJumpFasterThanAWalkIsBlamedUnlessASlowExplainsIt) {
  const EffectId chill = add(Effect{.duration = 60s, .slow = 0.5});
  const EntityId cheat = spawn(blue);
  const EntityId slowed = spawn(blue);
  jump(cheat, {.x = 5.01});
  jump(cheat, {.x = std::nan("")});

  Jump late = jump_of(slowed, {}, kRun, at(600));
  apply({}, slowed, chill);
  run_to(at(600));
  send(slowed, late);
  EXPECT_EQ(correction(slowed), "slowed");
  EXPECT_EQ(position(cheat), Vec3{});
  EXPECT_EQ(blames(), (Reasons{"too_fast", "bad_value"}));
}

TEST_F(Jumps, TheRootedTheStunnedAndRidersStayDown) {
  const EffectId root = add(Effect{.tags = tags_of({kRoot}), .duration = 1s});
  const EffectId stun = add(Effect{.tags = tags_of({kStun}), .duration = 1s});
  const EntityId rooted = spawn(blue);
  const EntityId stunned = spawn(blue);
  const EntityId driver = spawn(blue);
  const EntityId cart = spawn(wagon);
  apply({}, rooted, root);
  apply({}, stunned, stun);
  send(driver, Board{cart});

  for (const EntityId each : {rooted, stunned, driver}) jump(each);
  for (const EntityId each : {rooted, stunned, cart}) EXPECT_EQ(motion(each), MotionState::idle);
  EXPECT_EQ(motion(driver), MotionState::ride);
  EXPECT_EQ(blames(), Reasons{});
}

TEST_F(Jumps, AStunOrARootInTheAirLetsTheBodyLandWhereItWouldHave) {
  const EffectId root = add(Effect{.tags = tags_of({kRoot}), .duration = 100ms});
  const EffectId stun = add(Effect{.tags = tags_of({kStun}), .duration = 100ms});
  const EntityId rooted = spawn(blue);
  const EntityId stunned = spawn(blue);
  jump(rooted);
  jump(stunned);
  run_to(at(200));
  apply({}, rooted, root);
  apply({}, stunned, stun);
  EXPECT_EQ(motion(stunned), MotionState::fall);

  run_to(at(600));
  for (const EntityId each : {rooted, stunned}) {
    EXPECT_TRUE(close_to(position(each), {3, 1.2, 0}));
    EXPECT_FALSE(world().control(each).body);
  }
  run_to(at(800));
  for (const EntityId each : {rooted, stunned}) EXPECT_TRUE(close_to(world().control(each).pose.position, {.x = 4}));
}

TEST_F(Jumps, OneKilledOrKnockedOverAChasmEndsOnAFloor) {
  raise(1, 3, 0, GridMap::kVoid);
  raise(3, 20, -1);
  const EntityId killed = spawn(blue);
  const EntityId knocked = spawn(blue);
  jump(killed);
  jump(knocked);
  run_to(at(400));
  world().perform({{}, killed, deed::Deal{.amount = 100}});
  shove(knocked, 6, 300ms);

  run_to(at(2000));
  EXPECT_EQ(position(killed).y, -1);
  EXPECT_TRUE(close_to(position(knocked), {8, -1, 0}, 1e-6));
  EXPECT_NEAR(log.landings.at(0).fallen, 2.6, 1e-6);
}

TEST_F(Jumps, AGateThatClosesAheadOfAJumpDropsTheBodyBeforeIt) {
  terrain = GridTerrain{terrain, {{.key = "gate", .at = {.x = 3.5}, .size = {1, 4, 4}, .closed = false}}};
  const EntityId hero = spawn(blue);
  jump(hero);
  run_to(at(400));
  world().perform({.deed = deed::SetBlocker{"gate", true}});

  run_to(at(600));
  EXPECT_TRUE(close_to(position(hero), {2, 1.2, 0}));
  run_to(at(800));
  EXPECT_TRUE(close_to(world().control(hero).pose.position, {.x = 2}));
}

TEST_F(Jumps, InTheAirOnlyWhatNeedsNoStillnessIsCastAndJumpingEndsTheRest) {
  const SkillId instant = add(Skill{});
  const SkillId still = add(Skill{.cast_time = 1s});
  const SkillId running = add(Skill{.cast_time = 1s, .moving_ends = false});
  const EntityId hero = spawn(blue);
  send(hero, Cast{.skill = still, .stamp = at(0)});
  jump(hero);
  EXPECT_EQ(action(hero), ActionState::none);

  run_to(at(100));
  EXPECT_EQ(send(hero, Cast{.skill = still, .stamp = at(100)}), "interrupted");
  EXPECT_EQ(send(hero, Cast{.skill = instant, .stamp = at(100)}), "accepted");
  EXPECT_EQ(send(hero, Cast{.skill = running, .stamp = at(100)}), "accepted");
  EXPECT_EQ(motion(hero), MotionState::jump);
}

TEST_F(Jumps, AKnockbackCarriesABodyOverALedgeAndItsSourceGetsTheKill) {
  raise(-10, 3, 10);
  rules.jumping.fall_damage = 0.2;
  const EntityId victim = spawn(blue, {.y = 10});
  shove(victim, 4, 400ms);

  // Three quarters of the way at half time, and then a second's fall.
  run_to(at(100));
  EXPECT_TRUE(close_to(position(victim), {1.75, 10, 0}, 0.02));
  run_to(at(700));
  EXPECT_EQ(motion(victim), MotionState::fall);
  EXPECT_TRUE(close_to(position(victim), {4, 7.5, 0}, 0.15));
  run_to(at(1250));
  EXPECT_TRUE(close_to(position(victim), {.x = 4}, 0.01));
  EXPECT_EQ(world().archetype(log.deaths.at(0).killer), red);
}

TEST_F(Jumps, AGameCanKeepKnockbacksFromGoingOverLedges) {
  raise(-10, 3, 10);
  rules.jumping.knock_over_ledges = false;
  const EntityId victim = spawn(blue, {.y = 10});
  shove(victim, 4, 400ms);
  run_to(at(2000));
  EXPECT_TRUE(close_to(position(victim), {3, 10, 0}, 0.01));
}

TEST_F(Jumps, OnlyTheMetresPastTheSafeFallHurt) {
  raise(-10, 1, 8);
  raise(20, 21, 5);
  rules.jumping.fall_damage = 0.1;
  const EntityId hurt = spawn(blue, {0.9, 8, 0});
  const EntityId safe = spawn(blue, {20.9, 5, 0});
  jump(hurt, kRun, false);
  jump(safe, kRun, false);
  run_to(at(2000));
  EXPECT_EQ(health(hurt), 70);
  EXPECT_EQ(health(safe), 100);
}

TEST_F(Jumps, AMoveThatArrivesBeforeTheServersCopyHasLandedIsAcceptedAndCharged) {
  const EntityId hero = spawn(blue);
  run_to(at(900));
  send(hero, jump_of(hero, {}, kRun, at(0)));
  EXPECT_EQ(walk(hero, {.x = 4.5}, at(900)), "accepted");
  EXPECT_EQ(world().conduct(hero).move_error, 900ms);
  EXPECT_EQ(log.landings.size(), 1);

  // The time of a jump cannot also be walked.
  run_to(at(1800));
  send(hero, jump_of(hero, {.x = 4.5}, kRun, at(900)));
  EXPECT_EQ(walk(hero, {.x = 9.2}, at(1800)), "too_fast");
}

TEST_F(Jumps, AClientThatForesawAnotherEndLosesTheBodyUntilItLands) {
  const EntityId hero = spawn(blue);
  Jump wishful = jump_of(hero, {}, kRun, at(0));
  wishful.end->place.x = 9;
  send(hero, wishful);
  EXPECT_EQ(correction(hero), "diverged");
  EXPECT_FALSE(world().control(hero).body);

  run_to(at(800));
  EXPECT_TRUE(close_to(world().control(hero).pose.position, {.x = 4}));
  EXPECT_EQ(blames(), Reasons{});
}

struct ForgedJumps : Jumps {
  /// Sends one jump, dash or step. Returns false if it would rather wait.
  bool forge(EntityId forger, Random& random) {
    const Control control = world().control(forger);
    if (std::exchange(epoch, control.epoch) != control.epoch) {
      place = control.pose.position;
      stamp = world().now();
    }
    // Mostly it keeps to what can be accepted, or it would get nowhere.
    if (!control.body || (stamp + 100ms > world().now() && random.below(50) != 0)) return false;

    stamp = std::max(stamp, world().now() - Millis{random.below(20) != 0 ? 1000 : random.below(1200)});
    if (random.below(20) == 0) stamp -= Millis{random.below(500)};

    const auto kind = random.below(3);
    if (kind == 0) send(forger, jump_of(forger, place, kRun, stamp));
    if (kind == 1) {
      const Lead lead{epoch, stamp, {place + Vec3{.x = 2}, stamp + 400ms}};
      send(forger, Cast{.skill = dash, .yaw = std::numbers::pi / 2, .stamp = stamp, .lead = lead});
    }
    const Millis time = std::array{800ms, 400ms, 100ms}.at(kind);
    place.x += static_cast<double>(time.count()) / 200;
    stamp += time;
    if (kind == 2) walk(forger, place, stamp);
    return true;
  }

  /// At exactly its walking speed, so any gain is one of time.
  SkillId dash = add(Clip{400ms, {{0ms, {}}, {400ms, {.z = 2}}}});
  std::uint32_t epoch = 0;
  Time stamp;
  Vec3 place;
};

TEST_F(ForgedJumps, NoWayOfStampingJumpsDashesAndMovesLeadsRealTimeByMoreThanTheWindow) {
  lag.window = 1s;

  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    Random random{seed};
    const EntityId forger = spawn(blue);
    const Time began = world().now();
    const auto ahead = [&] { return position(forger).x * 200 - static_cast<double>((world().now() - began).count()); };
    epoch = 0;
    // The least that it has been ahead of a lawful runner.
    double least = 0;

    while (world().now() < began + 20s) {
      run_to(world().now() + Millis{random.below(random.below(20) == 0 ? 2000 : 300)});
      least = std::min(least, ahead());
      for (auto burst = random.below(4); burst > 0 && forge(forger, random); --burst) {
        ASSERT_LE(ahead() - least, 1011) << "seed " << seed;
      }
    }
    EXPECT_GT(position(forger).x, 20) << "seed " << seed;
    world().despawn(forger);
  }
}

}  // namespace
}  // namespace fray::testing
