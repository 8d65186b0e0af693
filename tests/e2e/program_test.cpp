// The program's usage, `fray check`, `sim`, `replay` and `netcheck`, and the embedding example.
#include "program.hpp"

#include <csignal>
#include <filesystem>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

namespace fray::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::StartsWith;

TEST_F(Program, EverySubcommandHasHelpWithAnExample) {
  const std::vector<std::pair<Arguments, std::string>> commands{
      {serve(), "serve"},
      {Arguments{"demo"} + own(), "demo"},
      {{"bots", "--connect", dead.address()}, "bots"},
      {{"check"}, "check"},
      {{"sim"}, "sim"},
      {{"map"}, "map"},
      {{"map", "import"}, "map import"},
      {{"map", "show"}, "map show"},
      {{"map", "path"}, "map path"},
  };
  for (const auto& [command, name] : commands) {
    const Outcome outcome = run(command + Arguments{"--help"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, HasSubstr("Example:\n  fray " + name + ' '));
  }
  EXPECT_THAT(run({"--version"}).out, ContainsRegex("^fray [0-9]+\\.[0-9]+"));
}

TEST_F(Program, WrongUsageIsTwoAndSaysWhatIsWrong) {
  const Arguments bots{"bots", "--connect", dead.address()};
  const std::vector<std::pair<Arguments, std::string>> mistakes{
      {{}, "Subcommands"},
      {{"dance"}, R"(there is no subcommand "dance")"},
      {{"chek", game}, R"(there is no subcommand "chek" (did you mean "check"?))"},
      {{"map", "shwo", map}, R"(there is no subcommand "shwo" (did you mean "show"?))"},
      {{"map"}, "show"},
      {{"check"}, "GAME is required"},
      {{"check", game, "--jsno"}, "--jsno"},
      {{"check", game, "--port", "7777"}, "not expected: --port 7777"},
      {Arguments{"serve", game} + own("127.0.0.1:65536"), "--listen"},
      {serve() + Arguments{"--save-every", "0"}, "--save-every"},
      {bots + Arguments{"--count", "0"}, "--count"},
      {bots + Arguments{"--bots", "0"}, "is not a whole number from 1"},
      {bots + Arguments{"--play", "dance"}, "--play"},
      {bots + Arguments{"--send", "flare={red}"}, "the body of flare will not do: it is not JSON"},
      {bots + Arguments{"--send", "={}"}, "needs the name of a message"},
      {{"sim", game, "--seconds", "nan"}, "--seconds"},
      {{"sim", game, "--seed", "-1"}, "--seed"},
      {{"sim", game, "--bots", "1.5"}, "whole number"},
      {{"dps", game, "--health", "130%"}, R"("130" is not a number from 1 to 100)"},
      {{"map", "path", map}, "--scen"},
      {{"map", "path", map, "--from", "0,0,0"}, "--to"},
      {{"map", "path", map, "--from", "0,0", "--to", "1,0,0"}, "--from"},
      {{"map", "path", map, "--from", "0,nan,0", "--to", "1,0,0"}, "--from"},
  };
  for (const auto& [arguments, message] : mistakes) expect_failure(arguments, 2, message);
}

TEST_F(Program, CheckPassesTheExampleGames) {
  EXPECT_EQ(run_json({"check", kArena}).at("errors"), json::array{});
  EXPECT_EQ(run_json({"check", FRAY_SOURCE_DIR "/examples/bench"}).at("errors"), json::array{});
  EXPECT_THAT(run({"check", kArena}).out, StartsWith("Arena is sound"));
}

TEST_F(Program, CheckWarnsOfMessagesThatNoLogicTakes) {
  EXPECT_EQ(run_json({"check", kArena}).at("warnings"), json::array{});

  folder.write("game/messages.toml", "[flare]\n");
  const json::array warnings = run_json({"check", game}).at("warnings").as_array();
  ASSERT_EQ(warnings.size(), 1U);
  EXPECT_EQ(warnings[0].at("file"), "messages.toml");
  EXPECT_THAT(run({"check", game}).out, HasSubstr("warning: messages.toml: game.toml names no `logic`"));
}

TEST_F(Program, CheckListsEveryErrorAtOnce) {
  folder.write("game/effects.toml", "[brand]\nduration = '1h'\nstunn = true\n");
  folder.write("game/scripts/broken.lua", "\n\nreturn }");

  const json::array errors = run_json({"check", game}, 1).at("errors").as_array();
  ASSERT_EQ(errors.size(), 2U);
  EXPECT_EQ(errors[0].at("file"), "effects.toml");
  EXPECT_EQ(errors[0].at("line"), 3);
  EXPECT_THAT(errors[0].at("message").as_string().c_str(), HasSubstr(R"(did you mean "stun"?)"));
  EXPECT_EQ(errors[1].at("file"), "scripts/broken.lua");

  EXPECT_THAT(run({"check", game}).out, StartsWith("effects.toml:3: "));
  expect_failure(serve(), 1, "effects.toml:3: ");
}

TEST_F(Program, CheckAgainstAnOlderGameFailsUntilARenamedRowKeepsItsFormerKey) {
  const TempFolder older;
  const Arguments check{"check", game, "--against", write_quick_game(older).string()};
  older.write("game/gear.toml", "[sword]\n");

  folder.write("game/gear.toml", "[blade]\n");
  const json::array saves = run_json(check, 1).at("saves").as_array();
  ASSERT_EQ(saves.size(), 1U);
  EXPECT_THAT(saves[0].at("message").as_string().c_str(), HasSubstr("sword"));
  EXPECT_THAT(run(check).out, HasSubstr("characters that wear it lose it"));

  folder.write("game/gear.toml", "[blade]\nformerly = ['sword']\n");
  EXPECT_EQ(run_json(check).at("saves"), json::array{});
  EXPECT_THAT(run(check).out, HasSubstr("Nothing breaks in saves"));

  older.write("game/gear.toml", "[sword");
  expect_failure(check, 1, "the game given to --against does not load");
}

TEST_F(Program, MissingGameOrMapIsNamed) {
  const std::string missing = folder.path() / "missing";

  EXPECT_EQ(run_json({"check", missing}, 1).at("errors").at(0).at("file").as_string(), missing);
  expect_failure(Arguments{"serve", missing} + own(), 1, missing + ": cannot be read as a game's folder");
  expect_failure({"sim", missing}, 1, missing + ": cannot be read as a game's folder");
  expect_failure({"map", "show", missing + ".map"}, 1, missing + ".map: cannot read the file");
  EXPECT_FALSE(std::filesystem::exists(data));
}

TEST_F(Program, SimGivesOneHashForOneSeed) {
  const Arguments sim{"sim", kArena, "--scene", "arena", "--seconds", "10"};
  const json::object result = run_json(sim + Arguments{"--bots", "10", "--seed", "10"});

  EXPECT_EQ(result.at("ticks"), 200);
  EXPECT_EQ(result.at("violations"), 0);
  // Leading zeros do not make a number octal.
  EXPECT_EQ(run_json(sim + Arguments{"--bots", "010", "--seed", "010"}).at("hash"), result.at("hash"));
  EXPECT_NE(run_json(sim + Arguments{"--bots", "10", "--seed", "11"}).at("hash"), result.at("hash"));

  const json::object swapped = run_json(sim + Arguments{"--bots", "10", "--seed", "10", "--swap-vm-every", "1000"});
  EXPECT_EQ(swapped.at("vm_swaps"), 10);
  EXPECT_EQ(swapped.at("hash"), result.at("hash"));
}

TEST_F(Program, ReplayReachesTheSimsHashUnlessTheSceneHasChanged) {
  const std::string file = folder.path() / "fight.frec";
  const json::object played = run_json({"sim", game, "--bots", "4", "--seconds", "3", "--record", file});
  const json::object again = run_json({"replay", file});
  EXPECT_EQ(again.at("hash"), played.at("hash"));
  EXPECT_EQ(again.at("ticks"), played.at("ticks"));

  const std::string moved = folder.path() / "moved";
  std::filesystem::rename(game, moved);
  expect_failure({"replay", file}, 1, "--game");
  EXPECT_EQ(run_json({"replay", file, "--game", moved}).at("hash"), played.at("hash"));

  folder.write("moved/gear.toml", "[hat]\n");
  EXPECT_EQ(run_json({"replay", file, "--game", moved}).at("hash"), played.at("hash"));
  folder.write("moved/scenes.toml", "[elsewhere]\nsize = [50, 50]\n");
  expect_failure({"replay", file, "--game", moved}, 1, "has no scene");
  expect_failure({"replay", map}, 1, "is not a recording");
}

TEST_F(Program, ALiveShardWritesItsLastMinutesWhenAsked) {
  const std::filesystem::path kept = folder.path() / "recordings";
  const auto files = [&] {
    std::set<std::string> found;
    for (const auto& entry : std::filesystem::directory_iterator{kept}) {
      if (entry.path().extension() == ".frec" && entry.path().filename().string().starts_with("arena-"))
        found.insert(entry.path());
    }
    return found;
  };

  Server server{Arguments{"serve", kArena, "--record", kept} + own()};
  run_json({"bots", "--connect", server.listen, "--count", "8", "--seconds", "1"});
  server.process.signal(SIGUSR1);
  wait_until([&] { return !files().empty(); });
  EXPECT_EQ(server.stop().status, 0);

  ASSERT_EQ(files().size(), 2);
  for (const std::string& file : files()) EXPECT_GT(run_json({"replay", file}).at("ticks").as_int64(), 0);
}

TEST_F(Program, ReplayExplainsTheFightAsTheSimDid) {
  const std::string file = folder.path() / "fight.frec";
  const Outcome played = run({"sim", kArena, "--bots", "12", "--seconds", "15", "--log", "--record", file});
  const Outcome again = run({"replay", file, "--log", "--json"});

  EXPECT_THAT(again.err, HasSubstr(" casts "));
  EXPECT_THAT(played.err, ::testing::EndsWith(again.err));
}

TEST_F(Program, SimFailsOnAScriptThatFails) {
  folder.write("game/attributes.toml", "[luck]\nscript = 'luck'\n");
  folder.write("game/scripts/luck.lua", "return { derive = function() error('no luck') end }");

  const Outcome outcome = run({"sim", game, "--bots", "2", "--seconds", "1", "--json"});

  EXPECT_EQ(outcome.status, 1);
  EXPECT_GT(result_of(outcome).at("violations").as_int64(), 0);
  EXPECT_THAT(outcome.err, HasSubstr("no luck"));
}

TEST_F(Program, UnknownSceneIsNamedWithTheNearest) {
  const Server server{serve()};
  const std::string hint = R"(did you mean "cellar"?)";

  expect_failure({"sim", game, "--scene", "celar"}, 1, hint);
  expect_failure(Arguments{"demo", game, "--scene", "celar"} + own(), 1, hint);
  expect_failure({"bots", "--connect", server.listen, "--scene", "celar"}, 1, hint);
}

TEST_F(Program, NetcheckRunsForItsTracesLengthAndDrawsAChart) {
  folder.write("road.up", "100\r\n200\r\n4000\r\n");
  const std::string trace = folder.path() / "road.up";
  const std::string chart = folder.path() / "lag.svg";
  const json::object result = run_json({"netcheck", kArena, "--trace", trace, "--chart", chart});

  EXPECT_EQ(result.at("seconds"), 4);
  EXPECT_GT(result.at("casts_stale").as_int64(), 0);
  for (const char* key : {"casts_sent", "casts_accepted", "suspicions", "corrections", "dps_ratio", "gained_ms"}) {
    EXPECT_TRUE(result.contains(key) && result.at(key).is_number()) << key;
  }
  EXPECT_TRUE(std::filesystem::exists(chart));

  folder.write("road.up", "100\n50\n");
  expect_failure({"netcheck", kArena, "--trace", trace}, 1, "road.up:2: times may not go back");
}

TEST_F(Program, EachSeedThatFailsIsNamedWithTheCommandThatRepeatsIt) {
  const TempFolder broken;
  std::filesystem::copy(FRAY_SOURCE_DIR "/examples/bench", broken.path(), std::filesystem::copy_options::recursive);
  broken.write("scripts/ignite.lua", "return { value = function() error('planted') end }");
  const std::string flags = " --scene siege --bots 6 --seconds 5 --faults --seed ";
  const Outcome outcome = run({"sim", broken.path(), "--scene", "siege", "--bots", "6", "--seconds", "5", "--faults",
                               "--seed", "8", "--seeds", "2", "--json"});

  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(result_of(outcome).at("seeds_failed"), 2);
  EXPECT_THAT(outcome.err, HasSubstr("seed 9 failed. To repeat it: fray sim " + broken.path().string() + flags + "9"));
}

TEST(Embedding, MageBurnsAWolf) {
  const Outcome outcome = Process{FRAY_EMBEDDING, {kArena}}.wait();

  EXPECT_EQ(outcome.status, 0) << outcome.err;
  // The fireball does the mage's 50 attack and 10 more, or half as much again, and its burn a tenth of 50 four times.
  EXPECT_THAT(outcome.out, ContainsRegex("mage#[0-9]+'s fireball hits wolf#[0-9]+ for (60|90) fire"));
  EXPECT_THAT(outcome.out, ContainsRegex("('s burn hits wolf#[0-9]+ for (5|8) fire.*){4}"));
  EXPECT_THAT(outcome.out, ContainsRegex("wolf#[0-9]+'s bite (hits|misses) mage"));
  EXPECT_THAT(outcome.out, ContainsRegex("\nthe wolf has [0-9]+ of 400\n$"));
}

}  // namespace
}  // namespace fray::testing
