// The pipeline's rules as data, and shields.
#include <algorithm>
#include <array>

#include "combat/blows.hpp"

namespace fray::testing {
namespace {

constexpr ScriptId kGameScript{1};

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

}  // namespace
}  // namespace fray::testing
