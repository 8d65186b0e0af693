// Runs a game's own tests: the Lua files in its tests/ folder. docs/testing.md is their manual.
//
// Each test has a scene and a Lua state of its own, so none can change the result of another, and the same files give
// the same results. A test reaches no file or process, and one that runs away fails alone.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <fray/content/game.hpp>

namespace fray::workbench {

/// All of its text is printable UTF-8, with no line break.
struct TestResult {
  /// From the game's folder.
  std::string file;
  /// Empty for a file that fails before any of its tests can run.
  std::string name;
  std::optional<Problem> failure;
  /// The explained combat log, with what the test printed.
  std::vector<std::string> log;
  /// It called `explain`, so its author wants to see the log.
  bool explained = false;
};

/// Runs the tests whose file or name holds `filter`, whatever the letter case, by file and then as written.
void run_scenarios(const Game& game, const std::filesystem::path& folder, std::string_view filter,
                   const std::function<void(const TestResult&)>& report);

}  // namespace fray::workbench
