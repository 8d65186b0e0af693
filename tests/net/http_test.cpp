#include <stdexcept>

#include <gmock/gmock.h>

#include "loopback.hpp"

namespace fray::testing {
namespace {

using net::Address;
using net::HttpRequest;
using net::HttpResponse;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::Pair;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

std::string request(const std::string& method_and_target, const std::string& headers = "Connection: close\r\n") {
  return method_and_target + " HTTP/1.1\r\nHost: shard:80\r\n" + headers + "\r\n";
}

class Http : public ::testing::Test {
 protected:
  std::string exchange(const std::string& bytes) {
    Peer peer(server, server.http);
    peer.write(bytes);
    return peer.read_to_end();
  }

  Server server;
};

TEST_F(Http, ARouteGetsTheDecodedRequestAndItsAnswerGoesBack) {
  HttpRequest asked;
  server.routes = [&](const HttpRequest& given) {
    asked = given;
    return HttpResponse{.status = 404, .content_type = "application/json", .body = "{}"};
  };

  EXPECT_THAT(exchange(request("GET /a%20b+c?scene=dark+wood%26&flag&scene=second&&sum=1=1")),
              AllOf(StartsWith("HTTP/1.1 404 Not Found\r\n"), HasSubstr("\r\nContent-Type: application/json\r\n"),
                    HasSubstr("\r\nContent-Length: 2\r\n"), EndsWith("\r\n\r\n{}")));
  EXPECT_EQ(asked.path, "/a b+c");
  EXPECT_EQ(asked.host, "shard:80");
  EXPECT_THAT(asked.query, ElementsAre(Pair("flag", ""), Pair("scene", "dark wood&"), Pair("sum", "1=1")));

  server.settle();
  EXPECT_THAT(server.heard.stories, IsEmpty()) << "the game hears nothing of HTTP peers";
}

TEST_F(Http, HeadGivesTheLengthWithoutTheBody) {
  EXPECT_THAT(exchange(request("HEAD /four")), AllOf(HasSubstr("Content-Length: 5\r\n"), EndsWith("\r\n\r\n")));
}

TEST_F(Http, ARequestSentAByteAtATimeIsAnswered) {
  Peer peer(server, server.http);
  for (const char& byte : request("GET /slow")) {
    peer.write({&byte, 1});
    server.network.poll();
  }
  EXPECT_THAT(peer.read_to_end(), EndsWith("\r\n\r\n/slow"));
}

TEST_F(Http, ManyRequestsOnOneConnectionAreAnsweredInOrderEvenAfterThePeerStopsWriting) {
  Peer peer(server, server.http);
  std::string requests;
  for (int index = 0; index < 50; ++index) requests += request("GET /" + std::to_string(index) + ";", "");
  peer.write(requests);
  peer.stop_writing();

  for (int index = 0; index < 50; ++index) {
    EXPECT_THAT(peer.read_through("\r\n\r\n"), HasSubstr("Connection: keep-alive"));
    EXPECT_EQ(peer.read_through(";"), "/" + std::to_string(index) + ";");
  }
  EXPECT_EQ(peer.read_to_end(), "");
}

TEST_F(Http, AnAnswerThatComesLaterKeepsItsPlaceAndHoldsUpNobodyElse) {
  std::optional<HttpResponse> ready;
  server.routes = [&](const HttpRequest& asked) {
    return asked.path == "/slow" ? HttpResponse{.later = [&] { return ready; }} : HttpResponse{.body = asked.path};
  };
  Peer peer(server, server.http);
  peer.write(request("GET /slow", "") + request("GET /next"));
  server.settle();
  EXPECT_THAT(exchange(request("GET /other")), EndsWith("/other"));

  ready = {.body = "at last;", .etag = "\"7\""};
  EXPECT_THAT(peer.read_through("at last;"), AllOf(HasSubstr("ETag: \"7\"\r\n"), Not(HasSubstr("/next"))));
  EXPECT_THAT(peer.read_to_end(), EndsWith("/next"));
}

TEST_F(Http, AFileLargerThanAPlayersQueueArrivesWhole) {
  const auto file = noise(10'000'000);
  server.routes = [&](const HttpRequest&) { return HttpResponse{.body = file}; };

  EXPECT_TRUE(exchange(request("GET /big")).ends_with("\r\n\r\n" + file));
}

TEST_F(Http, APeerThatAsksWithoutReadingIsMadeToWait) {
  int answered = 0;
  server.routes = [&](const HttpRequest&) {
    ++answered;
    return HttpResponse{.body = std::string(32'000'000, 'x')};  // NOLINT(bugprone-string-constructor)
  };
  Peer peer(server, server.http);
  peer.write(request("GET /", "") + request("GET /", "") + request("GET /", ""));

  server.until([&] { return answered > 0; });
  server.settle();
  EXPECT_EQ(answered, 1);
}

TEST_F(Http, ABadRequestIsRefusedWithItsStatusAndReachesNoRoute) {
  server.routes = [](const HttpRequest& asked) {
    ADD_FAILURE() << asked.path;
    return HttpResponse{};
  };

  EXPECT_THAT(exchange(request("PUT /")), AllOf(StartsWith("HTTP/1.1 405"), HasSubstr("Allow: GET, HEAD")));
  EXPECT_THAT(exchange(request("GET /", "X: " + std::string(20'000, 'x') + "\r\n")), StartsWith("HTTP/1.1 431"));
  for (const auto& bad : {request("GET /%zz"), request("GET /%4"), request("GET /%00"), request("GET /?a=%"),
                          request("GET nowhere"), request("GET /", "Content-Length: 2\r\n") + "hi",
                          request("GET /", "Transfer-Encoding: chunked\r\n"), std::string("hello\r\n\r\n")}) {
    EXPECT_THAT(exchange(bad), StartsWith("HTTP/1.1 400")) << bad;
  }
}

TEST_F(Http, APostsBodyComesWholeByItsLengthOrInChunksWithWhoSentIt) {
  server.routes = [](const HttpRequest& asked) {
    return HttpResponse{.body = asked.peer.host + " " + asked.headers.at("x-kind") + " " + asked.body};
  };
  const std::string last = "X-KIND: tea\r\nConnection: close\r\n";
  const std::string body(200'000, 'x');

  EXPECT_THAT(exchange(request("POST /", last + "Content-Length: 200000\r\n") + body),
              EndsWith("127.0.0.1 tea " + body));
  EXPECT_THAT(exchange(request("POST /", last + "Transfer-Encoding: chunked\r\n") + "2\r\nhi\r\n1\r\n!\r\n0\r\n\r\n"),
              EndsWith("127.0.0.1 tea hi!"));
  EXPECT_THAT(exchange(request("POST /", "Content-Length: 524289\r\n")), StartsWith("HTTP/1.1 413"));
  EXPECT_THAT(exchange(request("POST /", "Transfer-Encoding: chunked\r\n") + "80001\r\n"), StartsWith("HTTP/1.1 413"));
  EXPECT_THAT(exchange(request("POST /", "Transfer-Encoding: chunked\r\n") + "zz\r\n"), StartsWith("HTTP/1.1 400"));
}

TEST_F(Http, AnAnswerThatComesLaterKeepsItsPlaceBeforeTheNext) {
  server.routes = [](const HttpRequest& asked) -> HttpResponse {
    if (!asked.post) return {.body = "second"};
    return {.later = [polls = 0]() mutable {
      return ++polls < 5 ? std::nullopt : std::optional{HttpResponse{.body = "first"}};
    }};
  };

  EXPECT_THAT(exchange(request("POST /", "") + request("GET /")),
              AllOf(HasSubstr("firstHTTP/1.1 200"), EndsWith("second")));
}

TEST_F(Http, AGameClientAtTheHttpPortIsRefusedWithoutWaitingForAnEndOfHeaders) {
  EXPECT_THAT(exchange("\x05\x0a\x03\x08\x01\x10"), StartsWith("HTTP/1.1 400"));
}

TEST_F(Http, ARouteThatThrowsGivesA500WithoutItsMessage) {
  server.routes = [](const HttpRequest&) -> HttpResponse { throw std::runtime_error("secret"); };
  EXPECT_THAT(exchange(request("GET /")), AllOf(StartsWith("HTTP/1.1 500"), Not(HasSubstr("secret"))));
}

TEST_F(Http, AContentTypeCannotAddAHeader) {
  server.routes = [](const HttpRequest&) { return HttpResponse{.content_type = "text/html\r\nSet-Cookie: a"}; };
  EXPECT_THAT(exchange(request("GET /")), AllOf(StartsWith("HTTP/1.1 500"), Not(HasSubstr("Set-Cookie"))));
}

TEST_F(Http, ARoutesOwnHeaderIsSentButCannotAddAnother) {
  server.routes = [](const HttpRequest& asked) { return HttpResponse{.headers{{"X-Echo", asked.path}}}; };
  EXPECT_THAT(exchange(request("GET /a")), HasSubstr("\r\nX-Echo: /a\r\n"));
  EXPECT_THAT(exchange(request("GET /a%0D%0ASet-Cookie:b")), StartsWith("HTTP/1.1 500"));
}

TEST_F(Http, OnlyAWellFormedUpgradeOnItsPathBecomesAConnection) {
  const std::string upgrade = "Upgrade: websocket\r\nConnection: Upgrade, close\r\nSec-WebSocket-Version: 13\r\n";
  EXPECT_THAT(exchange(request("GET /ws")), EndsWith("\r\n\r\n/ws"));
  EXPECT_THAT(exchange(request("GET /other", upgrade)), EndsWith("\r\n\r\n/other"));
  EXPECT_THAT(exchange(request("GET /ws", upgrade)), StartsWith("HTTP/1.1 400")) << "it has no key";

  server.settle();
  EXPECT_THAT(server.heard.stories, IsEmpty());
}

TEST_F(Http, APeerThatAsksNothingIsDropped) {
  Server impatient({.handshake_time = std::chrono::milliseconds(5)});
  Peer peer(impatient, impatient.http);
  EXPECT_EQ(peer.read_to_end(), "");
}

TEST(Addresses, EveryWrittenFormIsRead) {
  EXPECT_EQ(Address::parse("7000").text(), "127.0.0.1:7000");
  EXPECT_EQ(Address::parse(":0").text(), "127.0.0.1:0");
  EXPECT_EQ(Address::parse("shard-1.example:65535").host, "shard-1.example");
  EXPECT_EQ(Address::parse("shard-1.example:65535").port, 65535);
  EXPECT_EQ(Address::parse("[::1]:80").host, "::1");
  EXPECT_EQ(Address::parse("[::1]:80").text(), "[::1]:80");
}

TEST(Addresses, AMistakeIsQuotedWithItsCause) {
  const std::map<std::string, std::string> mistakes{
      {"", "port"},          {"localhost", "port"}, {"host:", "port"},   {"host:65536", "port"},
      {"host:-1", "port"},   {"host:80x", "port"},  {"[::1]", "port"},   {"::1:80", "brackets"},
      {"[host]:80", "IPv6"}, {"a b:80", "letters"}, {"::1", "brackets"}, {"ws://host:80", "scheme"}};

  for (const auto& mistake : mistakes) {
    EXPECT_THAT(
        [&] { Address::parse(mistake.first); },
        ThrowsMessage<std::invalid_argument>(AllOf(StartsWith("'" + mistake.first + "'"), HasSubstr(mistake.second))));
  }
}

TEST(Addresses, OnlyThisMachinesOwnAreLoopback) {
  for (const char* text : {"1", "127.9.9.9:1", "LocalHost:1", "[::1]:1", "[::ffff:127.0.0.1]:1"}) {
    EXPECT_TRUE(Address::parse(text).loopback()) << text;
  }
  for (const char* text : {"0.0.0.0:1", "[::]:1", "192.0.2.1:1", "127.0.0.1.example:1", "localhost.example:1"}) {
    EXPECT_FALSE(Address::parse(text).loopback()) << text;
  }
}

TEST(Addresses, APortInUseIsNamed) {
  Server server;
  EXPECT_NE(server.tcp.port, 0);
  EXPECT_THAT([&] { server.network.listen_tcp(server.tcp, server.heard); },
              ThrowsMessage<std::runtime_error>(HasSubstr("cannot listen on " + server.tcp.text())));
}

}  // namespace
}  // namespace fray::testing
