// Maps in every format, and the levels that they are imported from. A map that is read must also serve as terrain.
#include <fray/map/load.hpp>
#include <fray/map_import/import.hpp>
#include <fray/mapcodec/codec.hpp>

#include "target.hpp"

namespace fray::fuzz {
namespace {

/// A few bytes may rightly make a map that takes minutes to check.
constexpr std::size_t kMostCellsChecked = 20'000;

void walk_across(const Terrain& terrain) {
  const Bounds bounds = terrain.bounds();
  const Vec3 from = bounds.min + (bounds.max - bounds.min) * 0.2;
  const Vec3 to = bounds.min + (bounds.max - bounds.min) * 0.8;
  terrain.gap(from);
  terrain.sweep(from, to);
  terrain.sight(from, to);
  terrain.clearance(from, to, 2);
  terrain.route(from, to, 1e6, 500);
}

void use_map(const GridMap& map) {
  if (map.blocked.size() > kMostCellsChecked) return;

  walk_across(GridTerrain{map});
  require(mapcodec::decode_map(mapcodec::encode_map(map)) == map, "a map decodes as it was encoded");
}

/// The input is the file `map`, with any tilesets and `heights.csv`.
bool feed_map(std::string_view input) {
  const Files files = unbundle(input);
  const auto folder = lay_out(files);
  map::Options options;
  if (files.contains("heights.csv")) options.heights = folder / "heights.csv";

  return unless<map::Error>([&] {
    const GridMap map = map::load(folder / "map", options);
    use_map(map);
    if (files.contains("scenarios")) map::load_scenarios(folder / "scenarios", map);
  });
}

/// Whether a map from these bytes makes sense is for GridTerrain to judge.
bool feed_encoded_map(std::string_view bytes) {
  return unless<std::invalid_argument>([&] { use_map(mapcodec::decode_map(bytes)); });
}

GridMap bridge() {
  return {.width = 3,
          .height = 3,
          .cell = 2,
          .blocked = {0, 0, 1, 2, 0, 0, 3, 0, 0},
          .heights = {0, 0.25F, 0, 1, 0.5F, 0.5F, 0, 0.75F, 1},
          .slabs = {{.cell = 4, .bottom = 3, .top = 3.5F}, {.cell = 5, .bottom = 3, .top = 4, .floor = false}}};
}

bool feed_blockers(std::string_view bytes) {
  static const GridTerrain ground{bridge()};
  return unless<std::invalid_argument>([&] { walk_across(GridTerrain{ground, mapcodec::decode_blockers(bytes)}); });
}

bool import_as(const std::string& name, std::string_view bytes) {
  struct TooLarge {};
  // Progress comes by rows: of cells for a heightmap, and of tiles for a mesh.
  const double least_progress = name.ends_with(".raw") ? 0.01 : 0.5;
  const map_import::Settings settings{.cell = 1, .progress = [&](double part) {
                                        if (part < least_progress) throw TooLarge{};
                                      }};
  bool imported = false;
  unless<TooLarge>([&] {
    imported = unless<map::Error>([&] { use_map(map_import::import_level(lay_out(name, bytes), settings).map); });
  });
  return imported;
}

Inputs blocker_seeds() {
  const Blocker gate{.key = "gate", .at = {3, 0, 3}, .size = {2, 3, 1}, .yaw = 0.5};
  return {mapcodec::encode_blockers({&gate, 1})};
}

const Target kMaps{
    "maps",
    {{"file", Form::text, feed_map, [] { return Inputs{"==> map\n" + contents("examples/arena/maps/arena.fmap")}; }},
     {"encoded", Form::fields, feed_encoded_map, [] { return Inputs{mapcodec::encode_map(bridge())}; }},
     {"blockers", Form::fields, feed_blockers, blocker_seeds},
     {"mesh", Form::text, [](std::string_view bytes) { return import_as("level", bytes); }},
     {"heightmap", Form::bytes, [](std::string_view bytes) { return import_as("level.raw", bytes); },
      [] { return Inputs{std::string(50, '\1')}; }}}};

}  // namespace
}  // namespace fray::fuzz
