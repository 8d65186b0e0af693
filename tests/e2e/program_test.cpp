// The `fray` program, run as a user runs it. Every address that it is given is one of the test's own.
#include <csignal>
#include <deque>
#include <numbers>
#include <set>
#include <sstream>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <gmock/gmock.h>
#include <google/protobuf/stubs/logging.h>

#include <fray/transport/transport.hpp>

#include "outside.hpp"
#include "support/read_file.hpp"

namespace fray::testing {
namespace {

namespace json = boost::json;

using Outcome = Process::Outcome;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr const char* kArena = FRAY_SOURCE_DIR "/examples/arena";
constexpr const char* kAnyPort = "127.0.0.1:0";

Arguments operator+(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// The last line of the output. Every line must be a JSON object.
json::object result_of(const Outcome& outcome) {
  json::object last;
  std::istringstream lines{outcome.out};
  for (std::string line; std::getline(lines, line);) last = json::parse(line).as_object();
  return last;
}

json::object run_json(const Arguments& arguments, int status = 0) {
  const Outcome outcome = run(arguments + Arguments{"--json"});
  EXPECT_EQ(outcome.status, status) << outcome.err;
  return result_of(outcome);
}

void expect_failure(const Arguments& arguments, int status, const std::string& message) {
  const Outcome outcome = run(arguments);
  EXPECT_EQ(outcome.status, status) << ::testing::PrintToString(arguments);
  EXPECT_THAT(outcome.err, HasSubstr(message));
}

/// `fray serve` or `fray demo`, once it is ready.
struct Server {
  explicit Server(const Arguments& arguments) : process(FRAY_PROGRAM, arguments + Arguments{"--json"}) {
    const json::value ready = json::parse(process.first_line());
    listen = ready.at("listen").as_string();
    http = ready.at("http").as_string();
  }

  Response get(const std::string& target) const { return http_get(net::Address::parse(http).port, target, http); }
  Outcome stop(int signal = SIGTERM) {
    process.signal(signal);
    return process.wait();
  }

  Process process;
  std::string listen;
  std::string http;
};

/// A client that is playing.
struct Player {
  Player(const Server& server, const std::string& character, const std::string& archetype)
      : client({.character = character, .archetype = archetype}) {
    transport.connect(client, net::Address::parse(server.listen));
    until(client::Status::playing);
  }

  void until(client::Status status) {
    wait_until([&] {
      transport.poll();
      return client.status() == status;
    });
  }

  client::Client client;
  client::Transport transport;
};

class Program : public ::testing::Test {
 protected:
  Arguments own(const std::string& listen = kAnyPort, const std::string& http = kAnyPort) const {
    return {"--listen", listen, "--http", http, "--data", data};
  }
  Arguments serve() const { return Arguments{"serve", game} + own(); }

  TempFolder folder;
  std::string game = write_quick_game(folder);
  std::string data = folder.path() / "data";
  /// The way from one bottom corner to the other leads over the wall's top.
  std::string map = folder.write("hook.map", "type octile\nheight 3\nwidth 4\nmap\n....\n.@..\n.@..\n");
  DeadPort dead;
};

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
      {Arguments{"serve", game} + own("127.0.0.1:65536"), "--listen"},
      {serve() + Arguments{"--save-every", "0"}, "--save-every"},
      {bots + Arguments{"--count", "0"}, "--count"},
      {bots + Arguments{"--play", "dance"}, "--play"},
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

TEST_F(Program, ReplayReachesTheSimsHashUnlessTheGameHasChanged) {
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
  expect_failure({"replay", file, "--game", moved, "--any-build"}, 1, "the tables changed");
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

TEST_F(Program, MapShowCountsCells) {
  const json::object result = run_json({"map", "show", map});

  EXPECT_EQ(result.at("width"), 4);
  EXPECT_EQ(result.at("height"), 3);
  EXPECT_EQ(result.at("free"), 10);
  EXPECT_EQ(result.at("blocked"), 2);
  EXPECT_THAT(run({"map", "show", map}).out, ContainsRegex("blocked +2\n"));
}

TEST_F(Program, MapPathSolvesScenariosInFileOrder) {
  const std::string file = folder.write("hook.scen", "version 1\n0 m 4 3 0 2 2 2 6\n0 m 4 3 2 0 3 1 1.41421\n");

  const json::array lengths = run_json({"map", "path", map, "--scen", file}).at("lengths").as_array();

  ASSERT_EQ(lengths.size(), 2U);
  EXPECT_NEAR(lengths[0].to_number<double>(), 6, 1e-6);
  EXPECT_NEAR(lengths[1].to_number<double>(), std::numbers::sqrt2, 1e-6);
}

TEST_F(Program, MapPathMeasuresInMetres) {
  const Arguments path{"map", "path", map, "--cell", "2", "--from", "1,0,1"};
  EXPECT_NEAR(run_json(path + Arguments{"--to", "7,0,1"}).at("length_m").to_number<double>(), 6, 1e-6);

  expect_failure(path + Arguments{"--to", "3,0,3"}, 1, "--to: x 3, z 3 is in a wall or off the map");
  folder.write("hook.map", "type octile\nheight 1\nwidth 4\nmap\n.@..\n");
  expect_failure(path + Arguments{"--to", "7,0,1"}, 1, "no path");
}

TEST_F(Program, ImportedBridgeIsDescribedDrawnAndWalkedByFloor) {
  // Ground of 20 x 20 m, and over it a deck of 8 x 4 m that nothing leads up to.
  const std::string level = folder.write("level.obj",
                                         "v -10 0 -10\nv -10 0 10\nv 10 0 10\nv 10 0 -10\nf 1 2 3 4\n"
                                         "v -8 3 -4\nv -8 3 0\nv 0 3 0\nv 0 3 -4\nf 5 6 7 8\n");
  const std::string out = folder.path() / "level.bin";
  const std::string picture = folder.path() / "level.svg";
  run_json({"map", "import", level, "--cell", "1", "--out", out});

  const json::object shown = run_json({"map", "show", out, "--svg", picture});
  EXPECT_EQ(shown.at("free"), 400);
  EXPECT_EQ(shown.at("floors"), 432);
  EXPECT_EQ(shown.at("stacked"), 32);
  EXPECT_THAT(read_file(picture), HasSubstr("floor at 3.0 m"));

  const Arguments path{"map", "path", out, "--from", "-7,3,-2"};
  EXPECT_NEAR(run_json(path + Arguments{"--to", "-1,3,-2"}).at("length_m").to_number<double>(), 6, 1e-6);
  expect_failure(path + Arguments{"--to", "-1,0,-2"}, 1, "no path");
  expect_failure({"map", "import", level, "--out", level}, 1, "would be lost");
  expect_failure({"map", "show", level}, 1, "fray map import");
}

TEST_F(Program, BotsPlayOverBothTransportsAndReport) {
  Server server{serve()};

  for (const Arguments& where : {Arguments{server.listen}, Arguments{server.http, "--websocket"}}) {
    const Outcome outcome = run(Arguments{"bots", "--connect"} + where +
                                Arguments{"--scene", "yard", "--count", "6", "--seconds", "0.5", "--json"});
    const json::object result = result_of(outcome);

    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out, StartsWith("{\"event\":\"playing\"}\n"));
    EXPECT_EQ(result.at("connected"), 6);
    EXPECT_EQ(result.at("dropped"), 0);
    for (const char* key : {"bytes_per_bot_s", "frames_per_bot_s", "moves_per_bot_s", "bytes_per_move", "visible_mean",
                            "visible_max", "casts", "casts_refused", "hits", "corrections", "confirm_ms_p99"}) {
      EXPECT_TRUE(result.contains(key) && result.at(key).is_number()) << key;
    }
  }
  EXPECT_EQ(run_json({"bots", "--connect", server.listen, "--play", "walk", "--seconds", "0.5"}).at("casts"), 0);
  EXPECT_EQ(server.stop().status, 0);
}

TEST_F(Program, BotsWaitOutASimulatedRoundTrip) {
  Server server{serve()};
  const json::object result = run_json(
      {"bots", "--connect", server.listen, "--count", "4", "--seconds", "2", "--rtt", "200", "--jitter", "20"});

  EXPECT_EQ(result.at("connected"), 4);
  EXPECT_GE(result.at("confirm_ms_p99").as_int64(), 200);
  EXPECT_EQ(server.stop().status, 0);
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

TEST_F(Program, BotsThatLoseTheirShardSayWhyAndFail) {
  Server server{serve()};
  Process bots{FRAY_PROGRAM, {"bots", "--connect", server.listen, "--count", "3", "--seconds", "1000", "--json"}};
  bots.first_line();
  server.stop();

  const Outcome outcome = bots.wait();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(result_of(outcome).at("dropped"), 3);
  EXPECT_THAT(outcome.err, HasSubstr("3 bots were closed: the shard is shutting down"));
}

TEST_F(Program, BotsNameAnAddressWhereNobodyListens) {
  const Outcome outcome = run({"bots", "--connect", dead.address(), "--json"});

  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(result_of(outcome).at("connected"), 0);
  EXPECT_THAT(outcome.err, HasSubstr("cannot connect to " + dead.address() + ": Connection refused"));
}

TEST_F(Program, BusyPortIsNamed) {
  dead.occupy();
  const std::string message = "cannot listen on " + dead.address() + ": Address already in use";

  expect_failure(Arguments{"serve", game} + own(dead.address(), kAnyPort), 1, message);
  expect_failure(Arguments{"demo"} + own(kAnyPort, dead.address()), 1, message);
}

TEST_F(Program, SecondShardCannotShareTheFirstsData) {
  const Server first{serve()};

  expect_failure(serve(), 1, data);
  EXPECT_EQ(first.get("/readyz").status, 200);
}

TEST_F(Program, StopSignalSavesEveryCharacterAndExitsWithZero) {
  for (const int signal : {SIGTERM, SIGINT}) {
    const std::string character = "stopped by " + std::to_string(signal);
    const Arguments command = serve() + Arguments{"--save-every", "100000"};
    Server server{command};
    Player before{server, character, "red"};

    EXPECT_EQ(server.stop(signal).status, 0);
    before.until(client::Status::closed);
    EXPECT_EQ(before.client.close_reason(), "the shard is shutting down");

    const Player after{Server{command}, character, "blue"};
    EXPECT_EQ(after.client.rules().archetypes[after.client.self().archetype].key, "red");
  }
}

TEST_F(Program, PeriodicSaveOutlivesAKill) {
  Server server{serve() + Arguments{"--save-every", "0.05"}};
  const Player before{server, "ann", "red"};
  wait_until([&] { return server.get("/metrics").body.find("\nfray_saves_total 0\n") == std::string::npos; });
  server.stop(SIGKILL);

  const Player after{Server{serve()}, "ann", "blue"};
  EXPECT_EQ(after.client.rules().archetypes[after.client.self().archetype].key, "red");
}

TEST_F(Program, ClientsCanNeitherFloodTheLogNorForgeALineOfIt) {
  Server server{serve()};
  const google::protobuf::LogSilencer of_this_process;
  std::deque<client::Client> clients;
  client::Transport transport;
  for (int count = 0; count < 60; ++count) {
    const client::Login login{.character = count < 5 ? "ann" : "\xff", .scene = "a\u2028b"};
    transport.connect(clients.emplace_back(login), net::Address::parse(server.listen));
  }
  wait_until([&] {
    transport.poll();
    return std::ranges::all_of(clients, [](const auto& each) { return each.status() == client::Status::closed; });
  });

  const std::string log = server.stop().err;
  EXPECT_THAT(log, HasSubstr("a session was ended"));
  EXPECT_THAT(log, ::testing::Not(HasSubstr("\u2028")));
  EXPECT_LT(std::ranges::count(log, '\n'), 55) << log;
}

TEST_F(Program, DemoFillsTheExampleGameWithBots) {
  Server demo{Arguments{"demo", "--bots", "8"} + own()};
  wait_until(
      [&] { return demo.get("/metrics").body.find("\nfray_players{scene=\"arena\"} 8\n") != std::string::npos; });

  // The page is built only where esbuild is installed.
  const auto page = std::filesystem::path{FRAY_PROGRAM}.parent_path() / "../share/fray/web/index.html";
  EXPECT_EQ(demo.get("/").status, std::filesystem::exists(page) ? 200 : 404);
  EXPECT_EQ(demo.stop().status, 0);
}

TEST_F(Program, ServePrintsThePageToOpenAndCanStopByItself) {
  const Outcome outcome = run(serve() + Arguments{"--seconds", "0.1"});

  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, ContainsRegex("Open http://127\\.0\\.0\\.1:[1-9][0-9]*/"));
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
