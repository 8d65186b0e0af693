// What a snapshot keeps of an entity's effects.
#include "combat/effect_rules.hpp"

namespace fray::testing {
namespace {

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

}  // namespace
}  // namespace fray::testing
