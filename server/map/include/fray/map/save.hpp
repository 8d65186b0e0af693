// Writes fray's own map file, which load() reads back bit for bit.
#pragma once

#include <filesystem>

#include <fray/combat/grid_terrain.hpp>

namespace fray::map {

/// Replaces the file all at once, or leaves it as it was and throws Error.
void save(const GridMap& map, const std::filesystem::path& file);

}  // namespace fray::map
