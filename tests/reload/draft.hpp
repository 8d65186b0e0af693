// A copy of a game's folder, for a test to edit as a designer would.
#pragma once

#include <stdexcept>
#include <string>

#include <fray/content/game.hpp>

#include "support/read_file.hpp"
#include "support/temp_folder.hpp"

namespace fray::testing {

class Draft {
 public:
  /// `source` is from the top of the repository.
  explicit Draft(const std::string& source) {
    std::filesystem::copy(FRAY_SOURCE_DIR "/" + source, folder_.path(), std::filesystem::copy_options::recursive);
  }

  Game load() const { return load_game(folder_.path()); }

  std::string read(const std::string& file) const { return read_file(folder_.path() / file); }
  void write(const std::string& file, const std::string& text) const { folder_.write(file, text); }
  void append(const std::string& file, const std::string& text) const { write(file, read(file) + '\n' + text + '\n'); }
  void remove(const std::string& file) const { std::filesystem::remove(folder_.path() / file); }

  /// Replaces the first such piece.
  void edit(const std::string& file, const std::string& piece, const std::string& with) const {
    std::string text = read(file);
    const std::size_t at = text.find(piece);
    if (at == std::string::npos) throw std::logic_error(file + " does not hold " + piece);
    write(file, text.replace(at, piece.size(), with));
  }

  /// Gives a row of a TOML file these fields in place of its own, or adds it.
  void set(const std::string& file, const std::string& key, const std::string& fields) const {
    drop(file, key);
    append(file, '[' + key + "]\n" + fields);
  }
  void drop(const std::string& file, const std::string& key) const {
    std::string text = '\n' + read(file);
    const std::size_t at = text.find("\n[" + key + "]\n");
    if (at != std::string::npos) write(file, text.erase(at, text.find("\n[", at + 1) - at));
  }

 private:
  TempFolder folder_;
};

}  // namespace fray::testing
