// When a scene begins to shed, and when it stops. Each call of judge() stands for a second.
#include "overload.hpp"

#include <gmock/gmock.h>

namespace fray {
namespace {

constexpr std::size_t kSiege = 0;
constexpr std::size_t kDungeon = 7;

class Overloaded : public ::testing::Test {
 protected:
  void pass(int seconds, double busy) {
    for (int second = 0; second < seconds; ++second) changes += overload.judge(busy, loads).size();
  }
  Shedding siege() const { return overload.level(kSiege); }

  Overload overload;
  std::vector<Overload::Load> loads{{kSiege, 0.7}, {kDungeon, 0.02}};
  std::size_t changes = 0;
};

TEST_F(Overloaded, TheFarTierGoesFirstAndTheMiddleOnlyIfThatIsNotEnough) {
  pass(1, 0.9);
  EXPECT_EQ(siege(), Shedding::none);
  pass(1, 0.9);
  EXPECT_EQ(siege(), Shedding::far);
  pass(2, 0.9);
  EXPECT_EQ(siege(), Shedding::middle);

  pass(60, 1);
  EXPECT_EQ(siege(), Shedding::middle);
  EXPECT_EQ(changes, 2U);
}

TEST_F(Overloaded, TicksAreJudgedBySecondsOfTheShardsTime) {
  const std::vector<std::size_t> scenes{kSiege};
  const auto tick_until = [&](int end) {
    return overload.count_tick(Time{Millis{end}}, Millis{45}, scenes, [](std::size_t /*scene*/) { return 0.7; });
  };
  for (int end = 50; end < 2000; end += 50) EXPECT_TRUE(tick_until(end).empty());

  const auto changed = tick_until(2000);
  ASSERT_EQ(changed.size(), 1U);
  EXPECT_EQ(changed.front().to, Shedding::far);
  EXPECT_NEAR(changed.front().busy, 0.9, 1e-9);
}

TEST_F(Overloaded, LongTicksNowAndThenShedNothing) {
  for (int stall = 0; stall < 20; ++stall) {
    pass(1, 1);
    pass(1, 0.7);
  }
  EXPECT_EQ(changes, 0U);
}

TEST_F(Overloaded, TheReliefThatSheddingBringsDoesNotEndIt) {
  pass(2, 0.85);
  pass(600, 0.65);
  EXPECT_EQ(siege(), Shedding::far);
  EXPECT_EQ(changes, 1U);
}

TEST_F(Overloaded, EachLevelEndsAfterTenCalmSecondsInARow) {
  pass(4, 0.9);
  pass(9, 0.5);
  pass(1, 0.7);
  pass(9, 0.5);
  EXPECT_EQ(siege(), Shedding::middle);

  pass(1, 0.5);
  EXPECT_EQ(siege(), Shedding::far);
  pass(10, 0.5);
  EXPECT_EQ(siege(), Shedding::none);
  pass(60, 0.5);
  EXPECT_EQ(changes, 4U);
}

TEST_F(Overloaded, AQuietSceneIsSparedUntilTheCrowdMovesThere) {
  pass(30, 0.9);
  EXPECT_EQ(overload.level(kDungeon), Shedding::none);

  std::swap(loads[0].share, loads[1].share);
  pass(20, 0.9);
  EXPECT_EQ(overload.level(kDungeon), Shedding::middle);
  EXPECT_EQ(siege(), Shedding::none);
}

TEST_F(Overloaded, ManySmallScenesThatTogetherAreTooMuchAllShed) {
  loads.clear();
  for (std::size_t scene = 0; scene < 100; ++scene) loads.push_back({scene, 0.009});

  pass(2, 0.9);
  EXPECT_EQ(changes, 100U);
}

}  // namespace
}  // namespace fray
