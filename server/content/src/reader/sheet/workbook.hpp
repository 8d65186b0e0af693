// An xlsx workbook's sheets, each read only when it is asked for.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "reader/sheet/grid.hpp"
#include "reader/sheet/number_format.hpp"
#include "reader/sheet/package.hpp"

namespace fray::content {

/// Everything here throws SheetFault.
class Workbook {
 public:
  struct Sheet {
    std::string name;
    std::string part;
  };

  Workbook(const std::filesystem::path& file, Allowance& allowance);

  /// Those that hold cells rather than a chart, hidden or not.
  const std::vector<Sheet>& sheets() const { return sheets_; }
  /// A formula gives its saved result, and each cell of a merged range what the range shows.
  Grid read(const Sheet& sheet) const;

 private:
  Cell read_cell(pugi::xml_node node) const;

  Package package_;
  Allowance* allowance_;
  std::vector<Sheet> sheets_;
  std::vector<std::string> strings_;
  /// By style.
  std::vector<NumberFormat> formats_;
  /// Programs that write formulas without computing them set this, and some give 0 as every result.
  bool awaits_calculation_ = false;
};

}  // namespace fray::content
