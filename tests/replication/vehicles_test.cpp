// What a client is sent of a vehicle and its riders.
#include <algorithm>
#include <cmath>
#include <string>

#include <gmock/gmock.h>

#include "frames.hpp"

namespace fray::testing {
namespace {

using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::UnorderedElementsAre;

/// Case V1: the observer at x = 0, and a wagon at x = 52 whose riders sit at 49 and 55.
struct Convoy {
  explicit Convoy(int cap)
      : ground(small_game("size = [200, 200]\norigin = [-100, -100]\ninterest = { cell = 80, radius = 50, margin = 0, "
                          "tiers = false, cap = " +
                          std::to_string(cap) + " }")) {
    ground.scene().submit(driver, Board{wagon, 0});
    ground.scene().submit(passenger, Board{wagon, 1});
    ground.run(100ms);
  }

  void drive(double metres) {
    for (int step = 0; step < std::abs(metres) * 2; ++step) {
      const Vec3 to = ground.world().pose(wagon).position + Vec3{.x = std::copysign(0.5, metres)};
      ground.scene().submit(driver, Move{.to = {to}});
      ground.tick();
    }
    ground.run(500ms);
  }

  Playground ground;
  EntityId driver = ground.scene().spawn("squire", {.x = 51});
  EntityId passenger = ground.scene().spawn("squire", {.x = 53});
  EntityId wagon = ground.scene().spawn("wagon", {.x = 52});
};

TEST(Vehicles, AVehicleAndItsRidersEnterInOneFrameAndLeaveInOne) {
  Convoy convoy{128};
  Player& observer = convoy.ground.join({});
  EXPECT_TRUE(observer.client.visible().empty());

  convoy.drive(-4);
  const auto entering = frames_with_enters(observer);
  ASSERT_EQ(entering.size(), 1U);
  const auto& enters = entering[0].enters();
  ASSERT_EQ(enters.size(), 3);
  EXPECT_EQ(enters[0].state().entity(), convoy.wagon.value);
  for (const int rider : {1, 2}) {
    const wire::Update& state = enters[rider].state();
    EXPECT_EQ(state.motion().state(), wire::Motion::RIDE);
    EXPECT_EQ(state.motion().vehicle(), convoy.wagon.value);
    EXPECT_EQ(state.motion().seat(), state.entity() == convoy.driver.value ? 0U : 1U);
  }
  EXPECT_LE(apart(observer.place(convoy.driver), {45, 1, 0}), kPoseRounding);
  EXPECT_LE(apart(observer.place(convoy.passenger), {51, 1, 0}), kPoseRounding);

  convoy.drive(22);
  EXPECT_THAT(observer.heard.left, UnorderedElementsAre(convoy.wagon, convoy.driver, convoy.passenger));
  EXPECT_EQ(std::ranges::count(observer.frames, 3, &wire::ServerFrame::leaves_size), 1);
  EXPECT_THAT(records(observer), Not(IsEmpty()));
  for (const auto& [alias, time] : records(observer)) EXPECT_EQ(alias, enters[0].alias()) << "a rider sent movement";
}

TEST(Vehicles, WithTwoPlacesFreeNoneOfTheThreeIsSent) {
  Convoy convoy{3};
  const EntityId ogre = convoy.ground.scene().spawn("ogre", {.x = 1});
  Player& observer = convoy.ground.join({});

  convoy.drive(-10);
  EXPECT_THAT(observer.heard.entered, IsEmpty());

  convoy.ground.world().despawn(ogre);
  convoy.ground.run(500ms);
  EXPECT_EQ(observer.heard.entered.size(), 3U);
}

TEST(Vehicles, BoardingTakesARiderOutOfSomeViewsAndIntoOthers) {
  Convoy convoy{128};
  Playground& ground = convoy.ground;
  ground.scene().submit(convoy.driver, Alight{});
  Player& west = ground.join({});
  Player& east = ground.join({.x = 99, .z = 15});
  ground.run(1s);
  ASSERT_TRUE(west.client.find(convoy.driver) && !west.client.find(convoy.wagon));
  ASSERT_TRUE(!east.client.find(convoy.driver) && east.client.find(convoy.wagon));

  ground.scene().submit(convoy.driver, Board{convoy.wagon});
  ground.run(100ms);
  EXPECT_TRUE(west.client.visible().empty());
  EXPECT_LE(apart(east.place(convoy.driver), {49, 1, 0}), kPoseRounding);

  ground.scene().submit(convoy.driver, Alight{});
  ground.run(100ms);
  EXPECT_LE(apart(west.place(convoy.driver), {.x = 49}), kPoseRounding);
  EXPECT_EQ(east.client.find(convoy.driver), nullptr);
}

TEST(Vehicles, APlayerDrivesAnotherAndBothAreSetDownWhereItEnded) {
  Playground ground;
  const EntityId wagon = ground.scene().spawn("wagon", {.x = 50, .z = 50});
  Player& driver = ground.join({.x = 49, .z = 50});
  Player& passenger = ground.join({.x = 51, .z = 50});
  driver.client.board(wagon, 0);
  passenger.client.board(wagon);
  ground.run(200ms);
  EXPECT_EQ(driver.client.body(), wagon);
  EXPECT_EQ(passenger.client.body(), EntityId{});

  driver.client.walk({{.x = 50, .z = 150}});
  ground.run(10'200ms);
  EXPECT_LE(apart(passenger.place(passenger.id()), {53, 1, 150}), kPoseRounding);

  driver.client.alight();
  passenger.client.alight();
  ground.run(200ms);
  EXPECT_LE(apart(passenger.place(driver.id()), {47, 0, 150}), kPoseRounding);
  EXPECT_LE(apart(driver.place(passenger.id()), {53, 0, 150}), kPoseRounding);
  EXPECT_THAT(ground.suspicions, IsEmpty());
}

TEST(Vehicles, APlayerWhoIsAVehicleIsToldWhereItsDriverTakesIt) {
  Playground ground;
  Player& barge = ground.join({.x = 50, .z = 50}, "barge");
  Player& pilot = ground.join({.x = 51, .z = 50});
  pilot.client.board(barge.id());
  ground.run(200ms);

  pilot.client.walk({{.x = 50, .z = 60}});
  ground.run(2500ms);
  EXPECT_LE(apart(barge.place(barge.id()), {50, 0, 60}), kPoseRounding);
  EXPECT_LE(apart(barge.place(pilot.id()), {50, 0, 61}), kPoseRounding);
}

}  // namespace
}  // namespace fray::testing
