// Which module may include what. The table is in include_rules.cpp.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace fray::testing {

struct LayoutReport {
  int includes_checked = 0;
  /// Sorted, each as "FILE:LINE: what is wrong".
  std::vector<std::string> violations;
};

/// Checks every C++ file of a checkout, but for its tests and build folders.
LayoutReport check_layout(const std::filesystem::path& root);

}  // namespace fray::testing
