// Root motion, as its caster's client, the shard and an observer each have it.
#include <numbers>

#include <fray/anim_import/import.hpp>

#include "stage.hpp"

namespace fray::testing {
namespace {

constexpr double kQuarter = std::numbers::pi / 2;

class RootMotion : public ::testing::Test, protected Stage {};

void expect_all_at(Stage& stage, Vec3 place) {
  EXPECT_LT(flat_distance(stage.real().position, place), 0.01);
  EXPECT_LT(flat_distance(stage.observed().position, place), 0.01 + stage.observer.client.scene().step / 2);
  EXPECT_LT(flat_distance(stage.player.place(stage.player.id()), place), 0.01);
}

TEST_F(RootMotion, ScaledToADistanceItKeepsItsRhythmAndItsHeight) {
  cast("long_roll");
  ground.run(500ms);
  for (const Pose pose : {real(), observed()}) {
    EXPECT_NEAR(pose.position.z, 22, 0.02);
    EXPECT_NEAR(pose.position.y, 0.5, 0.01);
  }

  ground.run(500ms);
  expect_all_at(*this, {.x = 20, .z = 28});
}

TEST_F(RootMotion, ScaledToATargetItTakesTheSameTimeFromAnyDistance) {
  for (const double metres : {0.5, 2.0, 11.0}) {
    place(kStart);
    const EntityId post = spawn("post", {.x = 20 + metres, .z = 20});
    cast("lunge", post);

    ground.run(350ms);
    EXPECT_EQ(world().health(post), 1000);
    ground.run(50ms);
    EXPECT_EQ(world().health(post), 993);
    ground.run(1s);
    expect_all_at(*this, {.x = 20 + std::max(0.0, metres - 1), .z = 20});
  }
}

TEST_F(RootMotion, ASidewaysClipIsTurnedToReachItsAimAndGoesNoFurtherThanItsLimit) {
  cast("pounce", {}, {.x = 20, .z = 35});
  ground.run(1s);
  expect_all_at(*this, {.x = 20, .z = 26});
}

TEST_F(RootMotion, TheClipTurnsTheBody) {
  cast("sidestep");
  ground.run(200ms);
  EXPECT_NEAR(real().yaw, kQuarter / 2, 1e-6);
  EXPECT_NEAR(observed().yaw, kQuarter / 2, 0.01);

  ground.run(1s);
  expect_all_at(*this, {.x = 22, .z = 20});
  EXPECT_NEAR(real().yaw, kQuarter, 1e-6);
  EXPECT_NEAR(observed().yaw, kQuarter, 0.01);
  EXPECT_NEAR(player.client.pose(player.client.self()).yaw, kQuarter, 1e-6);
}

TEST_F(RootMotion, HasteCoversTheSameWaySooner) {
  apply("quick");
  cast("roll");
  ground.run(250ms);
  EXPECT_NEAR(real().position.z, 21, 0.01);
  EXPECT_NEAR(observed().position.z, 21, 0.03);

  ground.run(250ms);
  EXPECT_EQ(world().motion(player.id()).state, MotionState::idle);
  expect_all_at(*this, {.x = 20, .z = 24});
}

TEST_F(RootMotion, HastedAndScaledItStopsAtAWallWhenItGetsThere) {
  apply("quick");
  place({.x = 20, .z = 35});
  cast("long_roll");
  // 5 m of 8 lie half-way through the second half.
  EXPECT_THAT(world().motion(player.id()).duration, ::testing::AnyOf(374ms, 375ms));

  ground.run(1s);
  EXPECT_THAT(real().position.z, ::testing::AllOf(::testing::Lt(40), ::testing::Gt(39.95)));
  expect_all_at(*this, real().position);
}

TEST_F(RootMotion, AStunEndsItWhereItIs) {
  cast("long_roll");
  ground.run(500ms);
  ground.apply("daze", player.id());
  ground.run(1s);
  expect_all_at(*this, {.x = 20, .z = 22});
}

TEST_F(RootMotion, AReplacementBringsItsOwn) {
  apply("wounded");
  cast("roll");
  ground.run(5s);
  expect_all_at(*this, {.x = 20, .z = 21});

  cast("roll");
  ground.run(2s);
  expect_all_at(*this, {.x = 20, .z = 25});
}

TEST(ImportedRoll, MovesItsCasterAsFarAsItsAnimatorMadeItOrToAWall) {
  const std::filesystem::path source = FRAY_TEST_DATA "/animations/AnimationLibrary_Godot_Standard.gltf";
  if (!std::filesystem::exists(source)) GTEST_SKIP() << source << " is absent";

  const TempFolder folder;
  write_acting_game(folder,
                    {{"game.toml", "animation.archives = ['anim']"},
                     {"skills.toml", "[dodge]\ndash = 'Roll_RM'"},
                     {"archetypes.toml", "[dummy]\nplayer = true\nskills = ['dodge']\nanimation = 'mannequin'"}});
  anim_import::import_into(folder.path() / "anim", {.files = {source}, .id = "mannequin"});

  Stage stage{load_game(folder.path()), "dummy"};
  stage.cast("dodge");
  for (int tick = 0; tick < 10; ++tick) {
    stage.ground.tick();
    EXPECT_LT(flat_distance(stage.real().position, stage.observed().position), 0.02);
    EXPECT_EQ(stage.observer.client.playing(*stage.observer.client.find(stage.player.id())).value().action, "Roll_RM");
  }
  stage.ground.run(2s);
  expect_all_at(stage, {.x = 20, .z = 24.99});

  stage.place({.x = 20, .z = 37});
  stage.cast("dodge");
  stage.ground.run(2s);
  EXPECT_THAT(stage.real().position.z, ::testing::AllOf(::testing::Lt(40), ::testing::Gt(39.95)));
  expect_all_at(stage, stage.real().position);
}

}  // namespace
}  // namespace fray::testing
