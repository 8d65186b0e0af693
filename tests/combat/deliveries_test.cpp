// How a skill reaches its targets, and how it moves or raises them.
#include <algorithm>

#include "combat/skills.hpp"

namespace fray::testing {
namespace {

// ---- Projectiles, chains and areas ----

// Case D4.
TEST_F(Skills, ProjectileKeepsTheDamageOfItsLaunchAndOutlivesItsCaster) {
  const SkillId bolt =
      add_step(enemy, {.projectile = Projectile{.speed = 10}, .amount = Amount{.power = attack, .percent = 1}});
  for (const bool removed : {false, true}) {
    const Time start = world().now();
    face_off();
    give(hero, attack, 100);
    cast(bolt);
    run_to(start + 400ms);
    give(hero, attack, 100);
    order(hero, deed::Deal{.amount = 500});
    if (removed) world().despawn(hero);

    run_to(start + 999ms);
    EXPECT_EQ(health(foe), 500);
    run_to(start + 1s);
    EXPECT_EQ(health(foe), 400);
    EXPECT_EQ(log.hits.back().source, hero);
  }
}

// Case D4.
TEST_F(Skills, CasterWhoDiesBeforeTheCastTimeEndsLaunchesNothing) {
  const SkillId bolt =
      add(Skill{.cast_time = 2s, .aim = enemy, .range = 20, .steps = {{.projectile = Projectile{}, .amount = kTen}}});
  face_off();
  cast(bolt);
  run_to(at(1500));
  order(hero, deed::Deal{.amount = 500});
  run_to(at(9000));

  EXPECT_EQ(health(foe), 500);
  EXPECT_TRUE(log.strikes.empty());
}

TEST_F(Skills, HomingProjectileFollowsItsTargetOverAWallButGivesUpALongChase) {
  const SkillId bolt = add_step(enemy, {.projectile = Projectile{.speed = 10}, .amount = kTen});
  for (const double x : {35, 135}) {
    face_off(15, 25);
    cast(bolt);
    world().teleport(foe, {{.x = x}});
  }
  run_to(at(60'000));

  EXPECT_EQ(times(), Numbers{2000});
}

TEST_F(Skills, HomingProjectileWhoseTargetDiesHidesOrLeavesBurstsWhereItWasLastSeen) {
  const SkillId bomb = add_step(enemy, {.projectile = Projectile{.speed = 10}, .shape = kBall, .amount = kTen});
  rules.archetypes[red].respawn.reset();
  const EntityId bystander = spawn(red, {.x = 12});

  for (int fate = 0; fate < 3; ++fate) {
    face_off();
    cast(bomb);
    world().teleport(foe, {{.x = 20}});
    if (fate == 0) order(foe, deed::Deal{.amount = 500});
    if (fate == 1) apply(foe, foe, stealth);
    if (fate == 2) world().despawn(foe);

    run_to(world().now() + 999ms);
    log.hits.clear();
    run_to(world().now() + 3s);
    EXPECT_EQ(targets(), Ids{bystander}) << fate;
  }
}

TEST_F(Skills, StraightProjectilePiercesThoseOnItsLineInOrderAndPassesFriends) {
  const SkillId arrow = add_step(self, {.projectile = Projectile{20, false, 25, 1, 1}, .amount = kTen});
  face_off();
  const EntityId first = spawn(red, {5, 0, 0.9});
  spawn(red, {7, 0, 1.1});
  spawn(blue, {.x = 3});
  spawn(red, {.x = 15});
  apply(foe, foe, stealth);
  cast(arrow);
  run_to(at(9000));

  ASSERT_EQ(targets(), (Ids{first, foe}));
  // It reaches the foe's edge after 9.5 m, and is looked at every 25 ms.
  EXPECT_GE(log.hits[1].time, at(475));
  EXPECT_LE(log.hits[1].time, at(500));
}

TEST_F(Skills, StraightProjectileMissesOneWhoStepsAsideAndEndsAtAWallOrItsRange) {
  const SkillId arrow = add_step(self, {.projectile = Projectile{20, false, 25, 1, UINT32_MAX}, .amount = kTen});
  face_off(10, 20);
  const Ids reached{spawn(red, {.x = 29}), spawn(red, {.x = 125.4})};
  spawn(red, {.x = 31.2});
  spawn(red, {.x = 125.6});
  cast(arrow);
  send(spawn(blue, {.x = 100}), Cast{.skill = arrow, .yaw = kEast});
  run_to(at(300));
  walk(foe, {20, 0, 1.5}, at(300));
  run_to(at(9000));

  EXPECT_EQ(targets(), reached);
}

TEST_F(Skills, StraightProjectileWithAShapeBurstsOnTheNearSideOfAWall) {
  const SkillId rocket = add_step(self, {.projectile = Projectile{20, false, 25}, .shape = kBall, .amount = kTen});
  face_off(20, 32);
  const EntityId beside = spawn(red, {29, 0, 2});
  cast(rocket);
  run_to(at(9000));

  EXPECT_EQ(targets(), Ids{beside});
  EXPECT_EQ(times(), Numbers{500});
}

TEST_F(Skills, ChainJumpsToTheNearestNotYetReachedAndWeakensEachTime) {
  const SkillId lightning = add_step(enemy, {.chain = Chain{2, 5, 0.5}, .amount = Amount{.flat = 80}});
  face_off();
  const EntityId third = spawn(red, {.x = 16});
  const EntityId second = spawn(red, {.x = 12});
  spawn(red, {.x = 18});
  spawn(blue, {.x = 11});
  cast(lightning);

  EXPECT_EQ(targets(), (Ids{foe, second, third}));
  EXPECT_EQ(amounts(), (Numbers{80, 40, 20}));
}

TEST_F(Skills, ChainNeverJumpsThroughAWallPastItsRangeOrToTheHidden) {
  const SkillId lightning = add_step(enemy, {.chain = Chain{9, 5}, .amount = kTen});
  face_off(20, 29);
  spawn(red, {.x = 32});
  spawn(red, {.x = 23});
  const EntityId rogue = spawn(red, {.x = 28});
  apply(rogue, rogue, stealth);
  cast(lightning);

  EXPECT_EQ(targets(), Ids{foe});
}

TEST_F(Skills, GroundAreaLandsEachPeriodOnWhoeverIsInItAndOutlivesItsCaster) {
  const SkillId blaze = add_step(point, {.area = GroundArea{3s, 1s}, .shape = kBall, .amount = kTen});
  face_off();
  const EntityId latecomer = spawn(red, {.x = 20});
  cast_toward(10, blaze);
  const EntityId area = world().entities().back();
  ASSERT_NE(world().zone(area), nullptr);
  EXPECT_EQ(send(foe, Cast{.skill = blaze, .point = {.x = 10}}), "accepted");
  world().despawn(hero);

  run_to(at(1500));
  world().teleport(foe, {{.x = 20}});
  world().teleport(latecomer, {{.x = 10}});
  run_to(at(3000));
  EXPECT_FALSE(world().exists(area));
  run_to(at(9000));
  EXPECT_EQ(targets(), (Ids{foe, latecomer, latecomer}));
  EXPECT_EQ(times(), (Numbers{1000, 2000, 3000}));
}

TEST_F(Skills, AuraGoesWithItsBearerAndItsGiftFadesFromThoseLeftBehind) {
  const EffectId might = add(Effect{.duration = 1500ms, .modifiers = {{attack, 0, 7, 0}}});
  const EffectId banner = add(Effect{
      .period = 1s, .tick = Step{.shape = kBall, .affects = Step::Affects::allies, .deeds = {deed::Apply{might}}}});
  face_off(0, 1);
  const Ids everyone{spawn(blue, {.x = 2}), spawn(blue, {.x = 20}), foe};
  const auto attacks = [&] {
    std::vector<double> values(everyone.size());
    std::ranges::transform(everyone, values.begin(), [&](EntityId id) { return world().attribute(id, attack); });
    return values;
  };
  apply(hero, hero, banner);

  run_to(at(1000));
  EXPECT_EQ(attacks(), (std::vector<double>{7, 0, 0}));
  world().teleport(hero, {{.x = 19}});
  run_to(at(2500));
  EXPECT_EQ(attacks(), (std::vector<double>{0, 7, 0}));
}

// ---- Movement and revival ----

TEST_F(Skills, ChargeRushesInsideItsOwnLeastRangeAndStrikesOnArrival) {
  const SkillId charge = add(Skill{.channel_time = 500ms,
                                   .aim = enemy,
                                   .min_range = 8,
                                   .range = 25,
                                   .steps = {{.own_deeds = {deed::Rush{20, 2}}}, {.at = 500ms, .amount = kTen}}});
  face_off(0, 12);
  cast(charge);

  run_to(at(250));
  EXPECT_TRUE(close_to(position(hero), {.x = 5}));
  run_to(at(1000));
  EXPECT_TRUE(close_to(position(hero), {.x = 10}));
  EXPECT_EQ(times(), Numbers{500});
}

TEST_F(Skills, BlinkGoesNoFurtherThanItsPointOrItsLengthAndCanGoBackward) {
  const SkillId blink = add_step(point, {.own_deeds = {deed::Blink{8}}});
  const SkillId retreat = add_step(enemy, {.own_deeds = {deed::Blink{-3}}});
  face_off(0, 25);

  cast_toward(5, blink);
  EXPECT_TRUE(close_to(position(hero), {.x = 5}));
  cast_toward(20, blink);
  EXPECT_TRUE(close_to(position(hero), {.x = 13}));
  cast(retreat);
  EXPECT_TRUE(close_to(world().control(hero).pose.position, {.x = 10}));
}

TEST_F(Skills, PullDrawsItsTargetToTheCasterOrAShapesTargetsToItsMiddle) {
  const SkillId hook = add_step(enemy, {.deeds = {deed::Pull{2, 300ms}}});
  const SkillId vortex = add_step(point, {.shape = Shape{.radius = 9}, .deeds = {deed::Pull{1, 300ms}}});
  face_off();

  cast(hook);
  run_to(at(300));
  EXPECT_TRUE(close_to(position(foe), {.x = 2}));
  cast_toward(8, vortex);
  run_to(at(600));
  EXPECT_TRUE(close_to(position(foe), {.x = 7}));
}

TEST_F(Skills, RushBlinkAndPullAllStopAtAWall) {
  const auto blind = [&](const Step& step) {
    return add(Skill{.aim = enemy, .range = 20, .needs_sight = false, .steps = {step}});
  };
  const SkillId pull = blind({.deeds = {deed::Pull{1, 300ms}}});

  for (const SkillId skill : {blind({.own_deeds = {deed::Rush{}}}), blind({.own_deeds = {deed::Blink{20}}}), pull}) {
    face_off(25, 36);
    cast(skill);
    run_to(world().now() + 1s);
    EXPECT_NEAR(position(hero).x, skill == pull ? 25 : 29.99, 0.01);
    EXPECT_NEAR(position(foe).x, skill == pull ? 31.01 : 36, 0.01);
  }
}

TEST_F(Skills, TheRootedCannotBlinkAndTheImmuneAreNotKnocked) {
  const EffectId root = add(Effect{.tags = tags_of({kRoot})});
  const EffectId anchor = add(Effect{.immune = tags_of({kKnock})});
  const SkillId blink = add_step(self, {.own_deeds = {deed::Blink{8}}});
  const SkillId shove = add_step(enemy, {.deeds = {deed::Knockback{4, 300ms}}});
  face_off();
  apply(foe, hero, root);
  apply(foe, foe, anchor);

  EXPECT_EQ(cast(blink), "unable");
  EXPECT_EQ(cast(shove), "accepted");
  EXPECT_EQ(motion(foe), MotionState::idle);
}

TEST_F(Skills, RevivalRaisesADeadFriendWhereItLiesAndCancelsItsRespawn) {
  const SkillId raise = add_step(corpse, {.deeds = {deed::Revive{0.3}}});
  face_off();
  const EntityId fallen = world().spawn({.archetype = blue, .home = {{.x = 100}}, .at = Vec3{.x = 5}});
  EXPECT_EQ(send(hero, Cast{.skill = raise, .target = fallen}), "no_target");
  for (const EntityId victim : {fallen, foe}) order(victim, deed::Deal{.amount = 500});

  EXPECT_EQ(cast(raise), "no_target");
  EXPECT_EQ(send(hero, Cast{.skill = raise, .target = fallen}), "accepted");
  run_to(at(9000));
  EXPECT_EQ(health(fallen), 150);
  EXPECT_EQ(mana_of(fallen), 30);
  EXPECT_TRUE(close_to(position(fallen), {.x = 5}));
}

}  // namespace
}  // namespace fray::testing
