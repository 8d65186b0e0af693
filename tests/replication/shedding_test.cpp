// What an overloaded scene holds back, and what it never does.
#include <array>

#include <gmock/gmock.h>

#include <fray/combat/random.hpp>
#include <fray/sim/invariants.hpp>

#include "support/playground.hpp"

namespace fray::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr std::string_view kWideCells = "size = [400, 400]\ninterest = { cell = 130 }";

/// The movement records that an observer gets in 8 s, of one who paces to and fro `metres` away.
int records_of_a_pacer(Shedding shedding, double metres, const std::string& tiers = "") {
  Playground ground{small_game("size = [200, 200]\ninterest = { cell = 80" + tiers + " }")};
  const EntityId squire = ground.scene().spawn("squire", {.x = 10 + metres, .z = 10});
  Player& observer = ground.join({.x = 10, .z = 10});
  ground.host.set_shedding(0, shedding);

  ground.walk(squire, {.z = 0.03}, 20);
  observer.forget();
  ground.walk(squire, {.z = 0.03}, 160);
  return static_cast<int>(std::ranges::count_if(observer.frames, [](auto& frame) { return !frame.moves().empty(); }));
}

std::array<int, 3> records_by_tier(Shedding shedding) {
  return {records_of_a_pacer(shedding, 5), records_of_a_pacer(shedding, 30), records_of_a_pacer(shedding, 60)};
}

TEST(Shedding, TheFarTierIsHalvedFirstThenTheMiddleAndNeverTheNearest) {
  EXPECT_THAT(records_by_tier(Shedding::none), ElementsAre(80, 40, 20));
  EXPECT_THAT(records_by_tier(Shedding::far), ElementsAre(80, 40, 10));
  EXPECT_THAT(records_by_tier(Shedding::middle), ElementsAre(80, 20, 10));
}

TEST(Shedding, ASceneWithoutTiersHasNothingToShed) {
  EXPECT_EQ(records_of_a_pacer(Shedding::middle, 60, ", tiers = false"), 80);
}

TEST(Shedding, OneWhoIsFastIsShownNoFurtherBehindThanUsual) {
  Playground ground{small_game(kWideCells)};
  const EntityId runner = ground.scene().spawn("squire", {.x = 70, .z = 10});
  const Player& observer = ground.join({.x = 10, .z = 10});
  ground.host.set_shedding(0, Shedding::middle);

  // 7 m/s makes 2.8 m in one period of the far tier. Its first may be a short one, and so be skipped.
  for (int tick = 0; tick < 200; ++tick) {
    ground.apply("haste", runner);
    ground.walk(runner, {.z = 0.35}, 1);
    if (tick < 16) continue;

    ASSERT_LT(flat_distance(observer.place(runner), ground.world().pose(runner).position), 2.8) << tick;
  }
  EXPECT_GT(ground.world().pose(runner).position.z, 79);
}

/// Eight clients roam through all the tiers and out of each other's views, and fight.
struct Brawl {
  explicit Brawl(Shedding shedding) {
    for (int count = 0; count < 8; ++count) players.push_back(&ground.join({20.0 + (9 * count), 0, 40}));
    ground.host.set_shedding(0, shedding);

    for (Player* player : players) {
      player->forget();
      const EntityId wolf = ground.scene().spawn("wolf", {});
      player->act = [this, player, wolf] { act(*player, wolf); };
    }
    ground.run(20s);
    for (Player* player : players) {
      player->act = nullptr;
      player->client.stop();
    }
    ground.run(2s);
  }

  void act(Player& player, EntityId wolf) {
    if (!player.client.walking()) player.client.walk({{random.between(5, 150), 0, random.between(5, 80)}});
    // Not a skill whose hits the client selects, since those go by what it has been shown.
    if (random.chance(0.01)) player.client.cast({.skill = ground.game.skill("shout")});
    if (!random.chance(0.01)) return;

    ground.world().teleport(wolf, {ground.world().pose(player.id()).position});
    ground.cast(wolf, "jab", player.id());
  }

  /// Each frame that says more than where walkers are, and when it was sent.
  std::vector<std::string> all_but_moves(std::size_t player) const {
    std::vector<std::string> told;
    for (wire::ServerFrame frame : players[player]->frames) {
      const std::string time = std::to_string(frame.time());
      frame.clear_moves();
      frame.clear_time();
      // These go by the client's stamps, and so by when it last heard the time.
      if (frame.has_own()) frame.mutable_own()->clear_cooldowns();
      if (frame.ByteSizeLong() > 0) told.push_back(time + ": " + frame.SerializeAsString());
    }
    return told;
  }

  Playground ground{small_game("size = [200, 200]")};
  Random random{5};
  std::vector<Player*> players;
};

TEST(Shedding, AllButWalkingIsToldInTheSameTickAndEveryMirrorEndsTrue) {
  Brawl calm{Shedding::none};
  Brawl shed{Shedding::middle};

  for (std::size_t player = 0; player < shed.players.size(); ++player) {
    const Player& own = *shed.players[player];
    EXPECT_EQ(shed.all_but_moves(player), calm.all_but_moves(player));
    EXPECT_LT(own.client.traffic().moves, calm.players[player]->client.traffic().moves);
    EXPECT_THAT(sim::check_mirror(shed.ground.scene(), own.client), IsEmpty());
    EXPECT_FALSE(own.heard.verdicts.empty() || own.heard.hits.empty() || own.heard.left.empty());
  }
  EXPECT_THAT(shed.ground.suspicions, IsEmpty());
}

}  // namespace
}  // namespace fray::testing
