#include "reader/sheet/number_format.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "reader/spelling.hpp"

namespace fray::content {

Cell NumberFormat::show(double number) const {
  // A spreadsheet keeps 15 digits, and any after them would be the product's rounding error.
  return {.text = percent ? fmt::format("{:.15g}%", number * 100) : fmt::format("{}{}", number, unit),
          .kind = date ? Cell::Kind::date : Cell::Kind::number};
}

NumberFormat built_in_format(unsigned id) {
  // ECMA-376 part 1, 18.8.30. 27 to 36 and 50 to 58 are East Asian; 67 and up are Thai.
  const auto within = [&](unsigned first, unsigned last) { return id >= first && id <= last; };
  return {.date = within(14, 22) || within(27, 36) || within(45, 47) || within(50, 58) || within(71, 81),
          .percent = within(9, 10) || within(67, 68)};
}

NumberFormat custom_format(std::string_view code) {
  static constexpr auto kUnits = std::to_array<std::string_view>({"%", "ms", "s", "min", "h", "deg", "°", "rad"});

  // Only the first section, for positive numbers, is read.
  std::string symbols;
  std::string literal;
  for (std::size_t at = 0; at < code.size() && code[at] != ';'; ++at) {
    const char each = code[at];
    if (each == '"' || each == '[') {
      const std::size_t end = std::min(code.find(each == '"' ? '"' : ']', at + 1), code.size());
      const std::string inside = lower_case(code.substr(at + 1, end - at - 1));
      if (each == '"') literal += inside;
      // [h] is elapsed time, but [Red] is a colour.
      if (each == '[' && inside.find_first_not_of("hms") == std::string::npos) symbols += inside;
      at = end;
    } else if (each == '\\') {
      literal += code.substr(++at, 1);
    } else if (each == '_' || each == '*') {
      ++at;
    } else {
      (static_cast<unsigned char>(each) < 0x80 ? symbols : literal) += each;
    }
  }

  const auto unit = trimmed(literal);
  return {.date = lower_case(symbols).find_first_of("ymdhs") != std::string::npos,
          .percent = symbols.find('%') != std::string::npos,
          .unit = std::ranges::find(kUnits, unit) != kUnits.end() ? std::string{unit} : ""};
}

}  // namespace fray::content
