// Builds xlsx files for tests, part by part, as ECMA-376 lays them out.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace fray::testing {

/// Values of a cell's `s`.
enum XlsxStyle : char { general = '0', percent, date, custom_date, seconds, red_percent };

struct Xlsx {
  struct Sheet {
    std::string name;
    /// What goes inside <worksheet>.
    std::string xml;
  };

  std::vector<Sheet> sheets;
  /// What goes inside each <si>.
  std::vector<std::string> strings;
  /// What follows <sheets>.
  std::string settings;

  void save(const std::filesystem::path& file) const;
};

/// A <sheetData> whose cells give no address. A text that starts with "<c" is a whole cell; any other is a string.
std::string sheet_data(const std::vector<std::vector<std::string>>& rows);

std::string number_cell(const std::string& digits, XlsxStyle style = general);

}  // namespace fray::testing
