// Gear, talents and passives.
#include <cmath>
#include <optional>
#include <string>

#include "combat/effect_rules.hpp"

namespace fray::testing {
namespace {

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

}  // namespace
}  // namespace fray::testing
