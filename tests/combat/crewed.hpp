// A vehicle with its crew aboard.
#pragma once

#include "combat/arena.hpp"

namespace fray::testing {

/// A wagon that faces +z, and whose seats are the driver's and a gunner's.
struct Crewed : ArenaTest {
  Archetype& kind() { return rules.archetypes[wagon]; }

  void set_out(Vec3 place = {100, 0, 0}) {
    cart = spawn(wagon, place);
    driver = seat(0);
    gunner = seat(1);
  }
  EntityId seat(std::uint32_t number) {
    const EntityId rider = spawn(blue, position(cart));
    EXPECT_EQ(send(rider, Board{cart, number}), "accepted");
    return rider;
  }
  EffectId restraint(Tag tag) { return add(Effect{.tags = tags_of({tag}), .duration = 2s}); }
  void wait(Millis time) { run_to(world().now() + time); }

  /// Reports a pose `time` after the last.
  std::string_view drive(Pose to, Millis time, bool stop = false) {
    wait(time);
    Move move = move_of(driver, to.position, world().now());
    move.to.yaw = to.yaw;
    move.stop = stop;
    send(driver, move);

    const Control& control = world().control(driver);
    return control.epoch == move.epoch ? "accepted" : name(control.correction.value());
  }

  EntityId cart;
  EntityId driver;
  EntityId gunner;
};

}  // namespace fray::testing
