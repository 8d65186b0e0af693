// The trial's two judges, on histories whose verdicts are known.
#include <gmock/gmock.h>

#include "ledger.hpp"
#include "whereabouts.hpp"

namespace fray::testing {
namespace {

using namespace std::chrono_literals;
using Verdict = Ledger::Verdict;

/// Has stepped with 2 from east to west, which is acknowledged, and then with 5 from west.
Ledger under_way() {
  Ledger ledger;
  ledger.step("east", 2);
  ledger.see("west", 1, 2);
  ledger.step("west", 5);
  return ledger;
}

TEST(Ledger, StepMayBeLostUntilAnotherShardHasShownIt) {
  EXPECT_EQ(under_way().see("east", 1, 2), Verdict::sound);
  EXPECT_EQ(under_way().see("east", 0, 0), Verdict::lost);

  for (const std::string shard : {"west", "north"}) {
    Ledger ledger = under_way();
    EXPECT_EQ(ledger.see(shard, 2, 2 * 31 + 5), Verdict::sound);
    EXPECT_EQ(ledger.see("east", 1, 2), shard == "west" ? Verdict::sound : Verdict::lost);
  }
}

TEST(Ledger, StepThatCountsTwiceOrComesBackFromTheDeadIsDoubled) {
  EXPECT_EQ(under_way().see("east", 3, (2 * 31 + 5) * 31 + 5), Verdict::doubled);

  Ledger ledger = under_way();
  ledger.see("east", 1, 2);
  ledger.step("east", 7);
  EXPECT_EQ(ledger.see("north", 2, 2 * 31 + 5), Verdict::doubled);
}

TEST(Whereabouts, LateAnswerProvesNothingButALateAskingDoes) {
  Whereabouts whereabouts;
  whereabouts.note("ann", "east", 0ms, 10ms);
  whereabouts.note("ann", "east", 20ms, 900ms);
  whereabouts.note("ann", "west", 100ms, 110ms);
  whereabouts.note("bob", "east", 120ms, 900ms);
  EXPECT_THAT(whereabouts.overlaps(), ::testing::IsEmpty());

  whereabouts.note("ann", "east", 120ms, 900ms);
  EXPECT_THAT(whereabouts.overlaps(), ::testing::ElementsAre("ann was both east and west"));
}

}  // namespace
}  // namespace fray::testing
