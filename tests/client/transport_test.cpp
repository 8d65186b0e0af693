// A Transport follows its client from one listener on loopback to another.
#include <thread>

#include <gmock/gmock.h>

#include <fray/transport/transport.hpp>

#include "joining.hpp"
#include "support/keys.hpp"

namespace fray::testing {
namespace {

using client::Status;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// Lets anyone join.
struct StandIn : net::Handler {
  explicit StandIn(const std::optional<net::Tls>& tls = {})
      : tcp(network.listen_tcp({}, *this, tls)),
        http(network.listen_http({}, [](const net::HttpRequest&) { return net::HttpResponse{}; }, *this, tls)) {}

  void opened(net::ConnectionId connection) override { latest = connection; }
  void received(net::ConnectionId connection, std::string_view bytes) override {
    wire::ClientFrame frame;
    ASSERT_TRUE(frame.ParseFromString(std::string{bytes}));
    if (frame.has_hello()) tickets.push_back(frame.hello().onward_ticket());
    network.send(connection, scene.answer(frame).SerializeAsString());
  }
  void violated(net::ConnectionId /*connection*/, std::string_view /*reason*/) override {}
  void closed(net::ConnectionId /*connection*/, std::string_view /*reason*/) override {}

  Joining scene{60};
  net::Network network;
  net::Address tcp;
  net::Address http;
  net::ConnectionId latest{};
  /// Of each hello.
  std::vector<std::string> tickets;
};

struct Trip {
  explicit Trip(net::Transport kind, const std::optional<net::Tls>& serve = {},
                const std::optional<net::Tls>& trust = {}, const link::Conditions& conditions = {})
      : here(serve), there(serve), transport(conditions) {
    transport.connect(ann, kind == net::Transport::tcp ? here.tcp : here.http, kind, trust);
    await_arrival();
  }

  void send_on(const client::Destination& to) {
    here.network.send(here.latest, moved("pass", to).SerializeAsString());
    here.network.close(here.latest);
    await_arrival();
  }

  void await_arrival() {
    const Millis deadline = client::local_time() + 60s;
    while (!ann.update(client::local_time()).arrived && ann.status() != Status::closed) {
      ASSERT_LT(client::local_time(), deadline);
      std::this_thread::sleep_for(1ms);
      here.network.poll();
      there.network.poll();
      transport.poll();
    }
  }

  std::string url(const std::string& scheme) const { return scheme + "://" + there.http.text() + "/ws"; }

  StandIn here;
  StandIn there;
  client::Client ann{{.character = "ann"}};
  client::Transport transport;
};

TEST(Following, EachKindOfConnectionGoesToItsOwnKindOfAddress) {
  Trip tcp{net::Transport::tcp};
  tcp.send_on({tcp.there.tcp.text(), "not for TCP"});
  EXPECT_THAT(tcp.there.tickets, ElementsAre("pass"));
  EXPECT_EQ(tcp.ann.status(), Status::playing);

  Trip websocket{net::Transport::websocket};
  websocket.send_on({"not for WebSocket", websocket.url("WS")});
  EXPECT_THAT(websocket.there.tickets, ElementsAre("pass"));
  EXPECT_EQ(websocket.ann.status(), Status::playing);
}

TEST(Following, ItTakesTheOtherKindIfThatIsAllThereIs) {
  Trip trip{net::Transport::tcp};
  trip.send_on({.url = trip.url("ws")});
  EXPECT_THAT(trip.there.tickets, ElementsAre("pass"));
}

TEST(Following, WithNoAddressItConnectsToTheSameShardOverItsSimulatedLink) {
  Trip trip{net::Transport::tcp, {}, {}, {.rtt = 20ms}};
  trip.send_on({});
  EXPECT_THAT(trip.here.tickets, ElementsAre("", "pass"));
  EXPECT_EQ(trip.ann.status(), Status::playing);
}

TEST(Following, TlsIsKeptAndNeverGivenUp) {
  const Certificate certificate;
  const auto serve = net::Tls::server(certificate.file, certificate.key);
  const auto trust = net::Tls::client(certificate.file);

  for (const net::Transport kind : {net::Transport::tcp, net::Transport::websocket}) {
    Trip trip{kind, serve, trust};
    trip.send_on({trip.there.tcp.text(), trip.url("wss")});
    EXPECT_THAT(trip.there.tickets, ElementsAre("pass"));
  }

  Trip trip{net::Transport::websocket, serve, trust};
  trip.send_on({.url = trip.url("ws")});
  EXPECT_THAT(trip.ann.close_reason(), HasSubstr("it has no TLS"));
  EXPECT_THAT(trip.there.tickets, IsEmpty());
}

TEST(Following, AnAddressThatCannotBeUsedIsNamed) {
  const std::vector<std::pair<std::string, std::string>> forms{
      {"http://", "/ws"}, {"ws://", "/other"}, {"ws://", "x/ws"}, {"", ""}};
  for (const auto& [scheme, path] : forms) {
    Trip trip{net::Transport::websocket};
    const std::string url = std::string{scheme}.append(trip.there.http.text()).append(path);
    trip.send_on({.url = url});
    EXPECT_THAT(trip.ann.close_reason(), HasSubstr("cannot follow the character to \"" + url + '"'));
  }
}

}  // namespace
}  // namespace fray::testing
