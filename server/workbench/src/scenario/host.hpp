// The native half of a scenario's words: the `host` table, which only the prelude sees.
//
// The prelude has checked the kind of each argument, and that each entity exists.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "scenario/interpreter.hpp"
#include "scenario/rehearsal.hpp"

namespace fray::workbench {

struct Declaration {
  std::string name;
  int line = 0;
  Setting setting;
};

/// One run of a scenario's file.
struct Performance {
  Rehearsal& rehearsal;
  /// The position of the test to run; none to only list them.
  std::optional<std::size_t> chosen;
  std::vector<Declaration> tests;
  /// Of the characters that have logged out.
  std::map<std::string, Scene::Likeness> saves;
  Interpreter interpreter;
};

/// Sets the global `fray`, pushes the `host` table, and from now on hands each event to `host.note`.
void push_host(Performance& performance);

}  // namespace fray::workbench
