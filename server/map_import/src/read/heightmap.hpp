// RAW heightmaps: unsigned 16-bit samples, row by row, with no header.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "level.hpp"

namespace fray::map_import {

/// Throws map::Error.
Level read_heightmap(const std::filesystem::path& file, std::string_view bytes, const Settings& settings,
                     std::vector<std::string>& warnings);

}  // namespace fray::map_import
