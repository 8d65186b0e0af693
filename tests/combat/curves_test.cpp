// The curves that skills start: knockbacks, knock-ups and dashes.
#include <utility>

#include "combat/arena.hpp"

namespace fray::testing {
namespace {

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

}  // namespace
}  // namespace fray::testing
