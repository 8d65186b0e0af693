// The differences in how people type a word that do not change which word it is.
#pragma once

#include <string>
#include <string_view>

namespace fray::content {

/// Without white space at either end, including the no-break, zero-width and ideographic kinds.
std::string_view trimmed(std::string_view text);

std::string lower_case(std::string_view text);

/// What "Cast Time", "cast-time" and "cast_time" have in common.
std::string bare_word(std::string_view text);

/// Whether it is one or more digits and nothing else.
bool all_digits(std::string_view text);

std::string replaced(std::string_view text, std::string_view from, std::string_view to);

}  // namespace fray::content
