#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

#include <fray/combat/random.hpp>

#include "combat/castle.hpp"

namespace fray::testing {
namespace {

struct Regions : CastleTest {
  Regions() {
    regions = {{.key = "line", .at = {3, 0, 0}, .width = 0.01, .depth = 10},
               {.key = "pond", .at = {6, 0, 0}, .radius = 1},
               {.key = "deck", .at = {-8, 0, 0}, .width = 4, .depth = 20, .bottom = 2, .top = 3}};
  }

  /// What an entity has crossed since this was last asked, such as "+pond -pond".
  std::string crossed(EntityId entity) {
    run_to(world().now());
    std::string text;
    std::erase_if(log.crossings, [&](const Crossing& crossing) {
      if (crossing.entity != entity) return false;
      text += std::string{text.empty() ? "" : " "} + (crossing.entered ? '+' : '-') +
              regions[static_cast<std::size_t>(crossing.region)].key;
      return true;
    });
    return text;
  }
};

TEST_F(Regions, OneLongMoveCrossesEachInOrderHoweverThin) {
  const EntityId runner = spawn(blue, {});
  run(2s);
  EXPECT_EQ(walk(runner, {6, 0, 0}, at(2000)), "accepted");
  EXPECT_EQ(crossed(runner), "+line -line +pond");
  EXPECT_EQ(world().regions_of(runner).size(), 1U);

  run(2s);
  walk(runner, {}, at(4000));
  EXPECT_EQ(crossed(runner), "-pond +line -line");
}

TEST_F(Regions, ACurveWithinOneStepCrossesThem) {
  const EntityId flung = spawn(blue, {1, 0, 0});
  world().perform({spawn(red, {}), flung, deed::Knockback{8, 10ms}});
  run(50ms);
  EXPECT_EQ(crossed(flung), "+line -line +pond -pond");
}

TEST_F(Regions, SpawningTeleportingAndDespawningCountOnlyTheEnds) {
  const EntityId ghost = spawn(blue, {6, 0, 0});
  EXPECT_EQ(crossed(ghost), "+pond");

  world().teleport(ghost, {{-8, 0, 0}});
  EXPECT_EQ(crossed(ghost), "-pond");
  world().teleport(ghost, {{-8, kDeck, 0}});
  EXPECT_EQ(crossed(ghost), "+deck");
  world().despawn(ghost);
  EXPECT_EQ(crossed(ghost), "-deck");
}

TEST_F(Regions, RidersCrossWithTheirVehicle) {
  const EntityId cart = spawn(wagon, {});
  const EntityId driver = spawn(blue, {-1, 0, 0});
  const EntityId passenger = spawn(blue, {-1, 0, 0});
  send(driver, Board{.vehicle = cart});
  send(passenger, Board{.vehicle = cart});
  run(1s);

  EXPECT_EQ(walk(driver, {6, 0, 0}, at(1000)), "accepted");
  for (const EntityId entity : {cart, driver, passenger}) EXPECT_EQ(crossed(entity), "+line -line +pond");

  // Its seat is 2 m from the middle.
  send(passenger, Alight{});
  EXPECT_EQ(crossed(passenger), "-pond");
}

TEST_F(Regions, AnEntityIsInJustThoseThatHoldItsFeet) {
  Random random{5};
  regions.clear();
  for (int count = 0; count < 40; ++count) {
    Region region{.at = {random.between(-20, 10), 0, random.between(-20, 10)},
                  .width = random.between(1, 20),
                  .depth = 3,
                  .yaw = random.between(-3, 3)};
    if (count % 2 == 0) region.radius = random.between(1, 9);
    regions.push_back(region);
  }

  const EntityId walker = spawn(blue, {});
  for (int count = 0; count < 200; ++count) {
    run(7s);
    send(walker, Move{.to = {position(walker) + rotate({.z = 6}, random.between(-3.2, 3.2))}});

    std::vector<RegionId> expected;
    for (std::uint32_t id = 0; id < regions.size(); ++id) {
      const Region& region = regions[id];
      const Vec3 local = rotate(position(walker) - region.at, -region.yaw);
      const bool boxed = std::abs(local.x) <= region.width / 2 && std::abs(local.z) <= region.depth / 2;
      if (region.radius ? flat_distance({}, local) <= *region.radius : boxed) expected.push_back(RegionId{id});
    }
    ASSERT_TRUE(std::ranges::equal(world().regions_of(walker), expected)) << "after move " << count;
  }
  EXPECT_GT(log.crossings.size(), 100U);
}

TEST_F(Regions, OneWithNoSizeIsRefused) {
  regions[1].radius = 0;
  EXPECT_THROW(world(), std::invalid_argument);
}

}  // namespace
}  // namespace fray::testing
