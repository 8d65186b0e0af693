// What the loader needs of text encodings, all through iconv.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace fray::content {

/// How many bytes at the start of `bytes` are valid UTF-8.
std::size_t utf8_length(std::string_view bytes);

/// The first character of UTF-8 text, for a message: "'é' (U+00E9)". The number tells apart those that look alike.
std::string first_character(std::string_view text);

/// UTF-8 from UTF-16 that starts with a byte order mark; none if it is not valid.
std::optional<std::string> from_utf16(std::string_view bytes);

/// UTF-8 from GBK or GB 18030; none if it is not valid, or is more likely some other encoding.
std::optional<std::string> from_gbk(std::string_view bytes);

/// Stands for bytes whose meaning is not sure. It is U+FFFF, which Unicode keeps out of real text.
inline constexpr std::string_view kUnreadable = "\xef\xbf\xbf";

/// UTF-8 from Windows-1252 with no null byte, and with kUnreadable wherever it does not look like Western text.
std::string from_western(std::string bytes);

}  // namespace fray::content
