// How an NPC gives up a fight, and comes back from one.
#include <utility>

#include <fray/combat/random.hpp>

#include "combat/wilds.hpp"

namespace fray::testing {
namespace {

TEST_F(Npcs, PastItsLeashItWalksBackUntouchableAndIsReset) {
  mind(wolf).leash = 20;
  Skill costly = bolt(600s);
  costly.costs = {{mana, 60}};
  teach(costly);
  const EffectId frenzy = add(Effect{});
  const EntityId npc = world().spawn({.archetype = wolf, .home = {{.x = 100}}, .yaw = 1});
  const EntityId ann = spawn(blue, {.x = 130});
  hurt(ann, npc, 300);
  apply(ann, npc, curse);
  apply(npc, npc, frenzy);
  order({}, npc, deed::SetPhase{2});
  order({}, npc, deed::Remember{"adds", 1});
  const EntityId add = pet_of(npc);

  wait(5s);
  EXPECT_EQ(mana_of(npc), 40);
  hurt(ann, npc, 300);
  apply(ann, npc, stun);
  order(ann, npc, deed::Knockback{5, 1s});
  order(ann, npc, deed::Taunt{3s});
  EXPECT_EQ(health(npc), 700);
  EXPECT_EQ(motion(npc), MotionState::move);
  EXPECT_TRUE(world().threats(npc).empty());

  wait(5s);
  EXPECT_TRUE(close_to(position(npc), {.x = 100}));
  EXPECT_EQ(world().pose(npc).yaw, 1);
  EXPECT_EQ(health(npc), 1000);
  EXPECT_EQ(mana_of(npc), 100);
  EXPECT_TRUE(world().effects(npc).empty());
  EXPECT_TRUE(world().cooldowns(npc).skills.empty());
  EXPECT_EQ(world().phase(npc), 1U);
  EXPECT_FALSE(world().facts().recall(npc, "adds"));
  EXPECT_FALSE(world().exists(add));

  hurt(ann, npc, 300);
  EXPECT_EQ(health(npc), 700);
  EXPECT_EQ(victim_of(npc), ann);
}

TEST_F(Npcs, ItGivesUpAfterFiveSecondsOnAVictimThatIsOutOfReachOrHiddenOrOutOfATurretsLeash) {
  const Ids pack{spawn(hound), spawn(hound, {.x = 100}), spawn(hound, {.x = 200})};
  const Ids raid{spawn(blue, {.x = -15}), spawn(blue, {.x = 110}), spawn(blue, {.x = 250})};
  apply(raid[1], raid[1], stealth);
  give(pack[2], kSpeed, -5);
  for (std::size_t index = 0; index < pack.size(); ++index) hurt(raid[index], pack[index], 10);

  wait(4900ms);
  for (const EntityId npc : pack) EXPECT_EQ(health(npc), 990);
  wait(2s);
  for (const EntityId npc : pack) EXPECT_EQ(health(npc), 1000);
}

TEST_F(Npcs, WithNobodyLeftItReturnsToItsPatrol) {
  const EntityId npc = world().spawn({.archetype = wolf, .home = {{.x = 100}}, .patrol = {{.x = 120}}});
  const EntityId ann = spawn(blue, {.x = 110, .z = 9});
  wait(8s);
  ASSERT_EQ(victim_of(npc), ann);
  hurt(ann, npc, 10);
  world().despawn(ann);
  wait(12s);
  EXPECT_EQ(health(npc), 1000);
  EXPECT_TRUE(close_to(position(npc), {.x = 120}));
}

TEST_F(Npcs, WhenItsVictimDiesItTurnsToAnEnemyNearbyWithoutAReset) {
  const EntityId npc = spawn(wolf);
  const EntityId ann = spawn(blue, {.x = 2});
  const EntityId bob = spawn(blue, {.x = 6});
  hurt(ann, npc, 10);
  wait(1s);
  hurt(npc, ann, 1e6);
  wait(1s);
  EXPECT_EQ(victim_of(npc), bob);
  EXPECT_EQ(health(npc), 990);
}

TEST_F(Npcs, OneWithNoWayBackIsPutHome) {
  const EntityId npc = spawn(hound);
  const EntityId ann = spawn(blue, {.x = 5});
  hurt(ann, npc, 10);
  wait(1s);
  put(npc, {.x = -15});
  world().despawn(ann);
  wait(1s);
  EXPECT_TRUE(close_to(position(npc), {}));
  EXPECT_EQ(health(npc), 1000);
}

TEST_F(Npcs, ItRespawnsAtHomeWithNoGrudgeAndPatrolsAndFightsAgain) {
  const EntityId npc = world().spawn({.archetype = wolf, .home = {{.x = 100}}, .patrol = {{.x = 96}}});
  const EntityId ann = spawn(blue, {.x = 120});
  hurt(ann, npc, 10);
  wait(2s);
  hurt(ann, npc, 1e6);
  wait(5s);
  EXPECT_TRUE(close_to(position(npc), {.x = 100}));
  wait(3s);
  EXPECT_TRUE(close_to(position(npc), {.x = 96}));
  put(ann, {.x = 90});
  wait(200ms);
  EXPECT_EQ(victim_of(npc), ann);
}

TEST_F(Npcs, AScriptHearsEachMomentAndItsPhaseCountsBeforeTheNextCast) {
  mind(wolf).script = ScriptId{};
  mind(wolf).tactics[0].phases = {1};
  const SkillId nova = teach(bolt(60s), {.phases = {2}});
  std::vector<std::pair<Moment, EntityId>> told;
  hooks.on_moment = [&](Moment moment, EntityId npc, EntityId other, Facts& facts, std::vector<Order>& orders) {
    if (told.empty() || told.back().first != moment) told.emplace_back(moment, other);
    if (moment == Moment::think && facts.health(npc) <= 500) orders.push_back({npc, npc, deed::SetPhase{2}});
    return true;
  };
  const EntityId npc = spawn(wolf);
  const EntityId ann = spawn(blue, {.x = 2});
  hurt(ann, npc, 500);
  wait(1s);
  EXPECT_EQ(hits_of(nova).size(), 1U);
  EXPECT_TRUE(hits_of(bite).empty());

  hurt(npc, ann, 1e6);
  wait(1s);
  const EntityId bob = spawn(blue, {.x = 20});
  hurt(bob, npc, 1e6);
  using enum Moment;
  EXPECT_EQ(told, (std::vector<std::pair<Moment, EntityId>>{{engage, ann}, {think, ann}, {reset, {}}, {die, bob}}));
}

TEST_F(Npcs, WhateverIsDoneToAPackItEndsWholeAndReadyToFightOnceLeftAlone) {
  mind(wolf).leash = 12;
  mind(wolf).assist = 5;
  teach(bolt(4s, 1s), {.target = Target::random});
  const std::vector<Deed> deeds{
      deed::Apply{stun},       deed::Apply{root},          deed::Apply{fear}, deed::Knockback{9, 900ms},
      deed::KnockUp{2, 600ms}, deed::Deal{.amount = 400},  deed::Taunt{2s},   deed::Summon{hound},
      deed::Revive{},          deed::Teleport{{{.x = 33}}}};
  Random random{5};
  for (int round = 0; round < 20; ++round) {
    Ids cast(8);
    for (std::size_t index = 0; index < cast.size(); ++index)
      cast[index] =
          world().spawn({.archetype = index < 5 ? wolf : blue, .home = {{.x = 20}, 20}, .wanders = index < 2});
    for (int turn = 0; turn < 150; ++turn) {
      const EntityId source = cast[5 + random.below(3)];
      const EntityId target = cast[random.below(8)];
      order(source, target, deeds[random.below(deeds.size())]);
      wait(Millis{random.below(400)});
    }

    for (const EntityId player : std::span{cast}.subspan(5)) world().despawn(player);
    wait(30s);
    for (const EntityId npc : std::span{cast}.first(5)) {
      EXPECT_EQ(health(npc), 1000) << round;
      const EntityId ann = spawn(blue, position(npc));
      wait(200ms);
      EXPECT_EQ(victim_of(npc), ann) << round;
      world().despawn(ann);
      world().despawn(npc);
      wait(10s);
    }
  }
}

}  // namespace
}  // namespace fray::testing
