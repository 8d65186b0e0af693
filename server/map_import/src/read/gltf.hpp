// glTF and GLB: the triangles of a file's default scene, where its nodes put them.
#pragma once

#include <filesystem>
#include <string_view>

#include "mesh.hpp"

namespace fray::map_import {

/// Throws map::Error.
Mesh read_gltf(const std::filesystem::path& file, std::string_view bytes);

}  // namespace fray::map_import
