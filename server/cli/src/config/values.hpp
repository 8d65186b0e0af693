// Reads the value of a flag or setting from text. Each throws std::invalid_argument, saying what would do.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>

namespace fray::cli {

inline constexpr double kMaxSeconds = 1e8;
inline constexpr std::uint64_t kMaxSeed = std::numeric_limits<std::uint64_t>::max();
/// In milliseconds.
inline constexpr std::uint64_t kMaxPause = 86'400'000;

double number_between(const std::string& text, double low, double high);
std::uint64_t whole_number_between(const std::string& text, std::uint64_t low, std::uint64_t high);
/// Its position among the choices, in any letter case.
std::size_t one_of(const std::string& text, std::span<const std::string_view> choices);
/// `true`, `yes`, `on` or `1`, and their opposites.
bool yes_or_no(const std::string& text);

}  // namespace fray::cli
