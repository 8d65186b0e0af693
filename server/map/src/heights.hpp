// A grid of heights in CSV, as a script or a spreadsheet in any country saves it.
#pragma once

#include <vector>

#include <fray/map/source.hpp>

namespace fray::map {

/// Row by row. Throws Error unless there is exactly one height for each cell.
std::vector<float> read_heights(const Source& source, int width, int height);

}  // namespace fray::map
