// Real clients answer questions about each other's walks, in a yard with a fence that only they know.
#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include <gmock/gmock.h>

#include <fray/sim/simulate.hpp>

#include "support/playground.hpp"

namespace fray::testing {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::Field;
using ::testing::IsEmpty;
using ::testing::Not;

constexpr int kSide = 40;
constexpr double kFenceX = 20;
constexpr double kFenceFromZ = 30;

/// A wall runs round it. Its heroes are of no party; its knights are all of one.
Game walled_yard(std::string_view witnesses) {
  Game game = small_game("size = [40, 40]\n" + std::string{witnesses},
                         {{"archetypes.toml", "[hero]\nplayer = true\n[knight]\nplayer = true\nparty = \"band\"\n"}});
  GridMap map{.width = kSide, .height = kSide};
  for (int z = 0; z < kSide; ++z) {
    for (int x = 0; x < kSide; ++x) {
      map.blocked.push_back(std::min(x, z) == 0 || std::max(x, z) == kSide - 1 ? GridMap::kWall : GridMap::kFloor);
    }
  }
  game.scenes.front().terrain = std::make_shared<const GridTerrain>(std::move(map));
  return game;
}

bool crosses_fence(Vec3 from, Vec3 to) {
  return from.z > kFenceFromZ && (from.x < kFenceX) != (to.x < kFenceX);
}

class Witnessed : public ::testing::Test {
 protected:
  enum class Nature : std::uint8_t {
    honest,
    /// Says "blocked" to everything.
    accuser,
    /// Knows the map, so it passes checks for as long as it likes; it accuses while `lying` is set.
    sleeper,
    silent,
  };

  explicit Witnessed(std::string_view witnesses = "witnesses = { sample = 1 }") : ground(walled_yard(witnesses)) {}

  /// It paces to and fro across the line of the fence.
  Player& pacer(double z, Nature nature = Nature::honest, const std::string& archetype = "hero") {
    Player& player = ground.join({.x = kFenceX - 3, .z = z}, archetype);
    player.client.set_witness([this, nature, &player](Vec3 from, Vec3 to) -> std::optional<bool> {
      if (nature == Nature::silent) return std::nullopt;
      if (nature == Nature::accuser || (nature == Nature::sleeper && lying)) return true;
      return player.client.scene().terrain->sweep(from, to).barred() || crosses_fence(from, to);
    });
    pace(player, z);
    return player;
  }

  static void pace(Player& player, double z) {
    player.act = [&player, z] {
      if (player.client.walking()) return;
      player.client.walk({{.x = player.place(player.id()).x < kFenceX ? kFenceX + 3 : kFenceX - 3, .z = z}});
    };
  }

  void go_through_the_fence(Player& player) {
    ground.world().teleport(player.id(), {{.x = kFenceX - 3, .z = kFenceFromZ + 3}});
    pace(player, kFenceFromZ + 3);
  }

  double reputation(const Player& player) { return ground.world().conduct(player.id()).reputation; }

  static std::size_t questions(const Player& player) {
    std::size_t count = 0;
    for (const auto& frame : player.frames) count += frame.own().questions_size();
    return count;
  }

  Playground ground;
  bool lying = false;
};

TEST_F(Witnessed, OnlyTheOneWhoWalksThroughTheFenceIsSuspectedAndItsWalkStands) {
  for (const double z : {5, 8, 11, 14, 17}) EXPECT_EQ(reputation(pacer(z)), 0);
  Player& cheat = pacer(20);
  ground.run(20s);
  EXPECT_THAT(ground.suspicions, IsEmpty());

  go_through_the_fence(cheat);
  ground.run(1s);
  cheat.forget();
  ground.run(20s);
  EXPECT_THAT(ground.suspicions, AllOf(Not(IsEmpty()), Each(AllOf(Field(&Suspicion::entity, cheat.id()),
                                                                  Field(&Suspicion::reason, Refusal::witnessed)))));
  EXPECT_THAT(cheat.heard.corrections, IsEmpty());
}

TEST_F(Witnessed, TwoLiarsOfTheBestReputationGetNobodyFlaggedButThreeCan) {
  for (const double z : {5, 8}) pacer(z, Nature::silent);
  const Player& first = pacer(11, Nature::sleeper);
  const Player& second = pacer(14, Nature::sleeper);
  ground.run(30s);
  ASSERT_EQ(reputation(first), 1);
  ASSERT_EQ(reputation(second), 1);

  lying = true;
  ground.run(5s);
  EXPECT_THAT(ground.suspicions, IsEmpty());

  lying = false;
  pacer(17, Nature::sleeper);
  ground.run(30s);
  lying = true;
  ground.run(5s);
  EXPECT_THAT(ground.suspicions, Not(IsEmpty()));
}

TEST_F(Witnessed, ACrowdThatAlwaysAccusesNeverEarnsAVoice) {
  const Player& honest = pacer(5);
  std::vector<const Player*> accusers;
  for (const double z : {8, 11, 14, 17, 20}) accusers.push_back(&pacer(z, Nature::accuser));
  ground.run(30s);

  EXPECT_EQ(reputation(honest), 1);
  for (const Player* accuser : accusers) EXPECT_EQ(reputation(*accuser), 0);
  EXPECT_THAT(ground.suspicions, IsEmpty());
}

TEST_F(Witnessed, LyingCostsAReputation) {
  pacer(5);
  const Player& liar = pacer(8, Nature::sleeper);
  ground.run(40s);
  ASSERT_EQ(reputation(liar), 1);

  lying = true;
  ground.run(15s);
  EXPECT_EQ(reputation(liar), 0);
}

TEST_F(Witnessed, NobodyIsAskedAboutItsOwnParty) {
  const Player& knight = pacer(5, Nature::honest, "knight");
  pacer(8, Nature::honest, "knight");
  ground.run(3s);
  EXPECT_EQ(questions(knight), 0U);

  pacer(11);
  ground.run(3s);
  EXPECT_GT(questions(knight), 0U);
}

TEST_F(Witnessed, AClientIsAskedAtMostTenTimesASecondAndOnlyWhileItOffers) {
  Player& player = pacer(5);
  for (const double z : {8, 11, 14, 17}) pacer(z);
  player.forget();
  ground.run(5s);
  // Ten panels a second, and it sits on those that are not about itself.
  EXPECT_GE(questions(player), 25U);
  EXPECT_LE(questions(player), 60U);

  player.client.set_witness(nullptr);
  ground.run(200ms);
  player.forget();
  ground.run(2s);
  EXPECT_EQ(questions(player), 0U);
}

TEST_F(Witnessed, AWitnessIsAskedAgainAfterItResumes) {
  Player& player = pacer(5);
  pacer(8);
  player.act = nullptr;
  ground.drop(player);
  ground.run(3s);
  player.forget();
  ground.run(2s);
  EXPECT_GT(questions(player), 0U);
}

class Unwitnessed : public Witnessed {
 protected:
  Unwitnessed() : Witnessed("") {}
};

TEST_F(Unwitnessed, NobodyIsAskedUnlessTheSceneSaysSo) {
  const Player& player = pacer(5);
  pacer(8);
  ground.run(3s);
  EXPECT_EQ(questions(player), 0U);
}

TEST(WitnessedArena, BotsOnBadLinksAccuseNobodyAmongWallsStairsAndGates) {
  Game game = load_game(FRAY_SOURCE_DIR "/examples/arena");
  game.scenes.front().witnesses.sample = 1;
  const sim::Result result = sim::simulate(game, {.bots = {.count = 16}, .duration = 40s, .faults = true});
  EXPECT_GT(result.bots.testimonies, 100U);
  EXPECT_THAT(result.examples, IsEmpty());
}

}  // namespace
}  // namespace fray::testing
