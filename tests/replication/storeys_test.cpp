// What clients learn of maps with several floors, and of those who walk on them.
#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "support/playground.hpp"

namespace fray::testing {
namespace {

/// A yard of 60 m, with a deck over the rows from z = 10 to 14. Neither the deck's height nor its edges can be packed
/// exactly.
Game bridged(double max_step = 0.5, std::vector<Blocker> blockers = {}) {
  GridMap map{
      .width = 60, .height = 60, .cell = 1.0005, .max_step = max_step, .blocked = std::vector<std::uint8_t>(3600)};
  for (std::uint32_t cell = 600; cell < 840; ++cell) map.slabs.push_back({cell, 3.5, 4.009F});

  Game game = small_game();
  game.scenes.front().terrain = std::make_shared<const GridTerrain>(GridTerrain(std::move(map)), std::move(blockers));
  return game;
}

constexpr double kDeck = 4.009F;

TEST(Storeys, AClientFetchesTheSameMapAndBlockers) {
  const std::vector<Blocker> blockers{{"gate", {30, 0, 12}, {1, 3.5, 4}, 0.3}};
  Playground ground{bridged(0.5, blockers)};
  const Player& player = ground.join({.x = 5, .z = 5});

  EXPECT_TRUE(player.client.scene().terrain->map() == ground.game.scenes.front().terrain->map());
  EXPECT_TRUE(std::ranges::equal(player.client.scene().terrain->blockers(), blockers));
}

TEST(Storeys, ScenesOnOneMapAreOneDownloadWhateverTheirBlockers) {
  const auto cache = std::make_shared<client::AssetCache>();
  Playground open{bridged()};
  Playground gated{bridged(0.5, {{"gate", {30, 0, 12}, {1, 3.5, 4}}})};
  Player& first = open.connect("hero", cache);
  open.await(first);
  Player& second = gated.connect("hero", cache);
  gated.await(second);

  EXPECT_EQ(std::ranges::count_if(second.frames, &wire::ServerFrame::has_chunk), 1);
  EXPECT_EQ(&first.client.scene().terrain->map(), &second.client.scene().terrain->map());
  EXPECT_TRUE(first.client.scene().terrain->blockers().empty());
  EXPECT_EQ(second.client.scene().terrain->blockers().size(), 1);
}

TEST(Storeys, AnObserverFindsEachOnItsOwnFloorEvenAtTheDecksEdge) {
  for (const double max_step : {0.5, 0.0}) {
    Playground ground{bridged(max_step)};
    const Player& observer = ground.join({.x = 5, .z = 5});

    for (const Vec3 place : {Vec3{8, 0, 12}, Vec3{8, kDeck, 12}, Vec3{8, kDeck, 10.009}, Vec3{8, kDeck, 14.003}}) {
      const EntityId squire = ground.scene().spawn("squire", place);
      ground.run(500ms);

      const Vec3 seen = observer.place(squire);
      EXPECT_EQ(observer.client.scene().terrain->ground(seen), place.y) << place.z;
      EXPECT_NEAR(seen.y, place.y, 0.02);
      EXPECT_NEAR(seen.z, place.z, 0.02);
    }
  }
}

TEST(Storeys, WalkingAlongADeckTakesNoMoreBytesThanWalkingUnderIt) {
  const auto bytes_at = [](double y) {
    Playground ground{bridged()};
    const EntityId squire = ground.scene().spawn("squire", {8, y, 12});
    const Player& observer = ground.join({.x = 10, .z = 5});
    ground.walk(squire, {.x = 0.2}, 40);
    ground.run(500ms);
    EXPECT_NEAR(observer.place(squire).x, 16, 0.02);
    EXPECT_NEAR(observer.place(squire).y, y, 0.02);

    std::size_t bytes = 0;
    for (const auto& frame : observer.frames) bytes += frame.moves().size();
    return bytes;
  };
  EXPECT_EQ(bytes_at(kDeck), bytes_at(0));
}

}  // namespace
}  // namespace fray::testing
