// Every way that Tiled writes a layer's tiles. Decompression never yields more than the chunk's stated size.
#pragma once

#include <vector>

#include "tiled/document.hpp"

namespace fray::map::tiled {

/// Exactly width x height tiles, row by row, without their flip flags. The chunk's size has been checked. Throws Error.
std::vector<Gid> unpack(const Source& source, const Layer& layer, const Chunk& chunk);

}  // namespace fray::map::tiled
