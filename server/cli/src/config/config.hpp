// Gives settings their values from a config file, the environment and flags. What is read later wins, and a list is
// replaced whole. A value is checked even if a later one replaces it.
#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "commands.hpp"
#include "config/setting.hpp"

namespace fray::cli {

class Config {
 public:
  /// Values by the names of their settings.
  using Flags = std::map<std::string, std::vector<std::string>>;

  explicit Config(std::vector<Setting> settings) : settings_(std::move(settings)) {}

  std::span<const Setting> settings() const { return settings_; }

  /// Throws ContentError, with every key and value that is wrong.
  void read_file(const std::filesystem::path& file);
  /// An empty variable counts as none. Throws std::runtime_error, naming the one that is wrong.
  void read_environment();
  /// Throws UsageError.
  void read_flags(const Flags& flags);

  /// What would do, but is probably not what was meant.
  const std::vector<std::string>& warnings() const { return warnings_; }
  /// Every setting and where its value came from, without secrets: as a config file, or as one object.
  void print(Format format) const;

 private:
  void apply(const Setting& setting, Given given);
  void warn_of_misspelt_variables();
  /// What may be printed.
  Given shown(const Setting& setting) const;

  std::vector<Setting> settings_;
  /// By name.
  std::map<std::string, Given> given_;
  std::vector<std::string> warnings_;
};

}  // namespace fray::cli
