// What lag costs an honest player, and what a fast clock gains a cheat.
#include <gmock/gmock.h>

#include <fray/sim/netcheck.hpp>

#include "support/small_game.hpp"

namespace fray::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;
using ::testing::Not;

const Game& arena() {
  static const Game game = load_game(FRAY_SOURCE_DIR "/examples/arena");
  return game;
}

void expect_unblamed(const sim::NetReport& report) {
  EXPECT_GT(report.casts_accepted, 0U);
  EXPECT_EQ(report.suspicions, 0U);
  EXPECT_EQ(report.casts_mistimed, 0U);
  EXPECT_EQ(report.gained, 0ms);
  EXPECT_LE(report.most_corrections_an_outage, 1U);
  EXPECT_LE(report.corrections, report.outages);
}

TEST(Netcheck, WithNoLagThePlayerRunsAndCastsFlatOut) {
  const sim::NetReport report = sim::netcheck(load_game(FRAY_SOURCE_DIR "/examples/bench"), {.duration = 20s});
  expect_unblamed(report);
  // A global cooldown of 800 ms, and 5 m/s.
  EXPECT_EQ(report.casts_sent, 25U);
  EXPECT_EQ(report.casts_accepted, 25U);
  EXPECT_NEAR(report.metres, 100, 3);
  EXPECT_EQ(report.dps_ratio, 1);
}

TEST(Netcheck, OrdinaryLagCostsNoDamageAndNoCorrection) {
  const sim::NetReport report = sim::netcheck(arena(), {.link = {.rtt = 150ms, .jitter = 50ms}});
  expect_unblamed(report);
  EXPECT_GT(report.combos, 10U);
  EXPECT_EQ(report.casts_accepted, report.casts_sent);
  EXPECT_NEAR(report.dps_ratio, 1, 0.02);
  EXPECT_EQ(report.corrections, 0U);
  EXPECT_GE(report.age_p50, 150ms);
}

TEST(Netcheck, EveryClassPlaysThroughLagWithNoRefusal) {
  for (const char* archetype : {"knight", "mage", "witch"}) {
    SCOPED_TRACE(archetype);
    const sim::NetReport report =
        sim::netcheck(arena(), {.archetype = archetype, .duration = 20s, .link = {.rtt = 150ms, .jitter = 50ms}});
    expect_unblamed(report);
    EXPECT_EQ(report.casts_accepted, report.casts_sent);
  }
}

class Recorded : public ::testing::TestWithParam<const char*> {};

TEST_P(Recorded, AnHonestPlayerIsNotBlamedOnAWholeTrace) {
  const std::filesystem::path file = FRAY_TEST_DATA "/traces/" + std::string{GetParam()};
  if (!std::filesystem::exists(file)) GTEST_SKIP() << file << " is absent: set FRAY_TEST_DATA";

  const auto trace = std::make_shared<const link::Trace>(link::Trace::load(file));
  const sim::NetReport report =
      sim::netcheck(arena(), {.duration = trace->duration(), .link = {.rtt = 100ms, .trace = trace}});
  expect_unblamed(report);
  // Each has a wait of at least 684 ms.
  EXPECT_GT(report.age_max, 684ms);
}

INSTANTIATE_TEST_SUITE_P(Netcheck, Recorded,
                         ::testing::Values("ATT-LTE-driving-2016.up", "TMobile-LTE-short.up",
                                           "Verizon-EVDO-driving.up"));

TEST(Netcheck, UpsetsAServerStallAndAMinutesOutageAddNoSuspicion) {
  const sim::NetReport report =
      sim::netcheck(arena(), {.duration = 120s,
                              .link = {.rtt = 150ms, .jitter = 50ms, .stall = 1500ms, .outage = 60s, .outage_at = 40s},
                              .server_stall = 3s,
                              .upsets = true});
  EXPECT_EQ(report.suspicions, 0U);
  EXPECT_EQ(report.resumes, 1U);
  EXPECT_GT(report.rides, 1U);
  EXPECT_GT(report.timeline[report.timeline.size() - 2].age, 0ms) << "it plays on";
  EXPECT_NEAR(report.dps_ratio, 0.45, 0.1) << "half of the time is lost";
}

TEST(Netcheck, AShorterWindowLosesTheCastsOfAStall) {
  sim::Netcheck settings{.duration = 30s, .link = {.outage = 1700ms}};
  EXPECT_EQ(sim::netcheck(arena(), settings).refused(Refusal::stale), 0U);

  settings.window = 300ms;
  const sim::NetReport report = sim::netcheck(arena(), settings);
  expect_unblamed(report);
  EXPECT_GT(report.refused(Refusal::stale), 0U);
  EXPECT_EQ(report.corrections, 1U);
  EXPECT_LT(report.dps_ratio, 1);
}

TEST(Netcheck, AFastClockIsFlaggedAndGainsNoMoreThanItsDelay) {
  for (const double speed : {1.02, 1.1, 2.0}) {
    SCOPED_TRACE(speed);
    const sim::NetReport report =
        sim::netcheck(arena(), {.duration = 30s, .link = {.rtt = 150ms, .jitter = 50ms}, .speed = speed});
    EXPECT_GT(report.suspicions, 0U);
    EXPECT_LE(report.gained, 75ms + 50ms + 50ms) << "the way up, and a tick";
    EXPECT_GT(report.gained, speed < 2 ? 0ms : -1ms);
    EXPECT_LT(report.dps_ratio, 1);
  }
}

TEST(Netcheck, AGameWithNoHarmAndLogicThatAdmitsNobodyIsCheckedToo) {
  const TempFolder folder;
  folder.write("game.toml", "name = 'Tea'\nlogic = 'logic'\n");
  folder.write("archetypes.toml", "[guest]\nplayer = true\n");
  folder.write("scenes.toml", "[garden]\nsize = [10, 10]\n");
  folder.write("scripts/logic.lua", "return { admit = function() return false end }\n");

  const sim::NetReport report = sim::netcheck(load_game(folder.path()), {.duration = 5s});
  EXPECT_EQ(report.casts_accepted, 5U);
}

TEST(Netcheck, AWindowWithinOneTickIsRefused) {
  EXPECT_THROW(sim::netcheck(arena(), {.window = 50ms}), std::invalid_argument);
}

TEST(Netcheck, AnUnknownNameIsRefused) {
  EXPECT_THROW(sim::netcheck(arena(), {.scene = "moon"}), std::invalid_argument);
  EXPECT_THROW(sim::netcheck(arena(), {.archetype = "bard"}), std::invalid_argument);
}

TEST(Netcheck, TheChartShowsTheWindowAndKeepsNamesAsText) {
  sim::NetReport report = sim::netcheck(arena(), {.window = 700ms, .duration = 2s});
  report.rotation = {"<script>"};

  const std::string svg = as_svg(report);
  EXPECT_THAT(svg, HasSubstr("window, 700 ms"));
  EXPECT_THAT(svg, HasSubstr("<polyline"));
  EXPECT_THAT(svg, Not(HasSubstr("<script")));
}

}  // namespace
}  // namespace fray::testing
