// The program, with tickets, TLS and limits, as an operator would run it.
#include <csignal>
#include <deque>

#include <boost/json/parse.hpp>
#include <gmock/gmock.h>

#include <fray/transport/transport.hpp>

#include "outside.hpp"
#include "support/keys.hpp"

namespace fray::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class Gate : public ::testing::Test {
 protected:
  void serve(const Arguments& flags) {
    Arguments arguments{"serve", game, "--listen", "0", "--http", "0", "--data", "", "--json"};
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    const boost::json::value ready = boost::json::parse(shard.emplace(FRAY_PROGRAM, arguments).first_line());
    listen = ready.at("listen").as_string();
    http = ready.at("http").as_string();
  }

  static std::string ticket(const std::string& character, const std::string& key) {
    const std::string line = run({"ticket", character, "--key", key}).out;
    return line.substr(0, line.find('\n'));
  }

  /// Why it was closed; empty if it is playing.
  std::string log_in(const client::Login& login) {
    client::Client& client = clients.emplace_back(login);
    transport.connect(client, net::Address::parse(listen));
    wait_until([&] {
      transport.poll();
      for (client::Client& each : clients) each.update(client::local_time());
      transport.flush();
      return client.status() != client::Status::connecting;
    });
    return std::string{client.close_reason()};
  }

  TempFolder folder;
  std::string game = write_quick_game(folder);
  std::string secret = std::string(32, 's');
  std::string key = folder.write("keys/first", secret);
  std::string keys = folder.path() / "keys";

  std::optional<Process> shard;
  std::string listen;
  std::string http;
  std::deque<client::Client> clients;
  client::Transport transport;
};

TEST_F(Gate, ATicketLetsItsOwnCharacterInOnceAndNoSecretIsLogged) {
  serve({"--ticket-keys", keys});
  const std::string anns = ticket("ann", key);
  EXPECT_EQ(log_in({.character = "ann", .credential = anns}), "");

  EXPECT_THAT(log_in({.character = "ann"}), HasSubstr("needs a ticket"));
  EXPECT_THAT(log_in({.character = "ann", .credential = anns}), HasSubstr("has been used"));
  EXPECT_THAT(log_in({.character = "ann", .credential = ticket("bob", key)}), HasSubstr("another character"));
  EXPECT_THAT(log_in({.character = "bob", .scene = "yard", .credential = ticket("bob", key)}),
              HasSubstr("does not name that scene"));
  EXPECT_EQ(clients.front().status(), client::Status::playing);

  shard->signal(SIGTERM);
  const Process::Outcome outcome = shard->wait();
  EXPECT_THAT(outcome.err, HasSubstr("has been used"));
  EXPECT_THAT(outcome.out + outcome.err, ::testing::AllOf(Not(HasSubstr(secret)), Not(HasSubstr(anns))));
}

TEST_F(Gate, KeysAreRotatedWithoutARestart) {
  serve({"--ticket-keys", keys});
  const std::string next = folder.write("keys/next", std::string(32, 'n'));
  const std::string old = folder.path() / "retired";
  std::filesystem::rename(key, old);
  EXPECT_THAT(log_in({.character = "ann", .credential = ticket("ann", next)}), HasSubstr("not signed"));

  shard->signal(SIGHUP);
  wait_until([&] { return log_in({.character = "ann", .credential = ticket("ann", next)}).empty(); });
  EXPECT_THAT(log_in({.character = "bob", .credential = ticket("bob", old)}), HasSubstr("not signed"));
}

TEST_F(Gate, BotsPlayWithTicketsOverTlsOnBothTransports) {
  const Certificate certificate;
  serve({"--ticket-keys", keys, "--audience", "eu-1", "--tls-cert", certificate.file, "--tls-key", certificate.key});

  for (Arguments bots : {Arguments{"bots", "--connect", listen}, Arguments{"bots", "--websocket", "--connect", http}}) {
    bots.insert(bots.end(), {"--count", "3", "--seconds", "0.2", "--ticket-key", key, "--audience", "eu-1", "--tls"});
    EXPECT_THAT(run(bots).err, HasSubstr("TLS failed: self-signed certificate"));

    bots.insert(bots.end(), {"--tls-ca", certificate.file});
    const Process::Outcome outcome = run(bots);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
  }
}

TEST_F(Gate, AFullShardSaysSoAndStaysHealthy) {
  serve({"--max-players", "1", "--max-connections", "2"});
  EXPECT_EQ(log_in({.character = "ann"}), "");
  EXPECT_THAT(log_in({.character = "bob"}), HasSubstr("the shard is full"));

  serve({"--max-connections", "1"});
  EXPECT_EQ(log_in({.character = "ann"}), "");
  EXPECT_THAT(log_in({.character = "bob"}), HasSubstr("has its 1 connections already"));
  EXPECT_EQ(http_get(net::Address::parse(http).port, "/healthz", http).status, 200);
}

// No machine has an address of TEST-NET-1, so nothing can come of listening on one.
TEST_F(Gate, AShardDoesNotListenBeyondLoopbackWithoutTicketsUnlessToldTo) {
  for (const auto& [flag, other] : {std::pair{"--listen", "--http"}, std::pair{"--http", "--listen"}}) {
    Arguments arguments{"serve", game, "--data", "", flag, "192.0.2.1:7", other, "0"};
    EXPECT_THAT(run(arguments).err, HasSubstr("192.0.2.1:7 is beyond loopback"));

    arguments.emplace_back("--public-without-tickets");
    EXPECT_THAT(run(arguments).err, HasSubstr("cannot listen on 192.0.2.1:7"));
  }
}

TEST_F(Gate, TheSimulatorAnswersALoginServiceForTheGame) {
  folder.write(std::filesystem::path{game} / "scripts/logic.lua", R"(return {
    admit = function(applicant, answer)
      if not answer then return fray.call(nil, "accounts", {}) end
      if applicant.credential ~= "sesame" or not (answer.body or {}).known then return false, "unknown" end
    end })");
  std::ofstream{game + "/game.toml", std::ios::app} << "\nlogic = 'logic'\n";

  Arguments sim{"sim", game, "--bots", "2", "--seconds", "1", "--credential", "sesame"};
  EXPECT_THAT(run(sim).err, HasSubstr("closed: unknown"));
  sim.insert(sim.end(), {"--answer", R"(accounts={"known":true})"});
  const Process::Outcome outcome = run(sim);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

}  // namespace
}  // namespace fray::testing
