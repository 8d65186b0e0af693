// The answers follow FBX's own formula for a node: T Roff Rp Rpre R Rpost^-1 Rp^-1 Soff Sp S Sp^-1.
#include "sources.hpp"

namespace fray::testing {
namespace {

using ::testing::HasSubstr;

/// A text FBX file with one clip of a second. Its nodes are numbered from 1.
class Fbx {
 public:
  static std::string vector(std::string_view name, std::string_view values) {
    return fmt::format("P: \"{}\", \"Vector3D\", \"Vector\", \"\",{}\n", name, values);
  }

  Fbx& setting(std::string_view name, std::string_view type, double value) {
    settings_ += fmt::format("P: \"{}\", \"{}\", \"\", \"\",{}\n", name, type, value);
    return *this;
  }

  Fbx& node(std::string_view name, int parent, const std::string& properties = "") {
    objects_ += fmt::format("Model: {}, \"Model::{}\", \"LimbNode\" {{\nVersion: 232\nProperties70: {{\n{}}}\n}}\n",
                            ++nodes_, name, properties);
    return link(nodes_, parent);
  }

  Fbx& link(int child, int parent) {
    connections_ += fmt::format("C: \"OO\",{},{}\n", child, parent);
    return *this;
  }

  /// From zero to `end`.
  Fbx& move(int node, std::string_view property, Vec3 end) {
    const int holder = ++last_;
    objects_ += fmt::format("AnimationCurveNode: {}, \"AnimCurveNode::T\", \"\" {{\n}}\n", holder);
    connections_ += fmt::format("C: \"OO\",{0},101\nC: \"OP\",{0},{1}, \"Lcl {2}\"\n", holder, node, property);
    for (const auto& [axis, value] : {std::pair{'X', end.x}, {'Y', end.y}, {'Z', end.z}}) {
      objects_ += fmt::format(
          "AnimationCurve: {}, \"AnimCurve::\", \"\" {{\nKeyTime: *2 {{\na: 0,46186158000\n}}\n"
          "KeyValueFloat: *2 {{\na: 0,{}\n}}\n}}\n",
          ++last_, value);
      connections_ += fmt::format("C: \"OP\",{},{}, \"d|{}\"\n", last_, holder, axis);
    }
    return *this;
  }

  std::string text() const {
    return fmt::format(R"(; FBX 7.4.0 project file
FBXHeaderExtension: {{
FBXVersion: 7400
}}
GlobalSettings: {{
Properties70: {{
P: "TimeMode", "enum", "", "",6
{}}}
}}
Objects: {{
AnimationStack: 100, "AnimStack::mixamo.com", "" {{
Properties70: {{
P: "LocalStop", "KTime", "Time", "",46186158000
}}
}}
AnimationLayer: 101, "AnimLayer::Base", "" {{
}}
{}}}
Connections: {{
C: "OO",101,100
{}}}
)",
                       settings_, objects_, connections_);
  }

  anim_import::SourceClip read(const anim_import::ReadOptions& options = {}) const {
    return read_written("dodge.fbx", text(), options).at(0);
  }

 private:
  std::string settings_;
  std::string objects_;
  std::string connections_;
  int nodes_ = 0;
  int last_ = 200;
};

Fbx fbx_dodge() {
  return Fbx{}.node("mixamorig:Hips", 0).move(1, "Translation", {200, 0, 50}).move(1, "Rotation", {0, 90, 0});
}

TEST(Fbx, DodgeToTheLeftStaysToTheLeft) {
  const auto source = fbx_dodge().read({.root = "hips"});
  EXPECT_EQ(source.name, "dodge");
  EXPECT_EQ(source.clip.duration, Millis{1000});
  EXPECT_THAT(end_of(source), at_place(2, 0, 0.5));
  EXPECT_NEAR(turn_of(source), kPi / 2, 1e-4);
}

TEST(Fbx, UnitIsTheFilesUnlessGiven) {
  const Fbx inches = fbx_dodge().setting("UnitScaleFactor", "double", 2.54);
  EXPECT_THAT(end_of(inches.read()), at_place(5.08, 0, 1.27));
  EXPECT_THAT(end_of(inches.read({.unit = 0.1})), at_place(20, 0, 5));
}

TEST(Fbx, FileWithZUpIsStoodUpright) {
  Fbx file;
  file.setting("UpAxis", "int", 2).setting("FrontAxis", "int", 1).setting("FrontAxisSign", "int", -1);
  const auto source =
      file.node("Hips", 0).move(1, "Translation", {100, -300, 200}).move(1, "Rotation", {0, 0, 90}).read();
  EXPECT_THAT(end_of(source), at_place(1, 2, 3));
  EXPECT_NEAR(turn_of(source), kPi / 2, 1e-4);
}

TEST(Fbx, PreRotationTurnsTheNodeOnceAndNotItsTranslation) {
  Fbx file;
  file.node("Hips", 0, Fbx::vector("PreRotation", "-90,0,0") + Fbx::vector("Lcl Translation", "5,90,5"));
  const auto source = file.move(1, "Translation", {0, 0, 300}).move(1, "Rotation", {0, 0, 90}).read();
  EXPECT_THAT(end_of(source), at_place(0, 0, 3));
  EXPECT_NEAR(turn_of(source), kPi / 2, 1e-4);
}

TEST(Fbx, PivotSwingsTheNodeRoundIt) {
  Fbx file;
  file.node("Hips", 0, Fbx::vector("RotationPivot", "100,0,0"));
  const auto source = file.move(1, "Translation", {0, 0, 300}).move(1, "Rotation", {0, 90, 0}).read();
  EXPECT_EQ(source.root, "Hips");
  EXPECT_THAT(end_of(source), at_place(1, 0, 4));
}

TEST(Fbx, ParentsPostRotationIsUndoneWhetherOrNotItIsAnimated) {
  Fbx file;
  file.node("Rig", 0, Fbx::vector("PostRotation", "0,30,0")).node("Hips", 1).move(2, "Translation", {0, 0, 200});
  EXPECT_THAT(end_of(file.read()), at_place(-1, 0, std::sqrt(3)));
  EXPECT_THAT(end_of(file.move(1, "Rotation", {0, 120, 0}).read()), at_place(2, 0, 0));
}

TEST(Fbx, AnimatedCameraIsNotTheRoot) {
  Fbx file;
  file.node("Camera01", 0).node("Body", 0).move(1, "Translation", {900, 0, 0}).move(2, "Translation", {0, 0, 100});
  EXPECT_EQ(file.read().root, "Body");
}

TEST(Fbx, DamageIsRefusedWithoutACrash) {
  EXPECT_THAT(refusal("a.fbx", "<html>Not found</html>"), HasSubstr("is not an FBX file"));
  EXPECT_THAT(refusal("a.fbx", fbx_dodge().text().substr(0, 600)), HasSubstr("cut short"));
  EXPECT_THAT(refusal("a.fbx", fbx_dodge().node("Spine", 1).link(1, 2).text()), HasSubstr("is damaged"));
  EXPECT_THAT(refusal("a.fbx", fbx_dodge().setting("UpAxis", "int", 2).text()), HasSubstr("three different axes"));
}

}  // namespace
}  // namespace fray::testing
