// Numbers as people of different countries type them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace fray::content {

struct Numeral {
  /// As std::from_chars reads it, and then its unit: "1234.5ms" for "1.234,5ms".
  std::string plain;
  /// Its value, if it has no unit.
  std::optional<double> bare;
  /// ',' or '.' where that could mark either thousands or decimals, as in 1,250. `plain` takes it for decimals.
  char doubtful_mark = 0;
  bool decimal_comma = false;
};

/// None unless `text` is one number, with or without a unit.
std::optional<Numeral> read_numeral(std::string_view text);

}  // namespace fray::content
