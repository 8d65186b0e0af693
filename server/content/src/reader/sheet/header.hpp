// A sheet's header: the row that says which field each column holds.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "reader/sheet/grid.hpp"

namespace fray::content {

struct Header {
  struct Column {
    /// As it is written.
    std::string title;
    /// "modifiers", "1", "flat". Columns that share a step spell it alike. Empty for a column of comments.
    std::vector<std::string> path;
  };

  int row = 0;
  int key_column = 0;
  /// Every other column that has a title.
  std::map<int, Column> columns;
};

/// The number of the row that has a cell `key`.
std::optional<int> find_header(const Grid& grid);

/// Throws SheetFault.
Header read_header(const Grid& grid);

}  // namespace fray::content
