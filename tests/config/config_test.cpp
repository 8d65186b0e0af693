// The settings of `fray serve`, from its config file, its environment and its flags.
#include <csignal>
#include <map>
#include <regex>
#include <sstream>

#include <boost/json/parse.hpp>
#include <gmock/gmock.h>

#include "e2e/outside.hpp"

namespace fray::testing {
namespace {

namespace json = boost::json;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using Words = std::vector<std::string>;

class Config : public ::testing::Test {
 protected:
  /// With only these variables in its environment.
  static Words command(Words variables, const Words& flags) {
    variables.insert(variables.begin(), "-i");
    variables.insert(variables.end(), {FRAY_PROGRAM, "serve"});
    variables.insert(variables.end(), flags.begin(), flags.end());
    return variables;
  }

  Process::Outcome print(const std::string& text, const Words& variables = {}, Words flags = {}) const {
    flags.insert(flags.end(), {"--print-config", "--config", folder.write("etc/fray.toml", text)});
    return Process{"/usr/bin/env", command(variables, flags)}.wait();
  }

  json::object settings(const std::string& text, const Words& variables = {}, Words flags = {}) const {
    flags.emplace_back("--json");
    const Process::Outcome outcome = print(text, variables, flags);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return json::parse(outcome.out).as_object();
  }

  static json::value is(const json::value& value, const std::string& from) {
    return json::object{{"value", value}, {"from", from}};
  }

  static std::vector<json::object> log_of(const Process::Outcome& outcome) {
    std::vector<json::object> lines;
    std::istringstream stream{outcome.err};
    for (std::string line; std::getline(stream, line);) lines.push_back(json::parse(line).as_object());
    return lines;
  }

  TempFolder folder;
  std::string file = folder.path() / "etc/fray.toml";
};

TEST_F(Config, FlagsBeatTheEnvironmentWhichBeatsTheFile) {
  const json::object all =
      settings("game = '/g'\ngrace = 1.5\nsave_every = 1\nmax_players = 1\nwatch = true\nlease = 9",
               {"FRAY_SAVE_EVERY=2", "FRAY_MAX_PLAYERS=2", "FRAY_LEASE=", "FRAY_AGONES=Yes"},
               {"--max-players", "3", "--watch=false"});

  EXPECT_EQ(all.at("max_list"), is(64, "default"));
  EXPECT_EQ(all.at("grace"), is(1.5, file + ":2"));
  EXPECT_EQ(all.at("lease"), is(9, file + ":6"));
  EXPECT_EQ(all.at("save_every"), is(2, "FRAY_SAVE_EVERY"));
  EXPECT_EQ(all.at("agones"), is(true, "FRAY_AGONES"));
  EXPECT_EQ(all.at("max_players"), is(3, "--max-players"));
  EXPECT_EQ(all.at("watch"), is(false, "--watch"));
}

TEST_F(Config, EveryTimeIsInSecondsAndMayHaveAFraction) {
  const Words keys{"save_every", "grace",     "lease",     "retire_time", "handshake_time",
                   "hello_time", "join_time", "idle_time", "record_for"};
  std::string text = "game = 'g'";
  for (const std::string& key : keys) text += "\n" + key + " = 12.5";

  const json::object all = settings(text);
  for (const std::string& key : keys) EXPECT_EQ(all.at(key).at("value"), 12.5) << key;
  EXPECT_THAT(print("game = 'g'\nidle_time = 300000").err, HasSubstr("from 10 to 86400"));
}

TEST_F(Config, OnlyTheFilesPathsStartFromItsFolder) {
  const json::object all = settings("game = '../game'\ndata = 'saves'\nrecord = '/records'\naudience = 'eu'",
                                    {"FRAY_COMBAT_LOG=combat.log"});

  EXPECT_EQ(all.at("game"), is(json::string(folder.path().string() + "/etc/../game"), file + ":1"));
  EXPECT_EQ(all.at("data"), is(json::string(folder.path().string() + "/etc/saves"), file + ":2"));
  EXPECT_EQ(all.at("record"), is("/records", file + ":3"));
  EXPECT_EQ(all.at("audience"), is("eu", file + ":4"));
  EXPECT_EQ(all.at("combat_log"), is("combat.log", "FRAY_COMBAT_LOG"));
  EXPECT_EQ(settings("game = 'g'\ndata = ''").at("data"), is("", file + ":2"));
}

TEST_F(Config, FileIsReadAsNotepadSavesIt) {
  const std::string narrow = "# mine\r\ngame = '/g'\r\nthreads = 4\r\n";
  std::string wide = "\xff\xfe";
  for (const char letter : narrow) wide += {letter, '\0'};

  for (const std::string& text : {"\ufeff" + narrow, wide}) EXPECT_EQ(settings(text).at("threads"), is(4, file + ":3"));
}

TEST_F(Config, EveryMistakeInTheFileIsNamedWithItsLine) {
  const Process::Outcome outcome = print(R"(game = true
save-every = 5
max_player = 10
threads = 0
listen = "localhost"
log_level = "warnin"
grace = [1, 2]
scenes = 3
watch = "perhaps"
[limits]
max_rate = 1)",
                                         {}, {"--threads", "2"});

  EXPECT_EQ(outcome.status, 1);
  for (const char* mistake : {
           ":1: game: give a folder, not true or false",
           R"(:2: save-every: there is no such setting (did you mean "save_every"?))",
           R"(:3: max_player: there is no such setting (did you mean "max_players"?))",
           R"(:4: threads: "0" is not a whole number from 1 to 256)",
           ":5: listen: 'localhost' is not an address",
           R"(:6: log_level: "warnin" is not one of debug, info, warning, error (did you mean "warning"?))",
           ":7: grace: give one value",
           ":8: scenes: give a list",
           R"(:9: watch: "perhaps" is neither true nor false)",
           ":10: limits: there is no such setting, and settings go under no [heading]",
       }) {
    EXPECT_THAT(outcome.err, HasSubstr(file + mistake));
  }
}

TEST_F(Config, OtherMistakesSayWhereTheyAre) {
  const auto expect = [](const Process::Outcome& outcome, int status, const std::string& message) {
    EXPECT_EQ(outcome.status, status) << message;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  };
  expect(print("game = 'g'\ngame = 'h'"), 1, file + ":2: ");
  expect(print("game = 'g'", {"FRAY_GRACE=nan"}), 1, R"(FRAY_GRACE: "nan" is not a number from 0 to 100000000)");
  expect(print("game = 'g'", {}, {"--lease", "0"}), 2, R"(--lease: "0" is not a number)");
  expect(print("grace = 1"), 2, "GAME is required");
  expect(print("game = 'g'\ntls_cert = 'c'"), 2, "--tls-key");
  expect(print("game = 'g'", {"FRAY_MAX_PLAYER=9"}), 0,
         R"(FRAY_MAX_PLAYER is no setting (did you mean "FRAY_MAX_PLAYERS"?))");
  expect(Process{"/usr/bin/env", command({"FRAY_CONFIG=" + file + "x"}, {})}.wait(), 1, file + "x: cannot be read");
  EXPECT_EQ(print("game = 'g'", {"FRAY_WERROR=ON", "FRAY_ADMIN_TOKEN=t"}).err, "");
}

TEST_F(Config, NoSecretIsPrintedWhereverItIsPut) {
  const std::string url = "postgresql://fray:s3cret@db/game";
  const std::vector<Process::Outcome> outcomes{
      print("game = 'g'\ndata = '" + url + "'\nservice = ['bank=https://a:s3cret@bank/']"),
      print("game = 'g'", {"FRAY_DATA=postgres:///game?password=s3cret", "FRAY_ADMIN_TOKEN=s3cret"}, {"--json"}),
      print("game = 'g'\nadmin_token_file = 's3cret'\nticket_keys = 's3cret'"),
      print("game = 'g'", {}, {"--data", url}),
      print("data = 'postgress://fray:s3cret@db'\nservice = ['https://s3cret@bank']\nadmin_token = 's3cret'"),
      print("data = 'host=db password=s3cret'"),
      print("admin_token = s3cret"),
      print("data = " + url),
  };
  for (std::size_t index = 0; index < outcomes.size(); ++index) {
    EXPECT_EQ(outcomes[index].status, index < 4 ? 0 : 1) << outcomes[index].err;
    EXPECT_THAT(outcomes[index].out + outcomes[index].err, Not(HasSubstr("s3cret")));
  }
  EXPECT_THAT(outcomes[3].err, AllOf(HasSubstr("--data holds a password"), HasSubstr("FRAY_DATA")));
  EXPECT_THAT(outcomes[4].err, HasSubstr("use admin_token_file, or FRAY_ADMIN_TOKEN"));
}

TEST_F(Config, WhatIsPrintedIsAConfigFileThatMeansTheSame) {
  const Words variables{R"(FRAY_GAME=/my "g"\)", "FRAY_SEED=18446744073709551615",
                        "FRAY_SCENES=a b",       "FRAY_GRACE=.5",
                        "FRAY_DATA=/saves",      "FRAY_THREADS=010"};
  const json::object before = settings("", variables);
  const json::object after = settings(print("", variables).out);

  EXPECT_EQ(after.at("threads").at("value"), 10);
  for (const auto& [key, setting] : before) EXPECT_EQ(after.at(key).at("value"), setting.at("value")) << key;
}

TEST_F(Config, ManualListsEverySettingWithItsDefault) {
  std::map<std::string, json::value> defaults;
  for (const auto& [key, setting] : settings("game = 'g'")) defaults[key] = setting.at("value");
  defaults["game"] = nullptr;

  // A row begins with the key and its default. Prose stands for one that is unset or an empty list.
  const std::regex row{R"(\| `([a-z_]+)` \| (?:`([^`]+)`|[^|`]*) \|.*)"};
  std::ifstream manual{FRAY_SOURCE_DIR "/docs/configuration.md"};
  std::map<std::string, json::value> listed;
  bool in_table = false;
  for (std::string line; std::getline(manual, line);) {
    in_table = line.starts_with("| key | default |") || (in_table && !line.empty());
    if (std::smatch match; in_table && std::regex_match(line, match, row)) {
      listed[match[1]] = match[2].matched ? json::parse(match[2].str()) : json::value();
    }
  }
  for (auto& [key, value] : defaults) value = value.is_array() ? json::value() : value;
  EXPECT_EQ(listed, defaults);
}

TEST_F(Config, ShardRunsFromAFileAloneAndLogsNothingButJson) {
  write_quick_game(folder);
  folder.write("etc/token", "correct-horse-battery\n");
  folder.write("etc/fray.toml", R"(
    game = "../game"
    listen = 0
    http = 0
    data = "saves"
    admin_token_file = "token"
    service = ["bank=nonsense"]
    log_format = "JSON")");
  // The list is replaced whole, or the shard would refuse that URL.
  const Words variables{"FRAY_CONFIG=" + file, "FRAY_SERVICE=mail=http://" + DeadPort{}.address(), "FRAY_GRAEC=1"};
  Process shard{"/usr/bin/env", command(variables, {"--json"})};

  const std::string http = json::parse(shard.first_line()).at("http").as_string().c_str();
  const auto port = static_cast<std::uint16_t>(std::stoi(http.substr(http.find(':') + 1)));
  EXPECT_EQ(http_get(port, "/admin/status", "localhost\r\nAuthorization: Bearer correct-horse-battery").status, 200);
  EXPECT_TRUE(std::filesystem::exists(folder.path() / "etc/saves/CURRENT"));
  shard.signal(SIGTERM);

  const std::vector<json::object> log = log_of(shard.wait());
  ASSERT_GE(log.size(), 3U);
  EXPECT_EQ(log.front().at("level"), "warning");
  EXPECT_TRUE(std::ranges::any_of(log, [&](auto line) { return line["http"] == json::string(http); }));
  EXPECT_EQ(log.back().at("message"), "stopped");
  EXPECT_TRUE(log.back().contains("host") && log.back().contains("pid"));
}

TEST_F(Config, WhatStopsAShardFromStartingIsInItsJsonLog) {
  const std::string game = write_quick_game(folder);
  const Words flags{game, "--listen=0",  "--http=0",          "--data",
                    "",   "--seconds=0", "--log-format=json", "--log-level=error"};
  EXPECT_EQ(Process("/usr/bin/env", command({}, flags)).wait().err, "");

  folder.write("game/effects.toml", "[brand]\nduration = '1h'\nstunn = true\n");
  const Process::Outcome outcome = Process{"/usr/bin/env", command({}, flags)}.wait();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(log_of(outcome).at(0).at("file"), "effects.toml");
  EXPECT_EQ(log_of(outcome).at(0).at("line"), 3);
}

}  // namespace
}  // namespace fray::testing
