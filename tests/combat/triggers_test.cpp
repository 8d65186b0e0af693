// When a trigger fires, for whom, and how often.
#include <algorithm>
#include <map>
#include <optional>
#include <string>

#include "combat/blows.hpp"

namespace fray::testing {
namespace {

TEST_F(Procs, LifestealAndReflectShareTheHealthReallyLost) {
  const Amount steal{.kind = Amount::Kind::heal, .share = 0.2, .pure = true};
  const EffectId thirst = proc({.on = On::deal_damage, .step = {.on = Step::On::self, .amount = steal}});
  const EffectId thorns = proc({.on = On::take_damage, .step = {.amount = Amount{.share = 0.5, .pure = true}}});
  const EffectId ward = shield(40);
  face_off();
  hurt({}, hero, 500);
  apply(hero, hero, thirst);
  apply(foe, foe, thorns);
  apply(foe, foe, ward);
  hit(strike);

  EXPECT_EQ(health(foe), 940);
  EXPECT_EQ(health(hero), 500 + 12 - 30);
}

TEST_F(Procs, ReflectWithNoAttackerHurtsNobodyButStillDoesItsOwnDeeds) {
  const Step step{.amount = Amount{.flat = 50}, .own_deeds = {deed::Restore{mana, -10}}};
  const EffectId thorns = proc({.on = On::take_damage, .periodic = true, .step = step});
  const EffectId bleed = add(Effect{.duration = 1s, .period = 1s, .tick = dealing(1)});
  face_off();
  apply(foe, foe, thorns);
  hurt({}, foe, 1);
  hurt(foe, foe, 1);
  apply(hero, foe, bleed);
  world().despawn(hero);
  const EntityId newcomer = spawn(blue);
  run_to(at(1000));

  EXPECT_EQ(health(foe), 997);
  EXPECT_EQ(health(newcomer), 1000);
  EXPECT_EQ(mana_of(foe), 70);
}

// Case D1.
TEST_F(Procs, TwoThatAnswerEachOtherFireOnceEachInEveryChain) {
  const EffectId thorns = proc({.on = On::take_damage, .step = dealing(10)});
  face_off();
  apply(hero, hero, thorns);
  apply(foe, foe, thorns);

  hit(strike);
  EXPECT_EQ(health(hero), 990);
  EXPECT_EQ(health(foe), 890);
  hit(strike);
  EXPECT_EQ(health(hero), 980);
  EXPECT_EQ(health(foe), 780);
}

// Case D1.
TEST_F(Procs, RingOfThreeGoesRoundOnce) {
  // Each waits for its own tag, and has the next one's.
  for (Tag link = 0; link < 3; ++link) {
    const Trigger trigger{.on = On::take_damage, .tags = tags_of({kFire + link}), .step = dealing(10)};
    const EffectId effect = add(Effect{.tags = tags_of({kFire + (link + 1) % 3}), .triggers = {trigger}});
    rules.effects[effect].triggers[0].step.on = Step::On::self;
    rules.archetypes[red].passives.push_back(effect);
  }
  rules.skills[strike].tags = tags_of({kFire});
  face_off();
  hit(strike);

  EXPECT_EQ(health(foe), 870);
  EXPECT_TRUE(log.script_failures.empty());
}

TEST_F(Procs, ChanceFiresThatOftenAndOnlyFiringSpendsACharge) {
  const EffectId luck = proc({.on = On::deal_damage, .chance = 0.25, .step = dealing(0)}, 10'000);
  rules.attributes[kMaxHealth].base = 1e6;
  face_off();
  apply(hero, hero, luck);
  for (int count = 0; count < 2000; ++count) hit(strike);

  // Within four standard deviations.
  const auto fired = std::ranges::count(log.hits, Cause{luck}, &Hit::cause);
  EXPECT_NEAR(static_cast<double>(fired), 500, 78);
  EXPECT_EQ(world().effects(hero)[0].charges, 10'000 - fired);
}

TEST_F(Procs, CooldownOutlastsTheEffectAndTheLastChargeEndsIt) {
  const EffectId spark = proc({.on = On::deal_damage, .cooldown = 2s, .step = dealing(1)}, 2);
  face_off();
  apply(hero, hero, spark);
  hit(strike);
  world().perform({hero, hero, deed::Remove{spark}});
  apply(hero, hero, spark);

  for (const int time : {1999, 2000, 3999, 4000, 6000}) {
    run_to(at(time));
    hit(strike);
  }
  EXPECT_EQ(health(foe), 1000 - 600 - 3);
  EXPECT_EQ(stacks(hero, spark), 0);
}

TEST_F(Procs, EachMomentFiresForItsOwnPartyAndTicksOnlyWhereAsked) {
  const AttributeId dodge = stat();
  rules.damage = {.dodge = dodge, .crit = stat(1), .crit_multiplier = 1};
  const EffectId bleed = add(Effect{.duration = 1s, .period = 500ms, .tick = dealing(450)});
  const SkillId heal = add_heal(10);
  std::map<On, EffectId> tallies;
  for (const On on : {On::cast, On::deal_damage, On::take_damage, On::deal_heal, On::take_heal, On::dodge, On::kill}) {
    tallies[on] = add(Effect{.max_stacks = 99});
    const EffectId counter = proc({.on = on, .step = doing(deed::Apply{tallies[on]})});
    for (const ArchetypeId side : {blue, red}) rules.archetypes[side].passives.push_back(counter);
  }
  const auto counts = [&](EntityId entity) {
    std::string digits;
    for (const auto& [on, tally] : tallies) digits += std::to_string(stacks(entity, tally));
    return digits;
  };
  face_off();
  hit(strike);
  hit(strike);
  send(foe, Cast{.skill = heal, .target = foe});
  give(foe, dodge, 1);
  hit(strike);
  apply(hero, foe, bleed);
  run_to(at(500));

  EXPECT_EQ(counts(foe), "1021110");
  run_to(at(1000));
  EXPECT_EQ(counts(hero), "3200001");
}

TEST_F(Procs, BuffThatABlowEarnsIsNotSpentByThatSameBlow) {
  rules.damage.crit = stat(1);
  const EffectId primed = proc({.on = On::crit, .step = dealing(1)}, 1);
  rules.archetypes[blue].passives = {proc({.on = On::deal_damage, .step = doing(deed::Apply{primed})}),
                                     proc({.on = On::crit, .step = doing(deed::Restore{mana, -1})})};
  face_off();
  hit(strike);

  EXPECT_EQ(health(foe), 800);
  EXPECT_EQ(mana_of(hero), 99);
  EXPECT_EQ(stacks(hero, primed), 1);
}

TEST_F(Procs, BombGoesOffWhenItRunsOutWithItsGoneSourcesAttackButNotWhenRemoved) {
  const Trigger blast{.on = On::expire, .step = {.amount = Amount{.power = attack, .percent = 1}}};
  const EffectId bomb = add(Effect{.duration = 1s, .triggers = {{.on = On::start, .step = dealing(1)}, blast}});
  face_off();
  const EntityId saved = spawn(red);
  give(hero, attack, 70);
  apply(hero, foe, bomb);
  apply(hero, saved, bomb);
  world().perform({{}, saved, deed::Remove{bomb}});
  world().despawn(hero);
  run_to(at(1000));

  EXPECT_EQ(health(foe), 929);
  EXPECT_EQ(health(saved), 999);
  EXPECT_EQ(log.hits.back().source, hero);
}

TEST_F(Procs, ShieldAnswersTheBlowThatUsesItUpButNotItsRemovalOrItsTime) {
  const EffectId ward = add(Effect{.duration = 1s,
                                   .shield = Effect::Shield{{.flat = 50}},
                                   .triggers = {{.on = On::deplete, .step = doing(deed::SetPhase{2})}}});
  const EffectId plain = shield(30, 1);
  face_off();
  const EntityId stripped = spawn(red);
  for (const EntityId bearer : {hero, foe, stripped}) apply(bearer, bearer, ward);
  apply(foe, foe, plain);

  hurt(hero, foe, 49);
  EXPECT_EQ(world().phase(foe), 1);
  EXPECT_EQ(world().facts().absorb(foe, ward), 1);
  EXPECT_EQ(world().facts().absorb(foe, std::nullopt), 31);

  hurt(hero, foe, 11);
  EXPECT_EQ(world().phase(foe), 2);
  EXPECT_EQ(world().facts().absorb(foe, std::nullopt), 20);

  world().perform({{}, stripped, deed::Remove{ward}});
  run_to(at(1000));
  EXPECT_EQ(world().phase(stripped), 1);
  EXPECT_EQ(world().phase(hero), 1);
}

TEST_F(Procs, StealthHidesFromAimGivesItsBonusToTheOpenerAndBreaks) {
  step_of(strike).amount = Amount{.power = attack, .percent = 1, .flat = 100};
  const EffectId stealth =
      add(Effect{.modifiers = {{attack, 0, 50}},
                 .hidden = true,
                 .triggers = {{.on = On::cast, .ends = true}, {.on = On::take_damage, .ends = true}}});
  const SkillId vanish = add(Skill{.steps = {doing(deed::Apply{stealth})}});
  face_off();
  send(hero, Cast{.skill = vanish});
  send(hero, Cast{.skill = vanish});
  EXPECT_EQ(send(foe, Cast{.skill = strike, .target = hero}), "no_target");

  EXPECT_EQ(hit(strike).amount, 150);
  EXPECT_FALSE(space.entries.at(hero).hidden);
  send(hero, Cast{.skill = vanish});
  hurt({}, hero, 1);
  EXPECT_FALSE(world().hidden(hero));
}

TEST_F(Procs, OneBlowBreaksEverySourcesSleepButNotTheOneThatItBrings) {
  const EffectId sleep = add(Effect{
      .tags = tags_of({kStun}), .per = Effect::Per::source, .triggers = {{.on = On::take_damage, .ends = true}}});
  step_of(strike).deeds = {deed::Apply{sleep}};
  face_off();
  for (int count = 0; count < 3; ++count) apply(spawn(blue), foe, sleep);
  hit(strike);

  ASSERT_EQ(stacks(foe, sleep), 1);
  EXPECT_EQ(world().effects(foe)[0].source.entity, hero);
}

TEST_F(Procs, MissileOfAProcSetsOffNoProcButBreaksASleepAndMeetsALastStand) {
  const EffectId missile =
      proc({.on = On::take_damage, .step = {.projectile = Projectile{}, .amount = Amount{.flat = 1000}}});
  const EffectId sleep = proc({.on = On::take_damage, .ends = true});
  const EffectId last_stand = proc({.on = On::death, .step = doing(deed::Revive{0.3})});
  face_off();
  for (const EffectId effect : {missile, sleep, last_stand}) apply(hero, hero, effect);
  apply(foe, foe, missile);
  hit(strike);
  run_to(at(10'000));

  EXPECT_EQ(health(hero), 300);
  EXPECT_EQ(health(foe), 900);
  EXPECT_EQ(stacks(hero, sleep), 0);
}

TEST_F(Procs, LastStandKeepsItsBearerOnItsFeetOnceALife) {
  rules.archetypes[red].passives = {proc({.on = On::death, .step = doing(deed::Revive{0.05})}, 1)};
  face_off();
  hurt(hero, foe, 1000);
  EXPECT_EQ(health(foe), 50);
  EXPECT_EQ(motion(foe), MotionState::idle);

  hit(strike);
  EXPECT_EQ(motion(foe), MotionState::dead);
  EXPECT_EQ(log.deaths.size(), 2);
  run_to(at(5000));
  hurt(hero, foe, 1000);
  EXPECT_EQ(health(foe), 50);
}

}  // namespace
}  // namespace fray::testing
