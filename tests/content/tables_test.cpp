// Every field of the rules' tables reaches its place.
#include <numbers>
#include <tuple>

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
  EXPECT_EQ(jab.steps.at(0).amount.value().power, game.attribute("might"));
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

TEST_F(Content, ArchetypeHasItsBodySidesAndSeats) {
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
  EXPECT_EQ(hero.party, kNamedParties + 1);
  EXPECT_EQ(hero.respawn, 30s);

  const Archetype& wagon = game.rules->archetypes[game.archetype("cart")];
  EXPECT_TRUE(wagon.boss && !wagon.player);
  EXPECT_EQ(wagon.faction, 1);
  EXPECT_EQ(wagon.party, kNamedParties + 1);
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
  const ClipId id = hero.clips.at("roll");
  EXPECT_EQ(hero.root_scale, 2);
  EXPECT_EQ(game.rules->clips.at(static_cast<std::size_t>(hero.clips.at("bow"))).duration, 1s);
  ASSERT_NE(game.animations->index.descriptor("giant"), nullptr);
  EXPECT_EQ(game.animations->index.descriptor("giant")->raw_id, "human");
  EXPECT_EQ(game.animations->repertoire.clips.at(static_cast<std::size_t>(id)).name, "roll");

  const Clip& clip = game.rules->clips.at(static_cast<std::size_t>(id));
  EXPECT_EQ(clip.duration, 600ms);
  EXPECT_EQ(root_offset(clip, 100ms), (Vec3{0, 0, 0.5}));
  EXPECT_EQ(root_offset(clip, 600ms), (Vec3{0.5, 0, 4}));

  const auto& events = clip.events;
  EXPECT_EQ(events.at(0).name, "hit");
  EXPECT_EQ(events.at(0).at, 300ms);
  EXPECT_EQ(events.at(1).name, "dust");
}

TEST_F(Content, SchoolInheritsTheGamesDamageRulesAndColoursItsSkills) {
  write("attributes.toml", "[attack]\n[wit]\n[plate]\n[ward]\n[a]\n[b]\n[c]\n[d]\n[e]\n[f]\n");
  write("scripts/rules.lua", "return { value = function() end }");
  write("game.toml", R"(
    name = "Trial"
    [damage]
    bonus = "a"
    miss = "5%"
    accuracy = "b"
    crit_bonus = "c"
    armour = "plate"
    penetration = "d"
    armour_form = "flat"
    armour_cap = "75%"
    damage_taken = "e"
    healing_taken = "f"
    script = "rules")");
  write("schools.toml",
        "[fire]\nspell = true\npower = 'wit'\narmour = false\nresistance = 'ward'\nresistance_cap = "
        "0.6\n[steel]\nscript = false");
  write("skills.toml",
        "[bolt]\nschool = 'fire'\nsteps = [{ damage.percent = 1 }, { damage = { percent = 1, school = 'steel', pure = "
        "true, threat = 3 } }]");
  const Game game = load();

  const School& fire = game.rules->schools[SchoolId{0}];
  const DamageRules& steel = game.rules->schools[SchoolId{1}].damage;
  EXPECT_EQ((std::vector{steel.bonus, steel.accuracy, steel.crit_bonus, steel.penetration, steel.damage_taken,
                         steel.healing_taken}),
            (std::vector<std::optional<AttributeId>>{game.attribute("a"), game.attribute("b"), game.attribute("c"),
                                                     game.attribute("d"), game.attribute("e"), game.attribute("f")}));
  EXPECT_EQ(steel.armour, game.attribute("plate"));
  EXPECT_EQ(steel.armour_form, DamageRules::ArmourForm::flat);
  EXPECT_EQ(steel.armour_cap, 0.75);
  EXPECT_TRUE(fire.damage.script && !steel.script && !fire.damage.armour);
  EXPECT_EQ(fire.damage.miss, 0.05);
  EXPECT_EQ(fire.damage.resistance, game.attribute("ward"));
  EXPECT_EQ(fire.damage.resistance_cap, 0.6);
  EXPECT_EQ(game.rules->tags.at(fire.tag), "fire");

  const Skill& bolt = game.rules->skills[SkillId{0}];
  EXPECT_TRUE(bolt.spell);
  EXPECT_EQ(bolt.tags, tags_of({fire.tag}));
  EXPECT_EQ(bolt.steps.at(0).amount.value().school, SchoolId{0});
  EXPECT_EQ(bolt.steps.at(0).amount.value().power, game.attribute("wit"));

  const Amount second = bolt.steps.at(1).amount.value();
  EXPECT_EQ(second.school, SchoolId{1});
  EXPECT_EQ(second.power, game.attribute("attack"));
  EXPECT_TRUE(second.pure);
  EXPECT_EQ(second.threat, 3);
}

TEST_F(Content, GameSetsThreatHasteAndTheStancesOfFactions) {
  write("game.toml", R"(
    name = "Trial"
    haste = "speed"
    input_queue = 250
    friendly_fire = "20%"
    factions = ["wild", "blue", "town"]
    stances = { wild = { town = "neutral" } }
    threat = { melee = 1.2, ranged = 1.5, melee_range = 3, heal = "25%", bonus = "max_health" })");
  write("archetypes.toml", "[hero]\nplayer = true\nfaction = 'wild'\n");
  const auto rules = load().rules;

  EXPECT_EQ(rules->haste, kSpeed);
  EXPECT_EQ(rules->input_queue, 250ms);
  EXPECT_EQ(rules->friendly_fire, 0.2);
  EXPECT_EQ((std::vector{rules->threat.melee, rules->threat.ranged, rules->threat.melee_range, rules->threat.heal}),
            (std::vector{1.2, 1.5, 3.0, 0.25}));
  EXPECT_EQ(rules->threat.bonus, kMaxHealth);
  EXPECT_EQ(rules->factions, (Strings{"", "blue", "town", "wild"}));
  EXPECT_EQ(rules->archetypes[ArchetypeId{0}].faction, 3);
  EXPECT_EQ(rules->diplomacy.factions, (std::map<Diplomacy::Pair, Stance>{{{2, 3}, Stance::neutral}}));
  EXPECT_FALSE(rules->area);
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

TEST_F(Content, EachRankIsLaidOverTheOneBefore) {
  write("attributes.toml", "[attack]\n");
  write("effects.toml", "[burn]\nduration = '9ms'\nranks = [{ duration = false }]\n[chill]\nduration = '9ms'\n");
  write("skills.toml", R"(
    [bolt]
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
  write("skills.toml", "[bolt]\ntags = ['hot']\ncast_time = '2s'\ndamage = 100\nranks = [{}]\n");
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

TEST_F(Content, MindWithNoTacticsAimsEachSkillSensibly) {
  write("scripts/boss.lua", "return { think = function() end }");
  write("effects.toml", "[rage]\nduration = '9ms'\n");
  write("gear.toml", "[fang]\nskills = ['bite']\n");
  write("skills.toml", R"(
    bite = { aim = "enemy", range = 2, damage = 1 }
    howl = { effects = ["rage"] }
    lick = { aim = "ally", range = 2, heal = 1 }
    stance = { toggle = "rage" }
    sweep = { shape = { kind = "sphere", radius = 3 }, damage = 1 })");
  write("archetypes.toml", R"(
    hero = { player = true }
    wolf = { skills = ["sweep", "stance", "lick", "howl"], gear = { mouth = "fang" }, mind = true }
    [yeti]
    skills = ["bite"]
    mind = { aggro = 0, assist = 6, leash = 25, reach = 9, stroll = "50%", script = "boss", tactics = [
      { skill = "bite", target = "random", below = "20%", phases = [2] }] })");
  const Game game = load();

  using enum Mind::Tactic::Target;
  using Line = std::tuple<SkillId, Mind::Tactic::Target, double>;
  std::vector<Line> lines;
  for (const auto& tactic : game.rules->archetypes[game.archetype("wolf")].mind.value().tactics) {
    lines.emplace_back(tactic.skill, tactic.target, tactic.below);
  }
  EXPECT_EQ(lines, (std::vector<Line>{{game.skill("sweep"), victim, 1},
                                      {game.skill("stance"), self, 1},
                                      {game.skill("lick"), weakest_ally, 0.7},
                                      {game.skill("howl"), self, 1},
                                      {game.skill("bite"), victim, 1}}));
  EXPECT_TRUE(game.rules->skills[game.skill("stance")].steps.empty());

  const Mind mind = game.rules->archetypes[game.archetype("yeti")].mind.value();
  EXPECT_EQ((std::vector{mind.aggro, mind.assist, mind.leash, mind.reach, mind.stroll}),
            (std::vector<double>{0, 6, 25, 9, 0.5}));
  EXPECT_EQ(mind.tactics.at(0).target, random);
  EXPECT_EQ(mind.tactics.at(0).below, 0.2);
  EXPECT_EQ(mind.tactics.at(0).phases, std::vector{2U});
  EXPECT_TRUE(game.scripts.at(0).minds && !game.scripts.at(0).stages);
}

TEST_F(Content, VehicleHasGunnersSlotsAndHandlingAndASpawnItsPatrol) {
  write("skills.toml", "[shot]\n");
  write("gear.toml", "[gun]\n[ram]\n");
  write("archetypes.toml", R"(
    hero = { player = true }
    wolf = { mind = true, immune = ["knock"] }
    [wagon]
    seats = [{ driver = true }, { exposed = false, own_skills = false, arc = 2, yaw = 1, skills = ["shot"] }]
    slots = { top = { seat = 2, parts = ["ram", "gun"] } }
    handling = { footprint = 1.5, acceleration = 4, turn_rate = "90deg" }
    needs_driver = false)");
  write("scenes.toml", R"(
    [yard]
    size = [60, 40]
    origin = [0, 3, 0]
    path_budget = 500
    spawns = [{ archetype = "wolf", at = [1, 1], patrol = [[5, 6]], pause = 700, respawn = "1min" },
              { archetype = "wolf", at = [1, 1], radius = 4, wanders = true }])");
  const Game game = load();

  const Archetype& wagon = game.rules->archetypes[game.archetype("wagon")];
  const Archetype::Seat& gunner = wagon.seats.at(1);
  EXPECT_FALSE(gunner.exposed || gunner.own_skills || wagon.needs_driver);
  EXPECT_EQ(std::tuple(gunner.arc.value(), gunner.yaw, gunner.skills.size()), std::tuple(2.0, 1.0, 1U));
  EXPECT_EQ(wagon.slots.at(0).key, "top");
  EXPECT_EQ(wagon.slots.at(0).seat, 1);
  EXPECT_EQ(wagon.slots.at(0).parts, (std::vector{GearId{1}, GearId{0}}));
  EXPECT_EQ(wagon.handling.footprint, 1.5);
  EXPECT_EQ(wagon.handling.acceleration, 4);
  EXPECT_EQ(wagon.handling.turn_rate, std::numbers::pi / 2);
  EXPECT_EQ(game.rules->archetypes[game.archetype("wolf")].immune, tags_of({kKnock}));

  const SceneDefinition& yard = game.scene("yard");
  EXPECT_EQ(yard.path_budget, 500);
  EXPECT_EQ(yard.spawns.at(0).patrol, (std::vector{Vec3{5, 3, 6}}));
  EXPECT_EQ(yard.spawns.at(0).pause, 700ms);
  EXPECT_EQ(yard.spawns.at(0).respawn, 60s);
  EXPECT_TRUE(yard.spawns.at(1).wanders && !yard.spawns.at(0).wanders);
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
