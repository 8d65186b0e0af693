// CSV, separated by commas, semicolons or tabs.
#pragma once

#include <string_view>

#include "reader/sheet/grid.hpp"

namespace fray::content {

/// Rows are numbered as a spreadsheet shows them: a quoted line break starts none, nor does a `sep=` line count.
/// Throws SheetFault.
Grid read_csv(std::string_view text);

}  // namespace fray::content
