// What skills are made of: timelines, waiting, aim, projectiles, chains, areas, movement, builds; and who is blamed.
#include <algorithm>

#include "combat/arena.hpp"

namespace fray::test {
namespace {

using enum Skill::Aim;
using Field = Tweak::Field;
using Ids = std::vector<EntityId>;
using Numbers = std::vector<std::int64_t>;
using Reasons = std::vector<std::string_view>;

constexpr Tag kPotion = 21;
constexpr Amount kTen{.flat = 10};
constexpr Shape kBall{.radius = 3};

/// Everyone has 500 health. The hero is blue, and the foe is red.
struct Skills : ArenaTest {
  Skills() {
    rules.attributes[kMaxHealth].base = 500;
    rules.haste = haste;
  }

  /// An instant skill of one step, with a range of 40 m.
  SkillId add_step(Skill::Aim aim, const Step& step) { return add(Skill{.aim = aim, .range = 40, .steps = {step}}); }

  void face_off(double hero_x = 0, double foe_x = 10) {
    hero = spawn(blue, {.x = hero_x});
    foe = spawn(red, {.x = foe_x});
  }

  void order(EntityId target, const Deed& deed) { world().perform({{}, target, deed}); }
  /// The hero casts at the foe, or eastward, at once and with no lag.
  std::string_view cast(SkillId skill) { return cast_stamped(skill, world().now()); }
  std::string_view cast_stamped(SkillId skill, Time stamp) {
    return send(hero, Cast{.skill = skill, .target = foe, .yaw = kEast, .stamp = stamp});
  }
  std::string_view cast_at(std::int64_t time, SkillId skill) {
    run_to(at(time));
    return cast(skill);
  }
  std::string_view cast_toward(double x, SkillId skill) { return send(hero, Cast{.skill = skill, .point = {.x = x}}); }
  Millis wait() const { return log.verdicts.back().wait; }

  template <class Item = std::int64_t, class Part>
  std::vector<Item> of_hits(Part part) const {
    std::vector<Item> items(log.hits.size());
    std::ranges::transform(log.hits, items.begin(), part);
    return items;
  }
  Numbers times() const {
    return of_hits([](const Hit& hit) { return hit.time.time_since_epoch().count(); });
  }
  Numbers amounts() const { return of_hits(&Hit::amount); }
  Ids targets() const { return of_hits<EntityId>(&Hit::target); }

  AttributeId haste = rules.attributes.add({.key = "haste"});
  SchoolId fire = rules.schools.add({.key = "fire", .tag = kFire});
  EffectId stealth = add(Effect{.duration = 60s, .hidden = true});
  EntityId hero;
  EntityId foe;
};

// ---- Timelines ----

TEST_F(Skills, EachStepLandsAtItsOwnMomentAfterTheCastTime) {
  const SkillId flurry = add(Skill{.cast_time = 500ms,
                                   .channel_time = 1s,
                                   .aim = enemy,
                                   .range = 20,
                                   .steps = {{.amount = Amount{.flat = 1}},
                                             {.at = 200ms, .every = 400ms, .amount = kTen},
                                             {.at = 1s, .amount = Amount{.flat = 50}}}});
  face_off();
  cast(flurry);
  run_to(at(9000));

  EXPECT_EQ(times(), (Numbers{500, 700, 1100, 1500, 1500}));
  EXPECT_EQ(amounts(), (Numbers{1, 10, 10, 10, 50}));
}

TEST_F(Skills, HasteShortensTheCastTheTimelineAndTheGlobalCooldownButNoCooldown) {
  const SkillId beam = add(Skill{.cooldown = 9s,
                                 .global_cooldown = 5s,
                                 .cast_time = 1s,
                                 .channel_time = 2s,
                                 .aim = enemy,
                                 .range = 20,
                                 .steps = {{.every = 1s, .amount = kTen}}});
  const SkillId rite =
      add(Skill{.cast_time = 1s, .hasted = false, .aim = enemy, .range = 20, .steps = {{.amount = kTen}}});
  face_off();
  give(hero, haste, 0.25);
  cast(beam);
  give(hero, haste, 3);

  EXPECT_EQ(world().cooldowns(hero).global, at(4000));
  EXPECT_EQ(cast_at(4000, beam), "cooldown");
  EXPECT_EQ(wait(), 5s);
  cast(rite);
  run_to(at(9000));
  EXPECT_EQ(times(), (Numbers{800, 1600, 2400, 5000}));
}

TEST_F(Skills, ToggleCostsOnceToSwitchOnAndEndsWhenItsUpkeepCannotBePaid) {
  const EffectId flames =
      add(Effect{.period = 1s, .upkeep = {{mana, 20}}, .tick = Step{.shape = kBall, .amount = kTen}});
  const SkillId immolate = add(Skill{.costs = {{mana, 10}}, .toggle = flames});
  face_off(0, 2);
  cast(immolate);
  cast_at(1500, immolate);
  EXPECT_TRUE(world().effects(hero).empty());
  EXPECT_EQ(mana_of(hero), 70);

  cast_at(5000, immolate);
  run_to(at(20'000));
  EXPECT_EQ(times(), (Numbers{1000, 6000, 7000, 8000}));
  EXPECT_EQ(mana_of(hero), 0);
  EXPECT_TRUE(world().effects(hero).empty());
}

TEST_F(Skills, InterruptEndsACastAndLocksItsSchoolAloneWithoutBlame) {
  const SkillId fireball =
      add(Skill{.tags = tags_of({kFire}), .school = fire, .cast_time = 2s, .steps = {{.amount = kTen}}});
  const SkillId scorch = add(Skill{.tags = tags_of({kFire}), .school = fire});
  const SkillId shout = add(Skill{});
  const SkillId kick = add_step(enemy, {.deeds = {deed::Interrupt{4s}}});
  face_off();
  cast(fireball);
  run_to(at(1000));
  send(foe, Cast{.skill = kick, .target = hero});

  ASSERT_EQ(log.interruptions.size(), 1);
  EXPECT_EQ(log.interruptions[0].source, foe);
  EXPECT_EQ(cast(shout), "accepted");
  EXPECT_EQ(cast_at(4999, scorch), "locked_out");
  EXPECT_EQ(wait(), 1ms);
  run_to(at(5000));
  EXPECT_EQ(cast_stamped(scorch, at(4999)), "locked_out");
  EXPECT_EQ(cast(scorch), "accepted");
  EXPECT_EQ(times(), Numbers{});
  EXPECT_EQ(blames(), Reasons{});
}

TEST_F(Skills, InterruptLocksNothingOnTheIdleTheImmuneOrACastThatCannotBeInterrupted) {
  const SkillId fireball = add(Skill{.tags = tags_of({kFire}), .school = fire, .cast_time = 1s});
  const SkillId doom = add(Skill{.tags = tags_of({kFire}), .school = fire, .cast_time = 1s, .interruptible = false});
  const EffectId focus = add(Effect{.immune = tags_of({kInterrupt})});
  face_off();

  order(hero, deed::Interrupt{9s});
  cast(doom);
  order(hero, deed::Interrupt{9s});
  apply(hero, hero, focus);
  EXPECT_EQ(cast_at(1000, fireball), "accepted");
  order(hero, deed::Interrupt{9s});
  EXPECT_EQ(cast_at(2000, fireball), "accepted");
  EXPECT_TRUE(log.interruptions.empty());
}

TEST_F(Skills, SilenceStopsOnlySpellsAndAStunAllButTheUnstoppable) {
  const EffectId hush = add(Effect{.tags = tags_of({kSilence})});
  const EffectId stun = add(Effect{.tags = tags_of({kStun})});
  const SkillId spell = add(Skill{.spell = true});
  const SkillId shout = add(Skill{});
  const SkillId escape =
      add(Skill{.unstoppable = true, .steps = {{.own_deeds = {deed::Remove{stun}, deed::Blink{4}}}}});
  face_off();

  apply(foe, hero, hush);
  EXPECT_EQ(cast(spell), "silenced");
  EXPECT_EQ(cast(shout), "accepted");
  apply(foe, hero, stun);
  EXPECT_EQ(cast(shout), "unable");
  EXPECT_EQ(cast(escape), "accepted");
  EXPECT_TRUE(close_to(position(hero), {.x = 4}));
}

// ---- Waiting ----

TEST_F(Skills, ChargesComeBackOneAfterAnotherAndIdleTimeBanksNoMore) {
  const SkillId jab = add(Skill{.cooldown = 10s, .charges = 2});
  face_off();

  EXPECT_EQ(cast_at(100'000, jab), "accepted");
  EXPECT_EQ(cast_at(101'000, jab), "accepted");
  EXPECT_EQ(cast_at(102'000, jab), "cooldown");
  EXPECT_EQ(wait(), 8s);
  for (const auto& [time, count] : {std::pair{109'999, 0}, {110'000, 1}, {119'999, 1}, {120'000, 2}}) {
    EXPECT_EQ(world().cooldowns(hero).charges(jab, rules.skills[jab], at(time)), count);
  }
  EXPECT_EQ(cast_at(110'000, jab), "accepted");
  EXPECT_EQ(cast_at(119'999, jab), "cooldown");
}

TEST_F(Skills, GroupHoldsBackEveryMemberForTheTimeOfTheOneCast) {
  const SkillId elixir = add(Skill{.cooldown = 60s, .group = Skill::Group{kPotion, 30s}});
  const SkillId tonic = add(Skill{.cooldown = 1s, .charges = 3, .group = Skill::Group{kPotion, 5s}});
  face_off();
  cast(elixir);

  EXPECT_EQ(cast_at(29'999, tonic), "cooldown");
  EXPECT_EQ(cast_at(30'000, tonic), "accepted");
  EXPECT_EQ(cast_at(34'999, tonic), "cooldown");
  EXPECT_EQ(cast_at(35'000, elixir), "cooldown");
  EXPECT_EQ(wait(), 25s);
}

TEST_F(Skills, RechargeShortensASkillsOwnCooldownAndNotItsGroups) {
  const SkillId nova = add(Skill{.cooldown = 20s, .group = Skill::Group{kPotion, 2s}});
  face_off();
  cast(nova);

  order(hero, deed::Recharge{nova, 5s});
  cast(nova);
  EXPECT_EQ(wait(), 15s);
  order(hero, deed::Recharge{nova});
  cast(nova);
  EXPECT_EQ(wait(), 2s);
  EXPECT_EQ(cast_at(2000, nova), "accepted");
}

TEST_F(Skills, ComboIsJudgedBetweenStampsAndFollowsOnlyItsOpener) {
  const SkillId opener = add(Skill{});
  const SkillId other = add(Skill{});
  const SkillId finisher = add(Skill{.combo = Skill::Combo{{opener}, 200ms, 600ms}});
  face_off();
  const auto follow_after = [&](Millis gap, Millis delay) {
    run_to(world().now() + 5s);
    const Time opened = world().now();
    cast(opener);
    run_to(opened + gap + delay);
    return cast_stamped(finisher, opened + gap);
  };

  EXPECT_EQ(cast(finisher), "combo");
  EXPECT_EQ(follow_after(199ms, 200ms), "combo");
  EXPECT_EQ(follow_after(601ms, 0ms), "combo");
  EXPECT_EQ(follow_after(600ms, 1500ms), "accepted");
  EXPECT_EQ(follow_after(200ms, 0ms), "accepted");
  EXPECT_EQ(cast(finisher), "combo");

  cast(opener);
  cast(other);
  run_to(world().now() + 300ms);
  EXPECT_EQ(cast(finisher), "combo");
  EXPECT_EQ(blames(), Reasons{});
}

TEST_F(Skills, OpenerThatNeverGotPastItsCastTimeOpensNothing) {
  const SkillId opener = add(Skill{.cast_time = 1s});
  const SkillId finisher = add(Skill{.combo = Skill::Combo{{opener}, 0s, 3s}});
  face_off();
  cast(opener);
  run_to(at(100));
  walk(hero, {.x = 0.1}, at(100));

  EXPECT_EQ(cast_at(1000, finisher), "combo");
  cast(opener);
  EXPECT_EQ(cast_at(2000, finisher), "accepted");
}

TEST_F(Skills, CrewSharesTheChargesOfAMountedSkill) {
  const SkillId cannon = rules.skills.add({.cooldown = 10s, .charges = 2});
  for (auto& seat : rules.archetypes[wagon].seats) seat.skills = {cannon};
  const EntityId cart = spawn(wagon);
  const Ids crew{spawn(blue), spawn(blue)};
  for (const EntityId rider : crew) send(rider, Board{.vehicle = cart});

  int shots = 0;
  for (int second = 0; second <= 200; ++second) {
    run_to(Time{second * 1s});
    for (const EntityId rider : crew)
      shots += send(rider, Cast{.skill = cannon, .stamp = world().now()}) == "accepted" ? 1 : 0;
  }
  EXPECT_EQ(shots, 2 + 20);
}

// ---- Aim ----

TEST_F(Skills, LeastRangeFacingAndSightEachHaveTheirRefusal) {
  const SkillId shot = add(Skill{.aim = enemy, .min_range = 5, .range = 20, .facing = kEast});
  const SkillId curse = add(Skill{.aim = enemy, .range = 20, .needs_sight = false});
  const auto aim = [&](SkillId skill, Vec3 offset) {
    const Vec3 here{.x = 28};
    return send(spawn(blue, here), Cast{.skill = skill, .target = spawn(red, here + offset)});
  };

  EXPECT_EQ(aim(shot, {.z = 5.4}), "too_close");
  EXPECT_EQ(aim(shot, {.z = 5.5}), "accepted");
  EXPECT_EQ(aim(shot, {-10, 0, 10}), "accepted");
  EXPECT_EQ(aim(shot, {-10, 0, 9}), "not_facing");
  EXPECT_EQ(aim(shot, {.z = -10}), "not_facing");
  EXPECT_EQ(aim(shot, {4, 0, 6}), "out_of_sight");
  EXPECT_EQ(aim(curse, {4, 0, 6}), "accepted");
}

TEST_F(Skills, GunnerCannotShootOutsideItsArcByNamingItselfOrAPointAtItsFeet) {
  const SkillId breath = add(Skill{});
  const SkillId shell = add_step(point, {});
  rules.archetypes[wagon].seats[0] = {.arc = kEast};
  hero = spawn(blue);
  send(hero, Board{.vehicle = spawn(wagon)});

  EXPECT_EQ(send(hero, Cast{.skill = breath, .yaw = 0.7}), "accepted");
  EXPECT_EQ(send(hero, Cast{.skill = breath, .target = hero, .yaw = kEast}), "not_facing");
  EXPECT_EQ(cast_toward(0.001, shell), "not_facing");
}

TEST_F(Skills, CastIsLostIfItEndsWithItsTargetWellOutOfRangeOrBehindAWall) {
  const SkillId bolt = add(Skill{.cast_time = 1s, .aim = enemy, .range = 10, .steps = {{.amount = kTen}}});
  for (const auto& [x, left] : {std::pair{11.6, 490}, {11.4, 500}, {32.0, 500}}) {
    face_off(25, 20);
    cast(bolt);
    world().teleport(foe, {{.x = x}});
    run_to(world().now() + 1s);
    EXPECT_EQ(health(foe), left) << x;
  }
}

TEST_F(Skills, CastAtAPointIsLostIfItsCasterEndsUpFarAway) {
  const SkillId meteor =
      add(Skill{.cast_time = 1s, .aim = point, .range = 10, .steps = {{.shape = kBall, .amount = kTen}}});
  face_off();
  cast_toward(10, meteor);
  world().teleport(hero, {{.x = 400}});
  run_to(at(2000));

  EXPECT_EQ(health(foe), 500);
}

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

// ---- Ranks, talents and gear ----

TEST_F(Skills, HighestRankCountsAndIsPassedOnToEffects) {
  const auto burning = [](double amount) {
    return Effect{.duration = 1s, .period = 1s, .tick = Step{.amount = Amount{.flat = amount}}};
  };
  const EffectId burn = add(burning(1));
  rules.effects[burn].higher_ranks = {burning(2)};
  const SkillId bolt = add_step(enemy, {.amount = kTen, .deeds = {deed::Apply{burn}}});
  for (const double amount : {20, 30}) {
    Skill rank = rules.skills[bolt];
    rank.steps[0].amount->flat = amount;
    rules.skills[bolt].higher_ranks.push_back(rank);
  }
  const GearId staff = rules.gear.add({.skills = {{bolt, 9}}});
  face_off();

  cast(bolt);
  order(hero, deed::Learn{bolt, 2});
  cast_at(2000, bolt);
  order(hero, deed::Equip{"hand", staff});
  cast_at(4000, bolt);
  run_to(at(6000));
  EXPECT_EQ(amounts(), (Numbers{10, 1, 20, 2, 30, 2}));
}

TEST_F(Skills, TalentChangesASkillForOneCharacterUntilItIsDropped) {
  const SkillId bolt = add_step(enemy, {.amount = kTen});
  const TalentId mastery = rules.talents.add({.tweaks = {{.skills = {bolt}, .flat = 10, .percent = 0.5}}});
  face_off();

  order(hero, deed::SetTalent{mastery});
  cast(bolt);
  send(foe, Cast{.skill = bolt, .target = hero});
  order(hero, deed::SetTalent{mastery, false});
  cast(bolt);
  EXPECT_EQ(amounts(), (Numbers{30, 10, 10}));
}

Tweak fire_tweak(Field field, double flat, double percent = 0, EffectId effect = {}) {
  return {.tags = tags_of({kFire}), .field = field, .flat = flat, .percent = percent, .effect = effect};
}

TEST(Tweaks, EachFieldAddsItsFlatAndThenMultiplies) {
  const Skill plain{.tags = tags_of({kFire}),
                    .cooldown = 8s,
                    .global_cooldown = 1s,
                    .cast_time = 2s,
                    .costs = {{{}, 40}},
                    .aim = enemy,
                    .range = 20,
                    .steps = {{.shape = kBall, .max_targets = 4}, {.chain = Chain{.jumps = 3}}}};
  std::vector<Tweak> tweaks;
  for (const Field field : {Field::cooldown, Field::global_cooldown, Field::cast_time})
    tweaks.push_back(fire_tweak(field, -200, -0.5));
  for (const Field field : {Field::charges, Field::cost, Field::range, Field::size, Field::max_targets, Field::jumps})
    tweaks.push_back(fire_tweak(field, 1, 1));
  const Skill skill = tweaked({}, plain, tweaks).value();

  EXPECT_EQ((std::vector{skill.cooldown, skill.global_cooldown, skill.cast_time}), (std::vector{3900ms, 400ms, 900ms}));
  EXPECT_EQ((std::vector{skill.costs[0].amount, skill.range, skill.steps[0].shape->radius}),
            (std::vector<double>{82, 42, 8}));
  EXPECT_EQ((Numbers{skill.charges, skill.steps[0].max_targets, skill.steps[1].chain->jumps}), (Numbers{4, 10, 8}));
  EXPECT_FALSE(tweaked({}, Skill{}, tweaks));
}

TEST(Tweaks, AnyOrderGivesExactlyTheSameSkill) {
  const Skill plain{.tags = tags_of({kFire}), .steps = {{.amount = Amount{.flat = 1}}}};
  std::vector tweaks{fire_tweak(Field::amount, 0.1, 0.1), fire_tweak(Field::amount, 0.2, 0.3),
                     fire_tweak(Field::amount, 0.3, 0.7), fire_tweak(Field::effect, 0, 0, EffectId{1}),
                     fire_tweak(Field::effect, 0, 0, EffectId{2})};
  const Step first = tweaked({}, plain, tweaks).value().steps[0];
  EXPECT_NEAR(first.amount->flat, 1.6 * 2.1, 1e-12);

  const auto place = [](const Tweak& tweak) { return std::pair{tweak.effect, tweak.flat}; };
  while (std::ranges::next_permutation(tweaks, {}, place).found) {
    const Step step = tweaked({}, plain, tweaks).value().steps[0];
    ASSERT_EQ(step.amount->flat, first.amount->flat);
    ASSERT_EQ(std::get<deed::Apply>(step.deeds.at(0)).effect, std::get<deed::Apply>(first.deeds.at(0)).effect);
  }
}

TEST(Tweaks, SkillKeepsATenthOfASecondOfWaitingIfItHadAny) {
  const auto cooldown_of = [](Skill skill, double percent) {
    skill.tags.set(kFire);
    return tweaked({}, skill, std::vector{fire_tweak(Field::cooldown, 0, percent)}).value().cooldown;
  };

  EXPECT_EQ(cooldown_of({.cooldown = 5s}, -0.999), 100ms);
  EXPECT_EQ(cooldown_of({.cooldown = 5s, .group = Skill::Group{}, .channel_time = 1s}, -2), 100ms);
  EXPECT_EQ(cooldown_of({.cooldown = 5s, .global_cooldown = 1s}, -2), 0ms);
  EXPECT_EQ(cooldown_of({}, -2), 0ms);
}

// Case T3. A snapshot's clocks stand still, so the host takes off the time spent away.
TEST_F(Skills, ItemsCooldownSurvivesASwapASecondCopyAndALogout) {
  const SkillId wish = rules.skills.add({.cooldown = 120s});
  const GearId lamp = rules.gear.add({.skills = {{wish, 1}}});
  face_off();
  order(hero, deed::Equip{"trinket", lamp});
  EXPECT_EQ(cast(wish), "accepted");
  run_to(at(10'000));
  order(hero, deed::Equip{"trinket"});
  EXPECT_EQ(cast(wish), "unknown_skill");
  run_to(at(11'000));
  order(hero, deed::Equip{"trinket", lamp});

  run_to(at(20'000));
  Snapshot saved = world().snapshot(hero);
  world().despawn(hero);
  run_to(at(40'000));
  saved.cooldowns.skills.at(0).ready -= 20s;
  hero = spawn(blue);
  world().restore(hero, saved);

  EXPECT_EQ(cast_at(41'000, wish), "cooldown");
  EXPECT_EQ(wait(), 79s);
  order(hero, deed::Equip{"belt", lamp});
  EXPECT_EQ(cast(wish), "cooldown");
  EXPECT_EQ(wait(), 79s);
  EXPECT_EQ(cast_at(120'000, wish), "accepted");
}

TEST_F(Skills, ToggleGoesWithTheGearThatGaveItsSkill) {
  const SkillId glow = rules.skills.add({.toggle = add(Effect{})});
  const GearId lantern = rules.gear.add({.skills = {{glow, 1}}});
  face_off();
  order(hero, deed::Equip{"left", lantern});
  order(hero, deed::Equip{"right", lantern});
  cast(glow);

  order(hero, deed::Equip{"left"});
  EXPECT_EQ(world().effects(hero).size(), 1);
  order(hero, deed::Equip{"right"});
  EXPECT_TRUE(world().effects(hero).empty());
}

// ---- Blame and cheats ----

TEST_F(Skills, StalledClientIsRefusedButNotBlamedForAnyChangeThatItHasNotHeardOf) {
  const SkillId jab = add(Skill{.cooldown = 30s, .charges = 2, .global_cooldown = 1s});
  const TalentId spent = rules.talents.add({.tweaks = {{.skills = {jab}, .field = Field::charges, .flat = -1}}});
  const GearId heavy = rules.gear.add({.tweaks = {{.skills = {jab}, .field = Field::global_cooldown, .percent = 1}}});
  const EffectId sloth = add(Effect{.modifiers = {{haste, 0, -0.5, 0}}});
  const std::vector<std::pair<Deed, std::string_view>> changes{{deed::Use{jab}, "cooldown"},
                                                               {deed::SetTalent{spent}, "cooldown"},
                                                               {deed::Equip{"hand", heavy}, "global_cooldown"},
                                                               {deed::Apply{sloth}, "global_cooldown"},
                                                               {deed::Learn{jab, 0}, "unknown_skill"}};

  for (const auto& [change, refusal] : changes) {
    face_off();
    order(hero, change);
    run_to(world().now() + 8s);
    cast_stamped(jab, world().now() - 1s);
    EXPECT_EQ(cast(jab), refusal);
  }
  EXPECT_EQ(blames(), Reasons{});
}

TEST_F(Skills, ExcuseEndsAfterAMinuteAndHasteExcusesNoOwnCooldown) {
  const SkillId jab = add(Skill{.cooldown = 100s});
  face_off();
  order(hero, deed::Use{jab});

  EXPECT_EQ(cast_at(62'000, jab), "cooldown");
  EXPECT_EQ(blames(), Reasons{});
  give(hero, haste, 1);
  EXPECT_EQ(cast_at(62'001, jab), "cooldown");
  EXPECT_EQ(blames(), Reasons{"cooldown"});
}

TEST_F(Skills, ExcuseEndsForGoodOnceTheClientHasHeardOfTheChange) {
  const SkillId jab = add(Skill{.cooldown = 100s});
  face_off();
  run_to(at(1000));
  order(hero, deed::Use{jab});
  run_to(at(2000));
  const auto cast_having_heard = [&](Time heard) {
    return send(hero, Cast{.skill = jab, .stamp = world().now(), .heard = heard});
  };

  EXPECT_EQ(cast_having_heard(at(1000)), "cooldown");
  EXPECT_EQ(blames(), Reasons{});
  EXPECT_EQ(cast_having_heard(at(1050)), "cooldown");
  EXPECT_EQ(cast_having_heard(at(0)), "cooldown");
  EXPECT_EQ(blames(), (Reasons{"cooldown", "cooldown"}));
}

TEST_F(Skills, ExcuseLastsUntilTheClientHearsOfACastThatItMadeInIgnorance) {
  const SkillId jab = add(Skill{.global_cooldown = 1s});
  face_off();
  run_to(at(1000));
  give(hero, haste, -0.5);
  const auto arrives = [&](std::int64_t time, std::int64_t stamp, std::int64_t heard) {
    run_to(at(time));
    return send(hero, Cast{.skill = jab, .stamp = at(stamp), .heard = at(heard)});
  };

  // It reckons on 1 s for the first, which has taken 2 s, and has no verdict yet when it makes the second.
  EXPECT_EQ(arrives(2000, 1000, 950), "accepted");
  EXPECT_EQ(arrives(2100, 2000, 1900), "global_cooldown");
  EXPECT_EQ(blames(), Reasons{});
  EXPECT_EQ(arrives(2200, 2100, 2050), "global_cooldown");
  EXPECT_EQ(blames(), Reasons{"global_cooldown"});
}

TEST_F(Skills, SwappingGearAndBackdatingGainNoChargeGroupOrCombo) {
  const SkillId opener = add(Skill{.cooldown = 1s, .charges = 2, .steps = {{.amount = Amount{}}}});
  const SkillId finisher = add(Skill{
      .group = Skill::Group{kPotion, 3s}, .combo = Skill::Combo{{opener}, 0s, 1s}, .steps = {{.amount = Amount{}}}});
  const GearId belt = rules.gear.add({.tweaks = {{.skills = {opener}, .field = Field::charges, .flat = 1}}});
  face_off();

  for (int round = 0; round <= 600; ++round) {
    run_to(Time{round * 100ms});
    order(hero, deed::Equip{"waist", round % 3 == 1 ? std::nullopt : std::optional{belt}});
    for (const Millis age : {2000ms, 700ms, 0ms}) {
      for (const SkillId skill : {opener, finisher, finisher}) cast_stamped(skill, world().now() - age);
    }
  }
  // What an honest player with the belt gets in 60 s.
  EXPECT_EQ(std::ranges::count(log.hits, Cause{opener}, &Hit::cause), 3 + 60);
  EXPECT_LE(std::ranges::count(log.hits, Cause{finisher}, &Hit::cause), 1 + 20);
}

TEST_F(Skills, BackdatedStepDoesNotFreeTheTimeThatAChannelWasPlayedFor) {
  const SkillId beam = add(Skill{.channel_time = 2s, .steps = {{.every = 500ms}}});
  const SkillId jab = add(Skill{.global_cooldown = 500ms});
  face_off();
  cast(beam);
  run_to(at(1900));
  walk(hero, {.x = 0.1}, at(100));

  EXPECT_EQ(cast_stamped(jab, at(1499)), "busy");
  EXPECT_EQ(cast_stamped(jab, at(1500)), "accepted");
}

TEST_F(Skills, CastsSavedUpBehindALongOneGoStale) {
  const SkillId ritual = add(Skill{.cast_time = 10s});
  const SkillId jab = add(Skill{.global_cooldown = 1s, .aim = enemy, .range = 20, .steps = {{.amount = kTen}}});
  face_off();
  cast(ritual);
  for (int second = 1; second <= 9; ++second) cast_at(second * 1000L, jab);
  walk(hero, {.x = 0.1}, at(9000));

  // Those of the last window are left, as after any stall.
  EXPECT_EQ(times(), Numbers(3, 9000));
}

// ---- Nothing runs away ----

TEST_F(Skills, StepOrdersACastAtItsOwnTarget) {
  const SkillId echo = add_step(enemy, {.amount = Amount{.flat = 3}});
  const SkillId bolt = add_step(enemy, {.amount = kTen, .own_deeds = {deed::Use{echo}}});
  face_off();
  cast(bolt);

  EXPECT_EQ(health(foe), 487);
}

TEST_F(Skills, SkillThatOrdersItselfIsCastOnceMoreHoweverItGetsThere) {
  const Step scripted{.amount = kTen};
  const Step thrown{.projectile = Projectile{}, .amount = kTen};
  const SkillId direct = add_step(enemy, scripted);
  rules.skills[direct].steps[0].own_deeds = {deed::Recharge{direct}, deed::Use{direct}};
  std::vector skills{direct};
  for (const auto& [cast_time, step] : {std::pair{0ms, scripted}, {0ms, thrown}, {1ms, scripted}}) {
    skills.push_back(
        add(Skill{.cast_time = cast_time, .aim = enemy, .range = 20, .steps = {step}, .script = ScriptId{}}));
  }

  for (const SkillId skill : skills) {
    hooks.on_moment = [&](Moment, EntityId caster, EntityId target, Facts&, std::vector<Order>& orders) {
      orders.push_back({caster, caster, deed::Use{skill, target}});
      return true;
    };
    face_off();
    cast(skill);
    run_to(world().now() + 60s);
    EXPECT_EQ(health(foe), 480);
  }
}

TEST_F(Skills, ProjectileLaunchedByAHitLaunchesNoMore) {
  const Step shard{.projectile = Projectile{}, .amount = kTen};
  rules.archetypes[blue].passives = {add(Effect{.triggers = {{.step = shard}, {.step = shard}}})};
  const SkillId bolt = add_step(enemy, shard);
  face_off();
  cast(bolt);
  run_to(at(60'000));

  EXPECT_EQ(times(), (Numbers{500, 1000, 1000}));
}

TEST_F(Skills, OneCasterHasOnlySoManyProjectilesAndAreasAndTakesNoneFromOthers) {
  const Step slow{.every = 1ms, .projectile = Projectile{.speed = 1}, .amount = Amount{}};
  const Step lasting{.every = 1ms, .area = GroundArea{1h, 1h}, .shape = kBall};
  const SkillId storm = add(Skill{.channel_time = 2s, .aim = enemy, .range = 20, .steps = {slow, lasting}});
  face_off();
  cast(storm);
  send(foe, Cast{.skill = storm, .target = hero});
  run_to(at(20'000));

  EXPECT_EQ(log.hits.size(), 2 * 1024);
  EXPECT_EQ(world().entities().size(), 2 + 2 * 256);
  cast(storm);
  run_to(at(40'000));
  EXPECT_EQ(log.hits.size(), 3 * 1024);
}

}  // namespace
}  // namespace fray::test
