// What the damage pipeline and its hooks make of a blow, and death.
#include <algorithm>
#include <array>

#include "combat/arena.hpp"

namespace fray::testing {
namespace {

using Orders = std::vector<Order>;

struct Damage : ArenaTest {
  Damage() {
    rules.attributes[kMaxHealth].base = 500;
    rules.damage = {.dodge = dodge, .crit = crit, .crit_multiplier = 3, .armour = armour};
    rules.skills[scripted].script = ScriptId{};
    rules.skills[scripted].steps[0].deeds = {deed::Apply{mark}};
  }

  void face_off() {
    hero = spawn(blue);
    foe = spawn(red);
  }

  Hit strike(SkillId skill) {
    send(hero, Cast{.skill = skill, .target = foe});
    return log.hits.empty() ? Hit{} : log.hits.back();
  }

  AttributeId dodge = rules.attributes.add({.key = "dodge"});
  AttributeId crit = rules.attributes.add({.key = "crit"});
  AttributeId armour = rules.attributes.add({.key = "armour"});
  EffectId mark = add(Effect{.duration = 9s});
  EffectId ward = add(Effect{.duration = 9s, .shield = Effect::Shield{{.flat = 20}}});
  SkillId plain = add_damage(100);
  SkillId scripted = add_damage(100);
  EntityId hero;
  EntityId foe;
};

TEST_F(Damage, NativeStagesMultiplyMitigateAndAbsorbAndRoundOnce) {
  rules.skills[plain].steps[0].amount = Amount{.power = attack, .percent = 1.5, .flat = 10.4};
  face_off();
  give(hero, attack, 40);
  give(hero, crit, 1);
  give(foe, armour, 100);
  apply(foe, foe, ward);

  // (40 * 1.5 + 10.4) * 3 / 2 - 20 = 85.6
  const Hit hit = strike(plain);
  EXPECT_EQ(hit.amount, 86);
  EXPECT_EQ(hit.absorbed, 20);
  EXPECT_TRUE(hit.crit);
  EXPECT_EQ(health(foe), 414);
}

TEST_F(Damage, DodgeAndCritHappenAsOftenAsTheirAttributesSay) {
  const SkillId tap = add_damage(0);
  face_off();
  give(foe, dodge, 0.25);
  give(hero, crit, 0.4);
  for (int count = 0; count < 4000; ++count) strike(tap);

  // Each within four standard deviations.
  EXPECT_NEAR(static_cast<double>(std::ranges::count(log.hits, true, &Hit::missed)), 1000, 110);
  EXPECT_NEAR(static_cast<double>(std::ranges::count(log.hits, true, &Hit::crit)), 1200, 120);
}

TEST_F(Damage, HookOverrulesEachStageAndTheNextSeesTheResult) {
  std::vector<double> amounts;
  hooks.on_stage = [&](Stage stage, Blow& blow, Facts&, Orders&) {
    amounts.push_back(blow.amount);
    if (stage == Stage::value) blow.amount = 40;
    if (stage == Stage::hit) blow.landed = true;
    if (stage == Stage::crit) blow.crit = true;
    if (stage == Stage::mitigate) blow.amount -= 10;
    if (stage == Stage::absorb) blow.absorbed = 5;
    if (stage == Stage::apply) blow.amount += 0.6;
    return true;
  };
  face_off();
  give(foe, dodge, 1);
  give(foe, armour, 100);
  apply(foe, foe, ward);

  EXPECT_EQ(strike(scripted).amount, 46);
  EXPECT_EQ(amounts, (std::vector<double>{100, 40, 40, 60, 50, 45, 46}));
  EXPECT_EQ(world().effects(foe)[0].absorb, 15);
}

TEST_F(Damage, MissGoesStraightToAfterAndAppliesNoEffect) {
  std::vector<Stage> stages;
  hooks.on_stage = [&](Stage stage, Blow&, Facts&, Orders&) {
    stages.push_back(stage);
    return true;
  };
  face_off();
  give(foe, dodge, 1);

  EXPECT_TRUE(strike(scripted).missed);
  EXPECT_EQ(stages, (std::vector{Stage::value, Stage::hit, Stage::after}));
  EXPECT_EQ(health(foe), 500);
  EXPECT_TRUE(world().effects(foe).empty());
}

TEST_F(Damage, HookThatFailsCostsOnlyItsOwnBlow) {
  Stage failing{};
  hooks.on_stage = [&](Stage stage, Blow& blow, Facts&, Orders& orders) {
    if (stage != failing) orders.push_back({blow.source, blow.source, deed::Apply{mark}});
    return stage != failing;
  };

  for (const Stage stage : {Stage::value, Stage::hit, Stage::crit, Stage::mitigate, Stage::absorb, Stage::apply}) {
    failing = stage;
    log = {};
    face_off();
    apply(foe, foe, ward);
    world().submit(hero, Cast{.skill = scripted, .target = foe});
    strike(plain);

    EXPECT_EQ(health(foe), 420);
    EXPECT_TRUE(world().effects(foe).empty());
    EXPECT_TRUE(world().effects(hero).empty());
    ASSERT_EQ(log.script_failures.size(), 1);
    EXPECT_EQ(log.script_failures[0].cause, Cause{scripted});
  }
}

TEST_F(Damage, HookThatFailsAfterTheBlowLeavesItDealt) {
  hooks.on_stage = [](Stage stage, Blow&, Facts&, Orders&) { return stage != Stage::after; };
  face_off();

  EXPECT_EQ(strike(scripted).amount, 100);
  EXPECT_EQ(log.script_failures.size(), 1);
}

TEST_F(Damage, OrdersRunNoScriptSoAChainEnds) {
  hooks.on_stage = [&](Stage stage, Blow& blow, Facts&, Orders& orders) {
    if (stage != Stage::after) return true;
    orders.push_back({blow.target, blow.source, deed::Deal{.amount = blow.amount / 10}});
    orders.push_back({blow.source, blow.source, deed::Apply{mark}});
    orders.push_back({blow.source, EntityId{99}, deed::Apply{mark}});
    return true;
  };
  face_off();
  strike(scripted);

  EXPECT_EQ(health(foe), 400);
  EXPECT_EQ(health(hero), 490);
  EXPECT_EQ(world().effects(hero).size(), 1);
}

// Case D3.
TEST_F(Damage, DefenceAboveAttackDealsNothing) {
  const AttributeId defence = rules.attributes.add({.key = "defence", .base = 50});
  hooks.on_stage = [&](Stage stage, Blow& blow, Facts& facts, Orders&) {
    if (stage == Stage::value)
      blow.amount = facts.attribute(blow.source, attack).value() - facts.attribute(blow.target, defence).value();
    return true;
  };
  face_off();
  give(hero, attack, 30);
  strike(plain);

  EXPECT_EQ(strike(scripted).amount, 0);
  EXPECT_EQ(health(foe), 400);
}

// Case D3.
TEST_F(Damage, HugeHitsKillAndHugeHealsFillWithoutWrapping) {
  const std::array hits{add_damage(2'000'000'000), add_damage(1e308)};
  const SkillId heal = add_heal(2'147'483'647);

  for (const SkillId huge : hits) {
    face_off();
    strike(plain);
    send(foe, Cast{.skill = heal, .target = foe});
    EXPECT_EQ(log.hits.back().amount, 100);
    EXPECT_EQ(health(foe), 500);

    strike(plain);
    give(hero, crit, 1);
    EXPECT_EQ(strike(huge).amount, 400);
    EXPECT_EQ(health(foe), 0);
    EXPECT_EQ(motion(foe), MotionState::dead);
  }
}

TEST_F(Damage, HealthSaturatesAtTwoToTheFiftyThird) {
  rules.attributes[kMaxHealth].base = 1e30;
  face_off();
  strike(plain);

  EXPECT_EQ(health(foe), (std::int64_t{1} << 53) - 100);
}

TEST_F(Damage, HealingIsNotDodgedMitigatedOrAbsorbed) {
  const SkillId heal = add_heal(30);
  face_off();
  strike(plain);
  give(foe, dodge, 1);
  give(foe, armour, 100);
  apply(foe, foe, ward);
  send(foe, Cast{.skill = heal, .target = foe});

  EXPECT_EQ(health(foe), 430);
  EXPECT_EQ(world().effects(foe)[0].absorb, 20);
}

// Case D2.
TEST_F(Damage, ThreeLethalBlowsInOneTickAreOneDeath) {
  rules.attributes[kMaxHealth].base = 50;
  rules.skills[scripted].cast_time = 10ms;
  rules.skills[scripted].steps[0].amount->flat = 60;
  const EffectId poison = add(Effect{.duration = 1s, .period = 30ms, .tick = Step{.amount = Amount{.flat = 10}}});
  int rewards = 0;
  hooks.on_stage = [&](Stage stage, Blow& blow, Facts&, Orders&) {
    if (stage == Stage::after && blow.killed) ++rewards;
    return true;
  };
  face_off();
  const EntityId second = spawn(blue);
  apply(second, foe, poison);
  send(hero, Cast{.skill = scripted, .target = foe});
  send(second, Cast{.skill = scripted, .target = foe});
  run_to(at(50));

  EXPECT_EQ(health(foe), 0);
  EXPECT_EQ(log.hits.size(), 1);
  ASSERT_EQ(log.deaths.size(), 1);
  EXPECT_EQ(log.deaths[0].killer, hero);
  EXPECT_EQ(rewards, 1);
}

TEST_F(Damage, TheDeadCanDoNothingAndBearNothingUntilTheyRespawnWholeAtHome) {
  const SkillId kill = add_damage(500);
  const SkillId heal = add_heal(50);
  const SkillId spell = add(Skill{.cooldown = 60s, .costs = {{mana, 40}}});
  hero = spawn(blue, {.x = 20});
  foe = world().spawn({.archetype = red, .home = {{.x = 100}, 5}, .at = Vec3{.x = 22}});
  send(foe, Cast{.skill = spell});
  apply(foe, foe, mark);
  strike(kill);

  apply(foe, foe, mark);
  EXPECT_TRUE(world().effects(foe).empty());
  EXPECT_EQ(send(foe, Cast{.skill = plain, .target = hero}), "unable");
  EXPECT_EQ(send(spawn(red, {.x = 22}), Cast{.skill = heal, .target = foe}), "no_target");
  run_to(at(4999));
  EXPECT_EQ(walk(foe, {.x = 23}, at(4999)), "dropped");

  run_to(at(5000));
  EXPECT_EQ(health(foe), 500);
  EXPECT_EQ(mana_of(foe), 100);
  EXPECT_TRUE(close_to(position(foe), {.x = 100}, 5));
  EXPECT_EQ(world().control(foe).pose.position, position(foe));
  EXPECT_EQ(send(foe, Cast{.skill = spell}), "cooldown");
}

TEST_F(Damage, WithNoRespawnTheDeadStayDead) {
  rules.archetypes[red].respawn.reset();
  const SkillId kill = add_damage(500);
  face_off();
  strike(kill);
  run_to(Time{24h});

  EXPECT_EQ(motion(foe), MotionState::dead);
}

}  // namespace
}  // namespace fray::testing
