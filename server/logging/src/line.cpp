#include "line.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <ctime>
#include <optional>

#include <fmt/chrono.h>

namespace fray::logging {
namespace {

/// Of a message or a field, in bytes as given.
constexpr std::size_t kLongestText = 4096;
constexpr std::array<std::string_view, 4> kLevelColours{"36", "32", "1;33", "1;31"};

struct Character {
  char32_t code = 0;
  std::size_t size = 1;
};

/// The first of a text that is not empty, or none if that is not valid UTF-8.
std::optional<Character> first_character(std::string_view text) {
  constexpr std::array<char32_t, 5> kLeastOfSize{0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(text.front());
  const auto size = static_cast<std::size_t>(std::countl_one(lead));
  if (size == 0) return Character{lead, 1};
  if (size == 1 || size > 4 || size > text.size()) return std::nullopt;

  char32_t code = lead & (0x7fU >> size);
  for (const char each : text.substr(1, size - 1)) {
    const auto byte = static_cast<unsigned char>(each);
    if ((byte & 0xc0U) != 0x80) return std::nullopt;
    code = code << 6 | (byte & 0x3fU);
  }
  const bool valid = code >= kLeastOfSize[size] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
  return valid ? std::optional{Character{code, size}} : std::nullopt;
}

/// Controls, the other line breaks, and what reverses the text after it.
bool misleads(char32_t code) {
  return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

/// For JSON, it is what goes between a string's quotes. JSON cannot hold a stray byte, so there too one reads as \xff.
std::string escaped(std::string_view text, Format format) {
  const bool json = format == Format::json;
  std::string out;
  std::size_t at = 0;
  while (at < std::min(text.size(), kLongestText)) {
    const std::optional<Character> next = first_character(text.substr(at));
    if (!next) {
      out += fmt::format("{}x{:02x}", json ? R"(\\)" : R"(\)", static_cast<unsigned char>(text[at]));
    } else if (next->code == '\n') {
      out += R"(\n)";
    } else if (misleads(next->code)) {
      out += fmt::format(R"(\u{:04x})", static_cast<std::uint32_t>(next->code));
    } else {
      if (json && (next->code == '"' || next->code == '\\')) out += '\\';
      out += text.substr(at, next->size);
    }
    at += next ? next->size : 1;
  }
  return at < text.size() ? out + "..." : out;
}

std::string json_value(const Field& field) {
  if (const auto* text = std::get_if<std::string>(&field.value)) return '"' + escaped(*text, Format::json) + '"';

  const double number = std::get<double>(field.value);
  return std::isfinite(number) ? fmt::format("{}", number) : "null";
}

std::int64_t millisecond_of(std::chrono::system_clock::time_point time) {
  return std::chrono::floor<std::chrono::milliseconds>(time.time_since_epoch()).count() % 1000;
}

}  // namespace

std::string Line::text(bool coloured) const {
  const auto rank = static_cast<std::size_t>(level);
  const std::string name = coloured ? fmt::format("\033[{}m{}\033[m", kLevelColours[rank], kLevelNames[rank])
                                    : std::string{kLevelNames[rank]};
  return fmt::format("{:%Y-%m-%d %H:%M:%S}.{:03} {} {}\n", fmt::localtime(std::chrono::system_clock::to_time_t(time)),
                     millisecond_of(time), name, escaped(message, Format::text));
}

std::string Line::json(std::span<const Field> fields) const {
  std::string out = fmt::format(R"({{"time":"{:%Y-%m-%dT%H:%M:%S}.{:03}Z","level":"{}","message":"{}")",
                                fmt::gmtime(std::chrono::system_clock::to_time_t(time)), millisecond_of(time),
                                kLevelNames[static_cast<std::size_t>(level)], escaped(message, Format::json));

  for (auto field = fields.begin(); field != fields.end(); ++field) {
    const bool reserved = field->name == "time" || field->name == "level" || field->name == "message";
    const bool replaced = std::ranges::find(field + 1, fields.end(), field->name, &Field::name) != fields.end();
    if (!reserved && !replaced)
      out += fmt::format(R"(,"{}":{})", escaped(field->name, Format::json), json_value(*field));
  }
  return out + "}\n";
}

}  // namespace fray::logging
