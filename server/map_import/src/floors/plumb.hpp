// What a plumb line through the middle of each cell meets. It gives exact heights, and tells the inside of a closed
// shape from the air under a bridge, neither of which voxels can.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "level.hpp"
#include "mesh.hpp"

namespace fray::map_import {

/// A number for each triangle, the same for those that are joined at their corners.
std::vector<std::uint32_t> find_shells(const Mesh& mesh);

/// Sorts a column and joins the solids that touch.
void fuse(std::vector<Solid>& column);

/// A column for each cell, from the chosen triangles. A floor here is any top that is not too steep.
Columns plumb(const Mesh& mesh, std::span<const std::uint32_t> shells, std::span<const std::uint32_t> chosen,
              const Grid& grid, const Agent& agent);

}  // namespace fray::map_import
