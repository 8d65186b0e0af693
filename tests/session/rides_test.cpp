// What becomes of a rider's vehicle while it is away.
#include "hosted.hpp"

namespace fray::testing {
namespace {

class Rides : public Hosted {
 protected:
  void board(const Guest& guest, EntityId vehicle) {
    world().submit(guest.entity, Board{vehicle});
    tick();
    ASSERT_EQ(vehicle_of(guest), vehicle);
  }

  EntityId vehicle_of(const Guest& guest) { return world().motion(guest.entity).vehicle; }
};

TEST_F(Rides, RiderHasItsSeatAgainInTheVehicleThatWaitedForIt) {
  host->scene(0).spawn("wagon", {15, 0, 10});
  const EntityId wagon = host->scene(0).spawn("wagon", {12, 0, 10});
  const Guest& before = log_in("ann");
  board(before, wagon);
  log_out(before);

  EXPECT_EQ(vehicle_of(log_in("ann")), wagon);
}

TEST_F(Rides, RiderIsOnFootWhereItLeftIfTheVehicleHasDrivenOff) {
  const EntityId wagon = host->scene(0).spawn("wagon", {12, 0, 10});
  const Guest& before = log_in("ann");
  board(before, wagon);
  log_out(before);
  world().teleport(wagon, {{40, 0, 30}});

  const Guest& ann = log_in("ann");
  EXPECT_FALSE(vehicle_of(ann));
  EXPECT_EQ(world().pose(ann.entity).position, (Vec3{13, 0, 10}));
  EXPECT_TRUE(suspicions.empty());
}

TEST_F(Rides, RiderTakesNobodysSeatAndForgetsItsOwnOnceOnFoot) {
  const EntityId wagon = host->scene(0).spawn("wagon", {12, 0, 10});
  const Guest& before = log_in("ann");
  board(before, wagon);
  log_out(before);
  const Guest& bob = log_in("bob");
  board(bob, wagon);

  const Guest& ann = log_in("ann");
  EXPECT_FALSE(vehicle_of(ann));
  log_out(ann);
  log_out(bob);
  EXPECT_FALSE(vehicle_of(log_in("ann")));
}

TEST_F(Rides, RiderComesBackOnFootIfTheGameHasLostItsVehicle) {
  board(log_in("ann"), host->scene(0).spawn("wagon", {12, 0, 10}));
  edit("archetypes.toml", "[wagon]", "[cart]");
  restart();
  host->scene(0).spawn("cart", {12, 0, 10});

  EXPECT_FALSE(vehicle_of(log_in("ann")));
}

}  // namespace
}  // namespace fray::testing
