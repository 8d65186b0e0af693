// Maps from real games, with figures that were counted or published elsewhere.
#include <algorithm>
#include <filesystem>
#include <limits>
#include <string>

#include <gtest/gtest.h>

#include <fray/map/load.hpp>

namespace fray::map {
namespace {

class PublicMaps : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(folder)) GTEST_SKIP() << "no public maps in " << folder;
  }

  void expect_cells(const std::string& name, const Options& options, int width, int height, int blocked) const {
    SCOPED_TRACE(name);
    const GridMap map = load(folder / name, options);
    EXPECT_EQ(map.width, width);
    EXPECT_EQ(map.height, height);
    EXPECT_EQ(std::ranges::count(map.blocked, 0), width * height - blocked);
  }

  void solve(const std::string& name, std::size_t count) const {
    const GridTerrain terrain(load(folder / name));
    const auto scenarios = load_scenarios(folder / (name + ".scen"), terrain.map());
    EXPECT_EQ(scenarios.size(), count);

    for (const Scenario& scenario : scenarios) {
      SCOPED_TRACE(name + ".scen:" + std::to_string(scenario.line));
      const auto path = terrain.cell_path(scenario.from, scenario.to);
      ASSERT_TRUE(path);
      ASSERT_NEAR(path->length, scenario.length, 0.01);
      if (scenario.line % 20 == 0) walk(terrain, scenario);
    }
  }

  static void walk(const GridTerrain& terrain, const Scenario& scenario) {
    Vec3 body{.x = scenario.from.column + 0.5, .z = scenario.from.row + 0.5};
    const Vec3 goal{.x = scenario.to.column + 0.5, .z = scenario.to.row + 0.5};
    double walked = 0;
    for (const Vec3 corner : terrain.path(body, goal, std::numeric_limits<double>::infinity())) {
      walked += flat_distance(body, corner);
      body = terrain.sweep(body, corner).end;
      ASSERT_EQ(body, corner);
    }
    EXPECT_EQ(body, goal);
    EXPECT_LE(walked, scenario.length + 0.01);
  }

  std::filesystem::path folder = std::filesystem::path(FRAY_TEST_DATA) / "maps";
};

TEST_F(PublicMaps, MovingAiMapsHaveTheirKnownWalls) {
  expect_cells("arena.map", {}, 49, 49, 347);
  expect_cells("den312d.map", {}, 65, 81, 2820);
  expect_cells("lak303d.map", {}, 194, 194, 22852);
  expect_cells("brc202d.map", {}, 530, 481, 211779);
  expect_cells("AR0011SR.map", {}, 512, 512, 141686);
}

TEST_F(PublicMaps, TiledMapsHaveTheirKnownWalls) {
  expect_cells("011-3.tmx", {}, 60, 60, 3215);
  expect_cells("001-1.tmx", {}, 140, 140, 14864);
  expect_cells("sewers.tmx", {.collision_layer = "Bottom"}, 50, 50, 2500);
  expect_cells("sewers.tmx", {.collision_layer = "Top"}, 50, 50, 30);
  EXPECT_THROW(load(folder / "sewers.tmx"), Error);

  const std::string town = "tuxemon-town.json";
  expect_cells(town, {.collision_layer = "World"}, 40, 40, 700);
  expect_cells(town, {.collision_layer = "World", .collision_property = "collides"}, 40, 40, 689);
  expect_cells(town, {.collision_layer = "Below Player"}, 40, 40, 1600);
  expect_cells(town, {.collision_layer = "Above Player"}, 40, 40, 75);
  expect_cells(town, {.collision_layer = "Above Player", .collision_property = "collides"}, 40, 40, 2);
}

TEST_F(PublicMaps, EveryPathThroughTheSmallMapsIsShortest) {
  solve("arena.map", 160);
  solve("den312d.map", 320);
  solve("lak303d.map", 1060);
}

TEST_F(PublicMaps, EveryPathThroughTheWindingMapIsShortest) {
  solve("brc202d.map", 2519);
}

TEST_F(PublicMaps, EveryPathThroughTheOpenMapIsShortest) {
  solve("AR0011SR.map", 1280);
}

}  // namespace
}  // namespace fray::map
