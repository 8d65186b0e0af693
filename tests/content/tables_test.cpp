// Every field of the rules' tables reaches its place.
#include <numbers>

#include "game_folder.hpp"

namespace fray::testing {
namespace {

using Strings = std::vector<std::string>;

TEST_F(Content, ThreeShortFilesMakeAGame) {
  const Game game = load();

  EXPECT_EQ(game.name, "Trial");
  EXPECT_EQ(game.rules->attributes.size(), 2);
  EXPECT_EQ(game.rules->attributes[kMaxHealth].min, 1);
  EXPECT_EQ(game.rules->attributes[kMaxHealth].max, 9'007'199'254'740'992.0);
  EXPECT_EQ(game.rules->attributes[kSpeed].min, 0);
  EXPECT_EQ(game.rules->attributes[kSpeed].max, 1000);
  EXPECT_TRUE(game.scripts.empty());

  const Archetype& hero = game.rules->archetypes[game.archetype("hero")];
  EXPECT_TRUE(hero.player);
  EXPECT_FALSE(hero.boss);
  EXPECT_EQ(hero.faction, 0);
  EXPECT_EQ(hero.respawn, 5s);
}

TEST_F(Content, GameSettingsReachTheRulesAndAreDefaultsForSkills) {
  write("attributes.toml", "[might]\n[evasion]\n[luck]\n[plate]\n");
  write("skills.toml", "[jab]\ndamage = { percent = 1 }\n");
  write("game.toml", R"(
    name = "Trial"
    global_cooldown = "1.5s"
    [damage]
    power = "might"
    dodge = "evasion"
    crit = "luck"
    crit_multiplier = "150%"
    armour = "plate"
    armour_constant = 400
    [scripts]
    instructions = 5000
    memory_mb = 8)");
  const Game game = load();

  const DamageRules& damage = game.rules->damage;
  EXPECT_EQ(damage.dodge, game.attribute("evasion"));
  EXPECT_EQ(damage.crit, game.attribute("luck"));
  EXPECT_EQ(damage.crit_multiplier, 1.5);
  EXPECT_EQ(damage.armour, game.attribute("plate"));
  EXPECT_EQ(damage.armour_constant, 400);
  EXPECT_EQ(game.script_budget.instructions, 5000);
  EXPECT_EQ(game.script_budget.memory, 8 * 1024 * 1024);

  const Skill& jab = game.rules->skills[game.skill("jab")];
  EXPECT_EQ(jab.global_cooldown, 1500ms);
  EXPECT_EQ(jab.amount.value().power, game.attribute("might"));
}

TEST_F(Content, AttributesFeedOneAnotherAndResources) {
  write("scripts/focus.lua", "return { derive = function() return 1 end }");
  write("resources.toml", "[mana]\nformerly = ['mp']\nmax = 'focus'\nregen = 'strength'\n");
  write("attributes.toml", R"(
    [max_health]
    formerly = ["hp"]
    base = 0
    from = { str = 2.5 }
    [speed]
    max = 12
    [strength]
    formerly = ["str"]
    base = 10
    min = -5
    max = 99
    [focus]
    base = "5%"
    script = "focus")");
  const Game game = load();
  const auto& attributes = game.rules->attributes;
  const AttributeId strength = game.attribute("strength");

  EXPECT_EQ(game.attribute("hp"), kMaxHealth);
  EXPECT_EQ(attributes[kMaxHealth].base, 0);
  EXPECT_EQ(attributes[kMaxHealth].min, 1);
  ASSERT_EQ(attributes[kMaxHealth].from.size(), 1);
  EXPECT_EQ(attributes[kMaxHealth].from[0].primary, strength);
  EXPECT_EQ(attributes[kMaxHealth].from[0].factor, 2.5);
  EXPECT_EQ(attributes[kSpeed].base, 5);
  EXPECT_EQ(attributes[kSpeed].max, 12);
  EXPECT_EQ(attributes[strength].base, 10);
  EXPECT_EQ(attributes[strength].min, -5);
  EXPECT_EQ(attributes[strength].max, 99);
  EXPECT_EQ(attributes[game.attribute("focus")].base, 0.05);
  EXPECT_EQ(attributes[game.attribute("focus")].script, ScriptId{0});
  EXPECT_TRUE(game.scripts.at(0).derives);
  EXPECT_FALSE(game.scripts.at(0).stages);

  const Resource& mana = game.rules->resources[game.rules->resources.find("mp").value()];
  EXPECT_EQ(mana.key, "mana");
  EXPECT_EQ(mana.max, game.attribute("focus"));
  EXPECT_EQ(mana.regen, strength);
}

TEST_F(Content, EveryFieldOfAnEffectArrives) {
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
  EXPECT_EQ(burn.amount.value().kind, Amount::Kind::damage);
  EXPECT_EQ(burn.amount.value().power, game.attribute("attack"));
  EXPECT_EQ(burn.amount.value().percent, 0.2);
  EXPECT_EQ(burn.amount.value().flat, 4);
  EXPECT_EQ(burn.period, 250ms);
  EXPECT_EQ(burn.absorb, 50);
  EXPECT_TRUE(burn.stun && !burn.hidden);
  EXPECT_EQ(burn.script, ScriptId{0});
  EXPECT_TRUE(game.scripts.at(0).stages);

  const Effect& shade = game.rules->effects[game.effect("shade")];
  EXPECT_TRUE(shade.hidden && !shade.stun && !shade.amount);
}

TEST_F(Content, EveryFieldOfASkillArrives) {
  write("attributes.toml", "[spirit]\n");
  write("resources.toml", "[mana]\nmax = 'spirit'\n[rage]\nmax = 'spirit'\n");
  write("effects.toml", "[burn]\nduration = 1\n[chill]\nduration = 1\n");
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
    knock_up = { height = 2, time = 600 }
    script = "mage/storm")");
  const Game game = load();

  const Skill& storm = game.rules->skills[game.skill("1001")];
  EXPECT_EQ(storm.formerly, (Strings{"gale", "1001"}));
  EXPECT_EQ(storm.cooldown, 8s);
  EXPECT_EQ(storm.global_cooldown, 500ms);
  EXPECT_EQ(storm.cast_time, 1100ms);
  EXPECT_EQ(storm.channel_time, 3s);
  EXPECT_EQ(storm.channel_period, 750ms);
  EXPECT_FALSE(storm.moving_ends);
  ASSERT_EQ(storm.costs.size(), 2);
  EXPECT_EQ(storm.costs[0].resource, game.rules->resources.find("mana"));
  EXPECT_EQ(storm.costs[0].amount, 10);
  EXPECT_EQ(storm.costs[1].amount, 2);
  EXPECT_EQ(storm.aim, Skill::Aim::point);
  EXPECT_EQ(storm.range, 30);
  EXPECT_EQ(storm.shape.value().kind, Shape::Kind::ring);
  EXPECT_EQ(storm.shape.value().radius, 6);
  EXPECT_EQ(storm.shape.value().inner_radius, 2);
  EXPECT_EQ(storm.shape.value().height, 4);
  EXPECT_EQ(storm.affects, Skill::Affects::all);
  EXPECT_EQ(storm.select, Skill::Select::server);
  EXPECT_EQ(storm.max_targets, 5);
  EXPECT_EQ(storm.amount.value().power, game.attribute("spirit"));
  EXPECT_EQ(storm.effects, (std::vector{game.effect("chill"), game.effect("burn")}));
  EXPECT_EQ(storm.knock_up.value().metres, 2);
  EXPECT_EQ(storm.knock_up.value().duration, 600ms);
  EXPECT_FALSE(storm.knockback);
  EXPECT_EQ(storm.script, ScriptId{1});
  EXPECT_EQ(game.scripts.at(1).file, "scripts/mage/storm.lua");
  EXPECT_FALSE(game.scripts.at(0).stages);
}

TEST_F(Content, SkillsTakeEachShapeAndAim) {
  write("skills.toml", R"(
    [cleave]
    shape = { kind = "sector", radius = 4, angle = "90deg" }
    select = "client"
    knockback = { distance = 3, time = 300 }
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
  EXPECT_EQ(cleave.shape.value().kind, Shape::Kind::sector);
  EXPECT_EQ(cleave.shape.value().angle, std::numbers::pi / 2);
  EXPECT_EQ(cleave.select, Skill::Select::client);
  EXPECT_EQ(cleave.affects, Skill::Affects::enemies);
  EXPECT_EQ(cleave.knockback.value().metres, 3);

  const Skill& lance = game.rules->skills[game.skill("lance")];
  EXPECT_EQ(lance.aim, Skill::Aim::enemy);
  EXPECT_EQ(lance.shape.value().kind, Shape::Kind::rectangle);
  EXPECT_EQ(lance.shape.value().length, 8);
  EXPECT_EQ(lance.shape.value().width, 2);

  const Skill& mend = game.rules->skills[game.skill("mend")];
  EXPECT_EQ(mend.aim, Skill::Aim::ally);
  EXPECT_EQ(mend.shape.value().kind, Shape::Kind::sphere);
  EXPECT_EQ(mend.affects, Skill::Affects::allies);
  EXPECT_EQ(mend.amount.value().kind, Amount::Kind::heal);
  EXPECT_EQ(mend.amount.value().flat, 40);
}

TEST_F(Content, EveryFieldOfAnArchetypeArrives) {
  write("skills.toml", "[jab]\n[kick]\n");
  write("archetypes.toml", R"(
    [hero]
    player = true
    faction = "red"
    party = "vanguard"
    respawn = "30s"
    [wagon]
    formerly = ["cart"]
    boss = true
    faction = "blue"
    party = "vanguard"
    radius = 2
    height = 3
    attributes = { speed = 9 }
    modifiers = [{ attribute = "max_health", percent = 4 }]
    skills = ["kick", "jab"]
    seats = [{ offset = [0, 1, 2], driver = true }, { offset = [1, -1] }]
    respawn = false)");
  const Game game = load();

  const Archetype& hero = game.rules->archetypes[game.archetype("hero")];
  EXPECT_EQ(hero.faction, 2);
  EXPECT_EQ(hero.party, 1);
  EXPECT_EQ(hero.respawn, 30s);

  const Archetype& wagon = game.rules->archetypes[game.archetype("cart")];
  EXPECT_TRUE(wagon.boss && !wagon.player);
  EXPECT_EQ(wagon.faction, 1);
  EXPECT_EQ(wagon.party, 1);
  EXPECT_EQ(wagon.radius, 2);
  EXPECT_EQ(wagon.height, 3);
  EXPECT_EQ(wagon.attributes.at(kSpeed), 9);
  EXPECT_EQ(wagon.modifiers.at(0).percent, 4);
  EXPECT_EQ(wagon.skills, (std::vector{game.skill("kick"), game.skill("jab")}));
  EXPECT_EQ(wagon.seats.at(0).offset, (Vec3{0, 1, 2}));
  EXPECT_EQ(wagon.seats.at(1).offset, (Vec3{1, 0, -1}));
  EXPECT_TRUE(wagon.seats.at(0).driver && !wagon.seats.at(1).driver);
  EXPECT_FALSE(wagon.respawn);
}

TEST_F(Content, VariantDashesWithTheSharedActionAtItsOwnScale) {
  write("skills.toml", "[tumble]\ndash = 'roll'\n");
  write("archetypes.toml", "[hero]\nplayer = true\nskills = ['tumble']\nanimation = 'giant'\n");
  write("animations.toml", R"(
    [giant]
    raw = "human"
    scale = 2
    [human.actions.roll]
    duration = 600
    root = [[200, 0, 0, 1], ["0.6s", 0.5, 0, 4]]
    events = { dust = 500, hit = 300 }
    [human.actions.bow]
    duration = "1s")");
  const Game game = load();

  const Archetype& hero = game.rules->archetypes[game.archetype("hero")];
  const ClipId id = hero.dashes.at(game.skill("tumble"));
  EXPECT_EQ(hero.root_scale, 2);
  ASSERT_NE(game.animations.descriptor("giant"), nullptr);
  EXPECT_EQ(game.animations.clip(*game.animations.descriptor("giant"), "roll"), id);

  const Clip& clip = game.rules->clips.at(static_cast<std::size_t>(id));
  EXPECT_EQ(clip.duration, 600ms);
  EXPECT_EQ(root_offset(clip, 100ms), (Vec3{0, 0, 0.5}));
  EXPECT_EQ(root_offset(clip, 600ms), (Vec3{0.5, 0, 4}));

  const auto& events = game.animations.actions.at(static_cast<std::size_t>(id)).events;
  EXPECT_EQ(events.at(0).name, "hit");
  EXPECT_EQ(events.at(0).at, 300ms);
  EXPECT_EQ(events.at(1).name, "dust");
}

TEST_F(Content, IdsFollowKeysAndNotTheOrderOfRows) {
  for (const auto* text : {"[bite]\n[claw]\n['火球']\n", "['火球']\n[claw]\n[bite]\n"}) {
    write("skills.toml", text);
    const Game game = load();

    EXPECT_EQ(game.skill("bite"), SkillId{0});
    EXPECT_EQ(game.skill("claw"), SkillId{1});
    EXPECT_EQ(game.skill("火球"), SkillId{2});
  }
}

TEST_F(Content, NumberedRowIsNamedByItsNumberOrAFormerKey) {
  write("skills.toml", "[9007199254740993]\n[jab]\nformerly = ['poke']\n");
  write("archetypes.toml", "[hero]\nplayer = true\nskills = [9007199254740993, 'poke']\n");
  const Game game = load();

  EXPECT_EQ(game.rules->archetypes[ArchetypeId{0}].skills,
            (std::vector{game.skill("9007199254740993"), game.skill("jab")}));
}

TEST_F(Content, LookingUpAWrongKeySuggestsTheNearest) {
  try {
    load().archetype("herro");
    FAIL() << "it was found";
  } catch (const std::invalid_argument& error) {
    EXPECT_STREQ(error.what(), R"(there is no archetype "herro" (did you mean "hero"?))");
  }
  EXPECT_THROW(load().scene("garden"), std::invalid_argument);
}

}  // namespace
}  // namespace fray::testing
