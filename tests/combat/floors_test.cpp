#include <numbers>

#include "combat/castle.hpp"

namespace fray::testing {
namespace {

constexpr double kEastward = std::numbers::pi / 2;

struct Floors : CastleTest {
  SkillId add_step(Skill::Aim aim, Step step) {
    step.amount = Amount{.flat = 10};
    return add(Skill{.aim = aim, .range = 30, .steps = {step}});
  }
  SkillId add_sweep() {
    return add_step(Skill::Aim::self, {.shape = Shape{.kind = Shape::Kind::sector, .radius = 8, .angle = 2}});
  }
};

TEST_F(Floors, ASectorUnderOrBesideALowBridgeMissesOneOnItAndHitsOneBeneath) {
  const SkillId sweep = add_sweep();
  const EntityId above = spawn(red, {-9.8, kDeck, 0});
  const EntityId beneath = spawn(red, {-9.8, 0, 0});

  for (const double x : {-9.95, -15.0})
    EXPECT_EQ(send(spawn(blue, {x, 0, 0}), Cast{.skill = sweep, .yaw = kEastward}), "accepted");
  EXPECT_EQ(health(above), 100);
  EXPECT_EQ(health(beneath), 80);
}

TEST_F(Floors, ASectorOnABridgeMissesOneBeneath) {
  const SkillId sweep = add_sweep();
  const EntityId above = spawn(red, {-7, kDeck, 0});
  const EntityId beneath = spawn(red, {-7, 0, 0});

  send(spawn(blue, {-9, kDeck, 0}), Cast{.skill = sweep, .yaw = kEastward});
  EXPECT_EQ(health(above), 90);
  EXPECT_EQ(health(beneath), 100);
}

TEST_F(Floors, MeleeDoesNotReachARampartButAShotInSightDoes) {
  const SkillId shot = add_damage(10);
  const SkillId strike = add_damage(10);
  rules.skills[strike].range = 3;
  const EntityId guard = spawn(red, {10.1, 4, 6});

  EXPECT_EQ(send(spawn(blue, {8, 0, 6}), Cast{.skill = strike, .target = guard}), "out_of_range");
  EXPECT_EQ(send(spawn(blue, {8, 0, 6}), Cast{.skill = shot, .target = guard}), "accepted");
  EXPECT_EQ(send(spawn(blue, {11, 4, 8}), Cast{.skill = strike, .target = guard}), "accepted");
}

TEST_F(Floors, StairsTakeNothingOffARange) {
  const SkillId strike = add_damage(10);
  rules.skills[strike].range = 3;

  // 3 m from its edge and 1.5 m below it, which is 3.35 m in a straight line.
  const EntityId guard = spawn(red, {13.25, 3, 10.5});
  EXPECT_EQ(send(spawn(blue, {16.75, 1.5, 10.5}), Cast{.skill = strike, .target = guard}), "accepted");
}

TEST_F(Floors, AStraightShotClimbsToARampartAndDropsFromIt) {
  const SkillId bolt = add_step(Skill::Aim::point, {.projectile = Projectile{.homing = false, .range = 30}});
  const EntityId guard = spawn(red, {10.3, 4, 6});
  const EntityId archer = spawn(blue, {0, 0, 6});

  send(archer, Cast{.skill = bolt, .point = position(guard)});
  send(guard, Cast{.skill = bolt, .point = position(archer)});
  run(2s);
  EXPECT_EQ(health(guard), 90);
  EXPECT_EQ(health(archer), 90);
}

TEST_F(Floors, AChainAndAGroundAreaStayUnderTheBridge) {
  const SkillId chain = add_step(Skill::Aim::enemy, {.chain = Chain{.jumps = 2}});
  const SkillId fire = add_step(Skill::Aim::point, {.area = GroundArea{1s, 1s}, .shape = Shape{.radius = 4}});
  const EntityId first = spawn(red, {-8, 0, 0});
  const EntityId second = spawn(red, {-8, 0, 3});
  const EntityId above = spawn(red, {-8, kDeck, 1});

  send(spawn(blue, {}), Cast{.skill = chain, .target = first});
  send(spawn(blue, {}), Cast{.skill = fire, .point = {-8, 0, 1}});
  run(2s);
  EXPECT_EQ(health(second), 80);
  EXPECT_EQ(health(above), 100);
}

TEST_F(Floors, NobodyBoardsFromAnotherFloor) {
  const EntityId cart = spawn(wagon, {-8, 0, 0});
  EXPECT_EQ(send(spawn(blue, {-8, kDeck, 1}), Board{.vehicle = cart}), "out_of_sight");
  EXPECT_EQ(send(spawn(blue, {-8, 0, 1}), Board{.vehicle = cart}), "accepted");
}

TEST_F(Floors, SummonsAppearOnTheirOwnersFloor) {
  const ArchetypeId hound = add_hound(0);
  const EntityId owner = spawn(blue, {-8, kDeck, 0});
  world().perform({owner, owner, deed::Summon{.archetype = hound, .count = 4, .limit = 4}});

  ASSERT_EQ(world().entities().size(), 5U);
  for (const EntityId entity : world().entities()) EXPECT_EQ(position(entity).y, kDeck);
}

TEST_F(Floors, AnNpcUnderItsVictimGoesRoundByTheStairs) {
  const ArchetypeId hound = add_hound(0);
  set_gate(false);
  const EntityId guard = spawn(blue, {11, 4, 0});
  const EntityId npc = spawn(hound, {11, 0, 0});

  world().perform({guard, npc, deed::Threaten{1}});
  run(10s);
  EXPECT_EQ(position(npc).y, 4);
  EXPECT_LT(health(guard), 100);
}

TEST_F(Floors, AnNpcNoticesNobodyThroughAFloor) {
  const ArchetypeId hound = add_hound(10);
  const EntityId npc = spawn(hound, {-8, 0, 0});
  spawn(blue, {-8, kDeck, 1});
  run(1s);
  EXPECT_FALSE(world().victim(npc));
}

TEST_F(Floors, APatrolIsNotAtAPlaceThatItIsUnder) {
  const ArchetypeId hound = add_hound(0);
  set_gate(false);
  const EntityId npc = world().spawn({.archetype = hound, .home = {{11, 0, 0}}, .patrol = {{11, 4, 0}}});
  run(30s);
  EXPECT_TRUE(close_to(position(npc), {11, 4, 0}, 0.05));
}

TEST_F(Floors, NobodySpawnsOnARoofARampartOrInAWalledYard) {
  for (int count = 0; count < 300; ++count) {
    const Vec3 place = position(world().spawn({.archetype = red, .home = {{}, 40}}));
    EXPECT_EQ(place.y, 0);
    EXPECT_LT(place.x, 10);
    EXPECT_FALSE(place.x > -17 && place.x < -14 && place.z > 14 && place.z < 17);
  }
}

TEST_F(Floors, AnAreaOnARampartSpawnsNobodyBelowIt) {
  for (int count = 0; count < 50; ++count) {
    EXPECT_EQ(position(world().spawn({.archetype = red, .home = {{11, 4, 0}, 6}})).y, 4);
  }
}

}  // namespace
}  // namespace fray::testing
