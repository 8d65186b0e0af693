// The getters of Field that read numbers, with or without a unit.
#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <numbers>

#include <fmt/core.h>

#include "reader/field.hpp"
#include "reader/sheet/numeral.hpp"
#include "reader/spelling.hpp"

namespace fray::content {
namespace {

/// Bare numbers short of this many milliseconds, or from this factor on, are far more often slips than meant.
constexpr Millis kShortestBareTime{50};
constexpr double kLeastDoubtfulFactor = 5;

/// Moving the point makes "12.3%" the very double that 0.123 is, which dividing would not.
double hundredth(double number) {
  const std::string digits = fmt::format("{}e-2", number);
  double moved = 0;
  const auto [end, fault] = std::from_chars(digits.data(), digits.data() + digits.size(), moved);
  return fault == std::errc{} && end == digits.data() + digits.size() ? moved : number / 100;
}

/// A number with three decimals, written with fewer or more, so that they cannot be taken for thousands.
std::string plainly_decimal(std::string text, char mark) {
  const std::size_t point = text.find(mark);
  const std::size_t end = point + 4;
  const std::size_t last = text.find_last_not_of('0', end - 1);
  if (last == end - 1) return text.insert(end, 1, '0');

  const std::size_t cut = last == point ? point : last + 1;
  return text.erase(cut, end - cut);
}

}  // namespace

/// A number with this suffix is worth `number / per * worth`.
struct Field::Unit {
  std::string_view suffix;
  double worth = 1;
  double per = 1;
};

std::optional<std::string> Field::numeral(std::string_view what) const {
  const auto found = read_numeral(value_->text);
  if (!found) return refuse(what);

  if (value_->doubtful_split) {
    error("is cut off by a comma between digits, which could also be part of one number: separate items with ; or |");
    return std::nullopt;
  }

  const char mark = found->doubtful_mark;
  if (mark == ',' || (mark == '.' && value_->decimal_commas())) {
    error(fmt::format(R"("{}" is ambiguous: write {} if its {} marks thousands, or {} if it marks decimals)",
                      value_->text, replaced(found->plain, ".", ""), mark == ',' ? "comma" : "point",
                      plainly_decimal(value_->text, mark)));
    return std::nullopt;
  }
  return found->plain;
}

std::optional<double> Field::quantity(std::span<const Unit> units, std::string_view what) const {
  if (is(Value::Kind::number) && !has_text()) return value_->number;
  if (!has_text()) return refuse(what);

  const auto written = in_sheet() ? numeral(what) : value_->text;
  if (!written) return std::nullopt;

  std::string_view text = *written;
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);

  double number = 0;
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (fault != std::errc{}) return refuse(what);

  std::string suffix;
  for (const unsigned char each : text.substr(end - text.data())) {
    if (each != ' ') suffix += static_cast<char>(std::tolower(each));
  }
  if (suffix.empty() && in_sheet()) return number;
  if (suffix.empty()) return refuse(fmt::format("{} (a bare number takes no quotes)", what));

  const auto unit = std::ranges::find(units, suffix, &Unit::suffix);
  if (unit == units.end()) return refuse(what);
  return suffix == "%" ? hundredth(number) : number / unit->per * unit->worth;
}

std::optional<double> Field::within(std::optional<double> number, Range range, std::string_view unit) const {
  // NaN fails both comparisons.
  if (!number || (*number >= range.min && *number <= range.max)) return number;
  return refuse(fmt::format("from {} to {}{}", range.min, range.max, unit));
}

std::optional<double> Field::number(Range range) const {
  return within(quantity({}, "a number"), range);
}

std::optional<std::uint32_t> Field::whole(std::uint32_t min, std::uint32_t max) const {
  const auto count = number({static_cast<double>(min), static_cast<double>(max)});
  if (!count) return std::nullopt;
  if (*count != std::floor(*count)) return refuse("a whole number");
  return static_cast<std::uint32_t>(*count);
}

std::optional<double> Field::fraction(Range range) const {
  static constexpr std::array<Unit, 1> kUnits{{{"%"}}};
  return within(quantity(kUnits, R"(a number or a percentage such as "20%")"), range);
}

std::optional<double> Field::factor(Range range) const {
  const auto read = fraction(range);
  if (!read || !is(Value::Kind::number) || *read < kLeastDoubtfulFactor) return read;

  error(fmt::format(R"(a bare {0:g} is {1:g}%: write "{0:g}%", or "{1:g}%" if you mean that)", *read, *read * 100));
  return std::nullopt;
}

std::optional<double> Field::angle(Range range) const {
  static constexpr std::array<Unit, 3> kUnits{{{"deg", std::numbers::pi, 180}, {"°", std::numbers::pi, 180}, {"rad"}}};

  const auto radians = quantity(kUnits, R"(radians or an angle such as "90deg")");
  if (!radians || (*radians >= range.min && *radians <= range.max)) return radians;

  const double degrees = 180 / std::numbers::pi;
  return refuse(fmt::format(R"(from "{:g}deg" to "{:g}deg" (a bare number is radians))", range.min * degrees,
                            range.max * degrees));
}

std::optional<Millis> Field::time(Millis min, Millis max) const {
  const auto read = clip_time(min, max);
  const bool brief = read && *read != Millis{} && std::chrono::abs(*read) < kShortestBareTime;
  if (!brief || !is(Value::Kind::number) || max <= std::chrono::seconds{1}) return read;

  error(fmt::format(R"(a bare {0} is milliseconds: write "{0}s", or "{0}ms" if you mean that)", read->count()));
  return std::nullopt;
}

std::optional<Millis> Field::clip_time(Millis min, Millis max) const {
  static constexpr std::array<Unit, 4> kUnits{{{"ms"}, {"s", 1000}, {"min", 60'000}, {"h", 3'600'000}}};

  const auto exact = quantity(kUnits, R"(milliseconds or a time such as "250ms", "1.5s" or "2min")");
  if (!exact) return std::nullopt;

  // Whoever writes 1.5 most likely means seconds, so rounding would hide a mistake.
  const double rounded = std::round(*exact);
  if (std::abs(*exact - rounded) > 1e-4) return refuse(R"(whole milliseconds (seconds are written like "1.5s"))");

  const Range range{static_cast<double>(min.count()), static_cast<double>(max.count())};
  if (!within(rounded, range, " ms")) return std::nullopt;
  return Millis{static_cast<Millis::rep>(rounded)};
}

std::optional<Vec3> Field::point(Range range) const {
  const std::size_t size = is(Value::Kind::list) ? value_->items.size() : 0;
  if (size != 2 && size != 3) return refuse("[x, z] or [x, y, z]");

  const auto axes = list(size);
  const auto x = axes.front().number(range);
  const auto y = size == 3 ? axes[1].number(range) : 0.0;
  const auto z = axes.back().number(range);
  if (!x || !y || !z) return std::nullopt;
  return Vec3{*x, *y, *z};
}

}  // namespace fray::content
