// A TOML file of settings, such as the config file of `fray serve`. It is read by the same rules as a game's tables.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace fray {

struct WrittenSetting {
  /// `other` is a table, a date, or a list that holds more than texts and numbers.
  enum class Shape : std::uint8_t { flag, number, text, list, other };

  int line = 0;
  std::string key;
  Shape shape = Shape::other;
  /// The value, or a list's items, as text.
  std::vector<std::string> values;
};

/// In the file's order. Throws ContentError, quoting no value, if it cannot be read or is not TOML.
std::vector<WrittenSetting> read_settings_file(const std::filesystem::path& file);

}  // namespace fray
