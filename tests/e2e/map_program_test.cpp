// `fray map`.
#include <numbers>
#include <string>

#include <gmock/gmock.h>

#include "program.hpp"
#include "support/read_file.hpp"

namespace fray::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;

TEST_F(Program, MapShowCountsCells) {
  const json::object result = run_json({"map", "show", map});

  EXPECT_EQ(result.at("width"), 4);
  EXPECT_EQ(result.at("height"), 3);
  EXPECT_EQ(result.at("free"), 10);
  EXPECT_EQ(result.at("blocked"), 2);
  EXPECT_THAT(run({"map", "show", map}).out, ContainsRegex("blocked +2\n"));
}

TEST_F(Program, MapPathSolvesScenariosInFileOrder) {
  const std::string file = folder.write("hook.scen", "version 1\n0 m 4 3 0 2 2 2 6\n0 m 4 3 2 0 3 1 1.41421\n");

  const json::array lengths = run_json({"map", "path", map, "--scen", file}).at("lengths").as_array();

  ASSERT_EQ(lengths.size(), 2U);
  EXPECT_NEAR(lengths[0].to_number<double>(), 6, 1e-6);
  EXPECT_NEAR(lengths[1].to_number<double>(), std::numbers::sqrt2, 1e-6);
}

TEST_F(Program, MapPathMeasuresInMetres) {
  const Arguments path{"map", "path", map, "--cell", "2", "--from", "1,0,1"};
  EXPECT_NEAR(run_json(path + Arguments{"--to", "7,0,1"}).at("length_m").to_number<double>(), 6, 1e-6);

  expect_failure(path + Arguments{"--to", "3,0,3"}, 1, "--to: x 3, z 3 is in a wall or off the map");
  folder.write("hook.map", "type octile\nheight 1\nwidth 4\nmap\n.@..\n");
  expect_failure(path + Arguments{"--to", "7,0,1"}, 1, "no path");
}

TEST_F(Program, ImportedBridgeIsDescribedDrawnAndWalkedByFloor) {
  // Ground of 20 x 20 m, and over it a deck of 8 x 4 m that nothing leads up to.
  const std::string level = folder.write("level.obj",
                                         "v -10 0 -10\nv -10 0 10\nv 10 0 10\nv 10 0 -10\nf 1 2 3 4\n"
                                         "v -8 3 -4\nv -8 3 0\nv 0 3 0\nv 0 3 -4\nf 5 6 7 8\n");
  const std::string out = folder.path() / "level.bin";
  const std::string picture = folder.path() / "level.svg";
  run_json({"map", "import", level, "--cell", "1", "--out", out});

  const json::object shown = run_json({"map", "show", out, "--svg", picture});
  EXPECT_EQ(shown.at("free"), 400);
  EXPECT_EQ(shown.at("floors"), 432);
  EXPECT_EQ(shown.at("stacked"), 32);
  EXPECT_THAT(read_file(picture), HasSubstr("floor at 3.0 m"));

  const Arguments path{"map", "path", out, "--from", "-7,3,-2"};
  EXPECT_NEAR(run_json(path + Arguments{"--to", "-1,3,-2"}).at("length_m").to_number<double>(), 6, 1e-6);
  expect_failure(path + Arguments{"--to", "-1,0,-2"}, 1, "no path");
  expect_failure({"map", "import", level, "--out", level}, 1, "would be lost");
  expect_failure({"map", "show", level}, 1, "fray map import");
}

}  // namespace
}  // namespace fray::testing
