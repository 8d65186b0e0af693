// Every surface of a tile, by Recast, in columns several times finer than a cell. A voxel is filled if a triangle
// touches it at all, so no wall is too thin to be found. Closed shapes stay hollow.
#pragma once

#include <cstdint>
#include <span>

#include "level.hpp"
#include "mesh.hpp"

namespace fray::map_import {

/// A voxel's height. A span's ends are rounded outward by up to this much.
inline constexpr double kVoxelHeight = 0.02;

/// A column of spans for each cell of `fine`.
Columns voxelise(const Mesh& mesh, std::span<const std::uint32_t> chosen, const Grid& fine, const Agent& agent);

}  // namespace fray::map_import
