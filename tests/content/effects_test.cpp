// Every field of an effect reaches its place.
#include <tuple>
#include <vector>

#include "game_folder.hpp"

namespace fray::testing {
namespace {

TEST_F(Content, FlatFieldsOfAnEffectMakeItsTickAndShield) {
  write("attributes.toml", "[attack]\n");
  write("scripts/burn.lua", "return { value = function() end }");
  write("effects.toml", R"(
    [burn]
    formerly = ["ignite"]
    duration = "2min"
    max_stacks = 3
    modifiers = [{ attribute = "speed", layer = 2, flat = -1, percent = "-35%" }]
    damage = { percent = "20%", flat = 4 }
    period = "250ms"
    absorb = 50
    stun = true
    script = "burn"
    [shade]
    duration = 900
    hidden = true)");
  const Game game = load();

  const Effect& burn = game.rules->effects[game.effect("ignite")];
  EXPECT_EQ(burn.duration, 120s);
  EXPECT_EQ(burn.max_stacks, 3);
  ASSERT_EQ(burn.modifiers.size(), 1);
  EXPECT_EQ(burn.modifiers[0].attribute, kSpeed);
  EXPECT_EQ(burn.modifiers[0].layer, 2);
  EXPECT_EQ(burn.modifiers[0].flat, -1);
  EXPECT_EQ(burn.modifiers[0].percent, -0.35);
  EXPECT_EQ(burn.tick.value().amount.value().kind, Amount::Kind::damage);
  EXPECT_EQ(burn.tick.value().amount.value().power, game.attribute("attack"));
  EXPECT_EQ(burn.tick.value().amount.value().percent, 0.2);
  EXPECT_EQ(burn.tick.value().amount.value().flat, 4);
  EXPECT_EQ(burn.period, 250ms);
  EXPECT_EQ(burn.shield.value().amount.flat, 50);
  EXPECT_TRUE(burn.tags[kStun] && !burn.hidden);
  EXPECT_EQ(burn.script, ScriptId{0});
  EXPECT_TRUE(game.scripts.at(0).stages);

  const Effect& shade = game.rules->effects[game.effect("shade")];
  EXPECT_TRUE(shade.hidden && shade.tags.none() && !shade.tick);
}

TEST_F(Content, ShieldMayWaitToBeUsedUpAndOneTimedRankIsEnoughToExpire) {
  write("effects.toml", R"(
    [ward]
    duration = false
    absorb = 100
    triggers = [{ when = "deplete", phase = 2 }, { when = "expire", heal = 1 }]
    ranks = [{ duration = "5s" }])");
  const Game game = load();

  EXPECT_EQ(game.rules->effects[game.effect("ward")].triggers.at(0).on, Trigger::On::deplete);
}

TEST_F(Content, EffectsShorthandsBecomeTagsAndTriggers) {
  write("resources.toml", "[mana]\nmax = 'speed'\n");
  write("diminishing.toml", "[roots]\nshares = [1, '40%']\nreset = '18s'\n");
  write("effects.toml", R"(
    [snare]
    duration = "4s"
    root = true
    slow = "30%"
    diminishing = "roots"
    stacking = "extend"
    max_duration = "9s"
    breaks_on = ["take_damage"]
    [thorns]
    duration = false
    harmful = false
    group = "skin"
    stacking = "strongest"
    strength = 2
    immune = ["fear"]
    absorb = { flat = 30, order = -1, tags = ["skin"] }
    period = "1s"
    upkeep = { mana = 2 }
    snapshot = false
    charges = 3
    lifesteal = "10%"
    reflect = "30%"
    triggers = [{ when = "crit", tags = ["root"], periodic = true, chance = "25%", cooldown = "6s", effects = ["snare"] }])");
  const Game game = load();

  const Effect& snare = game.rules->effects[game.effect("snare")];
  EXPECT_EQ(snare.tags, tags_of({kRoot, kSlow}));
  EXPECT_EQ(std::tuple(snare.slow, snare.per, snare.stacking),
            std::tuple(0.3, Effect::Per::source, Effect::Stacking::extend));
  EXPECT_EQ(snare.max_duration, 9s);
  EXPECT_EQ(game.rules->diminishing[snare.diminishing.value()].shares, (std::vector{1.0, 0.4}));
  EXPECT_EQ(game.rules->diminishing[snare.diminishing.value()].reset, 18s);
  EXPECT_EQ(snare.triggers.at(0).on, Trigger::On::take_damage);
  EXPECT_TRUE(snare.triggers.at(0).ends && snare.triggers.at(0).periodic);

  const Effect& thorns = game.rules->effects[game.effect("thorns")];
  EXPECT_FALSE(thorns.duration || thorns.harmful.value() || thorns.snapshot || thorns.tick);
  EXPECT_EQ(std::tuple(thorns.per, thorns.strength, thorns.charges), std::tuple(Effect::Per::target, 2.0, 3U));
  EXPECT_EQ(thorns.immune, tags_of({kFear}));
  EXPECT_EQ(thorns.shield.value().order, -1);
  EXPECT_EQ(thorns.shield.value().tags, tags_of({thorns.group.value()}));
  EXPECT_EQ(thorns.upkeep.at(0).amount, 2);

  ASSERT_EQ(thorns.triggers.size(), 3);
  const Trigger& proc = thorns.triggers[0];
  EXPECT_EQ(std::tuple(proc.on, proc.tags, proc.periodic, proc.chance),
            std::tuple(Trigger::On::crit, tags_of({kRoot}), true, 0.25));
  EXPECT_EQ(proc.cooldown, 6s);

  const auto parts = [](const Trigger& trigger) {
    const Amount amount = trigger.step.amount.value();
    return std::tuple(trigger.on, trigger.step.on, amount.kind, amount.share, amount.pure);
  };
  EXPECT_EQ(parts(thorns.triggers[1]),
            std::tuple(Trigger::On::deal_damage, Step::On::self, Amount::Kind::heal, 0.1, true));
  EXPECT_EQ(parts(thorns.triggers[2]),
            std::tuple(Trigger::On::take_damage, Step::On::target, Amount::Kind::damage, 0.3, true));
}

TEST_F(Content, GroupThatIsCalledStunDoesNotStun) {
  write("effects.toml", "[guard]\nduration = '9ms'\ngroup = 'stun'\n");

  EXPECT_TRUE(load().rules->effects[EffectId{0}].tags.none());
}

}  // namespace
}  // namespace fray::testing
