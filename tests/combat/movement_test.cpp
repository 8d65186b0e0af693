// The state table, and the moves that clients report.
#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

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

}  // namespace
}  // namespace fray::testing
