// Finds, before toml++ 3.3 reads a text, what would crash it or keep it busy:
// - it limits the nesting of brackets but not of dotted keys, and a long enough key overflows its stack;
// - its test for white space has undefined behaviour for many characters past ASCII, such as é and °;
// - it searches a plain list for each dot in a key and each [[header]], which is quadratic.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace fray::content {

inline constexpr int kMaxDepth = 16;

struct TomlFault : std::runtime_error {
  TomlFault(int at, const std::string& message) : std::runtime_error(message), line(at) {}

  int line;
};

TomlFault too_deep(int line);

/// Throws TomlFault. `text` must be valid UTF-8.
void guard_toml(std::string_view text);

}  // namespace fray::content
