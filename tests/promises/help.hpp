// What `fray --help` says of a subcommand.
#pragma once

#include <set>
#include <sstream>
#include <string>

#include "release.hpp"

namespace fray::testing {

struct Help {
  bool exists = false;
  /// It has subcommands of its own, as `map` does.
  bool family = false;
  /// Those that it defines, and not those that a description or an example only mentions.
  std::set<std::string> flags;
};

/// `command` is as in "map show", and empty for the program itself.
inline Help help_of(const std::string& command) {
  const Process::Outcome outcome = run(words_of(command + " --help"));
  Help help{.exists = outcome.status == 0, .family = outcome.out.find("\nSubcommands:") != std::string::npos};

  for (const std::string& line : lines_of(outcome.out)) {
    if (!line.starts_with("  -")) continue;

    std::istringstream names{words_of(line).front()};
    for (std::string flag; std::getline(names, flag, ',');) help.flags.insert(flag.substr(0, flag.find('{')));
  }
  return help;
}

}  // namespace fray::testing
