#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include <zlib.h>
#include <zstd.h>

#include <fray/combat/random.hpp>

#include "map/map_files.hpp"

namespace fray::map {
namespace {

using ::testing::ElementsAre;
using Tiled = MapFiles;

/// One layer of 3 x 2. The fourth tile is flipped, and the fifth is no tile but has every flag set.
constexpr std::array<std::uint32_t, 6> kTiles{0, 1, 0, 0x80000102, 0xf0000000, 70'000};
constexpr const char* kCsv = "0,1,0,\n2147483906,4026531840,70000";
constexpr const char* kPicture = ".#./#.#";

std::string tile_bytes() {
  std::string bytes;
  for (const std::uint32_t tile : kTiles) {
    for (unsigned shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(tile >> shift);
  }
  return bytes;
}

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view three = bytes.substr(at, 3);
    unsigned bits = 0;
    for (std::size_t i = 0; i < 3; ++i) bits = bits << 8U | (i < three.size() ? three[i] & 0xffU : 0U);
    for (std::size_t i = 0; i < 4; ++i) text += i <= three.size() ? kDigits[bits >> (18 - 6 * i) & 63U] : '=';
  }
  return text;
}

std::string compress(std::string bytes, std::string_view compression) {
  if (compression.empty()) return bytes;

  std::string packed(bytes.size() + 100, '\0');
  if (compression == "zstd") {
    packed.resize(ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), 1));
    return packed;
  }
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(bytes.data()),
                  .avail_in = static_cast<uInt>(bytes.size()),
                  .next_out = reinterpret_cast<Bytef*>(packed.data()),
                  .avail_out = static_cast<uInt>(packed.size())};
  deflateInit2(&stream, 1, Z_DEFLATED, compression == "gzip" ? MAX_WBITS + 16 : MAX_WBITS, 8, Z_DEFAULT_STRATEGY);
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

std::string repeated(std::string_view text, int times) {
  std::string all;
  for (int time = 0; time < times; ++time) all += text;
  return all;
}

/// The body starts on line 3.
std::string tmx(const std::string& body, const std::string& attributes = "width='3' height='2'") {
  return "<?xml version='1.0' encoding='UTF-8'?>\n<map " + attributes + ">\n" + body + "</map>\n";
}

/// The tiles start on the layer's second line.
std::string layer(const std::string& name, const std::string& tiles, const std::string& format = "encoding='csv'") {
  return "<layer name='" + name + "'><data " + format + ">\n" + tiles + "\n</data></layer>\n";
}

std::string packed_layer(const std::string& packed, const std::string& compression) {
  return layer("Collision", base64(packed), "encoding='base64' compression='" + compression + "'");
}

/// One line.
std::string tile(int id, const std::string& name, const std::string& value) {
  return "<tile id='" + std::to_string(id) + "'><properties><property name='" + name + "' value='" + value +
         "'/></properties></tile>\n";
}

std::string tileset(const std::string& tiles) {
  return "<tileset firstgid='1'>\n" + tiles + "</tileset>\n";
}

std::string json(const std::string& layer_fields, const std::string& tilesets = "") {
  return "{\"width\": 3, \"height\": 2,\n\"tilesets\": [" + tilesets + "],\n" +
         R"("layers": [{"type": "tilelayer", "width": 3, "height": 2, )" + layer_fields + "}]}\n";
}

std::string json_walls() {
  return json(R"("name": "Collision", "data": [)" + std::string(kCsv) + "]");
}

TEST_F(Tiled, EveryPlainEncodingGivesTheSameWalls) {
  const std::string elements = "<tile/><tile gid='1'/><tile gid='0'/><tile gid='2147483906'/><tile/><tile gid='9'/>";

  EXPECT_EQ(outcome(tmx(layer("Collision", kCsv))), kPicture);
  EXPECT_EQ(outcome(tmx(layer("Collision", elements, ""))), kPicture);
  EXPECT_EQ(outcome(json_walls()), kPicture);
}

TEST_F(Tiled, EveryCompressionGivesTheSameWalls) {
  for (const std::string compression : {"", "zlib", "gzip", "zstd"}) {
    const std::string packed = compress(tile_bytes(), compression);
    const std::string fields = R"("name": "Collision", "encoding": "base64", "compression": ")" + compression +
                               R"(", "data": ")" + replaced(base64(packed), "/", "\\/") + '"';

    EXPECT_EQ(outcome(tmx(packed_layer(packed, compression))), kPicture) << compression;
    EXPECT_EQ(outcome(json(fields)), kPicture) << compression;
  }
}

TEST_F(Tiled, MapIsTheSameHoweverAnEditorSavesIt) {
  for (const std::string& text : {tmx(layer("Collision", kCsv)), json_walls()}) {
    EXPECT_EQ(outcome("\xef\xbb\xbf" + text), kPicture);
    EXPECT_EQ(outcome(replaced(text, "\n", "\r\n")), kPicture);
    EXPECT_EQ(outcome("\n" + replaced(text, "\n", " \n\n\t")), kPicture);
    EXPECT_EQ(outcome(replaced(text, "Collision", "COLLISION ")), kPicture);
    EXPECT_EQ(outcome(replaced(text, "70000", "70000,")), kPicture);
  }
  EXPECT_EQ(outcome(replaced(json_walls(), "\"name\"", "\"class\": \"ch\xe2teau\", \"name\"")), kPicture);
}

TEST_F(Tiled, NamedLayerOrGroupHoldsTheWalls) {
  const std::string text =
      tmx(layer("Collision", "1,0,0,0,0,0") + "<group name='Solid'>" + layer("Rocks", "0,1,0,0,0,0") +
          "<group name='Woods'>" + layer("Trees", "0,0,0,0,0,1") + "</group></group>" + layer("Sky", "1,1,1,1,1,1"));

  EXPECT_EQ(outcome(text), "#../...");
  EXPECT_EQ(outcome(text, {.collision_layer = "trees"}), ".../..#");
  EXPECT_EQ(outcome(text, {.collision_layer = "Solid"}), ".#./..#");
}

TEST_F(Tiled, TilePropertyMakesWallsOnEveryLayerUnlessOneIsNamed) {
  const std::string body = tileset(tile(0, "collides", "false") + tile(1, "Collides", "true") + tile(2, "deep", "1")) +
                           layer("Ground", "1,2,3,1,1,1") + layer("Roofs", "0,1,0,2147483650,0,0");
  const std::string both = tmx(body + layer("Collision", "0,0,0,0,0,1"));

  EXPECT_EQ(outcome(tmx(body)), ".#./#..");
  EXPECT_EQ(outcome(tmx(body), {.collision_property = "deep"}), "..#/...");
  EXPECT_EQ(outcome(both), ".../..#");
  EXPECT_EQ(outcome(both, {.collision_property = "collides"}), ".#./#.#");
  EXPECT_EQ(outcome(both, {.collision_layer = "Ground", .collision_property = "collides"}), ".#./...");
}

TEST_F(Tiled, JsonTilePropertiesAreReadInTheOldFormAndTheNew) {
  const std::string ground = R"("name": "Ground", "data": [5, 6, 5, 6, 0, 6])";

  EXPECT_EQ(outcome(json(ground, R"({"firstgid": 5, "tileproperties": {"1": {"collides": true}}})")), kPicture);
  EXPECT_EQ(outcome(json(ground, R"({"firstgid": 5, "tiles": [
                                      {"id": 1, "properties": [{"name": "collides", "value": true}]}]})")),
            kPicture);
}

TEST_F(Tiled, TilesetsInTheirOwnFilesAreFoundFromTheMap) {
  folder.write("sets/rock.tsx", "<tileset>" + tile(1, "collides", "true") + "</tileset>");
  folder.write("sets/tree.tsj", R"({"tiles": [{"id": 0, "properties": [{"name": "collides", "value": true}]}]})");
  const std::string sets =
      "<tileset firstgid='1' source='sets/rock.tsx'/>\n<tileset firstgid='10' source='sets\\tree.tsj'/>\n"
      "<tileset firstgid='20' source='lost.tsx'/>\n";

  EXPECT_EQ(outcome(tmx(sets + layer("Ground", "1,2,11,10,0,2"))), kPicture);
  EXPECT_EQ(outcome(tmx(sets + layer("Collision", "0,20,0,20,0,20"))), kPicture);
  EXPECT_THAT(outcome(tmx(sets + layer("Ground", "1,2,11,10,0,20"))), refused("keep:5", "\"lost.tsx\""));
}

TEST_F(Tiled, TopmostTileWithAHeightSetsTheFloorUnlessAFileDoes) {
  const std::string text = tmx(tileset(tile(0, "height", "1.5") + tile(1, "height", "-2")) + layer("Collision", kCsv) +
                               layer("Ground", "1,1,1,3,0,0") + layer("Pits", "0,2,3,0,0,0"));

  EXPECT_THAT(read(text).heights, ElementsAre(1.5, -2, 1.5, 0, 0, 0));
  EXPECT_THAT(read(text, {.heights = folder.write("h.csv", "1,2,3\n4,5,6")}).heights, ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_TRUE(read(json_walls()).heights.empty());
}

TEST_F(Tiled, HeightsAreNotHalfReadWhenATilesetIsLost) {
  const std::string sets = tileset(tile(0, "height", "1")) + "<tileset firstgid='2' source='lost.tsx'/>\n";

  EXPECT_THAT(outcome(tmx(sets + layer("Collision", kCsv))), refused("keep:6", "\"lost.tsx\""));
}

TEST_F(Tiled, InfiniteMapSpansItsChunksAndKeepsTileZeroAtTheOrigin) {
  const std::string as_xml = tmx(layer("Empty", "") + layer("Collision",
                                                            "<chunk x='-2' y='-1' width='2' height='1'>1,0</chunk>"
                                                            "<chunk x='0' y='0' width='2' height='1'>0,1</chunk>"),
                                 "width='30' height='20' infinite='1'");
  const std::string as_json = R"({"infinite": true, "layers": [{"type": "tilelayer", "name": "collision", "chunks": [
      {"x": -2, "y": -1, "width": 2, "height": 1, "data": [1, 0]},
      {"x": 0, "y": 0, "width": 2, "height": 1, "data": [0, 1]}]}]})";

  for (const std::string& text : {as_xml, as_json}) {
    const GridMap map = read(text, {.cell = 2, .origin = {100, 0, 50}});
    EXPECT_EQ(picture(map), "#.../...#");
    EXPECT_EQ(map.origin, (Vec3{96, 0, 48}));
  }
}

TEST_F(Tiled, MapWithNoSignOfWallsIsRefusedWithItsLayersListed) {
  const std::string body = layer("Ground", kCsv) + layer("Walls", kCsv);

  EXPECT_THAT(outcome(tmx(body)), refused("keep:0", R"(the tile layers are "Ground", "Walls")"));
  EXPECT_THAT(outcome(tmx(body), {.collision_layer = "Wals"}), refused("keep:0", "no layer is named \"Wals\""));
  EXPECT_THAT(outcome(tmx(body), {.collision_property = "solid"}), refused("keep:0", "the property \"solid\""));
  EXPECT_THAT(outcome(tmx(body + "<objectgroup name='Collision'/>")), refused("keep:0", "only tiles make walls"));
}

TEST_F(Tiled, MistakeInXmlNamesItsLineHoweverLinesEnd) {
  const std::string good = tmx(layer("Collision", kCsv));
  for (const char* line_end : {"\n", "\r\n", "\r"}) {
    const auto with = [&](std::string_view old_text, std::string_view new_text) {
      return outcome(replaced(replaced(good, old_text, new_text), "\n", line_end));
    };
    EXPECT_THAT(with("width='3'", "width='3px'"), refused("keep:2", "`width` of <map>"));
    EXPECT_THAT(with("height='2'", ""), refused("keep:2", "needs `height`"));
    EXPECT_THAT(with("<map", "<map orientation='hexagonal'"), refused("keep:2", "not a square grid"));
    EXPECT_THAT(with("map", "tileset"), refused("keep:2", "expected a Tiled <map>"));
    EXPECT_THAT(with("<layer", "<layer width='4'"), refused("keep:3", "reaches outside"));
    EXPECT_THAT(with("csv", "hex"), refused("keep:3", "csv or base64"));
    EXPECT_THAT(with(",70000", ""), refused("keep:3", "expected 6 tiles (3 x 2), found 5"));
    EXPECT_THAT(with("70000", "-1"), refused("keep:5", "\"-1\" is not a tile id"));
    EXPECT_THAT(with("</data>", "</date>"), refused("keep:6", "bad XML"));
  }
}

TEST_F(Tiled, MistakeInJsonNamesItsLineOrItsField) {
  const auto with = [&](std::string_view old_text, std::string_view new_text) {
    return outcome(replaced(json_walls(), old_text, new_text));
  };
  EXPECT_THAT(with("[],", "[]?"), refused("keep:2", "bad JSON"));
  EXPECT_THAT(with("70000", "1.5"), refused("keep:0", "`layers[0].data` holds"));
  EXPECT_THAT(with("\"data\"", "\"date\""), refused("keep:0", "`layers[0].data` is missing"));
  EXPECT_THAT(with("tilelayer", "tiles"), refused("keep:0", "`layers[0].type`"));
  EXPECT_THAT(with("layers", "frames"), refused("keep:0", "not a Tiled map"));
}

TEST_F(Tiled, BadPropertyNamesTheFileAndLineThatGiveIt) {
  const std::string tiles = tile(0, "collides", "true") + tile(1, "collides", "maybe") + tile(2, "height", "2 m");
  const std::string own_file = "<tileset firstgid='1' source='rock.tsx'/>";
  folder.write("rock.tsx", tileset(tiles));

  EXPECT_THAT(outcome(tmx(tileset(tiles) + layer("Ground", "1,2,0,0,0,0"))), refused("keep:5", "tile 1 must be true"));
  EXPECT_THAT(outcome(tmx(own_file + layer("Ground", "1,2,0,0,0,0"))), refused("rock.tsx:3", "not \"maybe\""));
  EXPECT_THAT(outcome(tmx(own_file + layer("Ground", "1,3,0,0,0,0"))), refused("rock.tsx:4", "not \"2 m\""));
}

TEST_F(Tiled, DamagedLayerIsRefused) {
  for (const std::string compression : {"zlib", "gzip", "zstd"}) {
    const std::string packed = compress(tile_bytes(), compression);
    const auto with = [&](const std::string& bytes) { return outcome(tmx(packed_layer(bytes, compression))); };

    EXPECT_THAT(with(packed.substr(0, packed.size() - 2)), refused("keep:3", "damaged"));
    EXPECT_THAT(with(tile_bytes()), refused("keep:3", "damaged"));
    EXPECT_THAT(with(compress(tile_bytes().substr(4), compression)), refused("keep:3", "found 5"));
  }
  EXPECT_THAT(outcome(tmx(packed_layer(tile_bytes() + "x", ""))), refused("keep:3", "25 bytes"));
  EXPECT_THAT(outcome(tmx(packed_layer(tile_bytes(), "lzma"))), refused("keep:3", "zlib, gzip or zstd"));
  EXPECT_THAT(outcome(tmx(layer("Collision", "AAAA\nA*AA", "encoding='base64'"))), refused("keep:5", "bad base64"));
}

TEST_F(Tiled, LayerThatUnpacksPastItsStatedSizeIsRefused) {
  for (const std::string compression : {"zlib", "gzip", "zstd"}) {
    const std::string packed = compress(std::string(8U << 20U, '\0'), compression);
    EXPECT_THAT(outcome(tmx(packed_layer(packed, compression))), refused("keep:3", "found more"));
  }
}

TEST_F(Tiled, VastMapIsRefusedBeforeAnyLayerIsUnpacked) {
  const std::string unread = layer("Collision", "not tiles");
  const std::string far_apart = layer("Collision",
                                      "<chunk x='-2147483648' y='0' width='1' height='1'>1</chunk>"
                                      "<chunk x='2147483647' y='0' width='1' height='1'>1</chunk>");

  EXPECT_THAT(outcome(tmx(unread, "width='2000000000' height='2000000000'")), refused("keep:2", "over the limit"));
  EXPECT_THAT(outcome(tmx(repeated(unread, 3), "width='8192' height='8192'")), refused("keep:0", "over the limit"));
  EXPECT_THAT(outcome(tmx(far_apart, "infinite='1'")), refused("keep:2", "over the limit"));
}

TEST_F(Tiled, VastJsonIsRefusedBeforeItIsParsed) {
  const auto file = folder.write("vast.json", json_walls());
  std::filesystem::resize_file(file, (32U << 20U) + 1);

  EXPECT_THAT(outcome_of(file), refused("vast.json:0", "limit of 32 MiB"));
}

TEST_F(Tiled, DeepNestingIsRefused) {
  const auto xml_groups = [](int depth) {
    return tmx(repeated("<group>", depth) + layer("Collision", kCsv) + repeated("</group>", depth));
  };
  const std::string json_groups = R"({"width": 1, "height": 1, "layers": [)" +
                                  repeated(R"({"type": "group", "layers": [)", 33) + repeated("]}", 34);

  EXPECT_EQ(outcome(xml_groups(32)), kPicture);
  EXPECT_THAT(outcome(xml_groups(100'000)), refused("keep:3", "more than 32 deep"));
  EXPECT_THAT(outcome(json_groups), refused("keep:0", "more than 32 deep"));
  EXPECT_THAT(outcome("{\"layers\": " + repeated("[", 100'000)), refused("keep:1", "more than 128 deep"));
}

TEST_F(Tiled, MangledFileGivesATerrainOrAnErrorAndNothingElse) {
  const std::string sets = tileset(tile(0, "collides", "true") + tile(1, "height", "2"));
  const std::vector<std::string> samples{tmx(sets + layer("Ground", "1,2,0,0,1,2")), json_walls(),
                                         tmx(packed_layer(compress(tile_bytes(), "zlib"), "zlib")),
                                         tmx(packed_layer(compress(tile_bytes(), "zstd"), "zstd"))};
  Random random(3);
  int refusals = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::string text = samples[trial % samples.size()];
    text.replace(random.below(text.size()), random.below(3), text.substr(random.below(text.size()), random.below(3)));
    try {
      EXPECT_GT(GridTerrain(read(text)).bounds().max.x, 0);
    } catch (const Error&) {
      ++refusals;
    }
  }
  EXPECT_GT(refusals, 500);
}

}  // namespace
}  // namespace fray::map
