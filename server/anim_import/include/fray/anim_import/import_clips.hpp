// Imports only some of the source files' clips.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <fray/anim_import/import.hpp>

namespace fray::anim_import {

/// As import_into, for the clips that have one of these names in their files; for all if `clips` is empty. The table's
/// rows for the others are passed over. Throws Error for a name that no clip has.
std::vector<Change> import_clips(const std::filesystem::path& folder, const Import& import,
                                 const std::vector<std::string>& clips);

}  // namespace fray::anim_import
