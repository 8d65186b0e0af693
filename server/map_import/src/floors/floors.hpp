// A mesh's floors and solids, found a tile at a time so that the voxels in memory do not grow with the level.
#pragma once

#include <cstddef>
#include <filesystem>

#include "level.hpp"
#include "mesh.hpp"

namespace fray::map_import {

/// The mesh is in fray's axes, and inside the grid. Throws map::Error if it is too much work.
Level find_floors(const Mesh& mesh, const Grid& grid, const Settings& settings, const std::filesystem::path& file);

/// Artists leave out the bottoms of rocks and crates, so the ground inside them looks like a room with no door. Takes
/// away those floors, and counts them.
std::size_t close_sealed_floors(Level& level);

}  // namespace fray::map_import
