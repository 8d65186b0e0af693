#include <fray/combat/limits.hpp>

#include "flags/shared.hpp"

namespace fray::cli {
namespace {

constexpr double kMaxCoordinate = 1e6;

void add_map_options(CLI::App& command, MapOptions& options) {
  command.add_option("MAP", options.file, "An imported map, or a Tiled or MovingAI file")->required();
  command.add_option("--svg", options.svg, "Draw the map from above, into this file")->type_name("FILE");
  command.add_option("--cell", options.load.cell, "Metres for one cell")->check(between(0.01, kLargestScene));
  command.add_option("--max-step", options.load.max_step, "The greatest rise that a body walks over")
      ->check(between(0, kLargestScene));
  command.add_option("--collision-layer", options.load.collision_layer, "The Tiled layer whose tiles are walls");
  command.add_option("--collision-property", options.load.collision_property,
                     "The Tiled tile property that makes a wall");
  command.add_option("--heights", options.load.heights, "A CSV file with a height for each cell")->type_name("FILE");
}

void add_heightmap_options(CLI::App& command, map_import::Heightmap& heightmap) {
  const auto add_pair = [&](const std::string& flag, auto& pair, const std::string& parts, const std::string& help) {
    command
        .add_option_function<std::vector<double>>(
            flag, [&pair](const auto& given) { pair = {given[0], given[1]}; }, help)
        ->type_name(parts)
        ->delimiter(',')
        ->expected(2)
        ->check(between(-kMaxCoordinate, kMaxCoordinate));
  };
  add_pair("--size", heightmap.size, "WIDTH,LENGTH",
           "Heightmap: metres from edge to edge; by default 1 m between samples");
  add_pair("--range", heightmap.range, "LOW,HIGH",
           "Heightmap: metres at black and white; by default 0,600, or -256,256 with --z-up");
  command.add_option("--columns", heightmap.columns, "Heightmap: samples in a row, if it is not square")
      ->transform(whole_between(2, 1'000'000));
  command.add_flag("--big-endian", heightmap.big_endian, "Heightmap: Unity's byte order Mac");
  command.add_flag("--flip-rows", heightmap.flip_rows,
                   "Heightmap: the last row comes first, as with Unity's Flip Vertically");
}

void add_import_options(CLI::App& command, MapImportOptions& options) {
  map_import::Settings& settings = options.settings;
  command.add_option("MESH", options.file, "An OBJ, glTF or GLB mesh, or a 16-bit heightmap (.raw, .r16)")->required();
  command.add_option("--out", options.out, "The map to write; by default MESH, ending in .fmap")->type_name("FILE");
  command.add_option("--cell", settings.cell, "Metres for one cell")->check(between(0.01, kLargestScene));
  command.add_option("--height", settings.agent.height, "The agent's height, in metres")->check(between(0.2, 100));
  command.add_option("--radius", settings.agent.radius, "How far it keeps from walls")->check(between(0, 100));
  command.add_option("--step", settings.agent.step, "The highest ledge that it walks up")->check(between(0, 100));
  command.add_option("--slope", settings.agent.slope_degrees, "The steepest ground that it walks, in degrees")
      ->check(between(0, 85));
  command.add_flag("--left-handed", settings.axes.left_handed, "The file has Unity's axes, or with --z-up Unreal's");
  command.add_flag("--z-up", settings.axes.z_up, "The file has z up, not y");
  command.add_option("--unit", settings.axes.unit, "Metres for one unit: 0.01 for centimetres")
      ->check(between(1e-6, 1e6));
  command
      .add_option_function<std::vector<double>>(
          "--position", [&settings](const auto& at) { settings.axes.position = {at[0], at[1], at[2]}; },
          "Where the file's zero is in the level, in its own axes and units")
      ->type_name("X,Y,Z")
      ->delimiter(',')
      ->expected(3)
      ->check(between(-1e9, 1e9));
  command
      .add_option("--turn", settings.axes.turn_degrees,
                  "Degrees of yaw for the whole level: -90 for Unreal's glTF and OBJ")
      ->check(CLI::IsMember({-270, -180, -90, 0, 90, 180, 270}));
  command.add_flag("--flip-faces", settings.flip_faces, "Mesh: turn every face over");
  command.add_flag("--keep-sealed", settings.keep_sealed,
                   "Mesh: keep floors that are shut inside shapes with no bottom");
  add_heightmap_options(command, settings.heightmap);
}

}  // namespace

void add_map_commands(Program& program) {
  auto& options = program.keep<MapOptions>();
  auto& importing = program.keep<MapImportOptions>();
  CLI::App& map = program.add_family("map", "Import a level, describe a map, or find paths on it",
                                     "map show examples/arena/maps/arena.fmap");

  add_import_options(program.add(map, "import", "Turn a level's mesh or heightmap into a map",
                                 "map import castle.glb --cell 0.5 --out maps/castle.fmap",
                                 [&](Format format) { return import_map(importing, format); }),
                     importing);

  add_map_options(program.add(map, "show", "Describe a map, or draw it", "map show examples/arena/maps/arena.fmap",
                              [&](Format format) { return show_map(options, format); }),
                  options);

  CLI::App& path =
      program.add(map, "path", "Find one path, or solve a MovingAI scenario file",
                  "map path examples/arena/maps/arena.fmap --from 10,0,10 --to 110,0,80", [&](Format format) {
                    if (!options.scenarios.empty() || !options.from.empty()) return find_paths(options, format);
                    throw UsageError("give --scen, or --from and --to");
                  });
  add_map_options(path, options);

  const auto add_point = [&](const std::string& flag, std::vector<double>& point, const std::string& help) {
    return path.add_option(flag, point, help)
        ->type_name("X,Y,Z")
        ->delimiter(',')
        ->expected(3)
        ->default_str("")
        ->check(between(-kMaxCoordinate, kMaxCoordinate));
  };
  CLI::Option* from = add_point("--from", options.from, "Where the path starts, in metres");
  CLI::Option* to = add_point("--to", options.to, "Where it ends")->needs(from);
  from->needs(to);
  path.add_option("--scen", options.scenarios, "A MovingAI scenario file")
      ->type_name("FILE")
      ->excludes(from)
      ->excludes("--svg");
}

}  // namespace fray::cli
