// Every field of a skill reaches its place.
#include <numbers>
#include <string>
#include <tuple>
#include <vector>

#include "game_folder.hpp"

namespace fray::testing {
namespace {

using Strings = std::vector<std::string>;

TEST_F(Content, FlatFieldsOfASkillMakeItsOneStep) {
  write("attributes.toml", "[spirit]\n");
  write("resources.toml", "[mana]\nmax = 'spirit'\n[rage]\nmax = 'spirit'\n");
  write("effects.toml", "[burn]\nduration = '1ms'\n[chill]\nduration = '1ms'\n");
  write("scripts/a_helper.lua", "return {}");
  write("scripts/mage/storm.lua", "return { value = function() end }");
  write("skills.toml", R"(
    [storm]
    formerly = ["gale", 1001]
    cooldown = "8s"
    global_cooldown = 500
    cast_time = "1.1 S"
    channel_time = "3s"
    channel_period = 750
    moving_ends = false
    cost = { rage = 2, mana = 10 }
    aim = "point"
    range = 30
    shape = { kind = "ring", radius = 6, inner_radius = 2, height = 4 }
    affects = "all"
    max_targets = 5
    damage = { power = "spirit", percent = 1.5 }
    effects = ["chill", "burn"]
    knock_up = { height = 2, duration = 600 }
    script = "mage/storm")");
  const Game game = load();

  const Skill& storm = game.rules->skills[game.skill("1001")];
  EXPECT_EQ(storm.formerly, (Strings{"gale", "1001"}));
  EXPECT_EQ(storm.cooldown, 8s);
  EXPECT_EQ(storm.global_cooldown, 500ms);
  EXPECT_EQ(storm.cast_time, 1100ms);
  EXPECT_EQ(storm.channel_time, 3s);
  ASSERT_EQ(storm.steps.size(), 1);
  const Step& step = storm.steps[0];
  EXPECT_EQ(step.at, 750ms);
  EXPECT_EQ(step.every, 750ms);
  EXPECT_FALSE(storm.moving_ends);
  ASSERT_EQ(storm.costs.size(), 2);
  EXPECT_EQ(storm.costs[0].resource, game.rules->resources.find("mana"));
  EXPECT_EQ(storm.costs[0].amount, 10);
  EXPECT_EQ(storm.costs[1].amount, 2);
  EXPECT_EQ(storm.aim, Skill::Aim::point);
  EXPECT_EQ(storm.range, 30);
  EXPECT_EQ(step.shape.value().kind, Shape::Kind::ring);
  EXPECT_EQ(step.shape.value().radius, 6);
  EXPECT_EQ(step.shape.value().inner_radius, 2);
  EXPECT_EQ(step.shape.value().height, 4);
  EXPECT_EQ(step.affects, Step::Affects::all);
  EXPECT_EQ(step.select, Step::Select::server);
  EXPECT_EQ(step.max_targets, 5);
  EXPECT_EQ(step.amount.value().power, game.attribute("spirit"));
  ASSERT_EQ(step.deeds.size(), 3);
  EXPECT_EQ(std::get<deed::Apply>(step.deeds[0]).effect, game.effect("chill"));
  EXPECT_EQ(std::get<deed::Apply>(step.deeds[1]).effect, game.effect("burn"));
  EXPECT_EQ(std::get<deed::KnockUp>(step.deeds[2]).metres, 2);
  EXPECT_EQ(std::get<deed::KnockUp>(step.deeds[2]).duration, 600ms);
  EXPECT_EQ(storm.script, ScriptId{1});
  EXPECT_EQ(game.scripts.at(1).file, "scripts/mage/storm.lua");
  EXPECT_FALSE(game.scripts.at(0).stages);
}

TEST_F(Content, SkillsTakeEachShapeAndAim) {
  write("skills.toml", R"(
    [cleave]
    shape = { kind = "sector", radius = 4, angle = "90deg" }
    select = "client"
    knockback = { distance = 3, duration = 300 }
    [lance]
    aim = "enemy"
    range = 9
    shape = { kind = "rectangle", length = 8, width = 2 }
    [mend]
    aim = "ally"
    range = 9
    shape = { kind = "sphere", radius = 5 }
    heal = 40)");
  const Game game = load();

  const Skill& cleave = game.rules->skills[game.skill("cleave")];
  EXPECT_EQ(cleave.aim, Skill::Aim::self);
  EXPECT_EQ(cleave.global_cooldown, 1s);
  EXPECT_EQ(cleave.steps.at(0).shape.value().kind, Shape::Kind::sector);
  EXPECT_EQ(cleave.steps.at(0).shape.value().angle, std::numbers::pi / 2);
  EXPECT_EQ(cleave.steps.at(0).select, Step::Select::client);
  EXPECT_EQ(cleave.steps.at(0).affects, Step::Affects::enemies);
  EXPECT_EQ(std::get<deed::Knockback>(cleave.steps.at(0).deeds.at(0)).metres, 3);

  const Skill& lance = game.rules->skills[game.skill("lance")];
  EXPECT_EQ(lance.aim, Skill::Aim::enemy);
  EXPECT_EQ(lance.steps.at(0).shape.value().kind, Shape::Kind::rectangle);
  EXPECT_EQ(lance.steps.at(0).shape.value().length, 8);
  EXPECT_EQ(lance.steps.at(0).shape.value().width, 2);

  const Skill& mend = game.rules->skills[game.skill("mend")];
  EXPECT_EQ(mend.aim, Skill::Aim::ally);
  EXPECT_EQ(mend.steps.at(0).shape.value().kind, Shape::Kind::sphere);
  EXPECT_EQ(mend.steps.at(0).affects, Step::Affects::allies);
  EXPECT_EQ(mend.steps.at(0).amount.value().kind, Amount::Kind::heal);
  EXPECT_EQ(mend.steps.at(0).amount.value().flat, 40);
}

TEST_F(Content, TimelineEndsAtItsLastStepAndEachStepTravelsItsOwnWay) {
  write("skills.toml", R"(
    [jab]
    [volley]
    cooldown = "9s"
    charges = 2
    group = "bow"
    hasted = false
    interruptible = false
    combo = { after = ["jab"], from = 100, until = "2s" }
    aim = "enemy"
    range = 30
    min_range = 5
    arc = "180deg"
    needs_sight = false
    [[volley.steps]]
    every = 400
    projectile = { homing = false, speed = 40, width = 2, pierce = 3 }
    [[volley.steps]]
    at = 900
    chain = { jumps = 4, range = 7, falloff = "80%" }
    affects = "party"
    [[volley.steps]]
    at = 600
    on = "self"
    shape = { kind = "sphere", radius = 3 }
    area = { duration = "5s", period = 500 })");
  const Game game = load();

  const Skill& volley = game.rules->skills[game.skill("volley")];
  EXPECT_EQ(volley.channel_time, 900ms);
  EXPECT_EQ(volley.charges, 2);
  EXPECT_EQ(game.rules->tags.at(volley.group.value().tag), "bow");
  EXPECT_EQ(volley.group.value().cooldown, 9s);
  EXPECT_FALSE(volley.hasted || volley.interruptible || volley.needs_sight || volley.spell);
  EXPECT_EQ(volley.combo.value().after, std::vector{game.skill("jab")});
  EXPECT_EQ(volley.combo.value().from, 100ms);
  EXPECT_EQ(volley.combo.value().until, 2s);
  EXPECT_EQ(volley.min_range, 5);
  EXPECT_EQ(volley.arc, std::numbers::pi);

  const Projectile arrow = volley.steps.at(0).projectile.value();
  EXPECT_EQ(volley.steps.at(0).every, 400ms);
  EXPECT_EQ(std::tuple(arrow.homing, arrow.speed, arrow.range, arrow.width, arrow.pierce),
            std::tuple(false, 40.0, 30.0, 2.0, 3U));
  const Chain chain = volley.steps.at(1).chain.value();
  EXPECT_EQ(std::tuple(chain.jumps, chain.range, chain.falloff), std::tuple(4U, 7.0, 0.8));
  EXPECT_EQ(volley.steps.at(1).affects, Step::Affects::party);
  EXPECT_EQ(volley.steps.at(2).on, Step::On::self);
  EXPECT_EQ(volley.steps.at(2).area.value().duration, 5s);
  EXPECT_EQ(volley.steps.at(2).area.value().period, 500ms);

  const Archetype& area = game.rules->archetypes[game.rules->area.value()];
  EXPECT_EQ(area.key, "(area)");
  EXPECT_FALSE(area.respawn);
}

TEST_F(Content, DeedsAreDoneInOneOrderHoweverTheyAreWritten) {
  write("resources.toml", "[mana]\nmax = 'speed'\n");
  write("effects.toml", "[burn]\nduration = '9ms'\nranks = [{}]\n");
  write("archetypes.toml", "[hero]\nplayer = true\n[imp]\nformerly = ['sprite']\n");
  write("skills.toml", R"(
    [all]
    summon = { archetype = "sprite", count = 2, duration = "9s" }
    rush = { gap = 3 }
    own_effects = ["burn"]
    phase = 2
    taunt = "3s"
    threat = { percent = "-50%" }
    pull = { duration = 300 }
    recharge = { all = "2s", zap = true }
    restore = { mana = -5 }
    effects = [{ effect = "burn", rank = 2 }]
    interrupt = "4s"
    dispel = { tags = ["stun"], count = 2 }
    remove = ["burn"]
    revive = "35%"
    [zap]
    aim = "point"
    range = 9
    blink = 8)");
  const Game game = load();

  const Step& step = game.rules->skills[game.skill("all")].steps.at(0);
  ASSERT_EQ(step.deeds.size(), 12);
  EXPECT_EQ(std::get<deed::Revive>(step.deeds[0]).health, 0.35);
  EXPECT_EQ(std::get<deed::Remove>(step.deeds[1]).effect, game.effect("burn"));
  EXPECT_EQ(std::get<deed::Dispel>(step.deeds[2]).tags, tags_of({kStun}));
  EXPECT_EQ(std::get<deed::Dispel>(step.deeds[2]).count, 2);
  EXPECT_EQ(std::get<deed::Interrupt>(step.deeds[3]).lockout, 4s);
  EXPECT_EQ(std::get<deed::Apply>(step.deeds[4]).rank, 2);
  EXPECT_EQ(std::get<deed::Restore>(step.deeds[5]).amount, -5);
  EXPECT_EQ(std::get<deed::Recharge>(step.deeds[6]).by, 2s);
  EXPECT_FALSE(std::get<deed::Recharge>(step.deeds[7]).by);
  EXPECT_EQ(std::get<deed::Pull>(step.deeds[8]).duration, 300ms);
  EXPECT_EQ(std::get<deed::Threaten>(step.deeds[9]).percent, -0.5);
  EXPECT_EQ(std::get<deed::Taunt>(step.deeds[10]).duration, 3s);
  EXPECT_EQ(std::get<deed::SetPhase>(step.deeds[11]).phase, 2);

  ASSERT_EQ(step.own_deeds.size(), 3);
  EXPECT_FALSE(std::get<deed::Apply>(step.own_deeds[0]).rank);
  EXPECT_EQ(std::get<deed::Rush>(step.own_deeds[1]).gap, 3);
  const auto summon = std::get<deed::Summon>(step.own_deeds[2]);
  EXPECT_EQ(std::tuple(summon.archetype, summon.count, summon.limit), std::tuple(game.archetype("imp"), 2U, 2U));
  EXPECT_EQ(summon.duration, 9s);
  EXPECT_EQ(std::get<deed::Blink>(game.rules->skills[game.skill("zap")].steps.at(0).own_deeds.at(0)).metres, 8);
}

TEST_F(Content, EachRankIsLaidOverTheOneBefore) {
  write("attributes.toml", "[attack]\n");
  write("effects.toml", "[burn]\nduration = '9ms'\nranks = [{ duration = false }]\n[chill]\nduration = '9ms'\n");
  write("skills.toml", R"(
    [bolt]
    aim = "enemy"
    range = 5
    cooldown = "5s"
    steps = [{ damage = { percent = 1, flat = 10 }, effects = ["burn", "chill"] }, { at = 200, damage = 5 }]
    ranks = [
      { steps = [{ damage = { flat = 20 }, effects = ["chill"] }] },
      { cooldown = false, steps = { 2 = { damage = false, heal = 7 }, 3 = { at = 700 } } },
    ])");
  const Game game = load();

  const Skill& bolt = game.rules->skills[SkillId{0}];
  const Skill& second = at_rank(bolt, 2);
  EXPECT_EQ(bolt.steps.at(0).amount.value().flat, 10);
  EXPECT_EQ(second.key, "bolt");
  EXPECT_EQ(second.cooldown, 5s);
  EXPECT_EQ(second.steps.at(0).amount.value().percent, 1);
  EXPECT_EQ(second.steps.at(0).deeds.size(), 1);
  EXPECT_EQ(second.steps.at(1).amount.value().flat, 5);

  const Skill& third = at_rank(bolt, 3);
  EXPECT_EQ(third.cooldown, 0s);
  EXPECT_EQ(third.steps.at(0).amount.value().flat, 20);
  EXPECT_EQ(third.steps.at(1).amount.value().kind, Amount::Kind::heal);
  EXPECT_EQ(third.steps.at(1).at, 200ms);
  EXPECT_EQ(third.channel_time, 700ms);
  EXPECT_FALSE(at_rank(game.rules->effects[game.effect("burn")], 2).duration);
}

TEST_F(Content, TalentChangesASkillByWhatItSays) {
  write("effects.toml", "[burn]\nduration = '9ms'\n");
  write("skills.toml",
        "[bolt]\naim = 'enemy'\nrange = 5\ntags = ['hot']\ncast_time = '2s'\ndamage = 100\nranks = [{}]\n");
  write("talents.toml", R"(
    [pyre]
    skills = ["bolt"]
    ranks = { bolt = 2 }
    changes = [{ skill = "bolt", cast_time = "-0.5s", damage = "+10%" }, { tags = ["hot"], damage = 20, effects = ["burn"] }])");
  const Game game = load();

  const Kit& pyre = game.rules->talents[TalentId{0}];
  const Skill bolt = tweaked(SkillId{0}, game.rules->skills[SkillId{0}], pyre.tweaks).value();
  EXPECT_EQ(pyre.skills.at(SkillId{0}), 2);
  EXPECT_EQ(bolt.cast_time, 1500ms);
  EXPECT_DOUBLE_EQ(bolt.steps.at(0).amount.value().flat, 132);
  EXPECT_EQ(std::get<deed::Apply>(bolt.steps.at(0).deeds.at(0)).effect, game.effect("burn"));
}

TEST_F(Content, ATalentForHealingLeavesDamageAloneAndTheReverse) {
  write("skills.toml", R"(
    [drain]
    tags = ["dark"]
    aim = "enemy"
    range = 5
    steps = [{ damage = 50 }, { on = "self", heal = 20 }])");
  write("talents.toml", R"(
    both.changes = [{ skill = "drain", damage = 10, heal = "+50%" }]
    cruel.changes = [{ tags = ["dark"], damage = "+100%" }]
    kind.changes = [{ tags = ["dark"], heal = "+100%" }])");
  const Game game = load();

  const auto amounts_with = [&](std::string_view talent) {
    const Rules& rules = *game.rules;
    const Kit& kit = rules.talents[rules.talents.find(talent).value()];
    const Skill drain = tweaked(SkillId{0}, rules.skills[SkillId{0}], kit.tweaks).value();
    return std::vector{drain.steps.at(0).amount.value().flat, drain.steps.at(1).amount.value().flat};
  };
  EXPECT_EQ(amounts_with("both"), (std::vector<double>{60, 30}));
  EXPECT_EQ(amounts_with("cruel"), (std::vector<double>{100, 20}));
  EXPECT_EQ(amounts_with("kind"), (std::vector<double>{50, 40}));
}

TEST_F(Content, TheRulesKnowEveryActionsNameOnce) {
  write("animations.toml", R"(
    man.actions = { roll.duration = 100, bow.duration = 100 }
    wolf.actions = { roll.duration = 200 })");
  EXPECT_EQ(load().rules->actions, (Strings{"bow", "roll"}));
}

}  // namespace
}  // namespace fray::testing
