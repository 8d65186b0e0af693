// Wavefront OBJ: its vertices and faces. Materials, groups, normals, lines and curves are passed over.
#pragma once

#include <fray/map/source.hpp>

#include "mesh.hpp"

namespace fray::map_import {

/// Throws map::Error.
Mesh read_obj(const map::Source& source);

}  // namespace fray::map_import
