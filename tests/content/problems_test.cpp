// How problems are told, whatever the table: all at once, each only once, and with advice on what to write.
#include "game_folder.hpp"

namespace fray::testing {
namespace {

TEST_F(Content, MistakeIsReportedOnceWithTheFirstRankThatHasIt) {
  const std::string row = "[a]\nduration = 1000\nheal = 1\nperiod = 500\n";
  expect_each_alone(
      "effects.toml",
      {
          {row + "slow = 7\nranks = [{ heal = 2 }, { heal = 3 }]", "5: a.slow: must be from 0 to 1, not 7"},
          {row + "ranks = [{},\n{ hael = 2 }, {}]", "6: a.hael: unknown field", "(at rank 3)"},
          {row + "ranks = [{ duration = 400 }, {}]", "4: a.period: is longer than `duration`", "(at rank 2)"},
          {row + "ranks = [{ formerly = ['b'] }]", "5: a.ranks[1].formerly: has no effect inside a rank"},
          {row + "ranks = [5]", "5: a.ranks[1]: must be a table"},
          {row + "ranks = { heal = 2 }", "5: a.ranks: must be a list"},
      });
}

TEST_F(Content, ValueThatLacksItsQuotesIsToldToHaveThem) {
  expect_each_alone("skills.toml",
                    {
                        {"[a]\ncast_time=2s", R"(2: cast_time: 2s must be in quotes: write "2s")"},
                        {"[a]\r\ncast_time = 1.5 s # slow\r\n", "2: cast_time: ", R"(write "1.5 s")"},
                        {"[a]\ndamage = { school = '火焰火焰', percent=120% }", "2: percent: ", R"(write "120%")"},
                        {"[a]\ndamage.percent = -30%\n", "2: damage.percent: ", R"(write "-30%")"},
                        {"[a]\naim = enemy\n", "2: aim: ", R"(write "enemy")"},
                        {"[a]\neffects = [\n'burn',\nfrost,\n]", "4: effects: ", R"(write "frost")"},
                    });

  for (const std::string text : {"range = 007", "range = 1e3\nrange = 1e3", "range = 1\nslow", "cost = { a = 1, b }"}) {
    write("skills.toml", "[a]\n" + text);
    EXPECT_EQ(problems().at(0).find("must be in quotes"), std::string::npos) << text;
  }
}

TEST_F(Content, PercentageForAnAmountIsShownItsTable) {
  const std::string_view advice = R"(write { percent = "80%" })";
  expect_each_alone("skills.toml",
                    {{"[a]\ndamage = '80%'", "2: a.damage: ", advice}, {"[a]\nheal = '80%'", "2: a.heal: ", advice}});
  write("skills.toml", "");
  expect_each_alone("effects.toml", {{"[a]\nduration = 100\nabsorb = '80%'", "3: a.absorb: ", advice}});
}

TEST_F(Content, CycleIsNamedOnceWithItsPath) {
  const auto after = [](const std::string& key, const std::string& openers) {
    return '[' + key + "]\ncombo = { until = 900, after = [" + openers + "] }\n";
  };
  write("archetypes.toml", "[hero]\nplayer = true\n[imp]\nskills = ['a']\n");
  expect_each_alone("skills.toml", {
                                       {after("a", "'b'") + after("b", "'c'") + after("c", "'b'"),
                                        "4: b.combo: can never be started", "b -> c -> b"},
                                       {after("a", "'a'"), "2: a.combo: can never be started", "a -> a"},
                                       {"[a]\nsummon = 'imp'", R"(2: a.summon: "imp" has "a", which summons)"},
                                   });
  write("skills.toml", after("a", "'b', 'opener'") + after("b", "'a'") + "[opener]\n");
  write("archetypes.toml", "[hero]\nplayer = true\n[imp]\nskills = ['a', 'opener']\n");
  EXPECT_EQ(problems(), std::vector<std::string>{});

  const std::string a = "[a]\nduration = 100\ntriggers = [{ when = 'expire', effects = ['b'] }]\n";
  const std::string b = "[b]\nduration = 100\n";
  expect_each_alone("effects.toml", {
                                        {a + b + "period = 50\ntick = { effects = ['a'] }",
                                         "1: a: applies itself again without end (a -> b -> a)"},
                                        {b + "ranks = [{ triggers = [{ when = 'start', own_effects = ['b'] }] }]",
                                         "1: b: applies itself", "b (rank 2) -> b (rank 2)"},
                                    });
  for (const std::string ending :
       {"{ when = 'start', chance = 0.5, effects = ['a'] }", "{ when = 'take_damage', effects = ['a'] }"}) {
    write("effects.toml", a + b + "triggers = [" + ending + "]");
    EXPECT_EQ(problems(), std::vector<std::string>{}) << ending;
  }
}

TEST_F(Content, LongRingOfEffectsAndTooManyRanksAreRefusedWithoutHarm) {
  std::string ring;
  for (int each = 0; each < 20'000; ++each) {
    ring += "[e" + std::to_string(each) + "]\nduration = '9ms'\ntriggers = [{ when = 'expire', effects = ['e" +
            std::to_string((each + 1) % 20'000) + "'] }]\n";
  }

  std::string ranks = "[a]\nduration = '9ms'\nranks = [";
  for (int each = 0; each < 100; ++each) ranks += "{},";

  std::string tags = "[a]\nduration = '9ms'\ntags = [";
  for (int each = 0; each < 300; ++each) tags += "'t" + std::to_string(each) + "',";

  expect_each_alone("effects.toml",
                    {
                        {ring, "1: e0: applies itself again without end (e0 -> e1 -> ", "e7 -> ... -> e0)"},
                        {ranks + ']', "3: a.ranks: must be a list of at most 99"},
                        {tags + ']', "3: a.tags[248]: takes the game past the limit of 256 tags"},
                    });
}

TEST_F(Content, BareNumberInTheWrongUnitIsRefusedWithBothSpellings) {
  write("attributes.toml", "[attack]\n");
  expect_each_alone("skills.toml",
                    {
                        {"[a]\ncooldown = 1", "2: a.cooldown: ", R"(write "1s", or "1ms")"},
                        {"[a]\ncooldown = 49", "2: a.cooldown: ", R"(write "49s", or "49ms")"},
                        {"[a]\ndamage = { percent = 10 }", "2: a.damage.percent: ", R"(write "10%", or "1000%")"},
                    });

  write("skills.toml",
        "[a]\ncooldown = 50\ncast_time = '6ms'\nglobal_cooldown = 0\naim = 'self'\ndamage = { percent = 4.9 }");
  const std::string row = "[a]\nduration = '1s'\n";
  expect_each_alone("effects.toml",
                    {
                        {row + "lifesteal = 5", "3: a.lifesteal: ", R"(write "5%", or "500%")"},
                        {row + "modifiers = [{ attribute = 'speed', percent = 20 }]", "3: a.modifiers[1].percent: "},
                    });

  write("effects.toml", row + "lifesteal = '500%'");
  const std::string cart = "[hero]\nplayer = true\n[cart]\nseats = [{ driver = true }]\nhandling.turn_rate = ";
  expect_each_alone("archetypes.toml", {{cart + "45", "5: cart.handling.turn_rate: ", R"(write "45deg", or "45rad")"}});

  for (const char* rate : {"6.28", "'45rad'"}) {
    write("archetypes.toml", cart + rate);
    EXPECT_TRUE(problems().empty()) << rate;
  }
}

TEST_F(Content, MistakeInAnAnimationIsNotBlamedOnThoseWhoUseIt) {
  write("skills.toml", "[tumble]\ndash = 'roll'\n");
  write("archetypes.toml", "[hero]\nplayer = true\nskills = ['tumble']\nanimation = 'a'\n");
  const std::string roll = "[a.actions.roll]\nduration = 500\n";
  expect_each_alone("animations.toml",
                    {
                        {"[a.actions.roll]", "1: a.actions.roll.duration: is required"},
                        {"[a.action.roll]\nduration = 5", R"(1: a.action: unknown field (did you mean "actions"?))"},
                        {roll + "root = [[0, 0, 0, 1]]", "3: a.actions.roll.root[1]: must have no offset"},
                        {roll + "root = [[501, 0, 0, 1]]", "3: a.actions.roll.root[1][1]: must be from 0 to 500 ms"},
                        {roll + "root = [[9, 0, 0, 1],\n[9, 0, 0, 2]]", "4: a.actions.roll.root[2]: must come after"},
                        {roll + "root = [[9, 0, 1]]", "3: a.actions.roll.root[1]: must be [time, x, y, z]"},
                        {roll + "events = { hit = 600 }", "3: a.actions.roll.events.hit: must be from 0 to 500 ms"},
                        {"[a]\nraw = 'humam'\n[human]", "2: a.raw: there is no animation", R"(mean "human")"},
                        {"[a]\nraw = 'b'\n[b]\nraw = 'c'\n[c]", R"(2: a.raw: "b" has no actions of its own)"},
                        {"[a]\nraw = 'b'\nactions = {}\n[b.actions.roll]\nduration = 5\nroot = [[5, 0, 0, 1]]",
                         "3: a.actions: has no effect"},
                        {roll + "root = [[500, 0, 0, 1]]\n[b]\nformerly = ['c']", "5: b.formerly: unknown field"},
                    });
}

TEST_F(Content, EveryProblemIsReportedAtOnceByFileAndLine) {
  write("skills.toml", "[zap]\ncooldown = -1\n[ache]\neffects = ['x']\nrange = 1\n");
  write("scenes.toml", "[yard]\nsize = [9, 9]\ntick = 1\n");
  write("attributes.toml", "[might\n");
  write("scripts/bad.lua", "\nreturn {{");

  const auto found = problems();
  const std::vector<std::string> starts{"attributes.toml:1: ",         "scenes.toml:3: yard.tick",
                                        "scripts/bad.lua:2: ",         "skills.toml:2: zap.cooldown",
                                        "skills.toml:4: ache.effects", "skills.toml:5: ache.range"};
  ASSERT_EQ(found.size(), starts.size()) << ::testing::PrintToString(found);
  for (std::size_t i = 0; i < starts.size(); ++i) EXPECT_TRUE(found[i].starts_with(starts[i])) << found[i];
}

TEST_F(Content, FileThatCannotBeParsedIsNotBlamedOnThoseWhoReferToIt) {
  write("skills.toml", "[jab]\ndamage = { percent = 1 }\n");
  write("resources.toml", "[mana]\nmax = 'wisdom'\n");
  expect_each_alone("attributes.toml", {{"[wisdom]\nbase = = 1\n[attack]", "2: "}, {"[[wisdom]]\n[attack]", "1: "}});

  write("attributes.toml", "[wisdom]\n");
  expect_each_alone("game.toml", {{"name = 'a\n", "1: "}, {"name = 'a'\ndamage.power = 'wisdon'", "2: damage.power"}});
}

TEST(ContentError, ListsItsProblemsALineEach) {
  const ContentError error{{{"b.toml", 10, "late"}, {"b.toml", 9, "early"}, {"a.toml", 0, "whole"}}};

  EXPECT_STREQ(error.what(), "a.toml: whole\nb.toml:9: early\nb.toml:10: late");
  EXPECT_EQ(error.problems().at(0).file, "a.toml");
}

}  // namespace
}  // namespace fray::testing
