// fray's own map file: a mark, a version, the size and checksum of what follows, and the map as clients get it.
#pragma once

#include <fray/map/load.hpp>
#include <fray/map/source.hpp>

namespace fray::map {

/// Whether it starts as one does, however damaged the rest.
bool is_own_format(const Source& source);

/// Throws Error.
GridMap read_own_format(const Source& source);

}  // namespace fray::map
