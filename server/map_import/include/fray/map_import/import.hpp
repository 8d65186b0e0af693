// Turns a level from an engine into a map: an OBJ or glTF collision mesh, or a 16-bit RAW heightmap. The same file and
// settings give the same map. docs/levels.md gives the rules.
#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <fray/combat/grid_terrain.hpp>

namespace fray::map_import {

/// The body that the map is made for. Lengths are in metres.
struct Agent {
  double height = 1.8;
  double radius = 0.4;
  double step = 0.5;
  double slope_degrees = 45;
};

/// How the file's coordinates differ from fray's. A model's forward, left and up are kept.
struct Axes {
  bool left_handed = false;
  bool z_up = false;
  /// Metres for one unit of a mesh, and of `position`.
  double unit = 1;
  /// Added to every point, in the file's own axes and units.
  Vec3 position;
  /// A yaw given to the whole level once it is in fray's axes. A multiple of 90.
  int turn_degrees = 0;
};

/// What a RAW file does not say of itself. Its columns run along its x, and its rows along its other level axis.
struct Heightmap {
  /// Samples in a row. By default the file is square.
  std::optional<std::size_t> columns;
  /// Metres from the first column to the last, and from the first row to the last. By default 1 m between samples.
  std::optional<std::array<double, 2>> size;
  /// Metres at the values 0 and 65,536. By default Unity's 0 to 600, or with `z_up` Unreal's -256 to 256.
  std::optional<std::array<double, 2>> range;
  bool big_endian = false;
  bool flip_rows = false;
};

struct Settings {
  /// Metres for one cell of the map.
  double cell = 0.5;
  Agent agent;
  Axes axes;
  /// Turns every face of a mesh over.
  bool flip_faces = false;
  /// Keeps the ground inside shapes that have a top and walls but no bottom.
  bool keep_sealed = false;
  Heightmap heightmap;
  /// Called with the part that is done, from 0 to 1.
  std::function<void(double)> progress;
};

struct Imported {
  GridMap map;
  /// Those that were used. None for a heightmap.
  std::size_t triangles = 0;
  /// Likely mistakes.
  std::vector<std::string> warnings;
};

/// Throws map::Error, also for a level with nowhere to stand.
Imported import_level(const std::filesystem::path& file, const Settings& settings = {});

}  // namespace fray::map_import
