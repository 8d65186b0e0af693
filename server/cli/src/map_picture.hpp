// A map seen from above, with +x to the right and +z down. However large the map, the picture is at most 1,024 pixels
// a side.
#pragma once

#include <span>
#include <string>

#include <fray/combat/grid_terrain.hpp>

namespace fray::cli {

/// An SVG document. `path` is drawn over the map, and may be empty.
std::string draw_map(const GridMap& map, std::span<const Vec3> path);

}  // namespace fray::cli
