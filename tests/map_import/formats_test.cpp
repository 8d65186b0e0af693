// The files that levels come in, and the one that a map is saved in.
#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>

#include <fray/content/game.hpp>
#include <fray/map/save.hpp>
#include <fray/map/source.hpp>

#include "levels.hpp"

namespace fray::map_import {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

constexpr std::string_view kSquare = "v 0 0 0\nv 0 0 8\nv 8 0 8\nv 8 0 0\n";

TEST_F(Levels, ObjAsToolsSaveItIsTheSameAsAPlainOne) {
  const GridMap plain = read("level.obj", std::string{kSquare} + "f 1 2 3\nf 1 3 4").map();
  const std::string saved =
      "\xef\xbb\xbfv 0 0 0 1 0 0\r\nmtllib gone.mtl\r\no Yard\r\n\tv\t0 0 8.0e0\r\nv +8 -0 8 # corner\r\nv 8 0 0\r\n"
      "vt 0 0\r\nvn 0 1 0\r\ng a b\r\nusemtl stone\r\ns off\r\nl 1 2\r\nf 1/1/1 2//1 \\\r\n -2/1 -1\r\nf 1 1 2\r\n";

  EXPECT_TRUE(read("level.OBJ", saved).map() == plain);
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Levels, NotchOfAnLShapedFaceHasNoFloor) {
  std::vector<Vec3> corners{{0, 0, 0}, {0, 0, 8}, {3, 0, 8}, {3, 0, 3}, {8, 0, 3}, {8, 0, 0}};
  for (std::size_t turn = 0; turn < corners.size(); ++turn) {
    std::ranges::rotate(corners, corners.begin() + 1);
    EXPECT_EQ(std::ranges::count(read(Shapes{}.face(corners), {.cell = 1}).map().blocked, GridMap::kFloor), 64 - 25);
  }
}

TEST_F(Levels, BadObjIsRefusedByLineAndNaNIsLeftOut) {
  const std::string square{kSquare};
  EXPECT_THAT(refusal("level.obj", square + "f 1 2 5"), StartsWith(R"(5: "5" is not one of the 4 vertices)"));
  EXPECT_THAT(refusal("level.obj", square + "f 1 2 -5"), StartsWith("5: "));
  EXPECT_THAT(refusal("level.obj", square + "f 1 2"), StartsWith("5: a face needs three"));
  EXPECT_THAT(refusal("level.obj", "v 0,5 0 0"), HasSubstr("decimal points"));
  EXPECT_THAT(refusal("level.obj", square), HasSubstr("no faces"));
  EXPECT_THAT(refusal("level.obj", square + "v 1e30 0 0\nf 1 2 5"), HasSubstr("stray vertex"));
  EXPECT_THAT(refusal("level.fbx", "Kaydara FBX Binary"), HasSubstr("glTF or OBJ"));

  EXPECT_TRUE(read("level.obj", square + "v nan 0 inf\nf 1 2 3 4\nf 1 2 5").ground({4, 0, 4}));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("NaN")));
}

template <typename Number>
std::string bytes_of(const std::vector<Number>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

/// A floor from (0, 0) to (4, 2) in the order of a strip, then its triangles' indexes, then two places.
std::string gltf_buffer() {
  return bytes_of<float>({0, 0, 0, 0, 0, 2, 4, 0, 0, 4, 0, 2}) + bytes_of<std::uint16_t>({0, 1, 2, 2, 1, 3}) +
         bytes_of<float>({0, 0, 0, 0, 3, 10});
}

std::string gltf_text(const std::string& rest, const std::string& primitive = R"("indices":1)",
                      const std::string& uri = R"("uri":"the%20floor.bin",)") {
  return R"({"asset":{"version":"2.0"},"buffers":[{)" + uri + R"("byteLength":84}],"images":[{"uri":"gone.png"}],
    "bufferViews":[{"buffer":0,"byteLength":48},{"buffer":0,"byteOffset":48,"byteLength":36}],
    "accessors":[{"bufferView":0,"componentType":5126,"count":4,"type":"VEC3"},
                 {"bufferView":1,"componentType":5123,"count":6,"type":"SCALAR"},
                 {"bufferView":1,"byteOffset":12,"componentType":5126,"count":2,"type":"VEC3"},
                 {"bufferView":1,"componentType":5123,"count":600,"type":"SCALAR"}],
    "meshes":[{"primitives":[{"attributes":{"POSITION":0},)" +
         primitive + "}]}]," + rest + "}";
}

constexpr const char* kOneNode = R"("nodes":[{"mesh":0}])";

TEST_F(Levels, GltfNodesPlaceTurnMirrorAndRepeatAMesh) {
  folder.write("the floor.bin", gltf_buffer());
  const GridTerrain terrain =
      read("level.gltf", gltf_text(R"("scene":1,"scenes":[{"nodes":[5]},{"nodes":[0,2,3,4]}],"nodes":[
    {"translation":[10,1,0],"rotation":[0,0.70710678,0,0.70710678],"children":[1]},
    {"mesh":0,"translation":[2,0,0],"scale":[2,1,1]},
    {"mesh":0,"translation":[0,2,0],"scale":[-1,1,1]},
    {"mesh":0,"matrix":[1,0,0,0, 0,1,0,0, 0,0,1,0, 0,-5,6,1]},
    {"mesh":0,"translation":[20,0,0],"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":2}}}},
    {"mesh":0}])"));

  // A quarter turn about y takes +x to -z.
  EXPECT_THAT(terrain.ground({11, 0, -9.5}), at_height(1));
  EXPECT_FALSE(terrain.ground({11, 0, -1}));
  EXPECT_THAT(terrain.ground({-3, 0, 1}), at_height(2));
  EXPECT_THAT(terrain.ground({3, 0, 7}), at_height(-5));
  EXPECT_THAT(terrain.ground({21, 0, 1}), at_height(0));
  EXPECT_THAT(terrain.ground({21, 0, 11}), at_height(3));
  EXPECT_FALSE(terrain.ground({3, 0, 1}));
}

TEST_F(Levels, GlbStripsAndEmbeddedBuffersAreTheSameFloor) {
  folder.write("the floor.bin", gltf_buffer());
  const GridMap plain = read("level.gltf", gltf_text(kOneNode)).map();
  EXPECT_EQ(std::ranges::count(plain.blocked, GridMap::kFloor), 8 * 4);
  EXPECT_TRUE(read("level.gltf", "\xef\xbb\xbf" + gltf_text(kOneNode, R"("mode":5)")).map() == plain);

  const std::string embedded = R"("uri":"data:application/octet-stream;base64,)"
                               R"(AAAAAAAAAAAAAAAAAAAAAAAAAAAAAABAAACAQAAAAAAAAAAAAACAQAAA)"
                               R"(AAAAAABAAAABAAIAAgABAAMAAAAAAAAAAAAAAAAAAAAAAAAAQEAAACBB",)";
  EXPECT_TRUE(read("level.gltf", gltf_text(kOneNode, R"("indices":1)", embedded)).map() == plain);

  std::string json = gltf_text(kOneNode, R"("indices":1)", "");
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const auto size = static_cast<std::uint32_t>(json.size());
  const std::string glb = "glTF" + bytes_of<std::uint32_t>({2, size + 28 + 84, size}) + "JSON" + json +
                          bytes_of<std::uint32_t>({84, 0x004e4942}) + gltf_buffer();
  EXPECT_TRUE(read("level.bytes", glb).map() == plain);
  EXPECT_THAT(refusal("level.glb", glb.substr(0, glb.size() - 9)), HasSubstr("cut short"));
}

TEST_F(Levels, BadGltfIsRefusedWithItsCause) {
  const auto refused = [&](const std::string& text) { return refusal("level.gltf", text); };
  EXPECT_THAT(refused(gltf_text(kOneNode)), HasSubstr("floor.bin"));

  folder.write("the floor.bin", gltf_buffer());
  EXPECT_THAT(refused(gltf_text(R"("extensionsRequired":["KHR_draco_mesh_compression"])")), HasSubstr("Draco"));
  EXPECT_THAT(refused(gltf_text(kOneNode, R"("indices":3)")), HasSubstr("bufferViews[1] is too short"));
  EXPECT_THAT(refused(gltf_text(R"("nodes":[{"mesh":7}])")), HasSubstr("meshes[7]"));
  EXPECT_THAT(refused(gltf_text(R"("scenes":[{"nodes":[0]}],"nodes":[{"children":[0]}])")), HasSubstr("own ancestor"));
  EXPECT_THAT(refused(gltf_text(R"("extras":)" + std::string(500, '[') + std::string(500, ']'))), HasSubstr("nested"));
}

std::string raw(int columns, int rows, const std::function<int(int, int)>& sample) {
  std::vector<std::uint16_t> samples(static_cast<std::size_t>(columns) * rows);
  for (int each = 0; each < columns * rows; ++each)
    samples[each] = static_cast<std::uint16_t>(sample(each % columns, each / columns));
  return bytes_of(samples);
}

TEST_F(Levels, UnityHeightmapRunsAlongItsXAndZ) {
  // With a height of 64 m, 1,024 is a metre. Unity's height is 0.25 x + 0.125 z, with samples 2 m apart.
  const auto sample = [](int column, int row) { return 512 * column + 256 * row; };
  Settings settings{.cell = 1, .axes = {.left_handed = true}, .heightmap = {.size = {{64, 64}}, .range = {{0, 64}}}};
  const GridTerrain terrain = read("terrain.raw", raw(33, 33, sample), settings);
  EXPECT_THAT(terrain.ground({-40.5, 0, 8.5}), at_height(40.5 * 0.25 + 8.5 * 0.125));
  EXPECT_FALSE(terrain.ground({0.5, 0, 8}));
  EXPECT_THAT(warnings, IsEmpty());

  std::string mac = raw(33, 33, [&](int column, int row) { return sample(column, 32 - row); });
  for (std::size_t at = 0; at < mac.size(); at += 2) std::swap(mac[at], mac[at + 1]);
  settings.heightmap.big_endian = true;
  settings.heightmap.flip_rows = true;
  EXPECT_TRUE(read("terrain.RAW", mac, settings).map() == terrain.map());
}

TEST_F(Levels, UnrealHeightmapIsLevelAtMidGrey) {
  // At a scale of 100, samples are 1 m apart and 128 is a metre. Unreal's x is fray's z, and its y is fray's -x.
  const std::string file = raw(21, 9, [](int column, int row) { return 32768 + 32 * column - 64 * row; });
  const Settings settings{.cell = 1,
                          .axes = {.left_handed = true, .z_up = true, .unit = 0.01, .position = {0, 0, 100}},
                          .heightmap = {.columns = 21}};

  EXPECT_THAT(read("land.r16", file, settings).ground({-6.5, 0, 18.5}), at_height(1 + 18.5 / 4 - 6.5 / 2));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("-256 to 256")));
  EXPECT_THAT(refusal("land.r16", file), HasSubstr("--columns"));
  EXPECT_THAT(refusal("land.r16", file, {.heightmap = {.columns = 20}}), HasSubstr("rows of 20"));
}

TEST_F(Levels, HillsideIsWalkedAndACliffIsNot) {
  // In metres: a slope of 0.875 up to x = 8, then level, then a cliff at x = 14.
  const std::string file =
      raw(21, 21, [](int column, int /*row*/) { return std::min(column, 8) * 896 + (column > 14 ? 3072 : 0); });
  const GridTerrain terrain =
      read("hill.raw", file, {.cell = 1, .agent = {.radius = 0.8}, .heightmap = {.range = {{0, 64}}}});

  EXPECT_TRUE(walk(terrain, {0.5, 0.44, 5}, {12.5, 7, 5}));
  EXPECT_FALSE(terrain.ground({13.5, 7, 5}));
  EXPECT_THAT(terrain.ground({18, 10, 5}), at_height(10));
  EXPECT_FALSE(walk(terrain, {12.5, 7, 5}, {18, 10, 5}));
}

TEST_F(Levels, SwappedBytesAreNoticed) {
  const std::string file = raw(33, 33, [](int column, int row) { return 37 * column + 11 * row; });

  read("hill.raw", file, {.heightmap = {.range = {{0, 1}}, .big_endian = true}});

  EXPECT_THAT(warnings, ElementsAre(HasSubstr("without --big-endian")));
}

class SavedMap : public Levels {
 protected:
  SavedMap() { map::save(keep, file); }

  std::string load_refusal(std::string_view bytes, const map::Options& options = {}) const {
    try {
      map::load(folder.write("other", bytes), options);
      return {};
    } catch (const map::Error& error) {
      return error.what();
    }
  }

  Shapes level = Shapes{}.ground().box({-2, 3, -2}, {8, 4, 2});
  GridMap keep = read(level).map();
  std::filesystem::path file = folder.path() / "maps" / "keep.tmx";
};

TEST_F(SavedMap, ComesBackTheSameUnderAnyNameAndIsTheSameEachTime) {
  EXPECT_TRUE(map::load(file) == keep);
  EXPECT_THAT(GridTerrain{map::load(file, {.origin = {100, 1, 0}})}.ground({100, 5, 0}), at_height(5));

  const std::string first = map::read_bytes(file, 1);
  map::save(read(level).map(), file);
  EXPECT_EQ(map::read_bytes(file, 1), first);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator{file.parent_path()}, {}), 1);
  EXPECT_THROW(map::save(keep, file.parent_path()), map::Error);
}

TEST_F(SavedMap, IsRefusedIfCutChangedOrLater) {
  const std::string bytes = map::read_bytes(file, 1);
  for (std::size_t at = 1; at < bytes.size(); ++at) {
    EXPECT_THAT(load_refusal(bytes.substr(0, at)), HasSubstr("cut short"));
    std::string changed = bytes;
    changed[at] ^= 4;
    EXPECT_NE(load_refusal(changed), "") << at;
  }

  std::string later = bytes;
  later[8] = 2;
  EXPECT_THAT(load_refusal(later), HasSubstr("version 2"));
  EXPECT_THAT(load_refusal(bytes + "\n"), HasSubstr("damaged"));
  EXPECT_THAT(load_refusal(bytes, {.cell = 2}), HasSubstr("takes no `map.cell`"));
}

TEST_F(SavedMap, IsSharedByTheScenesThatNameIt) {
  std::filesystem::copy(FRAY_SOURCE_DIR "/examples/starter", folder.path(), std::filesystem::copy_options::recursive);
  std::ofstream{folder.path() / "scenes.toml", std::ios::app}
      << "\n[day]\nmap = 'maps/keep.tmx'\n[night]\nmap.file = './maps/../maps/keep.tmx'\n"
         "[moved]\nmap = { file = 'maps/keep.tmx', origin = [50, 0, 0] }\n";

  const Game game = load_game(folder.path());

  const auto terrain = [&](std::string_view key) {
    return std::ranges::find(game.scenes, key, &SceneDefinition::key)->terrain;
  };
  EXPECT_TRUE(terrain("day")->map() == keep);
  EXPECT_EQ(&terrain("day")->map(), &terrain("night")->map());
  EXPECT_THAT(terrain("moved")->ground({50, 4, 0}), at_height(4));
}

}  // namespace
}  // namespace fray::map_import
