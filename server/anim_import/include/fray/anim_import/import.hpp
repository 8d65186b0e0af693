// Puts source files' clips into an archive, as a table says.
//
// The result depends on what the files hold, not on their order. If anything is wrong, nothing is written.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include <fray/anim/archive.hpp>
#include <fray/anim_import/source.hpp>

namespace fray::anim_import {

struct Import {
  std::vector<std::filesystem::path> files;
  /// A CSV file. Empty for none.
  std::filesystem::path table;
  /// The animation id of clips that the table gives none. Empty for the name of each one's file.
  std::string id;
  ReadOptions read;
  /// The names that the wanted clips have in their files. Empty for all. The table's rows for others are passed over.
  std::vector<std::string> clips;
  /// Whether the ids that get actions lose those that the files no longer have.
  bool prune = false;
};

struct Change {
  enum class Kind : std::uint8_t { added, replaced, unchanged, removed };

  Kind kind;
  std::string raw_id;
  std::string action;
};

/// Adds to the archive in `folder`, or makes one. Returns what became of each action concerned, in order of name.
///
/// Throws Error for a source, ContentError for the table, and anim::ArchiveError for the archive.
std::vector<Change> import_into(const std::filesystem::path& folder, const Import& import);

}  // namespace fray::anim_import
