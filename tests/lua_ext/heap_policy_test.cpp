#include <gtest/gtest.h>

#include <fray/lua_ext/heap.hpp>

#include "sizes.hpp"

namespace fray::lua {
namespace {

using namespace std::chrono_literals;

HeapFigures heap_with(std::size_t held, std::size_t free, std::size_t largest_free) {
  return {.held = held, .in_use = held - free, .free = free, .largest_free = largest_free};
}

const HeapFigures kHealthy = heap_with(100 * kMiB, kMiB, kKiB);
const HeapFigures kChurned = heap_with(100 * kMiB, 90 * kMiB, kKiB);

HeapPolicy::Verdict first_verdict(const HeapFigures& figures, const HeapSettings& settings = {}) {
  return HeapPolicy{settings}.sample({}, figures);
}

TEST(HeapPolicyTest, FragmentationAndWasteAreSharesOfWhatIsFreeAndHeld) {
  EXPECT_EQ(heap_with(1000, 400, 100).fragmentation(), 0.75);
  EXPECT_EQ(heap_with(1000, 400, 100).waste(), 0.4);
  EXPECT_EQ(HeapFigures{}.fragmentation(), 0);
  EXPECT_EQ(HeapFigures{}.waste(), 0);
}

TEST(HeapPolicyTest, HeapIsSampledEveryFiveSeconds) {
  HeapPolicy policy{{}};
  EXPECT_TRUE(policy.due(Time{1s}));

  policy.sample(Time{1s}, kHealthy);
  EXPECT_FALSE(policy.due(Time{5999ms}));
  EXPECT_TRUE(policy.due(Time{6s}));
}

TEST(HeapPolicyTest, NothingIsDoneWithUnderSixteenMegabytesFree) {
  const auto under = first_verdict(heap_with(17 * kMiB, (16 * kMiB) - 1, 8));
  EXPECT_FALSE(under.warn);
  EXPECT_FALSE(under.defragment);

  const auto at = first_verdict(heap_with(17 * kMiB, 16 * kMiB, 8));
  EXPECT_TRUE(at.warn);
  EXPECT_TRUE(at.defragment);
}

TEST(HeapPolicyTest, SeventyPercentFragmentationWarnsAndNoMore) {
  EXPECT_FALSE(first_verdict(heap_with(100 * kMiB, 20 * kMiB, (6 * kMiB) + 1)).warn);
  EXPECT_TRUE(first_verdict(heap_with(100 * kMiB, 20 * kMiB, 6 * kMiB)).warn);
  EXPECT_FALSE(first_verdict(heap_with(100 * kMiB, 20 * kMiB, 6 * kMiB)).defragment);
}

TEST(HeapPolicyTest, EightyPercentFragmentationDefragmentsOnlyIfTheLargestFreeBlockIsSmall) {
  EXPECT_FALSE(first_verdict(heap_with(100 * kMiB, 20 * kMiB, 512 * kKiB)).defragment);
  EXPECT_TRUE(first_verdict(heap_with(100 * kMiB, 20 * kMiB, (512 * kKiB) - 1)).defragment);

  EXPECT_FALSE(first_verdict(heap_with(10'000, 1000, 201), {.min_free = 0}).defragment);
  EXPECT_TRUE(first_verdict(heap_with(10'000, 1000, 200), {.min_free = 0}).defragment);
}

TEST(HeapPolicyTest, SeventyPercentWasteDefragmentsHoweverLargeTheFreeBlocks) {
  EXPECT_FALSE(first_verdict(heap_with(100 * kMiB, (70 * kMiB) - 1, 60 * kMiB)).defragment);
  EXPECT_TRUE(first_verdict(heap_with(100 * kMiB, 70 * kMiB, 60 * kMiB)).defragment);
}

TEST(HeapPolicyTest, RunsAreAPauseApartThoughTheFullModeMayFollowTheLightAtOnce) {
  HeapPolicy policy{{}};
  EXPECT_TRUE(policy.sample(Time{0s}, kChurned).defragment);
  EXPECT_TRUE(policy.needs_defragmenting(kChurned));
  EXPECT_FALSE(policy.needs_defragmenting(kHealthy));

  EXPECT_FALSE(policy.sample(Time{55s}, kChurned).defragment);
  EXPECT_TRUE(policy.sample(Time{60s}, kChurned).defragment);

  policy.ran(Time{100s});
  EXPECT_FALSE(policy.sample(Time{155s}, kChurned).defragment);
  EXPECT_TRUE(policy.sample(Time{160s}, kChurned).defragment);
}

TEST(HeapPolicyTest, WarningIsGivenOnceForEachRiseAndAtMostOnceAPause) {
  HeapPolicy policy{{}};
  EXPECT_TRUE(policy.sample(Time{0s}, kChurned).warn);
  EXPECT_FALSE(policy.sample(Time{100s}, kChurned).warn);

  EXPECT_FALSE(policy.sample(Time{105s}, kHealthy).warn);
  EXPECT_TRUE(policy.sample(Time{110s}, kChurned).warn);

  policy.sample(Time{115s}, kHealthy);
  EXPECT_FALSE(policy.sample(Time{120s}, kChurned).warn);
  EXPECT_TRUE(policy.sample(Time{170s}, kChurned).warn);
}

}  // namespace
}  // namespace fray::lua
