// The formats that hold a skeleton. Each reader throws Fault.
#pragma once

#include <filesystem>
#include <string_view>

#include "skeletal/rig.hpp"

namespace fray::anim_import {

/// Text or binary. Its buffers are looked for beside `file`.
Rig read_gltf(std::string_view bytes, const std::filesystem::path& file);

/// Text or binary.
Rig read_fbx(std::string_view bytes);

Rig read_bvh(std::string_view text);

}  // namespace fray::anim_import
