#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include <fray/map/limits.hpp>
#include <fray/map/load.hpp>
#include <fray/map/source.hpp>
#include <fray/map/text.hpp>

#include "heights.hpp"
#include "moving_ai.hpp"
#include "own_format.hpp"
#include "tiled/cells.hpp"
#include "tiled/document.hpp"

namespace fray::map {
namespace {

void check_options(const Source& source, const Options& options) {
  if (!(options.cell >= kMinCell && options.cell <= kMaxCell)) {
    source.fail(
        fmt::format("`map.cell` (--cell) must be from {} to {} metres, not {}", kMinCell, kMaxCell, options.cell));
  }
  if (!std::isfinite(options.max_step) || options.max_step < 0) {
    source.fail(fmt::format("`map.max_step` (--max-step) must be 0 or more metres, not {}", options.max_step));
  }
  for (const double coordinate : {options.origin.x, options.origin.y, options.origin.z}) {
    if (!(std::abs(coordinate) <= kMaxOrigin)) {
      source.fail(fmt::format("`map.origin` must be within {} metres of zero, not {}", kMaxOrigin, coordinate));
    }
  }
}

void check_place(const Source& source, const GridMap& map) {
  const double farthest = std::max(
      {-map.origin.x, -map.origin.z, map.origin.x + map.width * map.cell, map.origin.z + map.height * map.cell});
  if (farthest > kMaxCellsFromZero * map.cell) {
    source.fail(
        fmt::format("the map reaches more than {} cells from zero, where a float cannot tell them apart: move "
                    "`map.origin` nearer, or raise `map.cell` (--cell)",
                    kMaxCellsFromZero));
  }
}

/// An imported map has its own cells, step and heights. It can only be moved.
GridMap load_imported(const Source& source, const Options& options) {
  GridMap map = read_own_format(source);

  const Options usual;
  const auto refuse = [&](bool given, std::string_view option) {
    if (given) source.fail(fmt::format("an imported map takes no {}: leave it out, or import the level again", option));
  };
  refuse(options.cell != usual.cell && options.cell != map.cell, "`map.cell` (--cell)");
  refuse(options.max_step != usual.max_step, "`map.max_step` (--max-step)");
  refuse(options.collision_layer.has_value(), "`map.collision_layer` (--collision-layer)");
  refuse(options.collision_property.has_value(), "`map.collision_property` (--collision-property)");
  refuse(options.heights.has_value(), "`map.heights` (--heights)");

  map.origin = map.origin + options.origin;
  check_place(source, map);
  return map;
}

/// Refuses a level that has yet to be imported, saying so.
void check_not_a_level(const Source& source) {
  for (const std::string_view extension : {".obj", ".gltf", ".glb", ".raw", ".r16"}) {
    if (!same_name(source.file().extension().native(), extension)) continue;
    source.fail("this is a level, not a map: make a map of it with `fray map import`");
  }
}

}  // namespace

GridMap load(const std::filesystem::path& file, const Options& options) {
  const Source source(file);
  check_options(source, options);
  if (is_own_format(source)) return load_imported(source, options);
  check_not_a_level(source);

  GridMap map{.cell = options.cell, .origin = options.origin, .max_step = options.max_step};

  // The text tells the format more surely than the file's name does.
  const std::string_view text = trim(source.text());
  if (text.empty()) source.fail("the file is empty");
  if (text.starts_with('<')) {
    tiled::fill_cells(source, tiled::read_xml_map(source), options, map);
  } else if (text.starts_with('{')) {
    tiled::fill_cells(source, tiled::read_json_map(source), options, map);
  } else if (!same_name(text.substr(0, 4), "type")) {
    source.fail(
        "this is neither a Tiled map (TMX or JSON) nor a MovingAI map, which starts with `type octile`, nor one from "
        "`fray map import`");
  } else if (options.collision_layer || options.collision_property) {
    source.fail(
        "a MovingAI map has no layers or properties: leave out `map.collision_layer` (--collision-layer) and "
        "`map.collision_property` (--collision-property)");
  } else {
    read_moving_ai(source, map);
  }

  check_place(source, map);
  if (options.heights) map.heights = read_heights(Source(*options.heights), map.width, map.height);
  return map;
}

}  // namespace fray::map
