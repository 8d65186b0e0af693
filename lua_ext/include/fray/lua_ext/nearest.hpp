// Finds the name that a designer probably meant, for errors in scripts and tables alike.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace fray {

/// ` (did you mean "x"?)`, to end a message with, or nothing if no known name is near `word`.
///
/// Near is one slip for every three letters, and at least one. A slip is a letter added, dropped, changed or swapped
/// with the next; letter case is free. Of equally near names the first wins. A word of over 128 bytes gets nothing.
/// A few words that people try for fray's own, such as "health" for "max_health", are nearer than any slip.
std::string suggestion(std::string_view word, std::span<const std::string_view> known);

}  // namespace fray
