// What a workbook's number format makes a number mean to the person who looks at it.
#pragma once

#include <string>
#include <string_view>

#include "reader/sheet/grid.hpp"

namespace fray::content {

struct NumberFormat {
  bool date = false;
  /// Shows 0.2 as 20%.
  bool percent = false;
  /// A unit that it shows after the number, as 0.0"s" does.
  std::string unit;

  /// The number with its unit, and every digit that the format hides.
  Cell show(double number) const;
};

NumberFormat built_in_format(unsigned id);
NumberFormat custom_format(std::string_view code);

}  // namespace fray::content
