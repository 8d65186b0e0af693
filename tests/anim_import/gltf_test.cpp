#include <cmath>
#include <cstdint>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "sources.hpp"

namespace fray::testing {
namespace {

namespace json = boost::json;
using ::testing::HasSubstr;

const float kHalf = std::sqrt(0.5F);

/// One clip, whose buffer is a file beside it.
class Gltf {
 public:
  explicit Gltf(std::string_view nodes) {
    top = json::parse(R"({"asset": {"version": "2.0"}, "accessors": [], "bufferViews": [],
                          "images": [{"uri": "absent.png"}],
                          "animations": [{"name": "move", "channels": [], "samplers": []}]})")
              .as_object();
    top["nodes"] = json::parse(nodes);
  }

  template <class Number>
  std::size_t view(const std::vector<Number>& numbers) {
    const std::size_t size = numbers.size() * sizeof(Number);
    list("bufferViews").push_back({{"buffer", 0}, {"byteOffset", bytes.size()}, {"byteLength", size}});
    bytes.append(reinterpret_cast<const char*>(numbers.data()), size);
    return list("bufferViews").size() - 1;
  }

  Gltf& channel(int node, std::string_view path, const std::vector<float>& times, const std::vector<float>& values,
                std::string_view interpolation = "LINEAR") {
    json::object& clip = list("animations")[0].as_object();
    json::array& samplers = clip["samplers"].as_array();
    clip["channels"].as_array().push_back({{"sampler", samplers.size()}, {"target", {{"node", node}, {"path", path}}}});
    const std::size_t input = accessor(times, 1);
    samplers.push_back(
        {{"input", input}, {"output", accessor(values, path == "rotation" ? 4 : 3)}, {"interpolation", interpolation}});
    return *this;
  }

  json::array& list(std::string_view key) { return top[key].as_array(); }
  json::object& last_accessor() { return list("accessors").back().as_object(); }

  std::string text() {
    top["buffers"] = json::parse(fmt::format(R"([{{"uri": "data.bin", "byteLength": {}}}])", bytes.size()));
    return json::serialize(top);
  }

  std::string binary() {
    top["buffers"] = json::parse(fmt::format(R"([{{"byteLength": {}}}])", bytes.size()));
    std::string head = json::serialize(top);
    head.resize((head.size() + 3) / 4 * 4, ' ');
    const auto word = [](std::size_t value) { return std::string(reinterpret_cast<const char*>(&value), 4); };
    return "glTF" + word(2) + word(28 + head.size() + bytes.size()) + word(head.size()) + "JSON" + head +
           word(bytes.size()) + std::string("BIN\0", 4) + bytes;
  }

  anim_import::SourceClip read(const anim_import::ReadOptions& options = {}) {
    const TempFolder folder;
    folder.write("data.bin", bytes);
    return anim_import::read_source(folder.write("hero.gltf", text()), options).at(0);
  }

  std::string refused() {
    return refusal([&] { read(); });
  }

  json::object top;
  std::string bytes;

 private:
  std::size_t accessor(const std::vector<float>& numbers, std::size_t width) {
    const std::size_t in = view(numbers);
    list("accessors")
        .push_back({{"bufferView", in},
                    {"componentType", 5126},
                    {"count", numbers.size() / width},
                    {"type", width == 1 ? "SCALAR" : fmt::format("VEC{}", width)}});
    return list("accessors").size() - 1;
  }
};

Gltf lone_root() {
  return Gltf{R"([{"name": "root"}])"};
}

Gltf dodge() {
  return lone_root().channel(0, "translation", {0, 1}, {5, 1, 5, 7, 1, 5});
}

TEST(Gltf, DodgeToTheLeftStaysToTheLeftInTextAndBinary) {
  EXPECT_THAT(end_of(dodge().read()), at_place(2, 0, 0));
  EXPECT_THAT(end_of(read_written("HERO.GLB", dodge().binary()).at(0)), at_place(2, 0, 0));
  EXPECT_THAT(end_of(dodge().read({.unit = 0.5})), at_place(1, 0, 0));
}

TEST(Gltf, StepHoldsUntilTheMillisecondOfItsKey) {
  const Clip clip =
      lone_root().channel(0, "translation", {0, 0.1F, 1}, {0, 0, 0, 0, 0, 1, 0, 0, 3}, "STEP").read().clip;
  EXPECT_THAT(root_offset(clip, Millis{99}), at_place(0, 0, 0));
  EXPECT_THAT(root_offset(clip, Millis{100}), at_place(0, 0, 1));
  EXPECT_THAT(root_offset(clip, Millis{999}), at_place(0, 0, 1));
  EXPECT_THAT(root_offset(clip, Millis{1000}), at_place(0, 0, 3));
}

TEST(Gltf, SplineIsThinnedToWithinACentimetreAtEveryMillisecond) {
  // x = t (2 - t) and z = t^3 over two seconds. The outer tangents play no part.
  const Clip clip =
      lone_root()
          .channel(0, "translation", {0, 2}, {9, 9, 9, 0, 0, 0, 2, 0, 0, -2, 0, 12, 0, 0, 8, 9, 9, 9}, "CUBICSPLINE")
          .read()
          .clip;
  for (int at = 0; at <= 2000; ++at) {
    const double t = at / 1000.0;
    ASSERT_THAT(root_offset(clip, Millis{at}), at_place(t * (2 - t), 0, t * t * t, 0.01)) << at;
  }
  EXPECT_EQ(clip.root.back().offset, (Vec3{0, 0, 8}));
  EXPECT_LT(clip.root.size(), 40U);
}

TEST(Gltf, EndIsExactThoughTheLengthIsRounded) {
  const auto source = lone_root().channel(0, "translation", {0, 0.0104F}, {0, 0, 0, 0, 0, 4}).read();
  EXPECT_EQ(source.clip.duration, Millis{10});
  EXPECT_THAT(end_of(source), at_place(0, 0, 4));
}

TEST(Gltf, ParentsTurnAndScaleTheRootsWay) {
  Gltf file{R"([{"matrix": [2,0,0,0, 0,2,0,0, 0,0,2,0, 7,7,7,1], "children": [1]},
                {"rotation": [0.70710678, 0, 0, 0.70710678], "scale": [0.01, 0.01, 0.01], "children": [2]},
                {"name": "body"}])"};
  EXPECT_THAT(end_of(file.channel(2, "translation", {0, 1}, {0, 0, 0, 50, 100, 0}).read()), at_place(1, 0, 2));
}

TEST(Gltf, TurningParentCarriesTheRootRound) {
  Gltf file{R"([{"children": [1]}, {"name": "body"}])"};
  file.channel(0, "rotation", {0, 1}, {0, 0, 0, 1, 0, kHalf, 0, kHalf});
  const auto source = file.channel(1, "translation", {0, 1}, {0, 0, 0, 0, 0, 4}).read();

  EXPECT_EQ(source.root, "body");
  for (int at = 0; at <= 1000; ++at) {
    const double yaw = kPi / 2 * at / 1000;
    ASSERT_THAT(root_offset(source.clip, Millis{at}),
                at_place(0.004 * at * std::sin(yaw), 0, 0.004 * at * std::cos(yaw), 0.01));
    ASSERT_NEAR(root_yaw(source.clip, Millis{at}), yaw, anim_import::kYawTolerance);
  }
}

TEST(Gltf, TravellingParentAddsToTheRoot) {
  Gltf file{R"([{"children": [1]}, {"name": "body"}])"};
  file.channel(0, "translation", {0, 1}, {0, 0, 0, 1, 0, 0}).channel(1, "translation", {0, 1}, {0, 0, 0, 0, 0, 4});
  EXPECT_THAT(end_of(file.read()), at_place(1, 0, 4));
}

TEST(Gltf, MirroredParentSwapsLeftAndRight) {
  Gltf file{R"([{"scale": [-1, 1, 1], "children": [1]}, {"name": "root"}])"};
  file.channel(1, "rotation", {0, 1}, {0, 0, 0, 1, 0, kHalf, 0, kHalf});
  const auto source = file.channel(1, "translation", {0, 1}, {0, 0, 0, 1, 0, 0}).read();
  EXPECT_THAT(end_of(source), at_place(-1, 0, 0));
  EXPECT_NEAR(turn_of(source), -kPi / 2, 1e-4);
}

TEST(Gltf, CameraAndItsDollyAreNotTheRootUnlessNamed) {
  Gltf file{R"([{"name": "dolly", "children": [1]}, {"name": "eye", "camera": 0}, {"name": "body"}])"};
  file.channel(0, "translation", {0, 1}, {0, 0, 0, 90, 0, 0}).channel(1, "translation", {0, 1}, {0, 0, 0, 9, 0, 0});
  file.channel(2, "translation", {0, 1}, {0, 0, 0, 0, 0, 1});

  EXPECT_EQ(file.read().root, "body");
  EXPECT_THAT(end_of(file.read({.root = "eye"})), at_place(99, 0, 0));
  EXPECT_THAT(refusal([&] { file.read({.root = "bodi"}); }), HasSubstr(R"(no node "bodi" (did you mean "body"?))"));
}

TEST(Gltf, SparseAndNormalisedAccessorsAreRead) {
  Gltf file = lone_root().channel(0, "translation", {0, 1, 2}, std::vector<float>(9));
  const std::size_t indices = file.view(std::vector<std::uint32_t>{2});
  const std::size_t values = file.view(std::vector<float>{0, 0, 6});
  file.last_accessor().erase("bufferView");
  file.last_accessor()["sparse"] = {{"count", 1},
                                    {"indices", {{"bufferView", indices}, {"componentType", 5125}}},
                                    {"values", json::object{{"bufferView", values}}}};

  file.channel(0, "rotation", {0, 2}, std::vector<float>(8));
  const std::size_t shorts = file.view(std::vector<std::int16_t>{0, 0, 0, 32767, 0, -23170, 0, 23170});
  file.last_accessor()["bufferView"] = shorts;
  file.last_accessor()["componentType"] = 5122;
  file.last_accessor()["normalized"] = true;

  const auto source = file.read();
  EXPECT_THAT(root_offset(source.clip, Millis{1000}), at_place(0, 0, 0));
  EXPECT_THAT(end_of(source), at_place(0, 0, 6));
  EXPECT_NEAR(turn_of(source), -kPi / 2, 1e-4);
}

TEST(Gltf, FaultOfItsBufferIsNamed) {
  const TempFolder folder;
  const auto file = folder.write("hero.gltf", dodge().text());
  const auto refused = [&] { return refusal([&] { anim_import::read_source(file); }); };

  EXPECT_THAT(refused(), HasSubstr(R"(hero.gltf: its buffer "data.bin" cannot be read: No such file)"));
  folder.write("data.bin", "version https://git-lfs.github.com/spec/v1\n");
  EXPECT_THAT(refused(), HasSubstr(R"("data.bin" is a Git LFS pointer)"));
  folder.write("data.bin", "1234");
  EXPECT_THAT(refused(), HasSubstr("is cut short: it has 4 of 32 bytes"));
}

TEST(Gltf, NonsenseIsRefusedWithItsCause) {
  const auto moving = [](Gltf file, const std::vector<float>& times, float to) {
    return file.channel(0, "translation", times, {0, 0, 0, 0, 0, to}).refused();
  };
  EXPECT_THAT(moving(Gltf{R"([{"children": [1]}, {"children": [0]}])"}, {0, 1}, 1), HasSubstr("cycle"));
  EXPECT_THAT(moving(Gltf{R"([{"children": [5]}])"}, {0, 1}, 1), HasSubstr("nodes[5]"));
  EXPECT_THAT(moving(lone_root(), {0, 1}, NAN), HasSubstr(R"(in the clip "move", accessors[1] holds NaN)"));
  EXPECT_THAT(moving(lone_root(), {0, 1}, 1e30F), HasSubstr("check the unit"));
  EXPECT_THAT(moving(lone_root(), {0, 1e9F}, 1), HasSubstr("the limit is 600 s"));
  EXPECT_THAT(moving(lone_root(), {1, 0}, 1), HasSubstr("times go backward"));
  EXPECT_THAT(moving(lone_root(), {0, 1, 2}, 1), HasSubstr("2 values where its times need 3"));

  Gltf huge = dodge();
  huge.last_accessor()["count"] = 4'000'000'000;
  EXPECT_THAT(huge.refused(), HasSubstr("limit"));
  Gltf still = dodge();
  still.top.erase("animations");
  EXPECT_THAT(still.refused(), HasSubstr("holds no animation"));
}

TEST(Gltf, FileCutAnywhereIsRefused) {
  const std::string whole = dodge().binary();
  for (std::size_t size = 4; size < whole.size(); size += 13) {
    EXPECT_THAT(refusal("hero.glb", whole.substr(0, size)), HasSubstr("cut short")) << size;
  }
  EXPECT_THAT(refusal("hero.gltf", dodge().text().substr(0, 90)), HasSubstr("cut short"));
}

}  // namespace
}  // namespace fray::testing
