#include "hosted.hpp"

namespace fray::testing {
namespace {

/// The arena's bridge is 2.8 m high at (64, 67).
struct OnFloors : Hosted {
  OnFloors() {
    edit("scenes.toml", "size = [60, 40]",
         "map = '" FRAY_SOURCE_DIR
         "/examples/arena/maps/arena.fmap'\n"
         "blockers.door = { at = [20, 20], size = [2, 3, 2] }");
    restart();
  }

  Vec3 after_a_restart(Vec3 place) {
    world().teleport(log_in("ann").entity, {place});
    restart();
    return world().pose(log_in("ann").entity).position;
  }
};

TEST_F(OnFloors, ACharacterComesBackOnTheFloorThatItLeft) {
  EXPECT_NEAR(after_a_restart({64, 2.8, 67}).y, 2.8, 0.1);
  EXPECT_NEAR(after_a_restart({64, 0, 67}).y, 0, 0.1);
}

TEST_F(OnFloors, ACharacterThatLeftInAnOpenDoorComesBackBesideTheClosedOne) {
  world().perform({.deed = deed::SetBlocker{"door", false}});

  const Vec3 place = after_a_restart({20.5, 0, 20});
  EXPECT_NEAR(place.x, 21.3, 0.3);
  EXPECT_EQ(place.z, 20);
}

}  // namespace
}  // namespace fray::testing
