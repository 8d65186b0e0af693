// Writes map files for a test, and shows what loading them gives as text that is easy to compare.
#pragma once

#include <string>
#include <string_view>

#include <gmock/gmock.h>

#include <fray/map/load.hpp>

#include "support/temp_folder.hpp"

namespace fray::map {

/// `#` for a wall and `.` for a floor, with `/` between rows.
inline std::string picture(const GridMap& map) {
  std::string text;
  for (std::size_t cell = 0; cell < map.blocked.size(); ++cell) {
    if (cell > 0 && cell % map.width == 0) text += '/';
    text += map.blocked[cell] != 0 ? '#' : '.';
  }
  return text;
}

/// As `file:line: message`.
inline std::string describe(const Error& error) {
  return error.file.filename().string() + ":" + std::to_string(error.line) + ": " + error.what();
}

inline std::string replaced(std::string text, std::string_view old_text, std::string_view new_text) {
  for (auto at = text.find(old_text); at != std::string::npos; at = text.find(old_text, at + new_text.size())) {
    text.replace(at, old_text.size(), new_text);
  }
  return text;
}

/// Matches an error's description by its `file:line` and a part of its message.
inline ::testing::Matcher<std::string> refused(const std::string& place, const std::string& part) {
  return ::testing::AllOf(::testing::StartsWith(place + ": "), ::testing::HasSubstr(part));
}

class MapFiles : public ::testing::Test {
 protected:
  GridMap read(std::string_view text, const Options& options = {}) const {
    return load(folder.write("keep", text), options);
  }

  /// The picture of the map, or the description of its error. The file is named `keep`.
  std::string outcome(std::string_view text, const Options& options = {}) const {
    return outcome_of(folder.write("keep", text), options);
  }

  static std::string outcome_of(const std::filesystem::path& file, const Options& options = {}) {
    try {
      return picture(load(file, options));
    } catch (const Error& error) {
      return describe(error);
    }
  }

  testing::TempFolder folder;
};

}  // namespace fray::map
