// An archive on disk: a folder with `index.fray`, and in `actions/` one file for each action's data, named by its hash.
//
// Everything here throws ArchiveError, naming the file, for what is missing, damaged or of a later version.
#pragma once

#include <filesystem>
#include <string>

#include <fray/anim/archive.hpp>

namespace fray::anim {

/// Whether the folder has an index, sound or not.
bool is_archive(const std::filesystem::path& folder);

/// Makes the folder hold exactly this archive, in bytes that do not depend on the order of its lists. A reader, or a
/// crash, finds the old archive or the new one. Files that are not an archive's are left alone. Returns its index.
Index write_archive(const Archive& archive, const std::filesystem::path& folder);

Index read_index(const std::filesystem::path& folder);

struct LoadedAction {
  Directions directions;
  /// As stored and sent.
  std::string bytes;
};

LoadedAction read_action(const std::filesystem::path& folder, const Entry& entry);

/// All of it, in the index's order. For tools: a shard loads each action when it is needed.
Archive read_archive(const std::filesystem::path& folder);

}  // namespace fray::anim
