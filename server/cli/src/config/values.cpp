#include "config/values.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <stdexcept>

#include <fmt/format.h>

#include <fray/lua_ext/nearest.hpp>

namespace fray::cli {
namespace {

/// Past the end if it is none of them.
std::size_t position_among(std::string_view text, std::span<const std::string_view> words) {
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  const auto same = [&](std::string_view word) { return std::ranges::equal(word, text, {}, lower, lower); };
  return static_cast<std::size_t>(std::ranges::find_if(words, same) - words.begin());
}

}  // namespace

double number_between(const std::string& text, double low, double high) {
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  if (!text.empty() && *end == '\0' && value >= low && value <= high) return value;
  throw std::invalid_argument(fmt::format(R"("{}" is not a number from {} to {})", text, low, high));
}

std::uint64_t whole_number_between(const std::string& text, std::uint64_t low, std::uint64_t high) {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc{} && end == text.data() + text.size() && value >= low && value <= high) return value;
  throw std::invalid_argument(fmt::format(R"("{}" is not a whole number from {} to {})", text, low, high));
}

std::size_t one_of(const std::string& text, std::span<const std::string_view> choices) {
  if (const std::size_t position = position_among(text, choices); position < choices.size()) return position;
  throw std::invalid_argument(
      fmt::format(R"("{}" is not one of {}{})", text, fmt::join(choices, ", "), suggestion(text, choices)));
}

bool yes_or_no(const std::string& text) {
  constexpr std::array<std::string_view, 8> kWords{"false", "true", "no", "yes", "off", "on", "0", "1"};
  if (const std::size_t position = position_among(text, kWords); position < kWords.size()) return position % 2 == 1;
  throw std::invalid_argument(fmt::format(R"("{}" is neither true nor false)", text));
}

}  // namespace fray::cli
