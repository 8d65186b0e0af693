// The smallest game that loads, in a folder where a test replaces the files that it is about.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <gtest/gtest.h>

#include <fray/content/game.hpp>

#include "support/temp_folder.hpp"

namespace fray::testing {

using namespace std::chrono_literals;

class Content : public ::testing::Test {
 protected:
  Content();

  void write(const std::string& file, std::string_view text) const { folder.write(file, text); }
  /// Also makes a World of it, which throws if the loader has let through what combat refuses.
  Game load() const;
  /// Each as `file:line: message`; empty if the game loads.
  std::vector<std::string> problems() const;

  /// Whether the game has one problem alone, which starts with `start` and holds `part`.
  ::testing::AssertionResult only_problem(std::string_view start, std::string_view part = {}) const;

  /// A file with one thing wrong, and how its problem starts after the file's name and a colon.
  struct Mistake {
    std::string text;
    std::string_view start;
    std::string_view part;
  };
  void expect_each_alone(const std::string& file, const std::vector<Mistake>& mistakes) const;

  TempFolder folder;
};

}  // namespace fray::testing
