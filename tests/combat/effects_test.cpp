// How effects stack, tick, restrain and end; passives, gear and talents; and what a snapshot keeps of them.
// Cases B1 to B3 are in attributes_test.cpp, and triggers in damage_test.cpp.
#include <algorithm>
#include <array>
#include <string>

#include <fray/combat/random.hpp>

#include "combat/arena.hpp"

namespace fray::testing {
namespace {

using Amounts = std::vector<std::int64_t>;
using Borne = std::vector<EffectId>;
using enum Effect::Stacking;

constexpr Tag kMagic = 20;
constexpr Tag kPoison = 21;
constexpr Tag kStance = 22;

struct EffectRules : Arena {
  EffectRules() { rules.attributes[kMaxHealth].base = 1000; }

  /// Ten seconds of more attack.
  Effect boost(double flat, Effect::Stacking stacking = refresh, std::uint32_t max_stacks = 1) const {
    return {.duration = 10s, .stacking = stacking, .max_stacks = max_stacks, .modifiers = {{attack, 0, flat}}};
  }
  /// Ten seconds of its source's attack, each second.
  Effect burn(Effect::Stacking stacking = refresh) const {
    return {.duration = 10s,
            .stacking = stacking,
            .period = 1s,
            .tick = Step{.amount = Amount{.power = attack, .percent = 1}}};
  }

  void gather() {
    hero = spawn(blue);
    ally = spawn(blue, {.x = 1});
    foe = spawn(red, {.x = 2});
    other_foe = spawn(red, {.x = 3});
  }
  void order(EntityId source, EntityId target, const Deed& deed) { world().perform({source, target, deed}); }
  void wear(std::optional<GearId> gear, const std::string& slot = "chest") { order({}, hero, deed::Equip{slot, gear}); }

  double attack_at(std::int64_t time) {
    run_to(at(time));
    return world().attribute(hero, attack);
  }
  Amounts amounts_until(std::int64_t time) {
    run_to(at(time));
    Amounts amounts(log.hits.size());
    std::ranges::transform(log.hits, amounts.begin(), &Hit::amount);
    return amounts;
  }
  Borne borne(EntityId entity) {
    Borne ids(world().effects(entity).size());
    std::ranges::transform(world().effects(entity), ids.begin(), &ActiveEffect::effect);
    return ids;
  }
  /// Of a control that is applied to the hero at `time`; 0 if the hero is then free.
  std::int64_t control_length(EffectId control, std::int64_t time) {
    run_to(at(time));
    apply(foe, hero, control);
    return action(hero) == ActionState::none ? 0 : world().action(hero).duration.count();
  }
  std::string bar() { return std::to_string(health(hero)) + "/" + std::to_string(world().max_health(hero)); }

  EntityId hero;
  EntityId ally;
  EntityId foe;
  EntityId other_foe;
};

struct Effects : ::testing::Test, EffectRules {};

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

// ---- Gear, talents and passives ----

TEST_F(Effects, SwappingGearNeitherDipsNorGivesHealthWhereverItsMaximumComesFrom) {
  const Modifier hardy{kMaxHealth, 0, 500};
  const GearId plate = rules.gear.add({.key = "plate", .modifiers = {hardy, {max_mana, 0, 50}}});
  const EffectId vigour = add(Effect{.modifiers = {hardy, {max_mana, 0, 50}}});
  const GearId robe = rules.gear.add({.key = "robe", .passives = {vigour}});
  rules.archetypes[blue].gear = {{"chest", plate}};
  gather();

  for (const GearId gear : {robe, plate, plate}) {
    wear(gear);
    EXPECT_EQ(bar(), "1500/1500");
    EXPECT_EQ(mana_of(hero), 150);
  }
  wear(std::nullopt);
  EXPECT_EQ(bar(), "1000/1000");
  wear(robe);
  EXPECT_EQ(bar(), "1000/1500");
}

TEST_F(Effects, PassiveOfTwoGemsCountsOnceAndComesBackWithEachLife) {
  const GearId ruby = rules.gear.add({.key = "ruby", .modifiers = {{attack, 0, 1}}, .passives = {add(boost(100))}});
  gather();
  wear(ruby, "socket 1");
  wear(ruby, "socket 2");
  EXPECT_EQ(attack_at(20'000), 102);
  wear(std::nullopt, "socket 1");
  EXPECT_EQ(attack_at(20'000), 101);

  order(foe, hero, deed::Deal{.amount = 1000});
  EXPECT_EQ(attack_at(24'999), 1);
  EXPECT_EQ(attack_at(25'000), 101);
}

TEST_F(Effects, NoSwapRefillsAPassiveShieldButTheNextLifeDoes) {
  const EffectId ward = add(Effect{.shield = Effect::Shield{{.flat = 50}}});
  const GearId charm = rules.gear.add({.key = "charm", .passives = {ward}});
  gather();
  wear(charm);
  order(foe, hero, deed::Deal{.amount = 60});
  wear(std::nullopt);
  wear(charm);
  EXPECT_EQ(borne(hero), Borne{});

  order(foe, hero, deed::Deal{.amount = 990});
  run_to(at(5000));
  EXPECT_EQ(borne(hero), Borne{ward});
}

TEST_F(Effects, BoardingEndsEvenAPassiveStealth) {
  rules.archetypes[blue].passives = {add(Effect{.hidden = true})};
  gather();
  EXPECT_TRUE(space.entries.at(hero).hidden);

  EXPECT_EQ(send(hero, Board{.vehicle = spawn(wagon)}), "accepted");
  EXPECT_FALSE(space.entries.at(hero).hidden);
}

TEST_F(Effects, TwoTenthsOnOneLayerMake500Into600) {
  rules.attributes[attack].base = 500;
  const GearId ring = rules.gear.add({.key = "ring", .modifiers = {{attack, 0, 0, 0.1}}});
  const EffectId valour = add(Effect{.modifiers = {{attack, 0, 0, 0.1}}});
  gather();
  wear(ring);
  apply(hero, hero, valour);

  EXPECT_DOUBLE_EQ(attack_at(0), 600);
}

TEST_F(Effects, TripledOnOneLayerAndDoubledOnTheNext1000Is6000AndTheAccountSaysWhy) {
  const AttributeId strength = rules.attributes.add({.key = "strength", .base = 100});
  rules.attributes[attack] = {.key = "attack", .base = 800, .from = {{strength, 2}}};
  const GearId axe = rules.gear.add({.key = "axe", .modifiers = {{attack, 1, 0, 1}}});
  rules.archetypes[blue].talents = {rules.talents.add({.key = "brawn", .modifiers = {{attack, 1, 0, 1}}})};
  const EffectId rage = add(Effect{.key = "rage", .max_stacks = 2, .modifiers = {{attack, 2, 0, 0.5}}});
  gather();
  wear(axe, "hand");
  apply(hero, hero, rage);
  apply(hero, hero, rage);

  const Account account = world().account(hero, attack);
  std::string told;
  for (const Account::Layer& layer : account.layers) {
    for (const Account::Part& part : layer.parts) told += part.source + ", ";
    told += std::to_string(std::llround(layer.result)) + "; ";
  }
  EXPECT_EQ(told, "from strength, 1000; gear axe (hand), talent brawn, 3000; effect rage, 6000; ");
  EXPECT_EQ(account.base, 800);
  EXPECT_EQ(account.layers.back().parts.at(0).percent, 1);
  EXPECT_EQ(account.value, 6000);
}

// ---- Snapshots ----

TEST_F(Effects, SnapshotCarriesRanksSleepersShieldsChargesProcCooldownsAndTheBuild) {
  const EffectId might = add(boost(10, strongest));
  rules.effects[might].higher_ranks.emplace_back(boost(30, strongest)).duration = 3s;
  const EffectId ward = add(Effect{.shield = Effect::Shield{{.flat = 50}}});
  const Trigger barb{.on = Trigger::On::take_damage, .cooldown = 4s, .step = {.amount = Amount{.flat = 1}}};
  const EffectId barbs = add(Effect{.triggers = {barb}, .charges = 2});
  const GearId plate = rules.gear.add({.key = "plate", .modifiers = {{kMaxHealth, 0, 500}}});
  gather();
  wear(plate);
  order(hero, hero, deed::Deal{Amount::Kind::heal, 200});
  for (const EffectId effect : {might, ward, barbs}) apply(ally, hero, effect);
  order(ally, hero, deed::Apply{might, 2});
  order(foe, hero, deed::Deal{.amount = 20});
  run_to(at(1000));

  const Snapshot saved = world().snapshot(hero);
  run_to(at(100'000));
  hero = spawn(blue);
  world().restore(hero, saved);
  EXPECT_EQ(attack_at(101'999), 30);
  EXPECT_EQ(attack_at(102'000), 10);

  order(foe, hero, deed::Deal{.amount = 40});
  EXPECT_EQ(bar(), "1190/1500");
  EXPECT_EQ(health(foe), 999);
  run_to(at(103'000));
  order(foe, hero, deed::Deal{.amount = 40});
  EXPECT_EQ(health(foe), 998);
  EXPECT_EQ(borne(hero), Borne{might});
}

TEST_F(Effects, AfterARestoreOwnLiveHealingFollowsItsBearerAndAFriendsKeepsItsStrength) {
  const EffectId mend = add(burn());
  rules.effects[mend].tick->amount->kind = Amount::Kind::heal;
  rules.effects[mend].per = Effect::Per::source;
  rules.effects[mend].snapshot = false;
  gather();
  order({}, hero, deed::Deal{.amount = 500});
  give(ally, attack, 20);
  apply(ally, hero, mend);
  apply(hero, hero, mend);

  const Snapshot saved = world().snapshot(hero);
  hero = spawn(blue);
  world().restore(hero, saved);
  give(hero, attack, 3);
  run_to(at(1000));

  EXPECT_EQ(health(hero), 523);
}

TEST_F(Effects, LoggingInAgainAndAgainDoesNotPileUpWhatAPassiveApplies) {
  const EffectId gift = add(Effect{.per = Effect::Per::source, .modifiers = {{attack, 0, 5}}});
  rules.archetypes[blue].passives = {
      add(Effect{.triggers = {{.on = Trigger::On::start, .step = {.deeds = {deed::Apply{gift}}}}}})};
  gather();
  for (int login = 0; login < 3; ++login) {
    const Snapshot saved = world().snapshot(hero);
    hero = spawn(blue);
    world().restore(hero, saved);
  }

  EXPECT_EQ(attack_at(0), 5);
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
