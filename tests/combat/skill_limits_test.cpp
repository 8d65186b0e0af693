// Who is blamed for a refused cast, and what stops content that feeds itself.
#include <algorithm>
#include <string>
#include <utility>

#include "combat/skills.hpp"

namespace fray::testing {
namespace {

// ---- Blame and cheats ----

TEST_F(Skills, StalledClientIsRefusedButNotBlamedForAnyChangeThatItHasNotHeardOf) {
  const SkillId jab = add(Skill{.cooldown = 30s, .charges = 2, .global_cooldown = 1s});
  const TalentId spent = rules.talents.add({.tweaks = {{.skills = {jab}, .field = Field::charges, .flat = -1}}});
  const GearId heavy = rules.gear.add({.tweaks = {{.skills = {jab}, .field = Field::global_cooldown, .percent = 1}}});
  const EffectId sloth = add(Effect{.modifiers = {{haste, 0, -0.5, 0}}});
  const std::vector<std::pair<Deed, std::string_view>> changes{{deed::Cast{jab}, "cooldown"},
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
  order(hero, deed::Cast{jab});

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
  order(hero, deed::Cast{jab});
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
  const SkillId bolt = add_step(enemy, {.amount = kTen, .own_deeds = {deed::Cast{echo}}});
  face_off();
  cast(bolt);

  EXPECT_EQ(health(foe), 487);
}

TEST_F(Skills, SkillThatOrdersItselfIsCastOnceMoreHoweverItGetsThere) {
  const Step scripted{.amount = kTen};
  const Step thrown{.projectile = Projectile{}, .amount = kTen};
  const SkillId direct = add_step(enemy, scripted);
  rules.skills[direct].steps[0].own_deeds = {deed::Recharge{direct}, deed::Cast{direct}};
  std::vector skills{direct};
  for (const auto& [cast_time, step] : {std::pair{0ms, scripted}, {0ms, thrown}, {1ms, scripted}}) {
    skills.push_back(
        add(Skill{.cast_time = cast_time, .aim = enemy, .range = 20, .steps = {step}, .script = ScriptId{}}));
  }

  for (const SkillId skill : skills) {
    hooks.on_moment = [&](Moment, EntityId caster, EntityId target, Facts&, std::vector<Order>& orders) {
      orders.push_back({caster, caster, deed::Cast{skill, target}});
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
}  // namespace fray::testing
