// The arena's keep, as real clients meet it.
#include <numbers>

#include <gtest/gtest.h>

#include "support/playground.hpp"

namespace fray::testing {
namespace {

constexpr BlockerId kGate{0};

/// Without its wolves, which would join in.
Game quiet_arena() {
  Game game = load_game(FRAY_SOURCE_DIR "/examples/arena");
  game.scenes.front().spawns.clear();
  return game;
}

struct Keep : ::testing::Test, Playground {
  Keep() : Playground(quiet_arena()) {}
};

TEST_F(Keep, AWagonBreaksTheGateAndAWalkerThenPasses) {
  const EntityId wagon = scene().spawn("war_wagon", {64, 0, 70});
  Player& driver = join({62, 0, 70}, "knight");
  Player& walker = join({64.5, 0, 72}, "mage");
  driver.lag(60ms);
  walker.lag(60ms);
  const Vec3 courtyard{64.5, 0, 84};

  walker.client.walk({courtyard});
  driver.client.board(wagon);
  run(3s);
  EXPECT_NEAR(world().pose(walker.id()).position.z, 74, 0.05);

  for (int blow = 0; blow < 3; ++blow) {
    ASSERT_TRUE(walker.client.scene().terrain->closed(kGate));
    ASSERT_FALSE(driver.client.cast({.skill = game.skill("ram")}).refusal);
    run(5200ms);
  }
  EXPECT_FALSE(walker.client.scene().terrain->closed(kGate));
  EXPECT_EQ(walker.client.find(walker.client.keeper(kGate))->health, 0);

  walker.client.walk({courtyard});
  run(3s);
  EXPECT_LT(flat_distance(world().pose(walker.id()).position, courtyard), 0.01);
  ASSERT_EQ(walker.client.regions().size(), 1U);
  EXPECT_EQ(walker.client.scene().regions.at(static_cast<std::size_t>(walker.client.regions()[0])), "courtyard");
  EXPECT_TRUE(walker.heard.corrections.empty());
  EXPECT_TRUE(suspicions.empty());
}

TEST_F(Keep, ASectorSwungUnderTheBridgeMissesSomeoneOnIt) {
  const SkillId cleave = game.skill("cleave");
  Player& knight = join({63, 0, 67}, "knight");
  Player& beneath = join({65, 0, 67}, "witch");
  Player& above = join({49, 0, 67}, "witch");

  above.client.walk(above.client.scene().terrain->path({49, 0, 67}, {65, 2.8, 67}, 100));
  run(5s);
  const double deck = knight.place(above.id()).y;
  ASSERT_NEAR(deck, 2.8, 0.1);
  ASSERT_LT(deck, game.rules->skills[cleave].steps.at(0).shape->height);

  // With the client's own list, and then with one that names both.
  for (const auto& hits : {std::vector<EntityId>{}, std::vector{above.id(), beneath.id()}}) {
    knight.forget();
    ASSERT_FALSE(knight.client.cast({.skill = cleave, .yaw = std::numbers::pi / 2, .hits = hits}).refusal);
    run(game.rules->skills[cleave].cooldown + 1s);
    ASSERT_EQ(knight.heard.hits.size(), 1U);
    EXPECT_EQ(knight.heard.hits[0].target, beneath.id());
  }
}

}  // namespace
}  // namespace fray::testing
