// A game's folder: which of its files and sheets hold tables, and what they say.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "reader/field.hpp"
#include "reader/problems.hpp"
#include "reader/source.hpp"

namespace fray::content {

class Folder {
 public:
  struct Table {
    Source source;
    /// None if it could not be read.
    std::optional<Value> root;
  };

  /// Parses every table, and reports those that are missing, misnamed, malformed or given twice.
  Folder(const std::filesystem::path& path, Problems& problems);
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  /// The top of a table, such as "skills". It lasts as long as the folder.
  const Field& operator[](std::string_view table) const { return tops_.at(table); }
  /// For Keys::set_hint. Empty unless the table is absent, and a workbook that might hold it is not read.
  std::string hint(std::string_view table) const;
  std::map<std::string, Game::Origin> origins() const;

 private:
  std::map<std::string_view, Table> tables_;
  std::map<std::string_view, Field> tops_;
  std::map<std::string_view, std::string> hints_;
};

/// Whether a file is a tool's own, such as an editor's or Excel's lock, or the "._" twin that macOS adds to an archive.
inline bool is_hidden(const std::filesystem::path& file) {
  const std::string name = file.filename();
  return name.starts_with('.') || name.starts_with("~$");
}

}  // namespace fray::content
