#include <gtest/gtest.h>

#include <fray/replication/assets.hpp>

#include "support/playground.hpp"

namespace fray::testing {
namespace {

TEST(Portals, TheWelcomeGivesEachOnesOutlineAndDestination) {
  const Game game = small_game(R"(
    size = [50, 50]
    origin = [0, 7, 0]
    regions.well = { at = [1, 1], radius = 1 }
    portals.hole = { at = [5, 6], radius = 2, to = "cave" }
    portals.road = { at = [20, 10], size = [4, 8], yaw = 1, to = "moor" }
    [moor]
    size = [9, 9]
    [cave]
    size = [9, 9]
    instanced.exit = "yard")");
  const Assets assets{game};
  wire::ServerFrame frame;
  ASSERT_TRUE(frame.ParseFromString(std::string{assets.welcome(game.scene("yard"))}));
  ASSERT_EQ(frame.welcome().portals_size(), 2);

  const wire::Portal& hole = frame.welcome().portals(0);
  EXPECT_EQ(frame.welcome().regions(static_cast<int>(hole.region())), "hole");
  EXPECT_EQ((Vec3{hole.at().x(), hole.at().y(), hole.at().z()}), (Vec3{5, 7, 6}));
  EXPECT_EQ(std::tuple(hole.radius(), hole.scene(), hole.instanced()), std::tuple(2, "cave", true));

  const wire::Portal& road = frame.welcome().portals(1);
  EXPECT_EQ(std::tuple(road.radius(), road.width(), road.depth(), road.yaw()), std::tuple(0, 4, 8, 1));
  EXPECT_EQ(std::tuple(road.scene(), road.instanced()), std::tuple("moor", false));
}

TEST(Portals, ARefusalGoesAtOnceAndOnlyToItsPlayer) {
  Playground ground{small_game("size = [50, 50]\nframe = '1s'")};
  Player& ann = ground.join({10, 0, 10});
  Player& bo = ground.join({12, 0, 10});

  for (const auto& [reason, told] :
       {std::pair{Stay::Reason::full, wire::Stay::REASON_FULL}, std::pair{Stay::Reason::down, wire::Stay::REASON_DOWN},
        std::pair{Stay::Reason::unfit, wire::Stay::REASON_UNFIT}}) {
    ann.forget();
    ground.scene().post(Stay{ann.id(), "cave", reason});
    ground.tick();
    ASSERT_EQ(ann.frames.at(0).stays_size(), 1);
    EXPECT_EQ(ann.frames[0].stays(0).scene(), "cave");
    EXPECT_EQ(ann.frames[0].stays(0).reason(), told);
  }

  ground.run(2s);
  ASSERT_FALSE(bo.frames.empty());
  for (const wire::ServerFrame& frame : bo.frames) EXPECT_EQ(frame.stays_size(), 0);
}

}  // namespace
}  // namespace fray::testing
