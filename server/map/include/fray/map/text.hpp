// Words and numbers in a map file, read the same way in every locale.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fray::map {

constexpr bool is_space(char letter) {
  return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
}

std::string_view trim(std::string_view text);

/// Split at white space.
std::vector<std::string_view> words(std::string_view text);

/// Equal but for letter case and the space around them.
bool same_name(std::string_view a, std::string_view b);

/// A file's own text, made fit for a message: in quotes, short, and on one line.
std::string quote(std::string_view text);

/// None unless the whole text is one number that the type can hold.
template <typename Number>
std::optional<Number> parse(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);

  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

/// None unless the text is a number of metres within the limit on heights.
std::optional<float> parse_height(std::string_view text);

}  // namespace fray::map
