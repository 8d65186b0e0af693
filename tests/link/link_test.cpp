#include <algorithm>
#include <set>

#include <gmock/gmock.h>

#include <fray/link/link.hpp>

#include "support/temp_folder.hpp"

namespace fray::link {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

/// Of one frame every `period`, through one connection.
std::vector<Millis> delays(Link link, Way way, Millis until, Millis period = 100ms) {
  Pipe pipe;
  for (Millis now{}; now <= until; now += period) pipe.push({"", now, link.arrival(way, now)});

  std::vector<Millis> found;
  while (const auto packet = pipe.pop(Millis::max())) found.push_back(packet->arrival - packet->sent);
  return found;
}

TEST(Link, EachWayTakesHalfTheRoundTripAndUpToTheJitterMore) {
  for (const Way way : {Way::up, Way::down}) {
    const auto found = delays(Link{{.rtt = 150ms, .jitter = 50ms}}, way, 100s);
    EXPECT_EQ(std::ranges::min(found), 75ms);
    EXPECT_EQ(std::ranges::max(found), 125ms);
  }
  EXPECT_EQ(Link{{.rtt = 151ms}}.handshake(1s), 1151ms);
}

TEST(Link, OneSeedGivesOneLinkAndAnotherGivesAnother) {
  const auto run = [](std::uint64_t seed) { return delays(Link{{.jitter = 50ms, .stall = 1s}, seed}, Way::up, 30s); };
  EXPECT_EQ(run(1), run(1));
  EXPECT_NE(run(1), run(2));
}

TEST(Link, NoFrameOvertakesAnother) {
  Pipe pipe;
  pipe.push({"first", 0ms, 500ms});
  pipe.push({"second", 10ms, 20ms});

  EXPECT_FALSE(pipe.pop(499ms));
  EXPECT_EQ(pipe.pop(500ms)->frame, "first");
  EXPECT_EQ(pipe.pop(500ms)->arrival, 500ms);
}

TEST(Link, EverySpanHasOneStallOfTheGivenLengthOneWayOrBoth) {
  const Link link{{.stall = 300ms, .stall_every = 1s}, 7};
  const auto up = delays(link, Way::up, 30s, 1ms);
  const auto down = delays(link, Way::down, 30s, 1ms);

  std::set<std::pair<Millis, Millis>> kinds;
  for (int span = 0; span < 30'000; span += 1000) {
    kinds.emplace(*std::max_element(&up[span], &up[span + 1000]), *std::max_element(&down[span], &down[span + 1000]));
  }
  EXPECT_THAT(kinds, ElementsAre(std::pair{0ms, 300ms}, std::pair{300ms, 0ms}, std::pair{300ms, 300ms}));
}

TEST(Link, AnOutageHoldsBothWaysUntilItEnds) {
  Link link{{.rtt = 20ms, .outage = 5s, .outage_at = 1s}, 0, 100s};
  EXPECT_EQ(link.arrival(Way::up, 100'999ms), 101'009ms);
  EXPECT_EQ(link.arrival(Way::up, 101s), 106'010ms);
  EXPECT_EQ(link.arrival(Way::down, 105s), 106'010ms);
  EXPECT_EQ(link.arrival(Way::down, 107s), 107'010ms);
}

TEST(Link, TheConnectionDropsOnceInEachSpan) {
  Link link{{.drop_every = 1s}, 3};
  std::vector<std::int64_t> spans;
  for (Millis now{}; now < 5s; ++now) {
    if (link.drops(now)) spans.push_back(now / 1s);
  }
  EXPECT_THAT(spans, ElementsAre(0, 1, 2, 3, 4));
  EXPECT_FALSE(Link{}.drops(1h));
}

TEST(Link, ImpossibleConditionsAreRefused) {
  EXPECT_THROW(check({.rtt = -1ms}), std::invalid_argument);
  EXPECT_THAT([] { check({.stall = 2s, .stall_every = 1s}); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("2000 ms cannot come every 1000 ms")));
}

// ---- Traces ----

TEST(Trace, WaitingFramesShareADeliveryAndTheTraceRepeats) {
  const Link link{{.trace = std::make_shared<const Trace>("0\n250\n250\n400\n", "t")}};
  EXPECT_THAT(delays(link, Way::up, 900ms), ElementsAre(0ms, 150ms, 50ms, 100ms, 0ms, 150ms, 50ms, 100ms, 0ms, 150ms));
  EXPECT_THAT(delays(link, Way::down, 200ms), ElementsAre(0ms, 0ms, 0ms));
}

TEST(Trace, RecordedLinksGiveTheirPublishedDelays) {
  struct Known {
    std::string name;
    std::size_t packets;
    Millis duration, p50, p99, max;
  };
  for (const Known& known : {Known{"ATT-LTE-driving-2016.up", 1201, 120'002ms, 7ms, 2797ms, 3997ms},
                             Known{"TMobile-LTE-short.up", 1401, 140'000ms, 1ms, 34ms, 684ms},
                             Known{"Verizon-EVDO-driving.up", 10'648, 1'064'718ms, 11ms, 3251ms, 11'110ms}}) {
    const std::filesystem::path file = FRAY_TEST_DATA "/traces/" + known.name;
    if (!std::filesystem::exists(file)) GTEST_SKIP() << file << " is absent: set FRAY_TEST_DATA";

    const auto trace = std::make_shared<const Trace>(Trace::load(file));
    auto found = delays(Link{{.trace = trace}}, Way::up, trace->duration());
    std::ranges::sort(found);
    const auto rank = [&](std::size_t percent) { return found[(found.size() * percent + 99) / 100 - 1]; };

    EXPECT_EQ(trace->duration(), known.duration);
    EXPECT_EQ(found.size(), known.packets);
    EXPECT_THAT((std::vector{rank(50), rank(99), rank(100)}), ElementsAre(known.p50, known.p99, known.max));
  }
}

TEST(Trace, AFileReadsTheSameHoweverItWasSaved) {
  for (const std::string& text :
       {"5\n20"s,
        "\xEF\xBB\xBF"
        "5\r\n20\r\n"s,
        "5\r20\r"s, "\n  5\t\n\n20\n\n"s, "Time (ms)\n5\n20\n"s, "# by hand\n5\n# more\n20\n"s, "\"5\";\n;\n\"20\",\n"s,
        "\xFF\xFE"
        "5\0\r\0\n\0"
        "2\0"
        "0\0"s,
        "\xFE\xFF\0"
        "5\0\n\0"
        "2\0"
        "0"s}) {
    const Trace trace{text, "t"};
    EXPECT_THAT((std::vector{trace.next(0ms), trace.next(6ms), trace.duration()}), ElementsAre(5ms, 20ms, 20ms))
        << text;
  }
}

TEST(Trace, ABadFileIsRefusedByItsLine) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"5\r\n\r\nsoon\r\n", "t:3: a line must be one whole number"},
      {"5\n7.5\n", "t:2: a line must"},
      {"-5\n7\n", "t:1: a line must"},
      {"1,000\n", "t:1: a line must"},
      {"5\n99999999999999999999\n", "t:2: a line must"},
      {"5\n86400001\n", "t:2: a line must"},
      {"9\n8\n", "t:2: times may not go back, but 8 follows 9"},
      {"", "t: the trace has no time above 0"},
      {"0\n0\n", "t: the trace has no time above 0"},
      {"\x1F\x8B\x08", "t: the trace is compressed"},
  };
  for (const auto& bad : cases) {
    EXPECT_THAT([&] { return Trace(bad.first, "t"); }, ThrowsMessage<std::runtime_error>(StartsWith(bad.second)));
  }
}

TEST(Trace, AMissingFileAFolderAndAHugeFileAreRefused) {
  const testing::TempFolder folder;
  folder.write("huge.up", "");
  std::filesystem::resize_file(folder.path() / "huge.up", 65 << 20);

  const auto refused = [](const char* why) { return ThrowsMessage<std::runtime_error>(HasSubstr(why)); };
  EXPECT_THAT([&] { Trace::load(folder.path() / "none.up"); }, refused("none.up: the trace cannot be read"));
  EXPECT_THAT([&] { Trace::load(folder.path()); }, refused("cannot be read"));
  EXPECT_THAT([&] { Trace::load(folder.path() / "huge.up"); }, refused("at most 64 MiB"));
}

}  // namespace
}  // namespace fray::link
