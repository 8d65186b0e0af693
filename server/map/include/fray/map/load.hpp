// Reads map files: fray's own, Tiled (.tmx, .json, .tmj) and MovingAI (.map). docs/maps.md gives the rules.
#pragma once

#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <fray/combat/grid_terrain.hpp>

namespace fray::map {

/// what() is the message alone.
struct Error : std::runtime_error {
  Error(std::filesystem::path where, int at, const std::string& message)
      : std::runtime_error(message), file(std::move(where)), line(at) {}

  std::filesystem::path file;
  /// 0 if the fault is on no one line.
  int line = 0;
};

/// A file of fray's own takes only `origin`, which moves it.
struct Options {
  /// Metres for one cell or tile.
  double cell = 1;
  Vec3 origin;
  double max_step = 0.5;
  /// Tiled: the layer, or group of layers, whose tiles are walls. By default "collision". Names match in any case.
  std::optional<std::string> collision_layer;
  /// Tiled: the tile property that makes a wall. By default "collides", if there is no collision layer.
  /// With both given, the property is looked for on that layer alone.
  std::optional<std::string> collision_property;
  /// A grid of heights in metres, as CSV, with a value for each cell. A Tiled map may instead give its tiles the
  /// property "height".
  std::optional<std::filesystem::path> heights;
};

/// Throws Error.
GridMap load(const std::filesystem::path& file, const Options& options = {});

/// One line of a MovingAI scenario file.
struct Scenario {
  Cell from;
  Cell to;
  /// The shortest length that the file states, in cells.
  double length = 0;
  int line = 0;
};

/// Throws Error, also for a scenario that was made for a map of another size.
std::vector<Scenario> load_scenarios(const std::filesystem::path& file, const GridMap& map);

}  // namespace fray::map
