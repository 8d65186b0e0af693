// A loaded game's animations: the index of them all, what its content uses of them, and where the rest can be read.
// It does not change once its game has loaded, so any thread may read it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <string>

#include <fray/anim/archive.hpp>
#include <fray/anim/folder.hpp>

namespace fray::anim {

struct Library {
  /// An action that came with the content, and lasts as long.
  struct Resident {
    std::shared_ptr<const LoadedAction> action;
    /// What in the content asks for it.
    std::set<std::string> holders;
  };

  /// Of the game's archives and its hand-written animations together.
  Index index;
  /// Of the encoded index.
  std::uint64_t hash = 0;
  Repertoire repertoire;
  /// By hash.
  std::map<std::uint64_t, Resident> residents;
  /// The archive that has each raw id's actions, unless they are written by hand.
  std::map<std::string, std::filesystem::path> folders;

  /// Reads an action of the index, unless it is resident. Throws ArchiveError.
  std::shared_ptr<const LoadedAction> load(const Entry& entry) const;
};

}  // namespace fray::anim
