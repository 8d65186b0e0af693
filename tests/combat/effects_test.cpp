// How effects stack, tick, restrain and end.
// Cases B1 to B3 are in attributes_test.cpp, and triggers in triggers_test.cpp.
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <fray/combat/random.hpp>

#include "combat/effect_rules.hpp"

namespace fray::testing {
namespace {

constexpr Tag kMagic = 20;
constexpr Tag kPoison = 21;
constexpr Tag kStance = 22;

// ---- Stacking ----

TEST_F(Effects, ByTargetTwoSourcesShareAPileAndBySourceEachHasItsOwn) {
  const EffectId shared = add(boost(1, refresh, 3));
  const EffectId own = add(boost(100, refresh, 3));
  rules.effects[own].per = Effect::Per::source;
  gather();
  for (const EffectId effect : {shared, own}) {
    for (const EntityId source : {hero, hero, hero, hero}) apply(source, hero, effect);
  }
  run_to(at(4000));
  for (const EffectId effect : {shared, own}) apply(ally, hero, effect);

  EXPECT_EQ(attack_at(9999), 403);
  EXPECT_EQ(attack_at(10'000), 103);
  EXPECT_EQ(attack_at(14'000), 0);
}

TEST_F(Effects, ExtendingAddsWhatIsLeftUpToTheLongestDuration) {
  const EffectId fury = add(boost(1, extend));
  rules.effects[fury].max_duration = 20s;
  gather();
  apply(hero, hero, fury);
  run_to(at(4000));

  apply(hero, hero, fury);
  EXPECT_EQ(world().effects(hero)[0].ends, at(20'000));
  apply(hero, hero, fury);
  EXPECT_EQ(attack_at(23'999), 1);
  EXPECT_EQ(attack_at(24'000), 0);
}

TEST_F(Effects, ReplacingStartsTheRhythmAgain) {
  const EffectId fire = add(burn(replace));
  gather();
  apply(foe, hero, fire);
  run_to(at(900));
  apply(foe, hero, fire);
  run_to(at(60'000));

  ASSERT_EQ(log.hits.size(), 10);
  EXPECT_EQ(log.hits.front().time, at(1900));
  EXPECT_EQ(log.hits.back().time, at(10'900));
}

TEST_F(Effects, IndependentOnesEndApartAndTheFirstToEndMakesWay) {
  const EffectId zeal = add(boost(1, independent, 2));
  gather();
  for (const int time : {0, 1000, 2000}) {
    run_to(at(time));
    apply(hero, hero, zeal);
  }

  EXPECT_EQ(attack_at(10'999), 2);
  EXPECT_EQ(attack_at(11'000), 1);
  EXPECT_EQ(attack_at(12'000), 0);
}

TEST_F(Effects, WeakerRankSleepsUnderTheStrongerAndResumesForWhatIsLeft) {
  const EffectId might = add(boost(10, strongest));
  rules.effects[might].higher_ranks.emplace_back(boost(30, strongest)).duration = 3s;
  gather();
  apply(hero, hero, might);
  run_to(at(2000));
  order(ally, hero, deed::Apply{might, 9});

  EXPECT_EQ(world().effects(hero)[1].rank, 2);
  EXPECT_EQ(attack_at(4999), 30);
  EXPECT_EQ(attack_at(5000), 10);
  EXPECT_EQ(attack_at(10'000), 0);
}

TEST_F(Effects, CasterWhoHasWeakenedDoesNotOverwriteItsOwnStrongerBurn) {
  const EffectId fire = add(burn(strongest));
  gather();
  give(foe, attack, 30);
  apply(foe, hero, fire);
  run_to(at(2500));
  give(foe, attack, -20);
  apply(foe, hero, fire);

  Amounts expected(10, 30);
  expected.insert(expected.end(), 3, 10);
  EXPECT_EQ(amounts_until(60'000), expected);
}

TEST_F(Effects, OnlyOneOfAGroupIsEverAwakeHoweverItsMembersStack) {
  const std::array stances{add(boost(1)), add(boost(10, strongest)), add(boost(100, strongest))};
  for (const EffectId stance : stances) rules.effects[stance].group = kStance;
  rules.effects[stances[1]].strength = 1;
  rules.effects[stances[1]].per = Effect::Per::source;
  gather();

  apply(hero, hero, stances[0]);
  apply(hero, hero, stances[2]);
  EXPECT_EQ(attack_at(0), 100);
  apply(ally, hero, stances[1]);
  EXPECT_EQ(attack_at(0), 10);
  order({}, hero, deed::Remove{stances[1]});
  EXPECT_EQ(attack_at(0), 100);
  apply(hero, hero, stances[0]);
  EXPECT_EQ(borne(hero), Borne{stances[0]});
}

TEST_F(Effects, EntityBearsNoMoreThan128ButStillGetsItsPassives) {
  const EffectId mark = add(boost(1, independent, 500));
  const GearId charm = rules.gear.add({.key = "charm", .passives = {add(boost(1000))}});
  gather();
  for (int count = 0; count < 200; ++count) apply(foe, hero, mark);
  wear(charm);

  EXPECT_EQ(attack_at(0), 1128);
}

// ---- Ticks ----

TEST_F(Effects, SnapshotKeepsTheOldAttackAndLiveFollowsItButNeverTheEntityThatTakesItsIndex) {
  const EffectId fixed = add(burn());
  const EffectId live = add(burn());
  rules.effects[live].snapshot = false;
  gather();
  give(foe, attack, 10);
  apply(foe, hero, fixed);
  apply(foe, hero, live);
  give(foe, attack, 5);
  run_to(at(1000));

  world().despawn(foe);
  const EntityId newcomer = spawn(blue);
  ASSERT_EQ(newcomer.index(), foe.index());
  give(newcomer, attack, 500);

  EXPECT_EQ(amounts_until(2000), (Amounts{10, 15, 10, 15}));
  EXPECT_EQ(log.hits.back().source, foe);
}

TEST_F(Effects, HealingAuraReachesAlliesUntilItsUpkeepRunsOut) {
  const Step mend{.shape = Shape{.radius = 5},
                  .affects = Step::Affects::allies,
                  .amount = Amount{.kind = Amount::Kind::heal, .flat = 7}};
  const EffectId aura = add(Effect{.period = 1s, .upkeep = {{mana, 30}}, .tick = mend});
  gather();
  for (const EntityId each : {ally, foe}) order({}, each, deed::Deal{.amount = 100});
  apply(hero, hero, aura);
  run_to(at(4000));

  EXPECT_EQ(health(ally), 921);
  EXPECT_EQ(health(foe), 900);
  EXPECT_EQ(mana_of(hero), 10);
  EXPECT_EQ(borne(hero), Borne{});
}

// ---- Dispel and immunity ----

TEST_F(Effects, FriendDispelsTheNewestHarmAndEnemyTheHelpButNeverAPassive) {
  const Effect magic{.tags = tags_of({kMagic}), .duration = 9s};
  const std::array ids{add(magic), add(magic), add(magic), add(magic), add(Effect{.tags = tags_of({kPoison})})};
  const auto [passive, blessing, hex, later_hex, poison] = ids;
  rules.archetypes[blue].passives = {passive};
  gather();
  apply(ally, hero, blessing);
  for (const EffectId harm : {hex, later_hex, poison}) apply(foe, hero, harm);

  order(ally, hero, deed::Dispel{tags_of({kMagic})});
  EXPECT_EQ(borne(hero), (Borne{passive, blessing, hex, poison}));
  order(foe, hero, deed::Dispel{tags_of({kMagic, kPoison}), 9});
  EXPECT_EQ(borne(hero), (Borne{passive, hex, poison}));
}

TEST_F(Effects, ImmunityOfAnEffectOrOfGearRemovesTheHarmThatItFindsAndKeepsMoreOut) {
  const EffectId poison = add(Effect{.tags = tags_of({kPoison})});
  const EffectId antidote = add(Effect{.duration = 1s, .immune = tags_of({kPoison})});
  const GearId amulet = rules.gear.add({.key = "amulet", .passives = {antidote}});
  gather();
  apply(foe, hero, poison);
  apply(hero, hero, antidote);
  apply(foe, hero, poison);
  EXPECT_EQ(borne(hero), Borne{antidote});

  run_to(at(1000));
  EXPECT_TRUE(log.hits.at(0).immune);
  apply(foe, hero, poison);
  EXPECT_EQ(borne(hero), Borne{poison});
  wear(amulet);
  EXPECT_EQ(borne(hero), Borne{antidote});
}

// ---- Restraints ----

TEST_F(Effects, RootAndSilenceHoldUntilTheirLastSourceEnds) {
  const EffectId snare = add(Effect{.tags = tags_of({kRoot, kSilence}), .duration = 2s, .per = Effect::Per::source});
  const SkillId spell = add(Skill{.cast_time = 5s, .spell = true});
  const SkillId kick = add_damage(1);
  gather();
  send(hero, Cast{.skill = spell});
  apply(foe, hero, snare);
  EXPECT_EQ(action(hero), ActionState::none);
  run_to(at(1000));
  apply(other_foe, hero, snare);

  run_to(at(2999));
  EXPECT_EQ(walk(hero, {.z = 0.1}, at(2999)), "dropped");
  EXPECT_EQ(send(hero, Cast{.skill = spell}), "silenced");
  EXPECT_EQ(send(hero, Cast{.skill = kick, .target = foe}), "accepted");
  run_to(at(3000));
  EXPECT_EQ(world().control(hero).body, hero);
  EXPECT_EQ(send(hero, Cast{.skill = spell}), "accepted");
}

TEST_F(Effects, OnlyTheGreatestSlowCountsAndItComesAfterEveryLayer) {
  const EffectId chill = add(Effect{.duration = 9s, .slow = 0.25});
  const EffectId frost = add(Effect{.duration = 1s, .slow = 0.5});
  const EffectId sprint = add(Effect{.modifiers = {{kSpeed, 7, 3}}});
  gather();
  for (const EffectId effect : {chill, frost, sprint}) apply(foe, hero, effect);

  EXPECT_EQ(world().control(hero).speed, 4);
  run_to(at(1000));
  EXPECT_EQ(world().control(hero).speed, 6);
}

TEST_F(Effects, OneWhoIsAfraidRunsAwayStandsWhileStunnedAndRunsOnAtOnce) {
  const EffectId fear = add(Effect{.tags = tags_of({kFear}), .duration = 900ms});
  const EffectId stun = add(Effect{.tags = tags_of({kStun}), .duration = 200ms});
  gather();
  apply(hero, foe, fear);
  run_to(at(300));
  const Vec3 fled = position(foe);
  EXPECT_NEAR(flat_distance(fled, {.x = 2}), 1.5, 1e-9);
  EXPECT_GT(fled.x, 3);

  apply(hero, foe, stun);
  run_to(at(500));
  EXPECT_EQ(position(foe), fled);
  world().despawn(hero);
  run_to(at(800));
  EXPECT_NEAR(flat_distance(position(foe), fled), 1.5, 1e-9);

  run_to(at(900));
  EXPECT_EQ(action(foe), ActionState::none);
  EXPECT_EQ(motion(foe), MotionState::idle);
  EXPECT_EQ(world().control(foe).body, foe);
}

TEST_F(Effects, ControlLastsTenFiveTwoAndAHalfSecondsAndThenNotAtAll) {
  const DiminishingId stuns = rules.diminishing.add({.key = "stuns"});
  const Effect stun{.tags = tags_of({kStun}), .duration = 10s, .diminishing = stuns};
  const EffectId hammer = add(stun);
  const EffectId bash = add(stun);
  const EffectId unrelated = add(Effect{.tags = tags_of({kStun}), .duration = 10s});
  gather();

  EXPECT_EQ(control_length(hammer, 0), 10'000);
  EXPECT_EQ(control_length(bash, 10'000), 5000);
  EXPECT_EQ(control_length(hammer, 15'000), 2500);
  EXPECT_EQ(control_length(bash, 17'500), 0);
  EXPECT_EQ(control_length(unrelated, 17'500), 10'000);
}

// Case B4.
TEST_F(Effects, DiminishingStartsAgainOnlyAfterTheLastThatLandedHasEnded) {
  const EffectId fear =
      add(Effect{.tags = tags_of({kFear}), .duration = 8s, .diminishing = rules.diminishing.add({.key = "fears"})});
  gather();

  EXPECT_EQ(control_length(fear, 0), 8000);
  EXPECT_EQ(control_length(fear, 21'000), 4000);
  EXPECT_EQ(control_length(fear, 26'000), 2000);
  EXPECT_EQ(control_length(fear, 30'000), 0);
  EXPECT_EQ(control_length(fear, 44'000), 8000);
}

// ---- Random effects ----

/// Rules of every kind of effect, gear and talent, and a fight that uses them blindly.
struct Jumble : EffectRules {
  static constexpr std::uint32_t kEffects = 14;
  static constexpr std::uint32_t kKits = 5;
  static constexpr std::array kTags{kStun, kRoot, kSilence, kFear, kMagic, kPoison};

  explicit Jumble(std::uint64_t seed) : random(seed) {
    rules.attributes[attack].base = 0.1;
    rules.attributes[max_mana].from = {{attack, 0.3}};
    rules.diminishing.add({.key = "control", .reset = 2s});
    for (std::uint32_t count = 0; count < kEffects; ++count) {
      Effect effect = any_effect();
      while (random.chance(0.4)) effect.higher_ranks.push_back(any_effect());
      add(effect);
    }
    for (std::uint32_t count = 0; count < kKits; ++count) {
      rules.gear.add({.modifiers = any_modifiers(), .passives = {any<EffectId>(kEffects)}});
      rules.talents.add({.modifiers = any_modifiers(), .passives = {any<EffectId>(kEffects)}});
    }
    gather();
  }

  template <class Value = std::uint32_t>
  Value any(std::size_t count) {
    return static_cast<Value>(random.below(count));
  }
  Tags any_tags(double chance) { return random.chance(chance) ? tags_of({kTags.at(any(kTags.size()))}) : Tags{}; }

  std::vector<Modifier> any_modifiers() {
    std::vector<Modifier> modifiers(any(4));
    for (Modifier& each : modifiers)
      each = {any<AttributeId>(rules.attributes.size()), any(3), random.between(-3, 9), random.between(-0.3, 0.7)};
    return modifiers;
  }

  Effect any_effect() {
    Effect effect{.tags = any_tags(0.8),
                  .per = any<Effect::Per>(2),
                  .stacking = any<Effect::Stacking>(5),
                  .max_stacks = 1 + any(4),
                  .max_duration = 6s,
                  .modifiers = any_modifiers(),
                  .slow = random.chance(0.3) ? random.unit() : 0,
                  .immune = any_tags(0.15),
                  .hidden = random.chance(0.1)};
    effect.duration = Millis{1 + any(4000)};
    if (random.chance(0.3)) effect.diminishing = DiminishingId{};
    if (random.chance(0.3)) effect.group = kStance + any(2);
    if (random.chance(0.2)) effect.shield = {{.flat = random.between(1, 300)}};
    if (random.chance(0.3)) effect.period = Millis{100 + any(900)};
    if (effect.period > 0ms) effect.tick = Step{.amount = Amount{.flat = 20}};
    if (random.chance(0.2)) effect.triggers = {{.on = Trigger::On::take_damage, .ends = true}};
    return effect;
  }

  Deed any_deed() {
    switch (any(10)) {
      case 0: return deed::Remove{any<EffectId>(kEffects)};
      case 1: return deed::Dispel{any_tags(1), 1 + any(2)};
      case 2: return deed::Equip{std::to_string(any(3)), any<GearId>(kKits)};
      case 3: return deed::SetTalent{any<TalentId>(kKits), random.chance(0.5)};
      case 4: return deed::Deal{.amount = random.between(0, 200)};
      default: return deed::Apply{any<EffectId>(kEffects), 1 + any(3)};
    }
  }

  void fight() {
    for (int turn = 0; turn < 300; ++turn) {
      const std::array sources{hero, ally, foe, other_foe, EntityId{}};
      const EntityId source = sources.at(any(sources.size()));
      order(source, hero, any_deed());
      if (random.chance(0.4)) run_to(world().now() + Millis{any(600)});
      if (random.chance(0.02)) world().despawn(std::exchange(foe, spawn(red)));
      ASSERT_LE(health(hero), world().max_health(hero));
    }
  }

  void undress() {
    for (const char* slot : {"0", "1", "2"}) wear(std::nullopt, slot);
    for (std::uint32_t talent = 0; talent < kKits; ++talent) order({}, hero, deed::SetTalent{TalentId{talent}, false});
  }

  Random random;
};

TEST(RandomEffects, EndWithEveryAttributeExactlyAtItsBaseAndNoRestraintLeft) {
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    Jumble jumble{seed};
    World& world = jumble.world();
    jumble.fight();
    jumble.undress();
    jumble.run_to(world.now() + 12s);

    ASSERT_EQ(jumble.borne(jumble.hero), Borne{});
    const std::array bases{1000.0, 5.0, 0.1, 100 + 0.1 * 0.3, 0.0};
    for (std::uint32_t id = 0; id < bases.size(); ++id)
      ASSERT_EQ(world.attribute(jumble.hero, AttributeId{id}), bases.at(id));
    for (const Tag tag : Jumble::kTags) ASSERT_FALSE(world.facts().tagged(jumble.hero, tag));
    ASSERT_EQ(jumble.action(jumble.hero), ActionState::none);
    ASSERT_EQ(jumble.motion(jumble.hero), MotionState::idle);
    ASSERT_EQ(world.control(jumble.hero).body, jumble.hero);
    ASSERT_EQ(world.control(jumble.hero).speed, 5);
    ASSERT_FALSE(jumble.space.entries.at(jumble.hero).hidden);
  }
}

}  // namespace
}  // namespace fray::testing
