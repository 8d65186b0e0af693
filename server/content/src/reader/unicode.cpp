#include "reader/unicode.hpp"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstdint>
#include <system_error>

#include <fmt/core.h>
#include <iconv.h>

#include "reader/spelling.hpp"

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

bool is_ascii(unsigned char byte) {
  return byte < 0x80;
}

/// Whether a run of bytes past ASCII is an accent or a sign alone, or two within a word. Other scripts make longer
/// runs.
bool looks_western(std::string_view run, bool beside_letter) {
  // Windows-1252 lacks some of these, and the rest are rare marks that begin Japanese kana.
  if (run.find_first_of("\x81\x82\x83\x8d\x8f\x90\x9d") != std::string_view::npos) return false;
  if (run.size() != 2) return run.size() == 1;

  const auto lead = static_cast<unsigned char>(run[0]);
  const bool may_be_utf8 = lead >= 0xc2 && lead <= 0xdf && static_cast<unsigned char>(run[1]) < 0xc0;
  return beside_letter && !may_be_utf8;
}

}  // namespace

std::size_t utf8_length(std::string_view bytes) {
  if (std::ranges::all_of(bytes, is_ascii)) return bytes.size();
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

std::string from_western(std::string bytes) {
  const auto is_letter = [](unsigned char byte) { return std::isalpha(byte) != 0; };

  for (auto start = std::ranges::find_if_not(bytes, is_ascii); start != bytes.end();) {
    const auto end = std::find_if(start, bytes.end(), is_ascii);
    const bool beside_letter =
        (start != bytes.begin() && is_letter(start[-1])) || (end != bytes.end() && is_letter(*end));
    if (!looks_western({start, end}, beside_letter)) std::fill(start, end, '\0');
    start = std::find_if_not(end, bytes.end(), is_ascii);
  }
  return replaced(convert(std::move(bytes), "WINDOWS-1252", "UTF-8").text, std::string(1, '\0'), kUnreadable);
}

}  // namespace fray::content
