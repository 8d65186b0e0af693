// A game's folder: which of its files hold tables, and what they say.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "reader/field.hpp"
#include "reader/problems.hpp"

namespace fray::content {

class Folder {
 public:
  /// Parses every table's file, and reports those that are missing, misnamed or malformed.
  Folder(const std::filesystem::path& path, Problems& problems);

  /// The top of a table's file, such as "skills". It lasts as long as the folder.
  const Field& operator[](std::string_view table) const { return files_.at(table).top; }

 private:
  struct File {
    std::string name;
    std::optional<Value> root;
    Field top;
  };

  std::map<std::string_view, File> files_;
};

/// Whether a file is a tool's own, such as an editor's lock or the "._" twin that macOS adds to an archive.
inline bool is_hidden(const std::filesystem::path& file) {
  return file.filename().native().starts_with('.');
}

}  // namespace fray::content
