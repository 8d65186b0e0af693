// When a skill lands, what it waits for, and where it may be aimed.
#include <utility>

#include "combat/skills.hpp"

namespace fray::testing {
namespace {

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
  const SkillId shot = add(Skill{.aim = enemy, .min_range = 5, .range = 20, .arc = kEast});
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

}  // namespace
}  // namespace fray::testing
