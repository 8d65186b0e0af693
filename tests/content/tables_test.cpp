// The game's settings, its small tables, and how any row is named.
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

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
  write("skills.toml", "[jab]\naim = 'enemy'\nrange = 5\ndamage = { percent = 1 }\n");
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
        "[bolt]\naim = 'enemy'\nrange = 5\n"
        "school = 'fire'\nsteps = [{ damage.percent = 1 }, { damage = { percent = 1, school = 'steel', pure = "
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
