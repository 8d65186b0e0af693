// Attributes, and the timed effects that change them.
#include <algorithm>
#include <array>

#include <fray/combat/attributes.hpp>
#include <fray/combat/random.hpp>

#include "combat/arena.hpp"

namespace fray::testing {
namespace {

struct Attributes : ArenaTest {
  double merged(AttributeId attribute) {
    sheet.recompute(rules, rules.archetypes[blue]);
    return sheet[attribute];
  }

  AttributeSheet sheet;
};

TEST_F(Attributes, EachLayerAddsItsFlatsAndThenMultiplies) {
  rules.attributes[attack].base = 100;
  sheet.set(1, std::array{Modifier{attack, 2, 0, -0.2}, Modifier{attack, 1, 50, 0}});
  sheet.set(2, std::array{Modifier{attack, 1, 0, 0.2}, Modifier{attack, 0, 0, 0.2}});

  EXPECT_NEAR(merged(attack), 163.2, 1e-9);
}

TEST_F(Attributes, AnyNumberOfLayersAndSourcesFollowTheFormulaInAnyOrder) {
  constexpr std::uint32_t kLayers = 40;
  Random random{1};
  std::array<Modifier, kLayers> sums{};
  std::vector<Modifier> sources;
  for (int count = 0; count < 500; ++count) {
    const auto layer = static_cast<std::uint32_t>(random.below(kLayers));
    sources.push_back({attack, layer * 1000, random.between(0, 9), random.between(-0.03, 0.03)});
    sums.at(layer).flat += sources.back().flat;
    sums.at(layer).percent += sources.back().percent;
  }
  double expected = 0;
  for (const Modifier& sum : sums) expected = (expected + sum.flat) * (1 + sum.percent);

  for (std::size_t source = 0; source < sources.size(); ++source) sheet.set(source, {&sources[source], 1});
  const double forward = merged(attack);
  sheet = {};
  for (std::size_t source = sources.size(); source-- > 0;) sheet.set(source, {&sources[source], 1});

  EXPECT_NEAR(forward, expected, 1e-6);
  EXPECT_EQ(merged(attack), forward);
}

TEST_F(Attributes, BuffedPrimaryFeedsASecondaryBeforeItsOwnPercentages) {
  const AttributeId strength = rules.attributes.add({.key = "strength", .base = 1});
  rules.archetypes[blue].attributes = {{strength, 10}, {attack, 5}};
  rules.attributes[attack].from = {{strength, 2}};
  sheet.set(1, std::array{Modifier{strength, 0, 0, 0.5}, Modifier{attack, 0, 0, 1}});

  EXPECT_EQ(merged(attack), (5 + 15 * 2) * 2);
}

TEST_F(Attributes, LimitsClampTheMergedValue) {
  rules.attributes[attack].max = 30;
  sheet.set(1, std::array{Modifier{attack, 0, 80, 0}, Modifier{attack, 1, 0, -0.5}, Modifier{kSpeed, 0, -9, 0}});

  EXPECT_EQ(merged(attack), 30);
  EXPECT_EQ(merged(kSpeed), 0);
}

TEST_F(Attributes, TwoLayersOfHeavySlowsDoNotMakeAHaste) {
  sheet.set(1, std::array{Modifier{kSpeed, 0, 0, -0.9}, Modifier{kSpeed, 1, 0, -0.9}}, 3);

  EXPECT_EQ(merged(kSpeed), 0);
}

TEST_F(Attributes, ScriptDerivesASecondaryAndAddsNothingWhenItFails) {
  const AttributeId might = rules.attributes.add({.key = "might", .base = 1, .script = ScriptId{}});
  hooks.on_derive = [&](std::span<const double> values) {
    const double power = values[static_cast<std::size_t>(attack)];
    return power < 10 ? std::optional{power * power} : std::nullopt;
  };
  const EntityId hero = spawn(blue);

  give(hero, attack, 3);
  EXPECT_EQ(world().attribute(hero, might), 10);

  give(hero, attack, 7);
  run_to(at(50));
  EXPECT_EQ(world().attribute(hero, might), 1);
  EXPECT_EQ(log.script_failures.size(), 1);
}

// Case B1.
TEST_F(Attributes, StacksAndGearComeOffInEitherOrderWithoutDrift) {
  rules.attributes[kMaxHealth].base = 1000;
  const EffectId vigour = add(Effect{.duration = 1s, .max_stacks = 3, .modifiers = {{kMaxHealth, 0, 0, 0.1}}});
  const EntityId hero = spawn(blue);
  const auto maximum = [&] { return world().max_health(hero); };

  for (int round = 0; round < 10'000; ++round) {
    for (const int expected : {1100, 1200, 1300, 1300}) {
      apply(hero, hero, vigour);
      ASSERT_EQ(maximum(), expected);
    }
    world().set_modifiers(hero, 1, std::array{Modifier{kMaxHealth, 0, 200, 0}});
    ASSERT_EQ(maximum(), 1560);

    const bool gear_first = round % 2 == 0;
    if (gear_first) {
      world().set_modifiers(hero, 1, {});
    } else {
      run_to(world().now() + 1s);
    }
    ASSERT_EQ(maximum(), gear_first ? 1300 : 1200);

    world().set_modifiers(hero, 1, {});
    run_to(world().now() + 1s);
    ASSERT_EQ(world().attribute(hero, kMaxHealth), 1000.0);
  }
}

// Case B3.
TEST_F(Attributes, ChangingMaximumNeverHidesHealthHealsOrKills) {
  rules.attributes[kMaxHealth].base = 1000;
  const EffectId fortitude = add(Effect{.duration = 1s, .modifiers = {{kMaxHealth, 0, 500, 0}}});
  const SkillId heal = add_heal(500);
  const SkillId hit = add_damage(600);
  const SkillId graze = add_damage(399);
  const EntityId hero = spawn(blue);
  const EntityId foe = spawn(red);
  const auto bar = [&] { return std::to_string(health(hero)) + "/" + std::to_string(world().max_health(hero)); };

  apply(hero, hero, fortitude);
  EXPECT_EQ(bar(), "1000/1500");
  send(hero, Cast{.skill = heal, .target = hero});
  EXPECT_EQ(bar(), "1500/1500");
  run_to(at(1000));
  EXPECT_EQ(bar(), "1000/1000");

  send(foe, Cast{.skill = hit, .target = hero});
  apply(hero, hero, fortitude);
  EXPECT_EQ(bar(), "400/1500");
  run_to(at(2000));
  EXPECT_EQ(bar(), "400/1000");

  apply(hero, hero, fortitude);
  send(foe, Cast{.skill = graze, .target = hero});
  run_to(at(3000));
  EXPECT_EQ(bar(), "1/1000");
}

TEST_F(Attributes, ManaRefillsAtTheRateOfEachMomentUpToItsMaximum) {
  const SkillId spell = add(Skill{.costs = {{mana, 90}}});
  const EffectId clarity = add(Effect{.duration = 1500ms, .modifiers = {{mana_regen, 0, 8, 0}}});
  const EntityId hero = spawn(blue);
  give(hero, mana_regen, 2);

  send(hero, Cast{.skill = spell});
  apply(hero, hero, clarity);
  run_to(at(4000));
  EXPECT_DOUBLE_EQ(mana_of(hero), 10 + 1.5 * 10 + 2.5 * 2);

  run_to(at(100'000));
  EXPECT_EQ(mana_of(hero), 100);
}

struct Buffs : ArenaTest {
  std::vector<std::int64_t> hit_times() const {
    std::vector<std::int64_t> times;
    times.reserve(log.hits.size());
    for (const Hit& hit : log.hits) times.push_back(hit.time.time_since_epoch().count());
    return times;
  }

  EffectId poison = add(Effect{.duration = 9s, .period = 3s, .tick = Step{.amount = Amount{.flat = 10}}});
};

// Case B2.
TEST_F(Buffs, RefreshedPoisonKeepsItsRhythm) {
  rules.attributes[kMaxHealth].base = 500;
  const EntityId hero = spawn(blue);
  for (int second = 0; second <= 10; second += 2) {
    run_to(Time{second * 1s});
    apply({}, hero, poison);
  }

  run_to(at(18'999));
  EXPECT_EQ(world().effects(hero).size(), 1);
  run_to(at(19'000));
  EXPECT_TRUE(world().effects(hero).empty());
  run_to(at(60'000));
  EXPECT_EQ(hit_times(), (std::vector<std::int64_t>{3000, 6000, 9000, 12'000, 15'000, 18'000}));
  EXPECT_EQ(health(hero), 440);
}

TEST_F(Buffs, PoisonTicksForTheLastTimeAsItEnds) {
  const EntityId hero = spawn(blue);
  apply({}, hero, poison);
  run_to(at(60'000));

  EXPECT_EQ(hit_times(), (std::vector<std::int64_t>{3000, 6000, 9000}));
  EXPECT_EQ(health(hero), 70);
}

TEST_F(Buffs, PoisonAppliedAgainAsItEndsDoesNotTickTwice) {
  const EntityId hero = spawn(blue);
  apply({}, hero, poison);
  run_to(at(9000));
  apply({}, hero, poison);
  run_to(at(60'000));

  EXPECT_EQ(hit_times(), (std::vector<std::int64_t>{3000, 6000, 9000, 12'000, 15'000, 18'000}));
}

TEST_F(Buffs, BurnCountsEachStackAndOutlivesItsCaster) {
  const Amount heat{.power = attack, .percent = 0.2};
  const EffectId burn = add(Effect{.duration = 2s, .max_stacks = 2, .period = 1s, .tick = Step{.amount = heat}});
  const SkillId ignite = add(Skill{.aim = Skill::Aim::enemy, .range = 5, .steps = {{.deeds = {deed::Apply{burn}}}}});
  const EntityId mage = spawn(blue);
  const EntityId foe = spawn(red);
  give(mage, attack, 50);

  for (int count = 0; count < 3; ++count) send(mage, Cast{.skill = ignite, .target = foe});
  world().despawn(mage);
  run_to(at(5000));

  EXPECT_EQ(health(foe), 100 - 2 * 2 * 10);
  EXPECT_EQ(log.hits.at(0).source, mage);
  EXPECT_EQ(log.hits.at(0).cause, Cause{burn});
}

TEST_F(Buffs, OldestShieldBreaksFirstAndTheRestGoesThrough) {
  const EffectId ward = add(Effect{.duration = 9s, .shield = Effect::Shield{{.flat = 20}}});
  const EffectId barrier = add(Effect{.duration = 9s, .shield = Effect::Shield{{.flat = 25}}});
  const SkillId hit = add_damage(30);
  const EntityId hero = spawn(blue);
  const EntityId foe = spawn(red);
  apply(hero, hero, ward);
  apply(hero, hero, barrier);

  send(foe, Cast{.skill = hit, .target = hero});
  EXPECT_EQ(health(hero), 100);
  ASSERT_EQ(world().effects(hero).size(), 1);
  EXPECT_EQ(world().effects(hero)[0].effect, barrier);

  send(foe, Cast{.skill = hit, .target = hero});
  EXPECT_EQ(log.hits.back().absorbed, 15);
  EXPECT_EQ(health(hero), 85);
  EXPECT_TRUE(world().effects(hero).empty());
}

TEST_F(Buffs, OverlappingStunsLastUntilTheLaterEnds) {
  const EffectId hammer = add(Effect{.tags = tags_of({kStun}), .duration = 2s});
  const EffectId jab = add(Effect{.tags = tags_of({kStun}), .duration = 500ms});
  const EntityId hero = spawn(blue);
  apply({}, hero, hammer);
  apply({}, hero, jab);

  run_to(at(1999));
  EXPECT_EQ(action(hero), ActionState::stun);
  EXPECT_EQ(world().action(hero).start + world().action(hero).duration, at(2000));
  run_to(at(2000));
  EXPECT_EQ(action(hero), ActionState::none);
}

TEST_F(Buffs, StealthHidesItsBearerUntilItEnds) {
  const EffectId stealth = add(Effect{.duration = 1s, .hidden = true});
  const EntityId rogue = spawn(blue);

  apply(rogue, rogue, stealth);
  EXPECT_TRUE(world().hidden(rogue));
  EXPECT_TRUE(space.entries.at(rogue).hidden);

  run_to(at(1000));
  EXPECT_FALSE(world().hidden(rogue));
  EXPECT_FALSE(space.entries.at(rogue).hidden);
}

}  // namespace
}  // namespace fray::testing
