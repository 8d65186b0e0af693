// What one cell says. A cell has no type, so its value takes the likeliest kind and keeps its text, which lets a
// Field read it as whatever kind is wanted.
#pragma once

#include <string_view>

#include "reader/sheet/grid.hpp"
#include "reader/value.hpp"

namespace fray::content {

/// Throws SheetFault for a cell that can be no value at all.
Value read_cell(const Cell& cell, int row, int column, Value::Notation notation);

/// Whether it is one of a spreadsheet's errors, such as #REF!, which a CSV file holds as plain text.
bool is_error(const Cell& cell);

/// Whether it starts with # or //, or is the Markdown fence around a pasted table.
bool is_comment(const Cell& cell);

/// Throws SheetFault for an error, a date, a formula with no result, or too long a text.
void check_cell(const Cell& cell, int row, int column);

}  // namespace fray::content
