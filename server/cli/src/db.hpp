// `fray db`. Its subcommands return the exit status, and throw at bad input.
#pragma once

#include <string>
#include <vector>

#include "commands.hpp"

namespace fray::cli {

struct DbOptions {
  /// Both are a folder or a URL. The second is the backup to make, or the store to restore from.
  std::string data = "fray-data";
  std::string other;
  /// None for all.
  std::vector<std::string> characters;
  bool replace = false;
};

int list_characters(const DbOptions& options, Format format);
int show_character(const DbOptions& options, Format format);
int export_characters(const DbOptions& options, Format format);
int back_up_characters(const DbOptions& options, Format format);
int restore_characters(const DbOptions& options, Format format);

}  // namespace fray::cli
