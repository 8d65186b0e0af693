// Public files, against the figures that are published with them: to a millisecond and a centimetre.
#include <algorithm>

#include "sources.hpp"

namespace fray::testing {
namespace {

using anim_import::SourceClip;
using ::testing::ElementsAre;

class PublicFiles : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(folder_)) GTEST_SKIP() << folder_ << " is absent";
  }

  std::vector<SourceClip> read(const char* name, const anim_import::ReadOptions& options = {}) const {
    return anim_import::read_source(folder_ / name, options);
  }

  static void expect(const SourceClip& source, std::string_view name, double seconds, std::string_view root = "",
                     Vec3 moved = {}) {
    EXPECT_EQ(source.name, name);
    EXPECT_NEAR(static_cast<double>(source.clip.duration.count()), seconds * 1000, 1) << name;
    EXPECT_EQ(source.root, root) << name;
    EXPECT_THAT(end_of(source), is_within(0.001, moved)) << name;
  }

 private:
  std::filesystem::path folder_ = FRAY_TEST_DATA "/animations";
};

TEST_F(PublicFiles, CapturedMotionGoesAsFarAsItsHips) {
  expect(read("walk.bvh").at(0), "walk", 1.0917, "Character1_Hips", {-0.01434, -0.00083, 1.35699});
  expect(read("run.bvh").at(0), "run", 0.5417, "Character1_Hips", {0.08583, 0.02225, 2.92270});
  expect(read("backflip.bvh").at(0), "backflip", 1.65, "Character1_Hips", {-0.21651, -0.00097, 0.81737});
}

TEST_F(PublicFiles, BackflipNeverTurnsItsBack) {
  const Clip clip = read("backflip.bvh").at(0).clip;
  for (const RootKey& key : clip.root) EXPECT_LT(std::abs(key.yaw), kPi / 2) << key.at.count();
}

TEST_F(PublicFiles, OnlyTwoClipsOfTheLibraryTravel) {
  const auto clips = read("AnimationLibrary_Godot_Standard.gltf");
  EXPECT_EQ(clips.size(), 46U);
  expect(clips.at(29), "Roll_RM", 1.4583, "root", {0, 0, 4.9914});
  expect(clips.at(42), "Sword_Attack_RM", 1.5, "root", {0, 0, 1.5005});
  for (const SourceClip& clip : clips) {
    if (!clip.name.ends_with("_RM")) {
      EXPECT_THAT(end_of(clip), at_place(0, 0, 0)) << clip.name;
    }
  }
}

TEST_F(PublicFiles, FoxEndsWhereItBegan) {
  const auto clips = read("Fox.glb");
  ASSERT_EQ(clips.size(), 3U);
  expect(clips[0], "Survey", 3.4167, "b_Hip_01");
  expect(clips[1], "Walk", 0.7083, "b_Hip_01");
  expect(clips[2], "Run", 1.1583, "b_Hip_01");
}

TEST_F(PublicFiles, RunnerIsFollowedAndNotTheCamera) {
  const auto clips = read("run.fbx");
  ASSERT_EQ(clips.size(), 1U);
  expect(clips[0], "run", 0.6667, "Hips", {0, 0, 3.34631});
}

TEST_F(PublicFiles, EachTagLastsOnePass) {
  const auto clips = read("countAndColours.json");
  ASSERT_EQ(clips.size(), 4U);
  expect(clips[0], "Numbers", 2);
  expect(clips[1], "Colours", 0.7);
  expect(clips[2], "NumbersDown", 2);
  expect(clips[3], "PingPong", 2);
  EXPECT_EQ(clips[1].clip.delays.size(), 7U);
  EXPECT_TRUE(clips[3].ping_pong);
}

TEST_F(PublicFiles, DanceNotifiesOnThreeFrames) {
  const SourceClip dance = read("animations-2.plist").at(0);
  expect(dance, "dance_1", 2.8);
  EXPECT_EQ(dance.clip.delays.size(), 14U);
  EXPECT_EQ(dance.loops, 2U);
  EXPECT_THAT(dance.clip.events, ElementsAre(ClipEvent{"firstframe", Millis{0}}, ClipEvent{"key1", Millis{900}},
                                             ClipEvent{"lastframe", Millis{2600}}));
}

}  // namespace
}  // namespace fray::testing
