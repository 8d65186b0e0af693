// The phases of a tick whose scenes stepped side by side.
#include "tick_times.hpp"

#include <thread>

#include <gmock/gmock.h>

namespace fray {
namespace {

using namespace std::chrono_literals;

TEST(PhasesOfATick, TheWaitForTheScenesIsSharedOutByCostAndAddsUpToTheTick) {
  TickTimes times;
  times.begin_tick();
  times.begin(Host::Phase::scenes);
  std::this_thread::sleep_for(1ms);
  times.count_step(0, {.rules = 5h, .views = 1h});
  times.count_step(9, {.rules = 1h, .views = 1h});
  const TickTimes::Seconds took = times.end_tick(Time{});

  using enum TickTimes::Phase;
  EXPECT_NEAR(times.spent(rules) / times.spent(views), 3, 1e-9);
  EXPECT_NEAR((times.spent(input) + times.spent(rules) + times.spent(views)) / took, 1, 1e-9);
  EXPECT_LT(took, 1h);
}

}  // namespace
}  // namespace fray
