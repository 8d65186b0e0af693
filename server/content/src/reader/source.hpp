// Where a table is written, and how a problem points into it.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "reader/problems.hpp"

namespace fray::content {

struct Source {
  std::string file;
  /// Empty unless the file is a workbook.
  std::string sheet;

  /// `line` is a sheet's row. It and `column` count from 1, and are 0 where there is no one such.
  void report(Problems& problems, int line, int column, std::string_view message) const;
  /// `skills.csv`, or `sheet "Skills" of tables.xlsx`.
  std::string described() const;
};

/// What ends the reading of a sheet or a workbook.
struct SheetFault : std::runtime_error {
  explicit SheetFault(const std::string& message, int at_row = 0, int at_column = 0)
      : std::runtime_error(message), row(at_row), column(at_column) {}

  int row;
  int column;
};

/// "A" for 1, "AA" for 27.
std::string column_letters(int column);

}  // namespace fray::content
