#include <deque>

#include <gmock/gmock.h>

#include "loopback.hpp"

namespace fray::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;

struct Crowding : ::testing::TestWithParam<net::Transport> {};

TEST_P(Crowding, OneTooManyIsToldWhyAndAPlaceThatIsFreedIsGivenAgain) {
  Server server{{.handshake_time = kEndlessPatience, .max_connections = 2}};
  server.heard.on_violation = [&](net::ConnectionId id, std::string_view why) { server.network.send(id, why); };
  Player first{server, GetParam()};
  const Player second{server, GetParam()};

  Player third{server, GetParam()};
  EXPECT_THAT(third.read_to_end(), HasSubstr("the server has its 2 connections already"));

  first.close();
  server.until([&] { return server.heard[first.id].closed; });
  const Player fourth{server, GetParam()};
  server.settle();
  EXPECT_THAT(server.heard[fourth.id].violations, IsEmpty());
  EXPECT_THAT(server.heard[second.id].violations, IsEmpty());
}

TEST_P(Crowding, OneAddressHasItsOwnLimitButLoopbackOnlyIfAsked) {
  for (const bool counted : {true, false}) {
    Server server{{.handshake_time = kEndlessPatience, .max_per_address = 1, .count_loopback = counted}};
    const Player first{server, GetParam()};
    const Player second{server, GetParam()};
    server.settle();
    EXPECT_EQ(server.heard[second.id].violations,
              std::vector<std::string>(counted ? 1 : 0, "this address has its 1 connections already"));
  }
}

INSTANTIATE_TEST_SUITE_P(Transports, Crowding, ::testing::Values(net::Transport::tcp, net::Transport::websocket));

TEST(FullServer, StillAnswersOneRequestAndThenCloses) {
  Server server{{.handshake_time = kEndlessPatience, .max_connections = 1}};
  const Player player{server, net::Transport::tcp};

  Peer probe{server, server.http};
  probe.write("GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n");
  EXPECT_THAT(probe.read_to_end(), ::testing::AllOf(HasSubstr("200 OK"), HasSubstr("Connection: close")));
}

TEST(FullServer, OnlyAFewFromOneAddressMayWaitToBeRefused) {
  Server server{{.handshake_time = kEndlessPatience, .max_per_address = 1, .count_loopback = true}};
  std::deque<Peer> peers;
  for (int count = 0; count < 6; ++count) peers.emplace_back(server, server.tcp);

  EXPECT_EQ(peers.back().read_to_end(), "");
  EXPECT_EQ(server.heard.ids.size(), 5U);
}

}  // namespace
}  // namespace fray::testing
