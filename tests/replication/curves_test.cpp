// What a client is sent of a curve or a cast that began before it arrived.
#include <algorithm>
#include <functional>
#include <string_view>

#include <gmock/gmock.h>

#include "frames.hpp"

namespace fray::testing {
namespace {

using ::testing::IsEmpty;

/// A wolf at (50, 50) acts on a squire 2 m along +z, and an observer arrives 300 ms later.
struct LateArrival {
  explicit LateArrival(std::string_view skill) {
    ground.cast(wolf, skill, squire);
    ground.tick();
    began = ground.world().now();
    ground.run(250ms);
    ground.world().teleport(observer.id(), {{.x = 45, .z = 50}});
    ground.tick();
    observer.forget();
  }

  /// `way` gives the offset from `from` for each part of the curve's one second.
  void expect_curve(EntityId entity, Vec3 from, const std::function<Vec3(double)>& way) {
    for (; observer.client.now() < began + 1500ms; ground.run(10ms)) {
      const double part = std::min(1.0, std::chrono::duration<double>(observer.client.now() - began).count());
      ASSERT_LE(apart(observer.place(entity), from + way(part)), kPoseRounding) << "at " << part;
    }
    EXPECT_LE(apart(ground.world().pose(entity).position, from + way(1)), 1e-9);
    EXPECT_EQ(observer.client.find(entity)->motion.state, MotionState::idle);
    EXPECT_THAT(records(observer), IsEmpty());
  }

  Playground ground;
  EntityId wolf = ground.scene().spawn("wolf", {.x = 50, .z = 50});
  EntityId squire = ground.scene().spawn("squire", {.x = 50, .z = 52});
  Player& observer = ground.join(kFarAway);
  Time began;
};

TEST(Curves, OneWhoArrivesDuringAKnockbackSeesTheRestOfIt) {
  LateArrival late{"shove"};
  late.expect_curve(late.squire, {.x = 50, .z = 52}, [](double part) { return Vec3{.z = 8 * part * (2 - part)}; });
}

TEST(Curves, OneWhoArrivesDuringAKnockUpSeesTheRestOfIt) {
  LateArrival late{"toss"};
  late.expect_curve(late.squire, {.x = 50, .z = 52}, [](double part) { return Vec3{.y = 16 * part * (1 - part)}; });
}

TEST(Curves, OneWhoArrivesDuringADashSeesTheRestOfItsRootMotion) {
  LateArrival late{"tumble"};
  // The roll's keys, at the giant's scale of 2.
  late.expect_curve(late.wolf, {.x = 50, .z = 50}, [](double part) {
    return part < 0.4 ? Vec3{0, 1, 2} * (part / 0.4) : Vec3{0, 1, 2} + Vec3{0, -1, 6} * ((part - 0.4) / 0.6);
  });
}

TEST(Curves, OneWhoArrivesDuringACastKnowsWhenItWillLand) {
  LateArrival late{"bolt"};
  ASSERT_NE(late.observer.client.find(late.wolf), nullptr);
  const Action action = late.observer.client.find(late.wolf)->action;
  EXPECT_EQ(action.state, ActionState::cast);
  EXPECT_EQ(action.skill, late.ground.game.skill("bolt"));
  EXPECT_EQ(action.target, late.squire);
  EXPECT_EQ(action.start, late.began);
  EXPECT_EQ(action.duration, 2s);

  late.ground.run(1800ms);
  EXPECT_EQ(late.observer.client.find(late.wolf)->action.state, ActionState::none);
  EXPECT_EQ(late.observer.client.find(late.squire)->health, 950);
}

}  // namespace
}  // namespace fray::testing
