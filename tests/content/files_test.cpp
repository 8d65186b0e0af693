// Files as people save them, and files past the limits.
#include <random>

#include "game_folder.hpp"

namespace fray::testing {
namespace {

namespace fs = std::filesystem;

std::string repeated(std::string_view text, int times) {
  std::string result;
  for (int i = 0; i < times; ++i) result += text;
  return result;
}

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit & 0xff);
    bytes += static_cast<char>(big_endian ? unit & 0xff : unit >> 8);
  }
  return bytes;
}

TEST_F(Content, FileSavedOnWindowsSaysTheSame) {
  const std::u16string wide = u"\ufeff# A game\r\n\r\nname = '竞技场'\r\n";

  for (const auto& text :
       {std::string{"\ufeff# A game\r\n\r\nname = '竞技场'\r\n"}, utf16(wide, false), utf16(wide, true)}) {
    write("game.toml", text);
    EXPECT_EQ(load().name, "竞技场");
  }

  write("game.toml", utf16(wide + u"global_cooldown = -1\r\n", false));
  EXPECT_TRUE(only_problem("game.toml:4: global_cooldown"));
}

TEST_F(Content, ScriptLosesItsByteOrderMark) {
  write("scripts/a.lua", "\ufeffreturn {}");
  write("scripts/b.lua", utf16(u"\ufeffreturn {}", false));
  const Game game = load();

  EXPECT_EQ(game.scripts.at(0).text, "return {}");
  EXPECT_EQ(game.scripts.at(1).text, "return {}");
}

TEST_F(Content, FileInAnotherEncodingIsToldToBeUtf8) {
  expect_each_alone("game.toml", {
                                     {utf16(u"name = 'a'", false), "0: ", "save it as UTF-8"},
                                     {utf16(u"\ufeffname = 'a'", false) + 'x', "0: ", "save it as UTF-8"},
                                     {"\n\nname = 'caf\xe9'\n", "3: ", "save it as UTF-8"},
                                 });
}

TEST_F(Content, LetterPastAsciiIsToldToGoInQuotes) {
  expect_each_alone("skills.toml", {
                                       {"# épée\n[épée]", "2: the character 'é' (U+00E9) is not ASCII", "quotes"},
                                       {"[a]\nrange\u00a0= 1", "2: ", "U+00A0"},
                                       {"[火球]", "1: the character '火'"},
                                       {"[a.shape]\nangle = 90°", "2: the character '°'"},
                                       {"[a]\naim = “enemy”", "2: the character '“'"},
                                       {"[a]\ndash = \"\"\"\\\n  é\"\"\"",
                                        "3: the character 'é' (U+00E9) cannot come next after a backslash"},
                                       {"[a]\ndash = 'open\n['é']", "2: ", "string"},
                                       {R"(["\ud800"])", "1: ", "surrogates"},
                                   });
}

TEST_F(Content, ScriptWhoseNameIsNotUtf8IsRefusedInUtf8) {
  write("scripts/caf\xe9.lua", "return {}");
  EXPECT_TRUE(only_problem(R"(scripts/caf\xe9.lua:0: has a name that is not UTF-8)"));
}

TEST_F(Content, MissingFolderIsOneProblem) {
  fs::remove_all(folder.path());
  EXPECT_TRUE(only_problem(folder.path().string() + ":0: cannot be read as a game's folder"));
}

TEST_F(Content, MissingOrUnreadableFileIsOneProblem) {
  write("scenes.toml", "[a]\nsize = [9, 9]\nspawns = [{ archetype = 'hero', at = [1, 1] }]\n");
  fs::remove(folder.path() / "archetypes.toml");
  EXPECT_TRUE(only_problem("archetypes.toml:0: is missing"));

  fs::create_directory(folder.path() / "archetypes.toml");
  EXPECT_TRUE(only_problem("archetypes.toml:0: cannot be read"));
}

TEST_F(Content, MisnamedFileIsPointedOutAndItsRowsAreNotMissed) {
  write("archetypes.toml", "[hero]\nplayer = true\nskills = ['jab']\n");

  for (const std::string name : {"skill.toml", "Skills.TOML", "skills.toml.txt"}) {
    write(name, "[jab]\n");
    EXPECT_TRUE(only_problem(name + ":0: ", R"(did you mean "skills.toml"?)"));
    fs::remove(folder.path() / name);
  }
}

TEST_F(Content, OtherToolsFilesAreLeftAlone) {
  for (const auto* name : {"stylua.toml", "selene.toml", "._game.toml", "game.toml~", "README.md", "scripts/._a.lua",
                           "scripts/.git/b.lua", "scripts/notes.txt"}) {
    write(name, "{{{");
  }
  EXPECT_TRUE(load().scripts.empty());
}

TEST_F(Content, ProblemIsOneShortLineWhateverTheFileHolds) {
  write("game.toml", R"(name = "a\n\u001b[2J)" + repeated("火", 9000) + '"');

  ASSERT_TRUE(only_problem("game.toml:1: name: ", R"(a\x0a\x1b[2J火)"));
  EXPECT_TRUE(problems()[0].ends_with("火...\""));
  EXPECT_LT(problems()[0].size(), 300);
}

TEST_F(Content, FilePastALimitIsRefused) {
  std::string rows;
  for (int key = 0; key <= 65'535; ++key) rows += '[' + std::to_string(key) + "]\n";

  expect_each_alone(
      "skills.toml",
      {
          {std::string((4 << 20) + 1, '\n'), "0: is larger than the limit of 4 MiB"},
          {rows, "0: has more rows than the limit of 65535"},
          {"[a]\neffects = [" + repeated("1,", 1025) + ']', "2: a.effects: must be a list of at most 1024"},
          {repeated("[[a.b]]\n", 50'001), "50001: has more dots in keys and [[headers]] than the limit of 100000"},
          {"a = " + repeated("[", 17) + repeated("]", 17), "1: nests deeper than the limit of 16"},
          {"a = " + repeated("[", 100'000), "1: ", "nested"},
          {"\n[" + repeated("a.", 500'000) + "a]", "2: nests deeper"},
          {"x = '''a''''\n" + repeated(R"("\",".'#'.)", 200'000) + "a = 1", "2: nests deeper"},
      });
}

TEST_F(Content, TableThatCostsEveryEntityMemoryIsKeptSmall) {
  std::string rows;
  for (int key = 0; key <= 1024; ++key) rows += '[' + std::to_string(key) + "]\n";
  write("attributes.toml", rows);

  EXPECT_TRUE(only_problem("attributes.toml:0: has more rows than the limit of 1024"));
}

TEST_F(Content, CheckingStopsAfterTenThousandProblemsAndSaysSo) {
  std::string row = "[a]\n";
  for (int key = 0; key < 20'000; ++key) row += std::to_string(key) + " = 1\n";
  write("resources.toml", row);

  const auto found = problems();
  ASSERT_EQ(found.size(), 10'001);
  EXPECT_EQ(found.back(), "resources.toml:10002: checking stopped here, after 10000 problems");
}

TEST_F(Content, DotsInTextsAndCommentsAreNotNesting) {
  const std::string dots(40, '.');
  write("game.toml", "# it's" + dots + "\nname = \"\\\"" + dots + "\" #" + dots);

  EXPECT_EQ(load().name, '"' + dots);
}

TEST_F(Content, ScriptFoldersThatLeadInACircleAreRefused) {
  write("scripts/a.lua", "return {}");
  fs::create_directory_symlink(".", folder.path() / "scripts/again");

  EXPECT_TRUE(only_problem("scripts:0: has folders deeper than the limit of 8"));
}

TEST_F(Content, SlipOfTheKeyboardEitherLoadsOrIsAProblemOnALineOfThatFile) {
  const std::string clean = R"([jab]
    cooldown = "1.5s" # quick
    aim = 'point'
    range = 5.5
    formerly = ["poke", 7]
    knockback = { distance = 1, duration = 200 }
    [jab.shape]
    kind = """sector"""
    radius = 2
    angle = "90deg")";
  const std::string_view keys = "[]{}\"'=.,#\\\n -0e%a\xe7";
  std::mt19937 random{7};

  int refused = 0;
  for (int round = 0; round < 1000; ++round) {
    std::string text = clean;
    text.replace(random() % text.size(), random() % 3, 1, keys[random() % keys.size()]);
    write("skills.toml", text);

    const auto found = problems();
    refused += found.empty() ? 0 : 1;
    for (const auto& problem : found) {
      ASSERT_TRUE(problem.starts_with("skills.toml:") && !problem.starts_with("skills.toml:0")) << problem << text;
    }
  }
  EXPECT_GT(refused, 500);
}

}  // namespace
}  // namespace fray::testing
