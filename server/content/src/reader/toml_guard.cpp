#include "reader/toml_guard.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "reader/unicode.hpp"

namespace fray::content {
namespace {

constexpr int kMaxSearches = 100'000;

int line_at(std::string_view text, std::size_t at) {
  return 1 + static_cast<int>(std::ranges::count(text.substr(0, at), '\n'));
}

void require_ascii(std::string_view text, std::size_t at, std::string_view rule) {
  if (at >= text.size() || static_cast<unsigned char>(text[at]) < 0x80) return;

  throw TomlFault(line_at(text, at), fmt::format("the character {} {}", first_character(text.substr(at)), rule));
}

/// The position after the string that opens at `at`; std::string_view::npos if it is left open, which the parser will
/// report.
std::size_t string_end(std::string_view text, std::size_t at) {
  const char quote = text[at];
  const std::string triple(3, quote);
  const bool multiline = text.substr(at).starts_with(triple);

  for (at += multiline ? 3 : 1; at < text.size(); ++at) {
    if (quote == '"' && text[at] == '\\') {
      ++at;
      if (multiline) require_ascii(text, text.find_first_not_of(" \t\r\n", at), "cannot come next after a backslash");
    } else if (multiline) {
      if (text.substr(at).starts_with(triple)) return text.find_first_not_of(quote, at);
    } else if (text[at] == quote) {
      return at + 1;
    } else if (text[at] == '\n') {
      break;
    }
  }
  return std::string_view::npos;
}

/// Follows the text outside strings and comments.
struct Scan {
  /// In the key or the number that is being read.
  int dots = 0;
  int searches = 0;
  int brackets = 0;
  bool in_value = false;

  void take(char each) {
    switch (each) {
      case '.': ++dots; return;
      case '[':
      case '{':
        searches += !in_value && brackets == 1 ? 1 : 0;
        ++brackets;
        break;
      case ']':
      case '}':
        searches += in_value ? 0 : dots;
        --brackets;
        break;
      case '=':
        searches += dots;
        in_value = true;
        break;
      case '\n': in_value = in_value && brackets > 0; break;
      case ',': break;
      default: return;
    }
    dots = 0;
  }
};

}  // namespace

TomlFault too_deep(int line) {
  return {line, fmt::format("nests deeper than the limit of {}", kMaxDepth)};
}

void guard_toml(std::string_view text) {
  Scan scan;
  for (std::size_t at = 0; at < text.size();) {
    if (text[at] == '"' || text[at] == '\'') {
      at = string_end(text, at);
      continue;
    }
    if (text[at] == '#') {
      at = text.find('\n', at);
      continue;
    }

    require_ascii(text, at, R"(is not ASCII, so it can only stand in a comment or between plain quotes, "like this")");
    scan.take(text[at]);
    if (scan.dots > kMaxDepth) throw too_deep(line_at(text, at));
    if (scan.searches > kMaxSearches) {
      throw TomlFault(line_at(text, at), fmt::format("has more dots in keys and [[headers]] than the limit of {}: use "
                                                     "inline tables, {{ like = \"this\" }}",
                                                     kMaxSearches));
    }
    ++at;
  }
}

}  // namespace fray::content
