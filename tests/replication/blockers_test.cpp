#include <gtest/gtest.h>

#include "support/playground.hpp"

namespace fray::testing {
namespace {

constexpr BlockerId kGate{0};

struct GatedYard : ::testing::Test, Playground {
  GatedYard()
      : Playground(small_game("size = [200, 199]\nstarts = [{ at = [10, 10] }]\n"
                              "blockers.gate = { at = [30, 10], size = [2, 3, 20] }\n"
                              "regions.camp = { at = [10, 10], radius = 5 }\n"
                              "regions.line = { at = [20, 10], size = [0.01, 20] }\n")) {}

  void set_gate(bool closed) { order({}, deed::SetBlocker{"gate", closed}); }
};

TEST_F(GatedYard, EveryClientFollowsAGateHoweverFarOffOrLate) {
  Player& far = join({190, 0, 190});
  set_gate(false);
  tick();
  EXPECT_FALSE(far.client.scene().terrain->closed(kGate));
  run(20ms);
  ASSERT_EQ(far.heard.switches.size(), 1U);
  EXPECT_FALSE(far.heard.switches[0].closed);

  EXPECT_FALSE(join({10, 0, 10}).client.scene().terrain->closed(kGate));
}

TEST_F(GatedYard, ClientsThatShareACacheEachHearForThemselves) {
  const auto cache = std::make_shared<client::AssetCache>();
  Player& quick = connect("hero", cache);
  await(quick);
  Player& slow = connect("hero", cache);
  await(slow);
  slow.lag(500ms);

  set_gate(false);
  run(200ms);
  EXPECT_FALSE(quick.client.scene().terrain->closed(kGate));
  EXPECT_TRUE(slow.client.scene().terrain->closed(kGate));
}

TEST_F(GatedYard, ALaggingRunnerIsNeverBlamedWheneverTheGateCloses) {
  Player& runner = join({25, 0, 10});
  runner.lag(300ms);

  for (Millis wait = 0ms; wait <= 2s; wait += 130ms) {
    set_gate(false);
    world().teleport(runner.id(), {{25, 0, 10}});
    run(1s);
    runner.client.walk({{35, 0, 10}});
    run(wait);
    set_gate(true);
    run(3s);

    const Vec3 place = world().pose(runner.id()).position;
    EXPECT_FALSE(world().terrain().blocker_at(place));
    EXPECT_LT(flat_distance(runner.place(runner.id()), place), 0.01) << "after " << wait.count() << " ms";
  }
  EXPECT_TRUE(suspicions.empty());
}

TEST_F(GatedYard, AClientHearsOfItsOwnCrossingsFromItsFirstFrame) {
  Player& player = connect();
  await(player);
  ASSERT_EQ(player.client.regions().size(), 1U);

  player.client.walk({{25, 0, 10}});
  run(5s);
  std::string crossed;
  for (const auto& [entity, region, entered] : player.heard.crossings) {
    crossed += (entered ? "+" : "-") + player.client.scene().regions.at(static_cast<std::size_t>(region));
  }
  EXPECT_EQ(crossed, "+camp-camp+line-line");
  EXPECT_TRUE(player.client.regions().empty());
}

}  // namespace
}  // namespace fray::testing
