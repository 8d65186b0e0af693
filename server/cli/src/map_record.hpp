// What `fray map show` and `fray map import` both say of a map.
#pragma once

#include "output.hpp"

namespace fray::cli {

Record describe_map(const GridTerrain& terrain);

}  // namespace fray::cli
