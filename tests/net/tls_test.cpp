#include <filesystem>

#include <gmock/gmock.h>

#include "loopback.hpp"
#include "support/keys.hpp"

namespace fray::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

struct Secure : ::testing::TestWithParam<net::Transport> {
  Secure() {
    server.heard.on_frame = [this](net::ConnectionId id, std::string_view frame) { server.network.send(id, frame); };
  }

  /// Waits until it has opened or closed.
  net::ConnectionId dial(const std::optional<net::Tls>& trust, const std::string& host = "127.0.0.1") {
    const auto id = server.network.connect({host, address.port}, GetParam(), server.client, trust);
    server.until([&] { return server.client[id].opened || server.client[id].closed; });
    return id;
  }

  Certificate certificate;
  net::Tls tls = net::Tls::server(certificate.file, certificate.key);
  Server server;
  net::Address address = GetParam() == net::Transport::tcp
                             ? server.network.listen_tcp({}, server.heard, tls)
                             : server.network.listen_http({}, server.routes, server.heard, tls);
};

TEST_P(Secure, FramesOfAnySizeComeBackWholeAndACloseIsHeard) {
  const auto id = server.network.connect(address, GetParam(), server.client, net::Tls::client(certificate.file));
  const std::vector<std::string> frames{"early", "", noise(16 * 1024), noise(3), noise(16 * 1024)};
  for (const std::string& frame : frames) server.network.send(id, frame);
  server.until([&] { return server.client[id].frames.size() == frames.size(); });
  EXPECT_EQ(server.client[id].frames, frames);

  server.network.send(server.heard.ids.front(), "last");
  server.network.close(server.heard.ids.front());
  server.until([&] { return server.client[id].closed && server.heard[server.heard.ids.front()].closed; });
  EXPECT_EQ(server.client[id].frames.back(), "last");
}

TEST_P(Secure, AClientRefusesAStrangerAndAnotherName) {
  const Certificate other;
  EXPECT_THAT(server.client[dial(net::Tls::client(other.file))].reason, HasSubstr("TLS failed: self-signed"));
  EXPECT_THAT(server.client[dial(net::Tls::client(certificate.file), "localhost")].reason, HasSubstr("mismatch"));
  EXPECT_THAT(server.heard.ids, IsEmpty());
}

TEST_P(Secure, APeerWithoutTlsIsDroppedUnheard) {
  const auto id = server.network.connect(address, GetParam(), server.client);
  server.network.send(id, "in the clear, and long enough to be no record");
  server.until([&] { return server.client[id].closed; });
  EXPECT_THAT(server.heard.ids, IsEmpty());
}

TEST_P(Secure, ARenewedCertificateServesNewcomersAndABadOneChangesNothing) {
  const auto veteran = dial(net::Tls::client(certificate.file));
  certificate.make("DNS:localhost");
  tls.renew();
  const net::Tls trust = net::Tls::client(certificate.file);
  EXPECT_TRUE(server.client[dial(trust, "localhost")].opened);

  std::filesystem::copy(Certificate{}.key, certificate.key, std::filesystem::copy_options::overwrite_existing);
  EXPECT_THAT([&] { tls.renew(); }, ThrowsMessage<std::runtime_error>(HasSubstr("key.pem: is not the key of")));
  EXPECT_TRUE(server.client[dial(trust, "localhost")].opened);

  server.network.send(veteran, "still here");
  server.until([&] { return !server.client[veteran].frames.empty(); });
  EXPECT_THAT(server.client[veteran].frames, ElementsAre("still here"));
}

TEST_P(Secure, ACrowdOfHandshakesAllGetTheirTurn) {
  const net::Tls trust = net::Tls::client(certificate.file);
  for (int count = 0; count < 100; ++count) server.network.connect(address, GetParam(), server.client, trust);
  server.until([&] { return server.client.ids.size() == 100 && server.heard.ids.size() == 100; });
  for (const auto& [id, story] : server.client.stories) EXPECT_FALSE(story.closed);
}

INSTANTIATE_TEST_SUITE_P(Transports, Secure, ::testing::Values(net::Transport::tcp, net::Transport::websocket));

TEST(TlsFiles, OneThatWillNotDoIsNamed) {
  const Certificate certificate;
  EXPECT_THAT([&] { net::Tls::server("absent.pem", certificate.key); },
              ThrowsMessage<std::runtime_error>("absent.pem: cannot be read"));
  EXPECT_THAT([&] { net::Tls::server(certificate.key, certificate.key); },
              ThrowsMessage<std::runtime_error>(HasSubstr("key.pem: is not a certificate")));
  EXPECT_THAT([&] { net::Tls::client(certificate.key); }, ThrowsMessage<std::runtime_error>(HasSubstr("key.pem")));
}

}  // namespace
}  // namespace fray::testing
