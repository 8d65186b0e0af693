#include <random>

#include "sources.hpp"

namespace fray::testing {
namespace {

using ::testing::HasSubstr;

const std::string kStill = "0 90 0 0 0 0";

anim_import::SourceClip read_bvh(const std::string& text, const anim_import::ReadOptions& options = {}) {
  return read_written("dodge.bvh", text, options).at(0);
}

TEST(Bvh, DodgeToTheLeftStaysToTheLeftInCentimetresUnlessTold) {
  const std::string text = bvh({kStill, "150 90 20 0 0 45"});
  EXPECT_THAT(end_of(read_bvh(text)), at_place(1.5, 0, 0.2));
  EXPECT_NEAR(turn_of(read_bvh(text)), kPi / 4, 1e-5);
  EXPECT_THAT(end_of(read_bvh(text, {.unit = 0.0254})), at_place(3.81, 0, 0.508));
  EXPECT_THAT(end_of(read_bvh(bvh({"0 0 0 0 0 0", "100 -300 200 0 0 0"}), {.up = anim_import::Up::z})),
              at_place(1, 2, 3));
}

TEST(Bvh, ChannelsCountInTheOrderWritten) {
  EXPECT_THAT(end_of(read_bvh(bvh({"0 0", "100 300"}, 1, "2 Zposition Xposition"))), at_place(3, 0, 1));

  // Lying on its face, a body that turns about y first spins on the floor. The other way round, it rolls over.
  EXPECT_NEAR(turn_of(read_bvh(bvh({"0 90", "60 90"}, 1, "2 Yrotation Xrotation"))), kPi / 3, 1e-5);
  EXPECT_NEAR(turn_of(read_bvh(bvh({"90 0", "90 60"}, 1, "2 Xrotation Yrotation"))), 0, 1e-5);
}

TEST(Bvh, SpinCountsWholeTurnsAndAFlipCountsNone) {
  std::vector<std::string> spin;
  std::vector<std::string> flip;
  for (int degrees = 0; degrees <= 720; degrees += 30) {
    spin.push_back(fmt::format("0 90 0 0 0 {}", -degrees));
    flip.push_back(fmt::format("0 90 0 {} {} 0", degrees % 360 == 0 ? 0 : 3, degrees));
  }
  EXPECT_NEAR(turn_of(read_bvh(bvh(spin, 0.05))), -4 * kPi, 1e-5);

  const Clip flipped = read_bvh(bvh(flip, 0.05)).clip;
  for (Millis at{}; at <= flipped.duration; ++at) ASSERT_NEAR(root_yaw(flipped, at), 0, 0.2) << at.count();
}

TEST(Bvh, AnyWanderingIsKeptWithinTheTolerances) {
  std::mt19937 random{7};
  std::uniform_real_distribution<double> step{-3, 3};
  std::vector<Pose> poses{{}};
  std::vector<std::string> frames{"0 0 0 0 0 0"};
  for (int frame = 0; frame < 500; ++frame) {
    const Pose next{poses.back().position + Vec3{step(random), step(random), step(random)},
                    poses.back().yaw + step(random)};
    poses.push_back(next);
    frames.push_back(fmt::format("{} {} {} 0 0 {}", next.position.x, next.position.y, next.position.z, next.yaw));
  }

  const Clip clip = read_bvh(bvh(frames, 0.01)).clip;
  for (int at = 0; at < 5000; ++at) {
    const Pose& from = poses[at / 10];
    const Pose& to = poses[at / 10 + 1];
    const double part = at % 10 / 10.0;
    ASSERT_THAT(root_offset(clip, Millis{at}),
                is_within(0.01, (from.position + (to.position - from.position) * part) * 0.01));
    ASSERT_NEAR(root_yaw(clip, Millis{at}) * 180 / kPi, std::lerp(from.yaw, to.yaw, part), 1);
  }
}

TEST(Bvh, FileAsWindowsSavesItGivesTheSameClip) {
  const std::string clean = bvh({kStill, "150 90 20 0 0 45"});
  std::string saved = "\xef\xbb\xbf";
  for (const char letter : clean) saved += letter == '\n' ? std::string{"\t\r\n\r\n"} : std::string{letter};
  EXPECT_EQ(read_bvh(saved).clip, read_bvh(clean).clip);
}

TEST(Bvh, FaultIsNamedWithItsLine) {
  const std::string whole = bvh({kStill, kStill});
  EXPECT_THAT(refusal("a.bvh", whole.substr(0, whole.size() - kStill.size() - 1)), HasSubstr("has 1 of its 2 frames"));
  EXPECT_THAT(refusal("a.bvh", whole.substr(0, 30)), HasSubstr("cut short"));
  EXPECT_THAT(refusal("a.bvh", bvh({kStill, "0 nan 0 0 0 0"})), HasSubstr(R"(line 15: "nan" is not a number)"));
  EXPECT_THAT(refusal("a.bvh", bvh({"0 0", kStill})), HasSubstr("line 14: the frame is cut short"));
  EXPECT_THAT(refusal("a.bvh", bvh({kStill}, 1, "4000000000 Xposition")), HasSubstr("number of channels"));
  EXPECT_THAT(refusal("a.bvh", bvh({kStill, kStill}, 0)), HasSubstr("frame time"));
  EXPECT_THAT(refusal("a.bvh", ""), HasSubstr("a.bvh: is empty"));
  EXPECT_THAT(refusal("a.blend", "BLENDER"), HasSubstr("export it as"));
}

}  // namespace
}  // namespace fray::testing
