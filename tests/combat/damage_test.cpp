// The pipeline's rules as data, shields, and the triggers that blows set off, which must always come to an end.
#include <algorithm>
#include <array>
#include <map>
#include <stdexcept>
#include <string>
#include <utility>

#include <fray/combat/random.hpp>

#include "combat/arena.hpp"

namespace fray::testing {
namespace {

using Orders = std::vector<Order>;
using On = Trigger::On;

constexpr ScriptId kGameScript{1};

Step dealing(double amount) {
  return {.amount = Amount{.flat = amount}};
}

Step doing(const Deed& deed) {
  return {.on = Step::On::self, .deeds = {deed}};
}

/// Everyone has 1,000 health, and knows `strike`, which deals 100.
struct BlowRules : Arena {
  BlowRules() { rules.attributes[kMaxHealth].base = 1000; }

  AttributeId stat(double base = 0) { return rules.attributes.add({.base = base}); }
  EffectId proc(const Trigger& trigger, std::uint32_t charges = 0) {
    return add(Effect{.triggers = {trigger}, .charges = charges});
  }
  EffectId shield(double amount, std::int32_t order = 0, Tags tags = {}) {
    return add(Effect{.shield = Effect::Shield{{.flat = amount}, order, tags}});
  }
  Step& step_of(SkillId skill) { return rules.skills[skill].steps.at(0); }

  void face_off() {
    hero = spawn(blue);
    foe = spawn(red, {.x = 2});
  }
  /// The hero's blow on the foe.
  Hit hit(SkillId skill) {
    run_to(world().now());
    const std::size_t first = log.hits.size();
    send(hero, Cast{.skill = skill, .target = foe});
    return first < log.hits.size() ? log.hits[first] : Hit{};
  }
  void hurt(EntityId source, EntityId target, double amount) {
    world().perform({source, target, deed::Deal{.amount = amount}});
  }
  std::uint32_t stacks(EntityId entity, EffectId effect) { return world().facts().stacks(entity, effect); }

  SkillId strike = add_damage(100);
  EntityId hero;
  EntityId foe;
};

struct Blows : ::testing::Test, BlowRules {};
struct Procs : Blows {};

TEST_F(Blows, ArmourOf16635HalvesAHitAndNoArmourRemovesMoreThanThreeQuarters) {
  const AttributeId armour = stat();
  rules.damage = {.armour = armour, .armour_constant = 16'635, .armour_cap = 0.75};
  face_off();

  EXPECT_EQ(hit(strike).amount, 100);
  give(foe, armour, 16'635);
  EXPECT_EQ(hit(strike).amount, 50);
  give(foe, armour, 1e6);
  EXPECT_EQ(hit(strike).amount, 25);
}

TEST_F(Blows, FlatArmourCountsLessPenetrationAndNeverAddsOrHeals) {
  const AttributeId armour = stat(30);
  const AttributeId penetration = stat(10);
  rules.damage = {.armour = armour, .penetration = penetration, .armour_form = DamageRules::ArmourForm::flat};
  face_off();

  EXPECT_EQ(hit(strike).amount, 80);
  give(hero, penetration, 500);
  EXPECT_EQ(hit(strike).amount, 100);
  give(foe, armour, 5000);
  EXPECT_EQ(hit(strike).amount, 0);
}

TEST_F(Blows, EveryRuleTakesItsTurnAndTheHitTellsEachStagesNumber) {
  rules.damage = {.bonus = stat(0.2),
                  .miss = 0.25,
                  .dodge = stat(0.25),
                  .accuracy = stat(0.5),
                  .crit = stat(1),
                  .crit_multiplier = 1.5,
                  .crit_bonus = stat(0.5),
                  .armour = stat(100),
                  .resistance = stat(0.9),
                  .resistance_cap = 0.5,
                  .damage_taken = stat(0.25),
                  .healing_taken = stat(9)};
  const EffectId ward = shield(10.25);
  face_off();
  apply(foe, foe, ward);
  const Hit blow = hit(strike);

  EXPECT_DOUBLE_EQ(blow.stages.value, 120);
  EXPECT_EQ(blow.stages.hit_chance, 1);
  EXPECT_EQ(blow.stages.crit_chance, 1);
  EXPECT_DOUBLE_EQ(blow.stages.after_crit, 240);
  EXPECT_DOUBLE_EQ(blow.stages.after_mitigation, 240 * 0.5 * 0.5 * 1.25);
  EXPECT_DOUBLE_EQ(blow.stages.applied, 64.75);
  EXPECT_EQ(blow.stages.scripted, 0);
  EXPECT_EQ(blow.amount, 65);
}

TEST_F(Blows, MissAndDodgeLessAccuracyMissThatOftenButNeverATick) {
  rules.damage = {.miss = 0.25, .dodge = stat(0.5), .accuracy = stat(0.25)};
  const EffectId bleed = add(Effect{.duration = 1s, .period = 10ms, .tick = dealing(1)});
  const SkillId tap = add_damage(0);
  face_off();
  for (int count = 0; count < 1600; ++count) ASSERT_EQ(hit(tap).stages.hit_chance, 0.5);

  // Within four standard deviations.
  EXPECT_NEAR(static_cast<double>(std::ranges::count(log.hits, true, &Hit::missed)), 800, 80);
  apply(hero, foe, bleed);
  run_to(at(1000));
  EXPECT_EQ(health(foe), 900);
}

TEST_F(Blows, HealingGoesByHealingTakenAloneAndCannotTurnIntoDamage) {
  const AttributeId taken = stat(-0.5);
  rules.damage = {.bonus = stat(1), .damage_taken = stat(1), .healing_taken = taken};
  const SkillId heal = add_heal(100);
  face_off();
  hit(strike);

  send(foe, Cast{.skill = heal, .target = foe});
  EXPECT_EQ(health(foe), 650);
  give(foe, taken, -5);
  send(foe, Cast{.skill = heal, .target = foe});
  EXPECT_EQ(health(foe), 650);
}

TEST_F(Blows, SchoolHasItsOwnRulesShieldsAndImmunities) {
  const AttributeId resistance = stat(0.3);
  rules.damage.armour = stat(100);
  const SkillId bolt = add_damage(100);
  step_of(bolt).amount->school = rules.schools.add({.key = "fire", .tag = kFire, .damage = {.resistance = resistance}});
  const EffectId fire_ward = shield(25, 0, tags_of({kFire}));
  const EffectId fireproof = add(Effect{.immune = tags_of({kFire})});
  face_off();

  EXPECT_EQ(hit(bolt).amount, 70);
  give(foe, resistance, -0.8);
  apply(foe, foe, fire_ward);
  EXPECT_EQ(hit(strike).amount, 50);
  EXPECT_EQ(hit(bolt).amount, 125);
  apply(foe, foe, fireproof);
  EXPECT_TRUE(hit(bolt).immune);
  EXPECT_EQ(hit(strike).amount, 50);
}

TEST_F(Blows, PureDamageMeetsOnlyShieldsAndImmunityWhichAlsoStopsItsDeeds) {
  rules.damage = {.bonus = stat(1), .miss = 1, .crit = stat(1), .armour = stat(100), .damage_taken = stat(1)};
  const EffectId mark = add(Effect{.max_stacks = 9});
  step_of(strike) = {.amount = Amount{.flat = 100, .pure = true}, .deeds = {deed::Apply{mark}}};
  const EffectId ward = shield(30);
  const EffectId bubble = add(Effect{.immune = tags_of({kDamage})});
  face_off();
  apply(foe, foe, ward);
  hit(strike);
  apply(foe, foe, bubble);
  hit(strike);

  EXPECT_EQ(health(foe), 930);
  EXPECT_EQ(stacks(foe, mark), 1);
}

TEST_F(Blows, ShieldsGoByOrderThenAgeAndRoundingLeavesNoneBehind) {
  const std::array shields{shield(40.1, 1), shield(70.2), shield(70.3), shield(10, -1)};
  face_off();
  for (const EffectId each : shields) apply(foe, foe, each);

  EXPECT_EQ(hit(strike).absorbed, 100);
  ASSERT_EQ(world().effects(foe).size(), 2);
  EXPECT_EQ(world().effects(foe)[0].absorb, 40.1);
  EXPECT_NEAR(world().effects(foe)[1].absorb, 50.5, 1e-9);
  EXPECT_EQ(hit(strike).amount, 9);
  EXPECT_TRUE(world().effects(foe).empty());
}

TEST_F(Blows, GamesScriptRunsBeforeTheSkillsAndItsOrdersFallWithAFailedBlow) {
  rules.damage.script = kGameScript;
  const SkillId scripted = add_damage(100);
  const EffectId mark = add(Effect{.max_stacks = 9});
  rules.skills[scripted].script = ScriptId{};
  step_of(scripted).deeds = {deed::Apply{mark}};
  int calls = 0;
  hooks.on_stage = [&](Stage stage, Blow& blow, Facts&, Orders& orders) {
    if (stage != Stage::mitigate) return true;
    if (++calls == 5) return false;

    blow.amount = calls == 3 ? blow.amount + 1 : blow.amount / 2;
    orders.push_back({blow.source, blow.source, deed::Apply{mark}});
    return true;
  };
  face_off();

  const Hit plain = hit(strike);
  EXPECT_EQ(plain.amount, 50);
  EXPECT_EQ(plain.stages.scripted, 1U << static_cast<unsigned>(Stage::mitigate));
  EXPECT_EQ(hit(scripted).amount, 51);
  hit(scripted);

  EXPECT_EQ(health(foe), 899);
  EXPECT_EQ(stacks(foe, mark), 1);
  EXPECT_EQ(stacks(hero, mark), 3);
  EXPECT_EQ(log.script_failures.size(), 1);
}

TEST_F(Blows, ScriptThatFailsOnOneTargetOrAfterTheBlowCostsTheOthersNothing) {
  rules.damage.script = kGameScript;
  rules.skills[strike].script = ScriptId{};
  step_of(strike).shape = Shape{.radius = 5};
  int afters = 0;
  hooks.on_stage = [&](Stage stage, Blow& blow, Facts&, Orders&) {
    return stage == Stage::after ? ++afters > 1 : blow.target != foe;
  };
  face_off();
  const EntityId bystander = spawn(red, {.x = 3});
  hit(strike);

  EXPECT_EQ(health(foe), 1000);
  EXPECT_EQ(health(bystander), 900);
  EXPECT_EQ(afters, 2);
}

// ---- Triggers ----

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

// ---- Content that feeds itself ----

TEST_F(Procs, SkillThatOrdersMoreThan32CastsAtOnceIsCutShortAndReported) {
  const SkillId echo = add(Skill{.steps = {dealing(1)}});
  const SkillId tap = add(Skill{.steps = {dealing(1)}});
  step_of(echo).deeds.assign(40, deed::Cast{tap});
  face_off();
  send(hero, Cast{.skill = echo});

  EXPECT_EQ(health(hero), 1000 - 33);
  ASSERT_EQ(log.script_failures.size(), 1);
  EXPECT_EQ(log.script_failures[0].cause, Cause{echo});
}

TEST_F(Procs, SkillThatQueuesItselfBehindACastThatItInterruptsStillLetsTheStepEnd) {
  const SkillId slow = add(Skill{.cast_time = 1s});
  const SkillId loop = add(Skill{.steps = {dealing(1)}});
  step_of(loop).deeds = {deed::Cast{slow}, deed::Cast{loop}, deed::Interrupt{}};
  face_off();
  send(hero, Cast{.skill = loop});

  EXPECT_EQ(health(hero), 1000 - 2);
}

TEST_F(Procs, SummonThatHasItsMasterSummonAnotherIsCutShortAndTheNextBlowIsWhole) {
  const ArchetypeId imp = rules.archetypes.add({.key = "imp"});
  const Step call{.shape = Shape{.radius = 1000}, .affects = Step::Affects::allies, .deeds = {deed::Summon{imp}}};
  rules.archetypes[imp].passives = {proc({.on = On::start, .step = call})};
  rules.archetypes[red].passives = {proc({.on = On::take_damage, .step = dealing(10)})};
  hero = spawn(blue, {.x = 200, .z = 10});
  foe = spawn(red, {.x = 202, .z = 10});
  world().perform({hero, hero, deed::Summon{imp}});
  hit(strike);

  EXPECT_EQ(world().entities().size(), 3);
  EXPECT_EQ(log.script_failures.size(), 1);
  EXPECT_EQ(health(hero), 990);
}

TEST_F(Procs, OneWhoDiesAsItRespawnsAtOnceDiesOnceAMillisecond) {
  rules.archetypes[red].respawn = 0ms;
  rules.archetypes[red].passives = {proc({.on = On::start, .step = dealing(1000)})};
  face_off();
  run_to(at(9));

  EXPECT_EQ(log.deaths.size(), 10);
}

TEST_F(Procs, NpcWhoseScriptRaisesItAndKillsItAgainAsItWakesStillLetsTheStepEnd) {
  rules.archetypes[red].mind = Mind{.aggro = 0, .script = ScriptId{}};
  hooks.on_moment = [&](Moment moment, EntityId npc, EntityId, Facts&, Orders& orders) {
    if (moment == Moment::engage) orders.push_back({hero, npc, deed::Deal{.amount = 1000}});
    if (moment != Moment::die) return true;

    orders.push_back({npc, npc, deed::Revive{}});
    orders.push_back({hero, npc, deed::Threaten{1}});
    return true;
  };
  face_off();
  hit(strike);

  EXPECT_EQ(log.script_failures.size(), 1);
}

TEST_F(Procs, NpcKilledAgainAfterItsLastStandNamesTheSecondKiller) {
  rules.archetypes[red].mind = Mind{.aggro = 0, .script = ScriptId{}};
  rules.archetypes[red].passives = {proc({.on = On::death, .step = doing(deed::Revive{0.05})}, 1),
                                    proc({.on = On::death, .step = doing(deed::Deal{.amount = 50})})};
  std::vector<EntityId> killers;
  hooks.on_moment = [&](Moment moment, EntityId, EntityId other, Facts&, Orders&) {
    if (moment == Moment::die) killers.push_back(other);
    return true;
  };
  face_off();
  hurt(hero, foe, 1000);

  EXPECT_EQ(killers, std::vector{foe});
}

TEST_F(Procs, NpcThatResetsHasItsLastStandAgain) {
  const EffectId last_stand = proc({.on = On::death, .step = doing(deed::Revive{0.05})}, 1);
  rules.archetypes[red].mind = Mind{.aggro = 0};
  rules.archetypes[red].passives = {last_stand};
  face_off();
  hit(strike);
  hurt(hero, foe, 1000);
  EXPECT_EQ(stacks(foe, last_stand), 0);

  world().despawn(hero);
  run_to(at(5000));
  EXPECT_EQ(health(foe), 1000);
  EXPECT_EQ(stacks(foe, last_stand), 1);
}

TEST_F(Procs, AreasThatCouldOpenAreasAreRefused) {
  rules.area = rules.archetypes.add({.key = "area", .passives = {add(Effect{})}});

  EXPECT_THROW(world(), std::invalid_argument);
}

/// Effects whose triggers set each other off at random, borne by a crowd.
struct Web : BlowRules {
  static constexpr std::uint32_t kEffects = 8;

  explicit Web(std::uint64_t seed) : random(seed), revives(seed % 2 == 0) {
    rules.attributes[kMaxHealth].base = 150;
    rules.damage = {.miss = 0.1, .crit = stat(0.3)};
    rules.area = rules.archetypes.add({.key = "area"});
    rules.skills[strike].script = ScriptId{};
    for (std::uint32_t count = 0; count < kEffects; ++count) add(any_effect());
    for (const ArchetypeId each : {blue, red, imp}) {
      rules.archetypes[each].passives = {any<EffectId>(kEffects), any<EffectId>(kEffects), any<EffectId>(kEffects)};
      rules.archetypes[each].respawn = 300ms;
    }

    hooks.on_stage = [this](Stage stage, Blow& blow, Facts&, Orders& orders) {
      if (random.chance(0.02)) return false;
      if (stage == Stage::after) orders.push_back({blow.target, blow.source, any_deed()});
      return true;
    };
    for (int place = 0; place < 6; ++place) crowd.push_back(spawn(place % 2 == 0 ? blue : red, {.x = 1.0 * place}));
  }

  template <class Value = std::uint32_t>
  Value any(std::size_t count) {
    return static_cast<Value>(random.below(count));
  }

  Deed any_deed() {
    switch (any(8)) {
      case 0: return revives ? Deed{deed::Revive{0.5}} : deed::SetPhase{};
      case 1: return deed::Summon{imp, 1, 500ms, 2};
      case 2: return deed::Deal{any<Amount::Kind>(2), 80};
      case 3: return deed::Remove{any<EffectId>(kEffects)};
      case 4: return deed::Cast{strike, crowd.empty() ? EntityId{} : crowd.at(any(crowd.size()))};
      default: return deed::Apply{any<EffectId>(kEffects)};
    }
  }

  Step any_step() {
    Step step{.on = any<Step::On>(2), .affects = any<Step::Affects>(5), .max_targets = 3, .deeds = {any_deed()}};
    if (random.chance(0.7)) step.amount = Amount{.kind = any<Amount::Kind>(2), .flat = 40, .share = random.unit()};
    if (random.chance(0.4)) step.shape = Shape{.radius = 5};
    if (step.shape && random.chance(0.3)) step.area = {400ms, 200ms};
    if (random.chance(0.2)) step.projectile = Projectile{.homing = random.chance(0.5), .range = 6};
    if (random.chance(0.3)) step.own_deeds = {any_deed()};
    return step;
  }

  Effect any_effect() {
    Effect effect{.duration = Millis{100 + any(900)}, .stacking = any<Effect::Stacking>(5), .max_stacks = 2};
    if (random.chance(0.3)) effect.script = ScriptId{};
    for (int count = 0; count < 3; ++count)
      effect.triggers.push_back({.on = any<On>(11), .periodic = true, .ends = random.chance(0.1), .step = any_step()});
    return effect;
  }

  /// A life ends with the one blow that takes its last health, and the dead are laid down by the end of the step.
  void check_deaths() {
    ASSERT_EQ(std::ranges::count(log.hits, true, &Hit::killed), log.deaths.size());
    ASSERT_TRUE(std::ranges::none_of(log.hits, [](const Hit& hit) { return hit.killed && hit.amount == 0; }));
    for (const Death& death : log.deaths) {
      // With no revival, the next life begins only at the respawn.
      ASSERT_TRUE(revives || !died.contains(death.entity) || death.time >= died[death.entity] + 300ms);
      died[death.entity] = death.time;
    }
    for (const EntityId entity : world().entities()) {
      ASSERT_EQ(health(entity) == 0, motion(entity) == MotionState::dead);
      ASSERT_TRUE(health(entity) > 0 || world().effects(entity).empty());
    }
  }

  Random random;
  bool revives;
  std::map<EntityId, Time> died;
  ArchetypeId imp = rules.archetypes.add({.key = "imp"});
  std::vector<EntityId> crowd;
};

TEST(RandomProcs, AlwaysFinishTheirStepWithOneDeathALife) {
  std::size_t deaths = 0;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    Web web{seed};
    for (std::int64_t time = 50; time <= 2000; time += 50) {
      EntityId& one = web.crowd.at(web.any(web.crowd.size()));
      web.world().submit(one, Cast{.skill = web.strike, .target = web.crowd.at(web.any(web.crowd.size()))});
      web.log = {};
      web.run_to(at(time));
      ASSERT_NO_FATAL_FAILURE(web.check_deaths());
      deaths += web.log.deaths.size();

      if (web.random.chance(0.1)) web.world().despawn(std::exchange(one, web.spawn(web.world().archetype(one))));
    }
  }
  EXPECT_GT(deaths, 500) << "the webs must be deadly to show anything";
}

}  // namespace
}  // namespace fray::testing
