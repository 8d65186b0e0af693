#include <list>
#include <stdexcept>

#include <gmock/gmock.h>
#include <sys/resource.h>

#include "loopback.hpp"

namespace fray::testing {
namespace {

using net::ConnectionId;
using net::Transport;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Frames = std::vector<std::string>;

constexpr std::size_t kLimit = 70'000;
constexpr std::size_t kMegabyte = std::size_t{1024} * 1024;

/// On both sides of each length at which either transport's header grows.
Frames frames_of_every_shape() {
  Frames frames;
  for (const int size : {0, 1, 0, 125, 126, 127, 128, 16'383, 16'384, 65'535, 65'536}) frames.push_back(noise(size));
  frames.push_back(noise(kLimit));
  return frames;
}

class EitherTransport : public ::testing::TestWithParam<Transport> {
 protected:
  void await_frames(const Player& player, std::size_t count) {
    server.until([&] { return server.heard[player.id].frames.size() >= count; });
  }

  std::string await_closed(ConnectionId id) {
    server.until([&] { return server.heard[id].closed; });
    server.settle();
    return server.heard[id].reason;
  }

  void expect_still_served(Player& player) {
    player.write(player.outgoing("still here"));
    await_frames(player, 1);
    server.network.send(player.id, "good");
    EXPECT_EQ(player.read(player.incoming("good").size()), player.incoming("good"));
    EXPECT_FALSE(server.heard[player.id].closed);
  }

  void answer_violations() {
    server.heard.on_violation = [this](ConnectionId id, std::string_view reason) { server.network.send(id, reason); };
  }

  Server server{{.max_frame = kLimit, .max_queued = 16 * kMegabyte, .handshake_time = kEndlessPatience}};
};

INSTANTIATE_TEST_SUITE_P(Net, EitherTransport, ::testing::Values(Transport::tcp, Transport::websocket),
                         [](const auto& test) { return test.param == Transport::tcp ? "tcp" : "websocket"; });

TEST_P(EitherTransport, FramesWrittenTogetherArriveApartAndInOrder) {
  Player player(server, GetParam());
  const auto frames = frames_of_every_shape();
  std::string bytes;
  for (const auto& frame : frames) bytes += player.outgoing(frame);

  player.write(bytes);
  await_frames(player, frames.size());
  EXPECT_TRUE(server.heard[player.id].frames == frames);
}

TEST_P(EitherTransport, FramesCutAnywhereArriveWhole) {
  const Frames frames{noise(300), "", "x", noise(130), ""};
  for (const std::size_t piece : {1, 2, 3, 7, 301}) {
    Player player(server, GetParam());
    std::string bytes;
    for (const auto& frame : frames) bytes += player.outgoing(frame);

    for (std::size_t at = 0; at < bytes.size(); at += piece) {
      player.write(bytes.substr(at, piece));
      server.network.poll();
    }
    await_frames(player, frames.size());
    EXPECT_EQ(server.heard[player.id].frames, frames) << "in pieces of " << piece;
  }
}

TEST_P(EitherTransport, SentFramesHaveTheDocumentedBytes) {
  Player player(server, GetParam());
  std::string expected;
  for (const auto& frame : frames_of_every_shape()) {
    server.network.send(player.id, frame);
    expected += player.incoming(frame);
  }
  EXPECT_TRUE(player.read(expected.size()) == expected);
}

TEST_P(EitherTransport, AClientHearsTheEchoOfWhatItSentBeforeItOpened) {
  server.heard.on_frame = [&](ConnectionId id, std::string_view frame) { server.network.send(id, frame); };
  const auto id = server.network.connect(server.address(GetParam()), GetParam(), server.client);
  const auto frames = frames_of_every_shape();
  for (const auto& frame : frames) server.network.send(id, frame);

  server.until([&] { return server.client[id].frames.size() == frames.size(); });
  EXPECT_TRUE(server.client[id].frames == frames);
}

TEST_P(EitherTransport, AFrameOneBytePastTheLimitCostsOnlyItsSenderWhoReadsWhy) {
  answer_violations();
  Player offender(server, GetParam());
  Player bystander(server, GetParam());

  offender.write(offender.outgoing("fine") + offender.outgoing(noise(kLimit + 1)) + offender.outgoing("too late"));
  const std::string reason = "a frame is longer than the limit of 70000 bytes";
  EXPECT_EQ(offender.read_to_end(), offender.incoming(reason) + offender.goodbye(1009));

  offender.close();
  EXPECT_EQ(await_closed(offender.id), reason);
  EXPECT_THAT(server.heard[offender.id].frames, ElementsAre("fine"));
  expect_still_served(bystander);
}

TEST_P(EitherTransport, AHugeFrameIsRefusedFromItsStartAndItsSenderCanFinishWritingAndReadWhy) {
  answer_violations();
  Player player(server, GetParam());
  const auto bytes = player.outgoing(std::string(8 * kMegabyte, 'x'));

  player.write(bytes.substr(0, 20));
  server.until([&] { return !server.heard[player.id].violations.empty(); });
  player.write(bytes.substr(20));
  EXPECT_THAT(player.read_to_end(), HasSubstr("longer than the limit"));
}

TEST_P(EitherTransport, AClientRefusesAFramePastItsOwnLimit) {
  const auto id = server.network.connect(server.address(GetParam()), GetParam(), server.client);
  server.until([&] { return !server.heard.ids.empty(); });
  server.network.send(server.heard.ids[0], noise(kLimit + 1));

  server.until([&] { return server.client[id].closed && server.heard[server.heard.ids[0]].closed; });
  EXPECT_THAT(server.client[id].violations, ElementsAre(HasSubstr("longer than the limit")));
}

TEST_P(EitherTransport, APeerThatNeverReadsIsDroppedAtTheLimitOfItsQueue) {
  Player deaf(server, GetParam());
  Player bystander(server, GetParam());

  // The kernel takes some megabytes before anything is queued.
  const std::string frame(kMegabyte, 'x');
  int sent = 0;
  for (; sent < 64 && !server.heard[deaf.id].closed; ++sent) {
    server.network.send(deaf.id, frame);
    server.network.poll();
  }

  ASSERT_TRUE(server.heard[deaf.id].closed);
  EXPECT_GE(sent, 16);
  EXPECT_THAT(await_closed(deaf.id), HasSubstr("too slow: more than 16777216 bytes"));
  expect_still_served(bystander);
}

TEST_P(EitherTransport, ASlowReaderWithinTheLimitGetsEverythingBeforeTheClose) {
  Player player(server, GetParam());
  std::string expected;
  for (std::size_t index = 0; index < 200; ++index) {
    const auto frame = noise(50'000 + index);
    server.network.send(player.id, frame);
    expected += player.incoming(frame);
  }
  server.network.close(player.id);
  server.network.send(player.id, "after the close");

  EXPECT_TRUE(player.read_to_end() == expected + player.goodbye(1000));
}

TEST_P(EitherTransport, AFlooderGetsOnlyItsShareOfAPoll) {
  Player flooder(server, GetParam());
  std::string bytes;
  for (int frame = 0; frame < 1000; ++frame) bytes += flooder.outgoing(std::string(1000, 'x'));

  // Each frame heard brings more, as if the peer ran on another core.
  std::string_view left = bytes;
  left.remove_prefix(flooder.offer(left));
  server.heard.on_frame = [&](ConnectionId, std::string_view) { left.remove_prefix(flooder.offer(left)); };

  std::size_t earlier = 0;
  server.until([&] {
    const auto count = server.heard[flooder.id].frames.size();
    EXPECT_LE(count - std::exchange(earlier, count), (2 * kLimit / 1000) + 1);
    return count == 1000;
  });
}

TEST_P(EitherTransport, APeersLastFramesComeBeforeItsClose) {
  Player player(server, GetParam());
  player.write(player.outgoing("one") + player.outgoing("two") + player.outgoing("unfinished").substr(0, 8));
  player.close();

  EXPECT_EQ(await_closed(player.id), "the peer closed the connection");
  EXPECT_THAT(server.heard[player.id].frames, ElementsAre("one", "two"));
  EXPECT_THAT(server.heard[player.id].violations, IsEmpty());
}

TEST_P(EitherTransport, AResetConnectionClosesOnceAndLaterCallsDoNothing) {
  Player player(server, GetParam());
  player.reset();
  for (int frame = 0; frame < 3; ++frame) server.network.send(player.id, "anyone there?");
  EXPECT_NE(await_closed(player.id), "");

  server.network.send(player.id, "no");
  server.network.close(player.id);
  Player next(server, GetParam());
  EXPECT_NE(next.id, player.id);
  expect_still_served(next);
}

TEST_P(EitherTransport, AHandlerThatClosesHearsNoMoreFrames) {
  server.heard.on_frame = [&](ConnectionId id, std::string_view) {
    server.network.send(id, "bye");
    server.network.close(id);
    server.network.close(id);
  };
  Player player(server, GetParam());
  player.write(player.outgoing("one") + player.outgoing("two"));

  EXPECT_EQ(player.read_to_end(), player.incoming("bye") + player.goodbye(1000));
  player.close();
  EXPECT_EQ(await_closed(player.id), "closed by this side");
  EXPECT_THAT(server.heard[player.id].frames, ElementsAre("one"));
}

TEST_P(EitherTransport, BothSidesClosingAtOnceEachHearItOnce) {
  const auto id = server.network.connect(server.address(GetParam()), GetParam(), server.client);
  server.until([&] { return server.client[id].opened && !server.heard.ids.empty(); });
  server.network.close(id);
  server.network.close(server.heard.ids[0]);

  server.until([&] { return server.client[id].closed; });
  EXPECT_EQ(await_closed(server.heard.ids[0]), "closed by this side");
  EXPECT_EQ(server.client[id].reason, "closed by this side");
}

TEST_P(EitherTransport, AClientThatSendsAndClosesBeforeItOpensIsStillHeard) {
  const auto id = server.network.connect(server.address(GetParam()), GetParam(), server.client);
  server.network.send(id, "postcard");
  server.network.close(id);

  server.until([&] { return server.client[id].closed && !server.heard.ids.empty(); });
  await_closed(server.heard.ids[0]);
  EXPECT_THAT(server.heard[server.heard.ids[0]].frames, ElementsAre("postcard"));
}

TEST_P(EitherTransport, AConnectionGivenUpAtOnceClosesWithoutOpening) {
  const auto id = server.network.connect(server.address(GetParam()), GetParam(), server.client);
  server.network.close(id);
  EXPECT_FALSE(server.client[id].closed) << "handlers run only inside poll()";

  server.settle();
  EXPECT_TRUE(server.client[id].closed);
  EXPECT_FALSE(server.client[id].opened);
}

TEST_P(EitherTransport, AfterListeningStopsNewcomersAreRefusedAndPlayersGoOn) {
  Player player(server, GetParam());
  server.network.stop_listening();
  const auto address = server.address(GetParam());
  const auto id = server.network.connect(address, GetParam(), server.client);

  server.until([&] { return server.client[id].closed; });
  EXPECT_FALSE(server.client[id].opened);
  EXPECT_THAT(server.client[id].reason, HasSubstr("cannot connect to " + address.text()));
  expect_still_served(player);
}

TEST_P(EitherTransport, AHandlersExceptionEndsOnlyThatConnection) {
  server.heard.on_frame = [](ConnectionId, std::string_view frame) {
    if (frame == "poison") throw std::domain_error("a bug");
  };
  Player unlucky(server, GetParam());
  Player bystander(server, GetParam());
  unlucky.write(unlucky.outgoing("poison") + unlucky.outgoing("more"));

  EXPECT_THROW(await_closed(unlucky.id), std::domain_error);
  EXPECT_THAT(await_closed(unlucky.id), HasSubstr("exception"));
  expect_still_served(bystander);
}

TEST_P(EitherTransport, AFrameThatCameBehindAHandlersExceptionIsStillDelivered) {
  server.heard.on_frame = [](ConnectionId, std::string_view frame) {
    if (frame == "poison") throw std::domain_error("a bug");
  };
  Player unlucky(server, GetParam());
  Player bystander(server, GetParam());
  unlucky.write(unlucky.outgoing("poison"));
  bystander.write(bystander.outgoing("its last word"));

  EXPECT_THROW(await_closed(unlucky.id), std::domain_error);
  await_frames(bystander, 1);
  EXPECT_THAT(server.heard[bystander.id].frames, ElementsAre("its last word"));
}

TEST_P(EitherTransport, FramesSentTogetherReachEachPeerInOrderPastOneThatHasGone) {
  Player first(server, GetParam());
  Player second(server, GetParam());
  const std::vector<net::Outgoing> frames{
      {first.id, "one"}, {ConnectionId{999}, "lost"}, {second.id, "two"}, {first.id, "three"}};
  server.network.send(frames);

  const std::string both = first.incoming("one") + first.incoming("three");
  EXPECT_EQ(first.read(both.size()), both);
  EXPECT_EQ(second.read(second.incoming("two").size()), second.incoming("two"));
}

TEST_P(EitherTransport, ANetworkThatIsDestroyedDropsItsPeersWithoutCallingHandlers) {
  Recorder leaver;
  ConnectionId id{};
  {
    net::Network other;
    id = other.connect(server.address(GetParam()), GetParam(), leaver);
    server.until([&] {
      other.poll();
      return leaver[id].opened && !server.heard.ids.empty();
    });
  }

  EXPECT_NE(await_closed(server.heard.ids[0]), "");
  EXPECT_FALSE(leaver[id].closed);
}

TEST_P(EitherTransport, EveryoneInACrowdHearsOnlyTheirOwnEcho) {
  constexpr int kCrowd = 400;
  server.heard.on_frame = [&](ConnectionId id, std::string_view frame) { server.network.send(id, frame); };
  std::list<Player> crowd;
  for (int index = 0; index < kCrowd; ++index) crowd.emplace_back(server, GetParam());

  const auto name = [](const Player& player) { return std::to_string(static_cast<std::uint64_t>(player.id)); };
  for (Player& player : crowd) player.write(player.outgoing(name(player)));
  for (Player& player : crowd) {
    const auto echo = player.incoming(name(player));
    EXPECT_EQ(player.read(echo.size()), echo);
  }
}

TEST(Tcp, ALengthThatNeverEndsIsAViolation) {
  Server server;
  Player player(server, Transport::tcp);
  player.write("\x80\x80\x80\x80\x80");

  EXPECT_EQ(player.read_to_end(), "");
  EXPECT_THAT(server.heard[player.id].violations, ElementsAre(HasSubstr("not a varint")));
}

TEST(Tcp, APeerThatIgnoresACloseIsDroppedWhileASilentOneStays) {
  Server server({.handshake_time = std::chrono::milliseconds(5)});
  const Player silent(server, Transport::tcp);
  const Player stubborn(server, Transport::tcp);
  server.network.close(stubborn.id);

  server.until([&] { return server.heard[stubborn.id].closed; });
  EXPECT_EQ(server.heard[stubborn.id].reason, "closed by this side");
  EXPECT_FALSE(server.heard[silent.id].closed);
}

TEST(Tcp, WhenDescriptorsRunOutANewcomerWaitsAndThePollReturns) {
  Server server;
  // UBSan needs descriptors of its own the first time that it meets a type.
  server.settle();
  const Peer newcomer(server, server.tcp);

  const auto usual = net::raise_descriptor_limit();
  const rlimit spent{.rlim_cur = 0, .rlim_max = usual};
  ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &spent), 0);
  server.settle();
  EXPECT_EQ(net::raise_descriptor_limit(), usual);
  EXPECT_THAT(server.heard.ids, IsEmpty());

  server.until([&] { return server.heard.ids.size() == 1; });
}

TEST(Tcp, AHostMayBeAName) {
  Server server;
  const auto id = server.network.connect({.host = "localhost", .port = server.tcp.port}, Transport::tcp, server.client);

  server.until([&] { return server.client[id].opened || server.client[id].closed; });
  EXPECT_TRUE(server.client[id].opened) << server.client[id].reason;
}

TEST(WebSocket, TheHandshakeGivesTheRfcsAnswerAndKeepsAFrameSentWithIt) {
  Server server;
  Peer peer(server, server.http);
  peer.write(std::string(ws::kUpgrade) + ws::from_client(ws::kFinal | ws::kBinary, "eager"));

  const auto answer = peer.read_through("\r\n\r\n");
  EXPECT_TRUE(answer.starts_with("HTTP/1.1 101 "));
  EXPECT_THAT(answer, HasSubstr("Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n"));
  server.until([&] { return !server.heard[server.heard.ids.at(0)].frames.empty(); });
  EXPECT_THAT(server.heard[server.heard.ids[0]].frames, ElementsAre("eager"));
}

TEST(WebSocket, FragmentsMakeOneFrameAndAPingAmongThemIsAnswered) {
  Server server({.max_frame = 6, .handshake_time = kEndlessPatience});
  Player player(server, Transport::websocket);
  player.write(ws::from_client(ws::kBinary, "abc") + ws::from_client(ws::kFinal | ws::kPing, "hello?") +
               ws::from_client(ws::kContinuation, "def") + ws::from_client(ws::kFinal | ws::kContinuation, ""));

  EXPECT_EQ(player.read(8), ws::from_server(ws::kFinal | ws::kPong, "hello?"));
  server.until([&] { return !server.heard[player.id].frames.empty(); });
  EXPECT_THAT(server.heard[player.id].frames, ElementsAre("abcdef"));
}

TEST(WebSocket, FragmentsCountTogetherAgainstTheLimit) {
  Server server({.max_frame = 6, .handshake_time = kEndlessPatience});
  Player player(server, Transport::websocket);
  player.write(ws::from_client(ws::kBinary, "abcd") + ws::from_client(ws::kFinal | ws::kContinuation, "efg"));

  EXPECT_EQ(player.read_to_end(), player.goodbye(1009));
  EXPECT_THAT(server.heard[player.id].frames, IsEmpty());
}

TEST(WebSocket, TextIsAViolationWhoseSenderReadsWhy) {
  Server server;
  server.heard.on_violation = [&](ConnectionId id, std::string_view reason) { server.network.send(id, reason); };
  for (const char* text : {"hello", ""}) {
    Player player(server, Transport::websocket);
    player.write(ws::from_client(ws::kFinal | ws::kText, text));
    EXPECT_EQ(player.read_to_end(), player.incoming("a message is text, not binary") + player.goodbye(1003));
  }
}

TEST(WebSocket, BrokenFramingGetsOnlyTheCloseCode) {
  Server server;
  server.heard.on_violation = [&](ConnectionId id, std::string_view reason) { server.network.send(id, reason); };
  const auto unmasked = ws::from_server(ws::kFinal | ws::kBinary, "x");
  const auto unknown_opcode = ws::from_client(ws::kFinal | 3, "x");
  const auto continuing_nothing = ws::from_client(ws::kFinal | ws::kContinuation, "x");

  for (const auto& bytes : {unmasked, unknown_opcode, continuing_nothing}) {
    Player player(server, Transport::websocket);
    player.write(bytes);
    EXPECT_EQ(player.read_to_end(), player.goodbye(1002));
    EXPECT_THAT(server.heard[player.id].violations, ElementsAre(HasSubstr("not a WebSocket frame")));
  }
}

TEST(WebSocket, APeersCloseIsAnsweredInKind) {
  Server server;
  Player player(server, Transport::websocket);
  player.write(ws::from_client(ws::kFinal | ws::kClose, ws::close_code(1001)));
  EXPECT_EQ(player.read_to_end(), player.goodbye(1001));

  player.close();
  server.until([&] { return server.heard[player.id].closed; });
  EXPECT_EQ(server.heard[player.id].reason, "the peer closed the connection");
}

TEST(WebSocket, AClientAtAPortThatAnswersSomethingElseSaysTheHandshakeFailed) {
  Server server;
  server.heard.on_frame = [&](ConnectionId id, std::string_view) { server.network.send(id, "what?\r\n\r\n"); };
  const auto id = server.network.connect(server.tcp, Transport::websocket, server.client);

  server.until([&] { return server.client[id].closed; });
  EXPECT_FALSE(server.client[id].opened);
  EXPECT_THAT(server.client[id].reason, HasSubstr("handshake failed"));
}

TEST(WebSocket, AClientGivesUpOnAServerThatNeverAnswersAndNamesIt) {
  Server never_polled;
  Server impatient({.handshake_time = std::chrono::milliseconds(5)});
  const auto id = impatient.network.connect(never_polled.http, Transport::websocket, impatient.client);

  impatient.until([&] { return impatient.client[id].closed; });
  EXPECT_EQ(impatient.client[id].reason,
            "cannot connect to " + never_polled.http.text() + ": the peer did not answer within 5 ms");
}

}  // namespace
}  // namespace fray::testing
