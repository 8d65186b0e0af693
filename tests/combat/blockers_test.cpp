#include <stdexcept>

#include "combat/castle.hpp"

namespace fray::testing {
namespace {

struct Gates : CastleTest {
  EntityId spawn_keeper() { return world().spawn({.archetype = red, .home = {{11, 0, 0}}, .keeps = kGate}); }
};

TEST_F(Gates, SwitchingChangesWalksAndSightAtOnceAndOnlyInItsOwnWorld) {
  const SkillId shot = add_damage(10);
  const EntityId outside = spawn(blue, {9, 0, 0});
  const EntityId inside = spawn(red, {15, 0, 0});
  run(1s);
  EXPECT_EQ(send(outside, Cast{.skill = shot, .target = inside}), "out_of_sight");
  EXPECT_EQ(walk(outside, {13, 0, 0}, at(1000)), "wall");
  EXPECT_EQ(blames(), std::vector<std::string_view>{"wall"});

  set_gate(false);
  run(1s);
  EXPECT_EQ(send(outside, Cast{.skill = shot, .target = inside}), "accepted");
  EXPECT_EQ(walk(outside, {13, 0, 0}, at(2000)), "accepted");
  EXPECT_TRUE(terrain.closed(kGate));
  EXPECT_THROW(world().perform({.deed = deed::SetBlocker{"door"}}), std::invalid_argument);
}

TEST_F(Gates, AKeeperHoldsItShutWhileItLives) {
  const SkillId blow = add_damage(100);
  const EntityId keeper = spawn_keeper();
  EXPECT_EQ(world().keeper(kGate), keeper);
  EXPECT_THROW(spawn_keeper(), std::invalid_argument);

  EXPECT_EQ(send(spawn(blue, {5, 0, 0}), Cast{.skill = blow, .target = keeper}), "accepted");
  run(4999ms);
  EXPECT_FALSE(closed());
  run(1ms);
  EXPECT_TRUE(closed());
  EXPECT_EQ(position(keeper), (Vec3{11, 0, 0}));

  world().despawn(keeper);
  EXPECT_FALSE(closed());
  EXPECT_FALSE(world().keeper(kGate));
}

TEST_F(Gates, NothingMovesAKeeper) {
  const EffectId fear = add(Effect{.key = "fear", .tags = tags_of({kFear}), .duration = 2s});
  const EntityId keeper = spawn_keeper();
  const EntityId foe = spawn(blue, {8, 0, 0});
  set_gate(false);

  for (const Deed& deed : std::vector<Deed>{deed::Knockback{3, 100ms}, deed::Pull{1, 100ms}, deed::Blink{2},
                                            deed::Rush{}, deed::Teleport{}, deed::Apply{fear}}) {
    world().perform({foe, keeper, deed});
    run(1s);
    EXPECT_EQ(position(keeper), (Vec3{11, 0, 0}));
  }
}

TEST_F(Gates, WhoeverIsCaughtInsideIsSetDownOnTheNearerSide) {
  set_gate(false);
  const EntityId west = spawn(blue, {10.4, 0, 1.9});
  const EntityId east = spawn(wagon, {11.6, 0, 0});
  const EntityId above = spawn(blue, {11, 4, 0});

  set_gate(true);
  EXPECT_TRUE(close_to(position(west), {9.7, 0, 1.9}, 0.3));
  EXPECT_TRUE(close_to(position(east), {12.3, 0, 0}, 0.3));
  EXPECT_EQ(position(above), (Vec3{11, 4, 0}));
}

TEST_F(Gates, NobodySpawnsRespawnsOrTeleportsIntoOne) {
  const EntityId spawned = spawn(blue, {10.4, 0, 0});
  EXPECT_LT(position(spawned).x, 10);

  world().teleport(spawned, {{11.6, 0, 0}});
  EXPECT_GT(position(spawned).x, 12);

  world().perform({.target = spawned, .deed = deed::Deal{.amount = 100}});
  run(5s);
  EXPECT_LT(position(spawned).x, 10);
  EXPECT_LT(position(world().spawn({.archetype = blue, .at = Vec3{10.4, 0, 0}})).x, 10);
}

TEST_F(Gates, AMoveThatWasOnItsWayIsUndoneWithoutBlameButOnlyOnce) {
  set_gate(false);
  const EntityId runner = spawn(blue, {9, 0, 0});
  run(1s);
  const Move late = move_of(runner, {13, 0, 0}, at(1000));

  set_gate(true);
  send(runner, late);
  EXPECT_EQ(position(runner), (Vec3{9, 0, 0}));
  EXPECT_GT(world().control(runner).epoch, late.epoch);
  EXPECT_TRUE(blames().empty());

  run(1s);
  EXPECT_EQ(walk(runner, {13, 0, 0}, at(2000)), "wall");
  EXPECT_EQ(blames().size(), 1U);
}

TEST_F(Gates, AKnockbackInFlightEndsAtAGateThatCloses) {
  set_gate(false);
  const EntityId flung = spawn(blue, {2, 0, 0});
  world().perform({spawn(red, {}), flung, deed::Knockback{14, 1s}});
  run(100ms);

  set_gate(true);
  EXPECT_EQ(motion(flung), MotionState::knockback);
  run(1s);
  EXPECT_TRUE(close_to(position(flung), {10, 0, 0}, 0.05));
}

TEST_F(Gates, AProjectileIsStoppedByAGateThatClosesAheadOfItAndNotBehind) {
  std::vector<SkillId> shots;
  for (const bool homing : {true, false}) {
    shots.push_back(add_damage(10));
    rules.skills[shots.back()].steps[0].projectile = Projectile{.speed = 10, .homing = homing, .range = 30};
  }
  const EntityId mark = spawn(red, {18, 0, 0});

  for (const SkillId shot : shots) {
    for (const Millis wait : {500ms, 1500ms}) {
      set_gate(false);
      const std::int64_t before = health(mark);
      ASSERT_EQ(send(spawn(blue, {}), Cast{.skill = shot, .target = mark}), "accepted");
      run(wait);
      set_gate(true);
      run(3s);
      EXPECT_EQ(before - health(mark), wait == 500ms ? 0 : 10);
    }
  }
}

TEST_F(Gates, AnNpcStopsWhenItsWayClosesAndGoesOnWhenItOpens) {
  const ArchetypeId hound = add_hound(0);
  set_gate(false);
  const EntityId prey = spawn(blue, {18, 0, 0});
  const EntityId npc = spawn(hound, {});
  world().perform({prey, npc, deed::Threaten{1}});
  run(500ms);

  set_gate(true);
  run(2s);
  EXPECT_LT(position(npc).x, 3);

  set_gate(false);
  run(200ms);
  EXPECT_EQ(motion(npc), MotionState::move);
  run(4s);
  EXPECT_LT(health(prey), 100);
}

TEST_F(Gates, AnNpcAtRestNoticesWhomAnOpeningGateShows) {
  const ArchetypeId hound = add_hound(10);
  const EntityId npc = spawn(hound, {14, 0, 0});
  const EntityId prey = spawn(blue, {8, 0, 0});
  run(1s);
  EXPECT_FALSE(world().victim(npc));

  set_gate(false);
  run(300ms);
  EXPECT_EQ(world().victim(npc), prey);
}

}  // namespace
}  // namespace fray::testing
