#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include <fray/map/load.hpp>

#include "heights.hpp"
#include "limits.hpp"
#include "moving_ai.hpp"
#include "source.hpp"
#include "text.hpp"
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

}  // namespace

GridMap load(const std::filesystem::path& file, const Options& options) {
  const Source source(file);
  check_options(source, options);
  GridMap map{.cell = options.cell, .origin = options.origin, .max_step = options.max_step};

  // The text tells the format more surely than the file's name does.
  const std::string_view text = trim(source.text());
  if (text.empty()) source.fail("the file is empty");
  if (text.starts_with('<')) {
    tiled::fill_cells(source, tiled::read_xml_map(source), options, map);
  } else if (text.starts_with('{')) {
    tiled::fill_cells(source, tiled::read_json_map(source), options, map);
  } else if (!same_name(text.substr(0, 4), "type")) {
    source.fail("this is neither a Tiled map (TMX or JSON) nor a MovingAI map, which starts with `type octile`");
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
