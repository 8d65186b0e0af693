// A sheet as the tree of values that the same table would be in TOML. docs/sheets.md gives the convention.
#pragma once

#include "reader/sheet/grid.hpp"
#include "reader/source.hpp"
#include "reader/value.hpp"

namespace fray::content {

/// Reports each faulty row and cell, and leaves a spoilt value in its place. Throws SheetFault if the header is
/// faulty or a limit is passed.
Value read_table(const Grid& grid, const Source& source, Problems& problems);

}  // namespace fray::content
