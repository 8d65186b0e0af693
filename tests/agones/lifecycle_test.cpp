#include <atomic>

#include <gmock/gmock.h>

#include <fray/agones/lifecycle.hpp>

#include "e2e/outside.hpp"
#include "mock_sidecar.hpp"

namespace fray::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;
using namespace std::chrono_literals;

constexpr int kLinger = 20;

/// The test lets the beats happen one by one, so no clock decides anything.
class Lifecycle : public ::testing::Test {
 protected:
  void SetUp() override {
    lifecycle.emplace(agones::Lifecycle::Settings{sidecar.port(), 100, 0ms, kLinger}, [this] {
      ++begun;
      while (begun > allowed) std::this_thread::sleep_for(100us);
      return agones::Lifecycle::Vitals{ticking ? ++ticks : ticks, ready, players};
    });
  }
  void TearDown() override {
    run_free();
    lifecycle.reset();
    EXPECT_EQ(sidecar.cluster().refused, expected_refusals);
  }

  MockSidecar::Cluster beat(int count = 1) {
    allowed += count;
    wait_until([&] { return begun > allowed; });
    return sidecar.cluster();
  }
  void run_free() { allowed = INT32_MAX; }

  void start_with(std::size_t count) {
    sidecar.start();
    players = count;
    ASSERT_EQ(beat(8).state, count > 0 ? "Allocated" : "Ready");
    sidecar.change([](auto& cluster) { cluster.asked.clear(); });
  }

  MockSidecar sidecar;
  std::vector<std::string> expected_refusals;
  std::atomic<int> begun = 0;
  std::atomic<int> allowed = 0;
  std::uint64_t ticks = 0;
  std::atomic<bool> ticking = true;
  std::atomic<bool> ready = true;
  std::atomic<std::size_t> players = 0;
  std::optional<agones::Lifecycle> lifecycle;
};

TEST_F(Lifecycle, SaysReadyOnceWhenBothTheShardAndALateSidecarAre) {
  ready = false;
  beat(3);
  sidecar.start();
  EXPECT_THAT(beat(3).asked, IsEmpty());

  ready = true;
  EXPECT_THAT(beat(2 * kLinger).asked, ElementsAre("/ready"));
  EXPECT_EQ(sidecar.cluster().state, "Ready");
}

TEST_F(Lifecycle, IsHealthyOnlyWhileTheShardTicks) {
  sidecar.start();
  EXPECT_EQ(beat(3).pings, 3);
  ticking = false;
  EXPECT_EQ(beat(10).pings, 3);
  ticking = true;
  EXPECT_EQ(beat().pings, 4);
}

TEST_F(Lifecycle, IsAllocatedWhileItHasPlayersAndAWhileLonger) {
  start_with(0);
  players = 1;
  EXPECT_THAT(beat(2 * kLinger).asked, ElementsAre("/allocate"));

  players = 0;
  EXPECT_THAT(beat(kLinger - 1).asked, ElementsAre("/allocate"));
  EXPECT_THAT(beat().asked, ElementsAre("/allocate", "/ready"));

  // One who comes just too late finds it RequestReady.
  players = 1;
  EXPECT_THAT(beat(3).asked, ElementsAre("/allocate", "/ready"));
  EXPECT_EQ(beat(3).state, "Allocated");
}

TEST_F(Lifecycle, EachAllocationFromOutsideGivesItsPlayersTimeToCome) {
  start_with(0);
  for (const char* time : {"2026-01-01T10:00:00Z", "2026-01-01T10:00:30Z"}) {
    sidecar.change([&](auto& cluster) {
      cluster.state = "Allocated";
      cluster.annotations["agones.dev/last-allocated"] = time;
    });
    EXPECT_THAT(beat(kLinger).asked, IsEmpty());
  }
  EXPECT_THAT(beat().asked, ElementsAre("/ready"));
}

TEST_F(Lifecycle, MakesUpWhatAFailingOrRestartedSidecarMissed) {
  start_with(0);
  sidecar.change([](auto& cluster) { cluster.failing = true; });
  players = 7;
  beat(10);
  sidecar.change([](auto& cluster) { cluster.failing = false; });
  EXPECT_EQ(beat().count, 7);

  // It had only queued the allocation.
  sidecar.change([](auto& cluster) {
    cluster.state = "Ready";
    cluster.coming.clear();
  });
  EXPECT_EQ(beat(8).state, "Allocated");
}

TEST_F(Lifecycle, CountsPlayersWithoutAWriteForEachOrOneOutOfRange) {
  start_with(0);
  EXPECT_EQ(beat(20).capacity, 100);
  EXPECT_EQ(sidecar.cluster().counter_updates, 1);

  for (int joined = 0; joined < 20; ++joined) {
    players += 6;
    beat();
  }
  const MockSidecar::Cluster cluster = beat(5);
  EXPECT_EQ(cluster.count, 120);
  EXPECT_EQ(cluster.capacity, 120);
  EXPECT_EQ(cluster.counter_updates, 6);
}

TEST_F(Lifecycle, FindsTheCounterOnceItIsOutOfBeta) {
  sidecar.change([](auto& cluster) { cluster.counter_path = "/counters/players"; });
  start_with(3);

  EXPECT_EQ(sidecar.cluster().count, 3);
  expected_refusals = {"PATCH /v1beta1/counters/players"};
}

TEST_F(Lifecycle, NeedsNoCounter) {
  sidecar.change([](auto& cluster) { cluster.counter_path.clear(); });
  start_with(3);

  EXPECT_EQ(beat(10).counter_updates, 0);
}

TEST_F(Lifecycle, RetiringShardOffersNoRoomAndIsNeverReadyAgain) {
  start_with(3);
  EXPECT_FALSE(lifecycle->retiring());

  sidecar.change([](auto& cluster) { cluster.labels["fray/retire"] = "true"; });
  EXPECT_EQ(beat(5).capacity, 3);
  EXPECT_TRUE(lifecycle->retiring());

  players = 0;
  EXPECT_THAT(beat(2 * kLinger).asked, IsEmpty());
}

TEST_F(Lifecycle, StaysHealthyWhileItSavesAndOnlyThenShutsDown) {
  start_with(3);
  ticking = false;
  lifecycle->shut_down([&] {
    const int pings = sidecar.cluster().pings;
    EXPECT_EQ(beat(10).pings, pings + 10);
    EXPECT_THAT(sidecar.cluster().asked, IsEmpty());
    run_free();
  });
  EXPECT_THAT(sidecar.cluster().asked, ElementsAre("/shutdown"));
}

TEST_F(Lifecycle, FailedSaveIsNotReportedAsACleanShutdown) {
  start_with(3);

  EXPECT_THROW(lifecycle->shut_down([] { throw std::runtime_error("the disk is full"); }), std::runtime_error);
  EXPECT_THAT(beat().asked, IsEmpty());
}

TEST_F(Lifecycle, ShutsDownThoughTheSidecarHasGone) {
  bool saved = false;
  run_free();
  lifecycle->shut_down([&] { saved = true; });

  EXPECT_TRUE(saved);
}

TEST(Locate, WaitsForTheSidecarAndThenForAnAddress) {
  MockSidecar sidecar;
  sidecar.change([](auto& cluster) { cluster.address.clear(); });
  int tries = 0;
  const auto location = agones::locate(sidecar.port(), 120s, [&] {
    if (++tries == 2) sidecar.start();
    if (tries == 3) sidecar.change([](auto& cluster) { cluster.address = "2001:db8::7"; });
    return false;
  });

  ASSERT_TRUE(location);
  EXPECT_EQ(location->name, "arena-x7k2p");
  EXPECT_EQ(location->host, "2001:db8::7");
  EXPECT_EQ(location->ports, (std::map<std::string, std::uint16_t>{{"listen", 7042}, {"http", 7043}}));
}

TEST(Locate, GivesUpWhenCancelledOrOutOfPatience) {
  const MockSidecar sidecar;

  EXPECT_FALSE(agones::locate(sidecar.port(), 120s, [] { return true; }));
  EXPECT_THAT([&] { agones::locate(sidecar.port(), 0ms, [] { return false; }); },
              ThrowsMessage<std::runtime_error>(HasSubstr(std::to_string(sidecar.port()) + "/gameserver")));
}

}  // namespace
}  // namespace fray::testing
