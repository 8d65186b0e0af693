// `fray serve`, `fray demo` and `fray bots`.
#include <algorithm>
#include <csignal>
#include <deque>
#include <filesystem>
#include <string>

#include <gmock/gmock.h>
#include <google/protobuf/stubs/logging.h>

#include <fray/transport/transport.hpp>

#include "program.hpp"

namespace fray::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::StartsWith;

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

TEST_F(Program, BotsAimedAtTheHttpPortAreToldOfWebSocket) {
  const Server server{serve()};

  expect_failure({"bots", "--connect", server.http, "--count", "1"}, 1, "--http address, add --websocket");
}

TEST_F(Program, BotsSendAGameMessageOnceASecondAndCountItsVerdicts) {
  folder.write("game/game.toml", "name = 'Quick'\nglobal_cooldown = 50\nlogic = 'logic'\n");
  folder.write("game/messages.toml", "[flare]\nfields = { colour = 'text' }\n");
  folder.write("game/scripts/logic.lua", "return { message = function() end }");
  Server server{serve() + Arguments{"--log-level", "debug"}};

  const Outcome outcome = run({"bots", "--connect", server.listen, "--count", "2", "--seconds", "2", "--json", "--send",
                               R"(flare={"colour":"red","size":1})", "--send", R"(flare={"colour":"red"})"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  // Two bots send each twice, give or take one at either end.
  for (const char* key : {"messages_accepted", "messages_refused"}) {
    EXPECT_THAT(result_of(outcome).at(key).as_int64(), ::testing::AllOf(::testing::Ge(2), ::testing::Le(8))) << key;
  }
  EXPECT_THAT(outcome.err, ContainsRegex("bad_value: there is no field ..size"));
  EXPECT_THAT(server.stop().err, ContainsRegex("has a message refused as bad_value: .there is no field ..size"));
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

TEST_F(Program, DemoCanBeHadToOneself) {
  Server demo{Arguments{"demo", "--bots", "0"} + own()};
  wait_until(
      [&] { return demo.get("/metrics").body.find("\nfray_players{scene=\"arena\"} 0\n") != std::string::npos; });
  EXPECT_EQ(demo.stop().status, 0);
}

TEST_F(Program, ServePrintsThePageToOpenAndCanStopByItself) {
  const Outcome outcome = run(serve() + Arguments{"--seconds", "0.1"});

  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, ContainsRegex("Open http://127\\.0\\.0\\.1:[1-9][0-9]*/"));
}

}  // namespace
}  // namespace fray::testing
