// Whom a skill hits, what the damage pipeline makes of it, and death.
#include <algorithm>
#include <array>

#include "combat/arena.hpp"

namespace fray::testing {
namespace {

using Reasons = std::vector<std::string_view>;
using Ids = std::vector<EntityId>;
using Orders = std::vector<Order>;

struct Hitting : ArenaTest {
  SkillId add_area(Shape shape, Step::Select select = Step::Select::server, std::uint32_t max_targets = 16) {
    return add(
        Skill{.steps = {{.shape = shape, .select = select, .max_targets = max_targets, .amount = Amount{.flat = 1}}}});
  }

  Ids struck_by(EntityId caster, const Cast& cast) {
    log.hits.clear();
    EXPECT_EQ(send(caster, cast), "accepted");

    Ids targets;
    for (const Hit& hit : log.hits) targets.push_back(hit.target);
    return targets;
  }

  /// Casts the shape eastward from the origin, once selected by the server and once from a list of everyone.
  /// `inside` is in order of distance. Bodies have a radius of 0.5.
  void expect_both_ways(Shape shape, const std::vector<Vec3>& inside, const std::vector<Vec3>& outside) {
    const SkillId searched = add_area(shape);
    const SkillId listed = add_area(shape, Step::Select::client);
    const EntityId hero = spawn(blue);
    Ids expected;
    for (const Vec3 place : inside) expected.push_back(spawn(red, place));
    Ids everyone = expected;
    for (const Vec3 place : outside) everyone.push_back(spawn(red, place));
    run_to(at(1000));

    EXPECT_EQ(struck_by(hero, {.skill = searched, .yaw = kEast, .stamp = at(1000)}), expected);
    EXPECT_EQ(struck_by(hero, {.skill = listed, .yaw = kEast, .hits = everyone, .stamp = at(1000)}), expected);
    EXPECT_EQ(blames(), Reasons{});
  }

  Shape ball{.radius = 5};
};

TEST_F(Hitting, SphereHitsAllRoundOutToTheTargetsEdge) {
  expect_both_ways({.radius = 4}, {{.x = -1}, {.z = 4.4}}, {{.x = 4.7}, {3.4, 0, -3.4}});
}

TEST_F(Hitting, RectangleRunsAheadOfTheCaster) {
  expect_both_ways({.kind = Shape::Kind::rectangle, .length = 10, .width = 2}, {{3, 0, 1.4}, {10.4, 0, -1}},
                   {{.x = -0.7}, {3, 0, -1.7}, {.x = 10.7}, {.z = 5}});
}

TEST_F(Hitting, SectorOpensToBothSides) {
  expect_both_ways({.kind = Shape::Kind::sector, .radius = 6, .angle = kEast}, {{2, 0, 2.6}, {3, 0, -3}, {.x = 6.4}},
                   {{.x = -2}, {2, 0, 3}, {.x = 6.7}});
}

TEST_F(Hitting, RingSparesItsHoleAndThoseTooFarAbove) {
  expect_both_ways({.kind = Shape::Kind::ring, .radius = 12, .inner_radius = 3, .height = 2},
                   {{.z = 2.6}, {.x = -8}, {.x = 12.4}}, {{.x = 2.3}, {.z = 12.7}, {.x = -10.1}});
}

TEST_F(Hitting, ServerTakesTheNearestAndNobodyBehindAWall) {
  const SkillId nova = add_area(ball, Step::Select::server, 2);
  const EntityId hero = spawn(blue, {.x = 29.5});
  spawn(red, {.x = 25});
  const EntityId second = spawn(red, {.x = 26});
  const EntityId first = spawn(red, {.x = 29});
  spawn(red, {.x = 31.5});

  EXPECT_EQ(struck_by(hero, {.skill = nova}), (Ids{first, second}));
}

TEST_F(Hitting, InACrowdOfFriendsTheNearestFoesAreFoundWhetherNearOrFar) {
  const SkillId nova = add_area({.radius = 12}, Step::Select::server, 2);
  const EntityId hero = spawn(blue);
  for (int ring = 1; ring <= 200; ++ring) spawn(blue, rotate({.z = ring * 0.05}, ring));

  const EntityId rim = spawn(red, {.x = 12.4});
  const EntityId far = spawn(red, {.z = -9});
  EXPECT_EQ(struck_by(hero, {.skill = nova}), (Ids{far, rim}));

  const EntityId second = spawn(red, {.x = -2});
  const EntityId first = spawn(red, {.x = 1});
  run_to(at(5000));
  EXPECT_EQ(struck_by(hero, {.skill = nova}), (Ids{first, second}));
}

TEST_F(Hitting, AlliesIncludeTheCasterAndFriendlyFireDoesNot) {
  const SkillId on_enemies = add_area(ball);
  const SkillId on_allies = add_area(ball);
  const SkillId on_all = add_area(ball);
  rules.skills[on_allies].steps[0].affects = Step::Affects::allies;
  rules.skills[on_all].steps[0].affects = Step::Affects::all;
  const EntityId hero = spawn(blue);
  const EntityId ally = spawn(blue, {.x = 1});
  const EntityId foe = spawn(red, {.x = 2});

  EXPECT_EQ(struck_by(hero, {.skill = on_enemies}), Ids{foe});
  EXPECT_EQ(struck_by(hero, {.skill = on_allies}), (Ids{hero, ally}));
  EXPECT_EQ(struck_by(hero, {.skill = on_all}), (Ids{ally, foe}));
}

TEST_F(Hitting, ShapeAimedAtAPointHitsARiderOnItsSeatThoughItMissesTheVehicle) {
  const SkillId rain = add_area({.radius = 1.2});
  rules.skills[rain].aim = Skill::Aim::point;
  rules.skills[rain].range = 20;
  const EntityId rider = spawn(blue);
  send(rider, Board{.vehicle = spawn(wagon), .seat = 1});

  EXPECT_EQ(struck_by(spawn(red, {.x = 15}), {.skill = rain, .point = {.x = 3}}), Ids{rider});
}

TEST_F(Hitting, ListLosesEntriesThatAreDeadGoneFriendlyUnseenOrWalledOffWithoutBlame) {
  const SkillId cleave = add_area(ball, Step::Select::client);
  const SkillId kill = add_damage(100);
  const EffectId stealth = add(Effect{.duration = 9s, .hidden = true});
  const Vec3 here{.x = 29};
  const EntityId hero = spawn(blue, here);
  const Ids list{spawn(red, here), spawn(red, here),  spawn(red, here),
                 spawn(red, here), spawn(blue, here), spawn(red, {.x = 32})};
  spawn(red, here);
  send(hero, Cast{.skill = kill, .target = list[1]});
  world().despawn(list[2]);
  apply({}, list[3], stealth);

  EXPECT_EQ(struck_by(hero, {.skill = cleave, .hits = list, .stamp = at(0)}), Ids{list[0]});
  EXPECT_EQ(blames(), Reasons{});
}

TEST_F(Hitting, ListThatRepeatsOrOverflowsGainsNothingAndIsBlamed) {
  const SkillId cleave = add_area(ball, Step::Select::client, 2);
  const EntityId cheat = spawn(blue);
  const Ids foes{spawn(red), spawn(red), spawn(red)};

  EXPECT_EQ(struck_by(cheat, {.skill = cleave, .hits = {foes[0], foes[0]}, .stamp = at(0)}), Ids{foes[0]});
  EXPECT_EQ(struck_by(cheat, {.skill = cleave, .hits = foes, .stamp = at(0)}), (Ids{foes[0], foes[1]}));
  EXPECT_EQ(blames(), Reasons(2, "bad_hit_list"));
}

TEST_F(Hitting, ListedTargetMayHaveRunOnSinceTheCasterSawItButAStandingOneMayNot) {
  const SkillId cleave = add_area(ball, Step::Select::client);
  const EntityId hero = spawn(blue);
  const EntityId runner = spawn(red, {.x = 5});
  const EntityId stander = spawn(red, {.x = 6.5});
  run_to(at(2000));
  walk(runner, {.x = 6.5}, at(2000));

  EXPECT_EQ(struck_by(hero, {.skill = cleave, .hits = {runner, stander}, .stamp = at(1800)}), Ids{runner});
}

TEST_F(Hitting, TargetIsRewoundAlongItsWayAndNoFurtherThanTheScreenCanLag) {
  const SkillId cleave = add_area(ball, Step::Select::client);
  const EntityId hero = spawn(blue);
  const EntityId leaver = spawn(red, {.x = 5});
  const EntityId passer = spawn(red, {.x = 6.2, .z = -1});
  run_to(at(2000));
  walk(leaver, {.x = 7}, at(2000));
  walk(passer, {.x = 6.2, .z = 1}, at(2000));
  run_to(at(2400));

  // The passer has come 2 m, but never nearer.
  Cast cast{.skill = cleave, .hits = {leaver, passer}, .stamp = at(2400), .heard = at(2249)};
  EXPECT_EQ(struck_by(hero, cast), Ids{leaver});
  cast.heard = at(2250);
  EXPECT_EQ(struck_by(hero, cast), Ids{});

  run_to(at(3001));
  EXPECT_EQ(struck_by(hero, {.skill = cleave, .hits = {leaver}, .stamp = at(3001), .heard = at(0)}), Ids{});
  EXPECT_EQ(blames(), Reasons{});
}

TEST_F(Hitting, NobodyIsRewoundAcrossATeleportAndOnlyAnEntryWithNoExcuseIsBlamed) {
  const SkillId cleave = add_area(ball, Step::Select::client);
  const EntityId hero = spawn(blue);
  const EntityId blinker = spawn(red, {.x = 2});
  run_to(at(2000));
  world().teleport(blinker, {{.x = 25}});
  const auto list_it = [&] {
    return struck_by(hero,
                     {.skill = cleave, .hits = {blinker}, .stamp = world().now(), .heard = world().now() - 100ms});
  };

  EXPECT_EQ(list_it(), Ids{});
  run_to(at(4000));
  world().teleport(hero, {{.z = 1}});
  EXPECT_EQ(list_it(), Ids{});
  EXPECT_EQ(blames(), Reasons{});

  run_to(at(6000));
  EXPECT_EQ(list_it(), Ids{});
  EXPECT_EQ(blames(), Reasons{"bad_hit_list"});
}

TEST_F(Hitting, ServerSelectsWhenTheListIsTooOldOrTheCastIsTheHosts) {
  const SkillId cleave = add_area(ball, Step::Select::client);
  const EntityId hero = spawn(blue);
  const EntityId foe = spawn(red);
  run_to(at(1001));

  EXPECT_EQ(struck_by(hero, {.skill = cleave, .stamp = at(0)}), Ids{foe});
  EXPECT_EQ(struck_by(hero, {.skill = cleave, .stamp = at(1)}), Ids{});
  EXPECT_EQ(struck_by(hero, {.skill = cleave}), Ids{foe});
}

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
