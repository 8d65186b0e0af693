#include "reader/unicode.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <system_error>

#include <fmt/core.h>
#include <iconv.h>

namespace fray::content {
namespace {

struct Converted {
  std::string text;
  /// The bytes from the first fault on.
  std::size_t unread = 0;
};

Converted convert(std::string bytes, const char* from, const char* to) {
  // No encoding is more than four times as long as another.
  Converted result{.text = std::string(bytes.size() * 4, '\0'), .unread = bytes.size()};
  char* in = bytes.data();
  char* out = result.text.data();
  std::size_t room = result.text.size();

  iconv_t converter = iconv_open(to, from);
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    throw std::system_error(errno, std::generic_category(), "iconv");
  iconv(converter, &in, &result.unread, &out, &room);
  iconv_close(converter);

  result.text.resize(result.text.size() - room);
  return result;
}

}  // namespace

std::size_t utf8_length(std::string_view bytes) {
  if (std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 0x80; })) return bytes.size();
  return bytes.size() - convert(std::string{bytes}, "UTF-8", "UTF-16LE").unread;
}

std::string first_character(std::string_view text) {
  const std::string wide = convert(std::string{text.substr(0, 4)}, "UTF-8", "UTF-32BE").text.substr(0, 4);
  std::uint32_t code = 0;
  for (const unsigned char byte : wide) code = code << 8 | byte;
  return fmt::format("'{}' (U+{:04X})", convert(wide, "UTF-32BE", "UTF-8").text, code);
}

std::optional<std::string> from_utf16(std::string_view bytes) {
  auto [text, unread] = convert(std::string{bytes}, "UTF-16", "UTF-8");
  return unread == 0 ? std::optional{std::move(text)} : std::nullopt;
}

std::optional<std::string> from_gbk(std::string_view bytes) {
  // A Western accent and the letter after it are valid GBK too, but both bytes of everyday Chinese are past 0xa0.
  int balance = 0;
  for (std::size_t at = 0; at + 1 < bytes.size(); ++at) {
    const auto lead = static_cast<unsigned char>(bytes[at]);
    if (lead < 0x80) continue;

    const auto trail = static_cast<unsigned char>(bytes[++at]);
    balance += lead > 0xa0 && trail > 0xa0 ? 1 : -2;
  }

  auto [text, unread] = convert(std::string{bytes}, "GB18030", "UTF-8");
  return unread == 0 && balance >= 0 ? std::optional{std::move(text)} : std::nullopt;
}

}  // namespace fray::content
