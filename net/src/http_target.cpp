#include "http_target.hpp"

#include <algorithm>
#include <charconv>
#include <string>

namespace fray::net {
namespace {

/// Takes what precedes `separator`, and the separator, off the front of `text`.
std::string_view take_until(std::string_view& text, char separator) {
  const auto head = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), head.size() + 1));
  return head;
}

/// A plus sign stands for a space in a query, and for itself in a path.
std::optional<std::string> unescape(std::string_view text, char plus) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '%') {
      plain += text[at] == '+' ? plus : text[at];
      continue;
    }

    const auto digits = text.substr(at + 1, 2);
    std::uint8_t byte = 0;
    const auto read = std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16);
    if (read.ptr - digits.data() != 2 || byte == 0) return std::nullopt;

    plain += static_cast<char>(byte);
    at += 2;
  }
  return plain;
}

}  // namespace

std::optional<HttpRequest> read_target(std::string_view target) {
  if (!target.starts_with('/')) return std::nullopt;

  auto path = unescape(take_until(target, '?'), '+');
  if (!path) return std::nullopt;

  HttpRequest request{.path = std::move(*path)};
  while (!target.empty()) {
    auto pair = take_until(target, '&');
    auto key = unescape(take_until(pair, '='), ' ');
    auto value = unescape(pair, ' ');
    if (!key || !value) return std::nullopt;
    if (!key->empty()) request.query.emplace(std::move(*key), std::move(*value));
  }
  return request;
}

}  // namespace fray::net
