// What the first release left behind, and the ways that today's code is put to it.
#pragma once

#include <filesystem>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "e2e/outside.hpp"
#include "support/read_file.hpp"

namespace fray::testing {

inline const std::filesystem::path kSource = FRAY_SOURCE_DIR;
inline const std::filesystem::path kRelease = kSource / "tests/promises/0.1";
inline const std::filesystem::path kFrozenGame = kRelease / "game";

/// Their bytes, by id.
inline std::map<std::string, std::string> frozen_characters() {
  return {{"ann", read_file(kRelease / "ann.character")}, {"bob", read_file(kRelease / "bob.character")}};
}

inline std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream{text};
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

inline std::vector<std::string> words_of(const std::string& text) {
  std::vector<std::string> words;
  std::istringstream stream{text};
  for (std::string word; stream >> word;) words.push_back(word);
  return words;
}

/// Runs a line of shell in a folder. The `arguments` are its $1 and so on.
inline Process::Outcome shell(const std::filesystem::path& folder, const std::string& line, Arguments arguments) {
  arguments.insert(arguments.begin(), {"-c", "cd \"$0\" && " + line, folder});
  return Process{"/bin/sh", arguments}.wait();
}

}  // namespace fray::testing
