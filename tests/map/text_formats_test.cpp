// The formats that are read line by line: MovingAI maps and scenarios, and heights.
#include <cmath>
#include <string>
#include <tuple>

#include "map/map_files.hpp"

namespace fray::map {
namespace {

constexpr const char* kKeep = "type octile\nheight 2\nwidth 3\nmap\n.G@\nTSW\n";

class MovingAi : public MapFiles {
 protected:
  /// A line for each scenario, or the description of the error.
  std::string scenarios(std::string_view text) const {
    try {
      std::string shown;
      for (const auto& [from, to, length, line] : load_scenarios(folder.write("keep.scen", text), read(kKeep))) {
        shown += ::testing::PrintToString(std::tuple{line, from.column, from.row, to.column, to.row, length});
      }
      return shown;
    } catch (const Error& error) {
      return describe(error);
    }
  }
};

TEST_F(MovingAi, OnlyGroundAndSwampAreFree) {
  EXPECT_EQ(outcome(kKeep), "..#/#.#");
}

TEST_F(MovingAi, OptionsPlaceAndScaleTheMap) {
  const GridTerrain terrain(read(kKeep, {.cell = 0.5, .origin = {-10, 3, 20}, .max_step = 2}));

  EXPECT_EQ(terrain.bounds().min, (Vec3{-10, 3, 20}));
  EXPECT_EQ(terrain.bounds().max, (Vec3{-8.5, 3, 21}));
  EXPECT_EQ(terrain.map().max_step, 2);
}

TEST_F(MovingAi, MapIsTheSameHoweverAnEditorSavesIt) {
  for (const std::string& text :
       {"\xef\xbb\xbf" + std::string(kKeep), replaced(kKeep, "\n", "\r\n"), replaced(kKeep, "\n", "\r"),
        replaced(kKeep, "\n", " \t\n\n"), std::string("\nType Octile\nWIDTH\t3\nHeight  2\nMap\n.G@\nTSW")}) {
    EXPECT_EQ(outcome(text), "..#/#.#") << text;
  }
}

TEST_F(MovingAi, MistakeNamesItsLine) {
  EXPECT_THAT(outcome(replaced(kKeep, "octile", "hex")), refused("keep:1", "`octile`, not \"hex\""));
  EXPECT_THAT(outcome(replaced(kKeep, "height 2", "height two")), refused("keep:2", "whole number, not \"two\""));
  EXPECT_THAT(outcome(replaced(kKeep, "width", "widht")), refused("keep:3", "\"widht 3\""));
  EXPECT_THAT(outcome(replaced(kKeep, "width 3", "width 0")), refused("keep:3", "holds no cell"));
  EXPECT_THAT(outcome(replaced(kKeep, "width 3\n", "")), refused("keep:3", "needs a `height` line and a `width`"));
  EXPECT_THAT(outcome(replaced(kKeep, "TSW", "TS")), refused("keep:6", "has 2 cells, but the width is 3"));
  EXPECT_THAT(outcome(replaced(kKeep, "TSW\n", "")), refused("keep:5", "ends after 1 rows"));
  EXPECT_THAT(outcome(replaced(kKeep, "TSW", "TSW\r\n\r\n...")), refused("keep:8", "more rows"));
}

TEST_F(MovingAi, FileThatIsNoMapIsNamedAsSuch) {
  EXPECT_THAT(outcome("\n"), refused("keep:0", "is empty"));
  EXPECT_THAT(outcome("\x89PNG\r\n"), refused("keep:0", "neither a Tiled map"));
  EXPECT_THAT(outcome("\xff\xfet"), refused("keep:0", "UTF-16"));
  EXPECT_THAT(outcome_of(folder.path() / "lost.map"), refused("lost.map:0", "cannot read"));
  EXPECT_THAT(outcome_of(folder.write("maps/keep", kKeep).parent_path()), refused("maps:0", "cannot read"));
}

TEST_F(MovingAi, BadOptionIsNamed) {
  EXPECT_THAT(outcome(kKeep, {.cell = 0}), refused("keep:0", "--cell"));
  EXPECT_THAT(outcome(kKeep, {.cell = std::nan("")}), refused("keep:0", "--cell"));
  EXPECT_THAT(outcome(kKeep, {.max_step = -1}), refused("keep:0", "--max-step"));
  EXPECT_THAT(outcome(kKeep, {.origin = {.y = 1e7}}), refused("keep:0", "`map.origin`"));
  EXPECT_THAT(outcome(kKeep, {.collision_layer = "walls"}), refused("keep:0", "has no layers"));
}

TEST_F(MovingAi, MapTooFarOutForItsCellsIsRefusedAndOneJustNearerMakesATerrain) {
  EXPECT_THAT(outcome(kKeep, {.cell = 0.01, .origin = {.x = 20'001}}), refused("keep:0", "cells from zero"));
  EXPECT_THAT(outcome(kKeep, {.cell = 0.01, .origin = {.z = -20'001}}), refused("keep:0", "cells from zero"));
  EXPECT_NO_THROW(GridTerrain(read(kKeep, {.cell = 0.01, .origin = {.x = 19'999, .z = -19'999}})));
}

TEST_F(MovingAi, VastSizeIsRefusedFromTheHeaderAlone) {
  EXPECT_THAT(outcome("type octile\nheight 8193\nwidth 8192\nmap\n"), refused("keep:3", "over the limit"));
  EXPECT_THAT(outcome("type octile\nheight 1\nwidth 65537\nmap\n"), refused("keep:3", "over the limit"));
  EXPECT_THAT(outcome("type octile\nheight 99999999999\nwidth 1\nmap\n"), refused("keep:2", "whole number"));
}

TEST_F(MovingAi, VastFileOrLineIsRefused) {
  const auto file = folder.write("vast.map", kKeep);
  std::filesystem::resize_file(file, (128U << 20U) + 1);

  EXPECT_THAT(outcome_of(file), refused("vast.map:0", "limit of 128 MiB"));
  EXPECT_THAT(outcome("type octile\n" + std::string(5U << 20U, 'x')), refused("keep:2", "limit of 4 MiB"));
}

TEST_F(MovingAi, FilesOwnTextStaysShortAndPlainInAMessage) {
  const std::string message = outcome("type \x1b[2J" + std::string(1000, 'x'));

  EXPECT_THAT(message, refused("keep:1", "\"?[2Jxxx"));
  EXPECT_LT(message.size(), 150U);
}

TEST_F(MovingAi, ScenariosComeInFileOrderWithTheirLines) {
  EXPECT_EQ(scenarios("version 1.0\r\n0\tkeep.map\t3\t2\t0\t0\t1\t1\t2\r\n\r\n7 my maps/keep.map 3 2 1 1 1 0 1.25"),
            "(2, 0, 0, 1, 1, 2)(4, 1, 1, 1, 0, 1.25)");
}

TEST_F(MovingAi, MistakeInAScenarioNamesItsLine) {
  EXPECT_THAT(scenarios("0 keep 3 2 0 0 1 1 2"), refused("keep.scen:1", "`version 1`"));
  EXPECT_THAT(scenarios("version 1\n0 keep 3 2 0 0 1 1"), refused("keep.scen:2", "found 8"));
  EXPECT_THAT(scenarios("version 1\n0 keep 2 3 0 0 1 1 2"), refused("keep.scen:2", "for a map of 2 x 3"));
  EXPECT_THAT(scenarios("version 1\n0 keep 3 2 0 0 1 2 2"), refused("keep.scen:2", "goal (1, 2) is off the map"));
  EXPECT_THAT(scenarios("version 1\n0 keep 3 2 x 0 1 1 2"), refused("keep.scen:2", "start x"));
  EXPECT_THAT(scenarios("version 1\n0 keep 3 2 0 0 1 1 nan"), refused("keep.scen:2", "the length"));
}

class Heights : public MapFiles {
 protected:
  Options with(std::string_view text) const { return {.heights = folder.write("heights.csv", text)}; }
};

TEST_F(Heights, AreTheSameHoweverASpreadsheetOrAScriptSavesThem) {
  for (const char* text : {
           "0,0.5,-1.25\n2,30,4\n",
           "\357\273\2770, 0.5, -1.25\r\n\r\n+2, 3e1, 4",
           "sep=;\n0;0,5;-1,25\n2;30;4\n",
           "0\t0,5\t-1,25\n2\t30\t4\n",
           "  0   0.5 -1.25\n  2  30     4\n",
           "\"0\",\"0,5\",\"-1,25\"\n\"2\",\"30\",\"4\"\n",
           "Heights of the keep,,,\n,,,\nA,B,C,\n0,0.5,-1.25,\n2,30,4,\n,,,\n",
       }) {
    EXPECT_THAT(read(kKeep, with(text)).heights, ::testing::ElementsAre(0, 0.5, -1.25, 2, 30, 4)) << text;
  }
}

TEST_F(Heights, CountFromTheOrigin) {
  Options options = with("0,1.5,0\n0,0,0");
  options.origin.y = 10;

  EXPECT_EQ(GridTerrain(read(kKeep, options)).ground({1.5, 0, 0.5}), 11.5);
}

TEST_F(Heights, MistakeNamesItsFileLineAndColumn) {
  EXPECT_THAT(outcome(kKeep, with("O,1,2\n3,4,5")), refused("heights.csv:1", "column 1"));
  EXPECT_THAT(outcome(kKeep, with("0,1,2\n3,,5")), refused("heights.csv:2", "column 2"));
  EXPECT_THAT(outcome(kKeep, with("0,1,2\n3,4,nan")), refused("heights.csv:2", "column 3"));
  EXPECT_THAT(outcome(kKeep, with("0,1,2\n3,4,1e7")), refused("heights.csv:2", "column 3"));
  EXPECT_THAT(outcome(kKeep, with("0,1,2\n3,4,+-5")), refused("heights.csv:2", "column 3"));
  EXPECT_THAT(outcome(kKeep, with("0;1;2\n3;4;1.200,5")), refused("heights.csv:2", "a plain number"));
  EXPECT_THAT(outcome(kKeep, with("0,1,2\n3,4")), refused("heights.csv:2", "has 2 heights"));
  EXPECT_THAT(outcome(kKeep, with("0,1,2\n3,4,5\n6,7,8")), refused("heights.csv:3", "more rows"));
  EXPECT_THAT(outcome(kKeep, with("0,1,2\n")), refused("heights.csv:0", "1 rows of heights, but the map has 2"));
}

TEST_F(Heights, CommaThatMayMarkThousandsIsNotGuessedAt) {
  EXPECT_THAT(outcome(kKeep, with("0,1,\"1,250\"\n3,4,5")), refused("heights.csv:1", "decimals or thousands"));
}

}  // namespace
}  // namespace fray::map
