// Decides which of a Tiled map's cells are walls, and how high the rest are.
#pragma once

#include <fray/map/load.hpp>

#include "tiled/document.hpp"

namespace fray::map::tiled {

/// Fills in the map's size, its walls and, unless the options name a file of them, its heights. An infinite map also
/// moves the origin, so that tile (0, 0) stays where the options put it. Throws Error.
void fill_cells(const Source& source, const Document& document, const Options& options, GridMap& map);

}  // namespace fray::map::tiled
