// `fray serve --agones`, with a real player.
#include <csignal>

#include <boost/json/parse.hpp>
#include <gmock/gmock.h>

#include <fray/transport/transport.hpp>

#include "e2e/outside.hpp"
#include "mock_sidecar.hpp"

namespace fray::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class GameServer : public ::testing::Test {
 protected:
  void launch(const std::vector<std::string>& flags = {}) { launch_at(std::to_string(sidecar.port()), flags); }
  void launch_at(const std::string& port, const std::vector<std::string>& flags = {}) {
    std::vector<std::string> words{"AGONES_SDK_HTTP_PORT=" + port, FRAY_PROGRAM, "serve", write_quick_game(folder)};
    words.insert(words.end(), {"--agones", "--listen=0", "--http=0", "--data", data, "--json"});
    words.insert(words.end(), flags.begin(), flags.end());
    shard.emplace("/usr/bin/env", words);
  }

  void join() {
    const std::string listen = boost::json::parse(shard->first_line()).at("listen").as_string().c_str();
    transport.connect(ann, net::Address::parse(listen));
    play_until([&] { return ann.status() == client::Status::playing; });
  }
  void play_until(const std::function<bool()>& done) {
    wait_until([&] {
      transport.poll();
      return done();
    });
  }

  void expect_clean_end() {
    const Process::Outcome outcome = shard->wait();
    log = outcome.err;
    EXPECT_EQ(outcome.status, 0) << log;
    EXPECT_THAT(sidecar.cluster().asked, ::testing::Contains("/shutdown"));
    EXPECT_THAT(sidecar.cluster().refused, IsEmpty());
  }
  std::string saved() const { return Process{FRAY_PROGRAM, {"db", "list", "--data", data}}.wait().out; }

  TempFolder folder;
  std::string data = folder.path() / "data";
  MockSidecar sidecar;
  client::Client ann{{.character = "ann"}};
  client::Transport transport;
  std::optional<Process> shard;
  std::string log;
};

TEST_F(GameServer, LivesFromReadyThroughAllocatedToShutdownOnSigterm) {
  launch({"--max-players", "40"});
  sidecar.start();
  join();
  play_until([&] { return sidecar.cluster().count == 1 && sidecar.cluster().asked.size() == 2; });
  shard->signal(SIGTERM);

  expect_clean_end();
  EXPECT_THAT(sidecar.cluster().asked, ElementsAre("/ready", "/allocate", "/shutdown"));
  EXPECT_EQ(sidecar.cluster().capacity, 40);
  EXPECT_GT(sidecar.cluster().pings, 0);
  EXPECT_THAT(log, HasSubstr("advertises node.example:7042 and ws://node.example:7043/ws"));
  EXPECT_THAT(saved(), HasSubstr("ann"));
}

TEST_F(GameServer, RetiresOnceItIsEmpty) {
  sidecar.start();
  sidecar.change([](auto& cluster) {
    cluster.labels["fray/retire"] = "true";
    cluster.ports.erase("http");
  });
  launch({"--advertise-url", "wss://west.example/ws"});

  expect_clean_end();
  EXPECT_THAT(log, HasSubstr("advertises node.example:7042 and wss://west.example/ws"));
}

TEST_F(GameServer, RetiresWithItsPlayersSavedOnceItsTimeIsUp) {
  sidecar.start();
  launch({"--retire-time", "0.2"});
  join();
  sidecar.change([](auto& cluster) { cluster.labels["fray/retire"] = "true"; });
  play_until([&] { return ann.status() != client::Status::playing; });

  expect_clean_end();
  EXPECT_THAT(saved(), HasSubstr("ann"));
}

TEST_F(GameServer, SaysWhatTheFleetOrTheEnvironmentLacks) {
  sidecar.start();
  sidecar.change([](auto& cluster) { cluster.ports = {{"default", 7042}}; });
  launch();
  EXPECT_THAT(shard->wait().err, HasSubstr(R"(arena-x7k2p has no port named "listen": add one, or give --advertise)"));

  launch_at("");
  EXPECT_THAT(shard->wait().err, HasSubstr("AGONES_SDK_HTTP_PORT: "));
}

}  // namespace
}  // namespace fray::testing
