// Tables as CSV files, and what any sheet's columns and cells mean.
#include "sheets.hpp"

#include <random>

namespace fray::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::StartsWith;

std::vector<EffectId> applied(const Skill& skill) {
  std::vector<EffectId> effects;
  for (const Deed& deed : skill.steps.at(0).deeds) effects.push_back(std::get<deed::Apply>(deed).effect);
  return effects;
}

TEST_F(Sheets, CsvSaysTheSameHoweverItWasSaved) {
  for (const std::string text : {
           "key,duration,damage.percent,period,stun\nburn,1.5s,12.3%,250,\ndaze,2000,,,true\n",
           "\ufeffkey,duration,damage.percent,period,stun\r\ndaze,2s,,,YES\r\nburn,1500,0.123,250ms,no",
           "key,duration,damage.percent,period,stun\rburn,1.5s,12.3%,250\rdaze,2s,,,1\r",
           "key;duration;damage.percent;period;stun\nburn;1,5s;12,3 %;0,25s;FALSCH\ndaze;2 000;;;WAHR\n",
           "key,duration,damage.percent,period,stun\nburn,\"1,500.0\",\"0,123\",250,\ndaze,2E+03,,,是\n",
           "key\tduration\tdamage.percent\tperiod\tstun\nburn\t1.5s\t12.3％\t250\t\ndaze\t2s\t\t\tTRUE\n",
           "```csv\nkey,duration,damage.percent,period,stun,Remarks\nburn,1.5s,12.3%,250,,hot\ndaze,2s,,,y,\n```\n",
           "sep=:\nkey:duration:damage.percent:period:stun\nburn:1.5s:12.3%:250:\ndaze:2s:::y\n",
           "Stun, Duration ,KEY,Damage . Percent,Period\n, 1.5 S\u00a0,burn ,12.3%,250\nTrue,2s, \"daze\",,\n",
           "key,duration,damage.percent,period,stun\nburn,1.5s,12.3%,250,,\ndaze,2s,,,yes,\n",
           "key,duration,damage,period,stun\nburn,1.5s,\"{ percent =\n\"\"12.3%\"\" }\",250,\ndaze,2s,,,yes\n",
           ("Effects; by Ann; v2,,\n\n,key,duration,,Notes,damage.percent,period,stun,# why\n,,,,,,\n"
            "# fire,,\n,burn,1.5s,,\"two\nlines, \"\"quoted\"\"\",12.3%,250,,x\n#,old,1s\n,// gone,1s\n,,,,a note\n"
            ",key,duration,,Notes,damage.percent,period,stun,# why\n,daze,2s,,,,,yes,\n\n"),
       }) {
    SCOPED_TRACE(text);
    write("effects.csv", text);
    expect_burn_and_daze();
  }
}

TEST_F(Sheets, ChineseKeyIsTheSameInUtf8GbkAndUtf16) {
  std::string wide;
  for (const char16_t unit : std::u16string_view{u"\ufeffkey\tduration\r\n火球\t2s\r\n"}) {
    wide += {static_cast<char>(unit & 0xff), static_cast<char>(unit >> 8)};
  }

  for (const auto& text :
       std::vector<std::string>{"key,duration\n火球,2s", "key,duration\n\xbb\xf0\xc7\xf2,2s", wide}) {
    write("effects.csv", text);
    EXPECT_EQ(effect("火球").duration, 2s);
  }
}

TEST_F(Sheets, WesternTextIsReadAndDoubtfulBytesMatterOnlyInACellThatCounts) {
  write("effects.csv",
        "key;duration;notes\nbr\xfblure;2s;d\xe9g\xe2ts \x80\ngr\xf6\xdfte;1\xa0"
        "000;\n");
  EXPECT_EQ(effect("brûlure").duration, 2s);
  EXPECT_EQ(effect("größte").duration, 1s);

  // Windows-1251, Shift JIS, and UTF-8 in a file that is not.
  for (const std::string word : {"\xee\xe3\xee\xed\xfc", "\x83\x65\x83\x58", "caf\xc3\xa9"}) {
    write("effects.csv", word + "\nkey,duration,notes\n# \xe9\nburn,2s," + word);
    EXPECT_EQ(effect("burn").duration, 2s);

    write("effects.csv", "key,duration,notes\n" + word + ",2s,\xe9");
    EXPECT_TRUE(only_problem("effects.csv:2: cell A2: is not UTF-8"));
  }
}

TEST_F(Sheets, ListIsTheSameInOneCellOrInNumberedColumns) {
  write("effects.csv", "key,duration\n1001,1s\n1002,1s\n");

  for (const std::string text : {
           "key,effects\njab,1002; 1001",
           "key,effects\njab,1002|1001|",
           "key,effects\njab,\"1002,1001\"",
           "key;effects\njab;1002,1001",
           "key,effects\njab,\"1002,\n1001\"",
           "key,effects\njab,1002，1001",
           "key;effects\njab;[1002, '1001']",
           "key,effects.2,effects.1,effects.3\njab,1001,1002,",
           "key,Effects[1],effects[2]\njab,1002,1001",
       }) {
    write("skills.csv", text);
    const Game game = load();
    EXPECT_THAT(applied(game.rules->skills[game.skill("jab")]), ElementsAre(game.effect("1002"), game.effect("1001")))
        << text;
  }
}

TEST_F(Sheets, ListOfTablesIsTheSameInColumnsOrInline) {
  for (const std::string text : {
           "key;duration;modifiers.1.attribute;modifiers.1.flat;modifiers.2\n"
           "rage;1s;attack;2,5;{ attribute = 'speed', percent = '-30%' }",
           "key;duration;modifiers\nrage;1s;{ attribute = 'attack', flat = 2.5 }, { attribute = 'speed', percent = "
           "-0.3 }",
       }) {
    write("effects.csv", text);
    const auto modifiers = effect("rage").modifiers;

    ASSERT_EQ(modifiers.size(), 2);
    EXPECT_EQ(modifiers[0].attribute, load().attribute("attack"));
    EXPECT_EQ(modifiers[0].flat, 2.5);
    EXPECT_EQ(modifiers[1].attribute, kSpeed);
    EXPECT_EQ(modifiers[1].percent, -0.3);
  }
}

TEST_F(Sheets, CellIsReadAsTheKindThatItsFieldWants) {
  write("resources.csv", "key,max\n1,max_mana\n");
  write("effects.csv", "key,duration,modifiers.attribute,modifiers.flat\nno,1s,attack,3\n007,1s\n");
  write("skills.csv", "key,cost.1,effects,Aim,range,CastTime\njab,5,no,ENEMY,4,1s\nhook,,\"[007, no]\",,,\n");
  write("animations.csv", "key,actions.roll.duration,actions.roll.root\nman,600,\"200, 0, 0, 1; 0.6s, 0, 0, 4\"\n");
  remove("archetypes.toml");
  write("Archetypes.CSV", "key,player,attributes.Max Health,respawn,seats.1.offset\nhero,1,70,No,\"1,2\"\n");
  const Game game = load();

  const Skill& jab = game.rules->skills[game.skill("jab")];
  EXPECT_EQ(jab.costs.size(), 1);
  EXPECT_EQ(jab.aim, Skill::Aim::enemy);
  EXPECT_EQ(jab.cast_time, 1s);
  EXPECT_THAT(applied(jab), ElementsAre(game.effect("no")));
  EXPECT_THAT(applied(game.rules->skills[game.skill("hook")]), ElementsAre(game.effect("007"), game.effect("no")));
  EXPECT_EQ(effect("no").modifiers.at(0).flat, 3);
  EXPECT_EQ(game.animations->load(game.animations->index.actions.at(0))->directions.at(0).root.at(2).offset,
            (Vec3{0, 0, 4}));

  const Archetype& hero = game.rules->archetypes[game.archetype("hero")];
  EXPECT_EQ(hero.attributes.at(kMaxHealth), 70);
  EXPECT_FALSE(hero.respawn);
  EXPECT_EQ(hero.seats.at(0).offset, (Vec3{1, 0, 2}));
}

TEST_F(Sheets, RankChangesAStepHoweverItsColumnsAreHeaded) {
  for (const std::string text : {
           "key,aim,steps.1.damage,steps.2.at,steps.2.damage,ranks.1.steps.2.damage\njab,self,5,1s,6,9",
           "key,aim,Steps.1.Damage,Steps.2.At,Steps.2.Damage,Ranks.steps.2.damage\njab,self,5,1s,6,9",
           "key;aim;steps;ranks\njab;self;{ damage = 5 }, { at = '1s', damage = 6 };{ steps = [{}, { damage = 9 }] }",
           "key;aim;steps;ranks.1.steps.2.damage\njab;self;{ damage = 5 }, { at = '1s', damage = 6 };9",
           "key,aim,steps.damage,ranks.1.steps.2.damage,ranks.1.steps.2.at\njab,self,5,9,1s",
           ("key,aim,steps.1.damage,steps.2.at,steps.2.damage,ranks.1.steps.damage,ranks.1.Cast Time\n"
            "jab,self,4,1s,9,5,1s"),
       }) {
    write("skills.csv", text);
    ASSERT_THAT(problems(), ElementsAre()) << text;
    const Skill second = load().rules->skills[SkillId{0}].higher_ranks.at(0);

    ASSERT_EQ(second.steps.size(), 2) << text;
    EXPECT_EQ(second.steps[0].amount.value().flat, 5) << text;
    EXPECT_EQ(second.steps[1].amount.value().flat, 9) << text;
    EXPECT_EQ(second.steps[1].at, 1s) << text;
  }

  expect_each_alone("skills.csv", {{"key,cooldown,ranks.1.cooldown,ranks.2.damage\njab,1s,soon,4",
                                    "2: cell C2: jab.cooldown: must be milliseconds", "(at rank 2)"}});
}

TEST_F(Sheets, SchoolsTriggersTalentsAndMindsAreColumnsToo) {
  write("schools.csv", "key,spell,Crit Multiplier\nfire,yes,150%\n");
  write("diminishing.csv", "key,shares\nstuns,100% | 40%\n");
  write("effects.csv", "key,triggers.when,triggers.damage.share,breaks on\nthorns,Take Damage,30%,cast\n");
  write("skills.csv",
        "key,school,cast time,moving ends,ranks.moving_ends,damage,rush,aim\nbolt,fire,2s,1,no,5,0,self\n");
  write("talents.csv", "key;changes.skill;changes.cast time;changes.damage\nswift;bolt;-0,5 s;+10%\n");
  write("gear.csv", "key,passives\nmail,thorns\n");
  remove("archetypes.toml");
  write("archetypes.csv", "key,player,mind,skills,gear.chest\nhero,1,0,,mail\nwolf,0,1,bolt,\n");
  ASSERT_THAT(problems(), ElementsAre());
  const Game game = load();
  const Rules& rules = *game.rules;

  EXPECT_EQ(rules.schools[SchoolId{0}].damage.crit_multiplier, 1.5);
  EXPECT_THAT(rules.diminishing[DiminishingId{0}].shares, ElementsAre(1, 0.4));
  EXPECT_EQ(effect("thorns").triggers.at(0).step.amount.value().share, 0.3);
  EXPECT_EQ(effect("thorns").triggers.at(1).on, Trigger::On::cast);

  const Skill& bolt = rules.skills[SkillId{0}];
  EXPECT_TRUE(bolt.spell && bolt.moving_ends && !bolt.moves_caster());
  EXPECT_FALSE(bolt.higher_ranks.at(0).moving_ends);
  EXPECT_EQ(rules.talents[TalentId{0}].tweaks.at(0).flat, -500);
  EXPECT_EQ(rules.talents[TalentId{0}].tweaks.at(1).percent, 0.1);
  EXPECT_EQ(rules.archetypes[game.archetype("hero")].gear.at("chest"), GearId{0});
  EXPECT_FALSE(rules.archetypes[game.archetype("hero")].mind);
  EXPECT_EQ(rules.archetypes[game.archetype("wolf")].mind.value().tactics.size(), 1);
}

TEST_F(Sheets, NumberIsReadInAnyCountrysSpellingOrCalledAmbiguous) {
  for (const auto& [text, number] : {std::pair{"1,5", 1.5},
                                     {"1.5", 1.5},
                                     {"0,125", 0.125},
                                     {"1,2500", 1.25},
                                     {"1.234,5", 1234.5},
                                     {"1,234,567", 1234567},
                                     {"1'000", 1000},
                                     {"+2e3", 2000}}) {
    write("effects.csv", std::string{"key;duration;absorb\nward;1s;"} + text);
    EXPECT_EQ(effect("ward").shield.value().amount.flat, number) << text;
  }
  write("effects.csv", "key,duration,absorb\nward,1s,1.125");
  EXPECT_EQ(effect("ward").shield.value().amount.flat, 1.125);

  expect_each_alone("effects.csv", {
                                       {"key,duration\na,\"1,000\"", "2: cell B2: a.duration: \"1,000\" is ambiguous",
                                        "write 1000 if its comma marks thousands, or 1 if it marks decimals"},
                                       {"key;duration\na;1,234s", "2: cell B2: ", "or 1,2340s if"},
                                       {"key;duration\na;1.250s",
                                        "2: cell B2: ", "write 1250s if its point marks thousands, or 1.25s if"},
                                       {"key\tduration\tabsorb\na\t1,5s\t1.000", "2: cell C2: ", "ambiguous"},
                                       {"key,duration,absorb,stun\na,1s,1,0,", "2: has more cells than the header"},
                                       {"key;duration;absorb\na;1s;1.5.2024", "2: cell C2: a.absorb: must be a number"},
                                       {"key;duration;absorb\na;1s;01. Mai", "2: cell C2: a.absorb: must be a number"},
                                   });
  remove("effects.csv");
  remove("scenes.toml");
  expect_each_alone("scenes.csv", {{"key;size\na;60,40", "2: cell B2: a.size[1]: ", "comma between digits"},
                                   {"key,size\na,\"1,050\"", "2: cell B2: ", "comma between digits"}});
}

TEST_F(Sheets, MistakeIsOneProblemInItsCell) {
  write("skills.toml", "[jab]\neffects = ['a']\n");
  expect_each_alone(
      "effects.csv",
      {
          {"Title\n\nkey,#,duration\nb,\"x\ny\",1s\na,,soon", "5: cell C5: a.duration: must be", R"(not "soon")"},
          {"key,duration\na,", "2: a.duration: is required"},
          {"key,durtion\na,1s\nb,1s", "2: cell B2: a.durtion: unknown field", R"("duration")"},
          {"name,duration\na,1s", "0: has no header", R"("key")"},
          {"b,1s\nkey,duration\na,1s", "1: looks like a row of the table"},
          {"key,duration,Duration\na,1s,1s", "1: cell C1: ", "heads column B already"},
          {"key,damage.\na,1", "1: cell B1: ", "each side of a dot"},
          {"key,duration\na,1s\na,2s", "3: cell A3: ", "key of row 2 already"},
          {"key,duration\n,1s", "2: cell A2: needs a key"},
          {"key,duration\n#REF!,1s", "2: cell A2: holds the error #REF!"},
          {"key,duration\na,#DIV/0!", "2: cell B2: a.duration: holds the error #DIV/0!"},
          {"key,,duration\na,5,1s\nb,6,1s", "2: cell B2: is in a column with no header"},
          {"key;duration\na;\"1s\nb;\"2s\"", "2: cell B2: opens a double quote"},
          {"key,duration,period,heal,heal.flat\na,1s,1s,5,6", "2: cell D2: a.heal: ", "both whole and in parts"},
          {"key,duration,modifiers\na,1s,{ flat = }", "2: cell C2: a.modifiers: is not valid TOML"},
          {"key,duration,modifiers\na,1s,{ flat = 1 }", "2: a.modifiers[1].attribute: is required"},
          {"key,duration,formerly.1,formerly.2\na,1s,,x", "2: cell D2: a.formerly.2: ", "no gap"},
          {"key,duration,formerly.0\na,1s,x", "2: cell C2: ", "numbered from 1"},
      });
}

TEST_F(Sheets, SortingASheetChangesNoIdAndNoDefaultScene) {
  remove("archetypes.toml");
  remove("scenes.toml");
  write("game.toml", "name = 'Trial'\ndefault_scene = 'moor'\n");

  for (const bool sorted : {true, false}) {
    write("archetypes.csv",
          sorted ? "key,player,faction\nelf,yes,red\norc,yes,blue" : "key,player,faction\norc,yes,blue\nelf,yes,red");
    write("scenes.csv", sorted ? "key,size\ncave,9|9\nmoor,9|9\nyard,9|9" : "key,size\nyard,9|9\ncave,9|9\nmoor,9|9");
    const Game game = load();

    EXPECT_EQ(game.archetype("elf"), ArchetypeId{0});
    EXPECT_EQ(game.rules->archetypes[game.archetype("elf")].faction, 2);
    EXPECT_THAT(scene_keys(), ElementsAre("moor", "cave", "yard"));
  }

  expect_each_alone("game.toml", {{"name = 'a'", "0: default_scene: is required where a sheet holds several"},
                                  {"name = 'a'\ndefault_scene = 'mor'", "2: default_scene: ", R"(mean "moor")"}});
}

TEST_F(Sheets, FirstSceneOfATomlFileIsTheDefaultUnlessAnotherIsNamed) {
  write("scenes.toml", "[moor]\nsize = [9, 9]\n[yard]\nsize = [9, 9]\n[cave]\nsize = [9, 9]\n");
  EXPECT_THAT(scene_keys(), ElementsAre("moor", "cave", "yard"));

  write("game.toml", "name = 'Trial'\ndefault_scene = 'yard'\n");
  EXPECT_THAT(scene_keys(), ElementsAre("yard", "cave", "moor"));
}

TEST_F(Sheets, SlipOfTheKeyboardInACsvFileEitherLoadsOrIsAProblemOfThatFile) {
  const std::string clean =
      "key,duration,formerly,modifiers[1].attribute,modifiers.1.flat,modifiers.2\n"
      "rage,1.5s,\"a; 7,8\",attack,\"1,5\",\"{ attribute = 'speed', flat = 1 }\"\n";
  const std::string_view keys = "[]{}\"'=.,;|#\n -0e%a\xe7";
  std::mt19937 random{7};

  int refused = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string text = clean;
    text.replace(random() % text.size(), random() % 3, 1, keys[random() % keys.size()]);
    write("effects.csv", text);

    const auto found = problems();
    refused += found.empty() ? 0 : 1;
    ASSERT_THAT(found, ::testing::Each(StartsWith("effects.csv:"))) << text;
  }
  EXPECT_GT(refused, 1000);
}

}  // namespace
}  // namespace fray::testing
