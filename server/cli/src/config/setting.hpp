// One setting of a shard. Its name gives its flag, its key in the config file and its variable in the environment.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace fray::cli {

struct Setting {
  /// A `path` in the config file starts from that file's folder.
  enum class Kind : std::uint8_t { toggle, number, text, path, list };

  /// For `save-every`: --save-every, save_every and FRAY_SAVE_EVERY. The game's flag is the argument GAME.
  std::string flag() const;
  std::string key() const;
  std::string variable() const;

  std::string name;
  /// What stands for its value in the help, such as ADDR.
  std::string form;
  std::string help;
  Kind kind = Kind::text;
  /// Its default, as it would be written; empty for none.
  std::string fallback;
  /// Takes its value, or each of a list's in turn. Throws std::invalid_argument, saying what would do.
  std::function<void(const std::string&)> set;
  /// For a list: empties it.
  std::function<void()> clear;
  /// For one that may hold a secret: what may be printed of a value. Its errors quote none.
  std::string (*shown)(const std::string&) = nullptr;
  /// Its heading in the help.
  std::string group;
};

/// Values as they were written, and where: a flag, a variable, or a file and line.
struct Given {
  std::vector<std::string> values;
  std::string origin;
};

}  // namespace fray::cli
