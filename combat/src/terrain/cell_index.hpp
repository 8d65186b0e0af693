// Finds a cell's entries in a list that is sorted by cell. It takes one bit a cell, and nothing for an empty list.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace fray::grid {

template <typename Entry>
class CellIndex {
 public:
  CellIndex() = default;

  /// The entries must outlive it.
  CellIndex(std::span<const Entry> entries, std::size_t cells) : entries_(entries) {
    if (entries.empty()) return;

    starts_.resize(cells / kBlock + 2);
    for (const Entry& entry : entries) ++starts_[entry.cell / kBlock + 1];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  }

  std::span<const Entry> operator[](std::size_t cell) const {
    if (starts_.empty()) return {};

    const std::uint32_t first = starts_[cell / kBlock];
    const std::uint32_t count = starts_[cell / kBlock + 1] - first;
    if (count == 0) return {};

    const auto block = entries_.subspan(first, count);
    const auto from = std::ranges::partition_point(block, [&](const Entry& entry) { return entry.cell < cell; });
    return {from, std::find_if(from, block.end(), [&](const Entry& entry) { return entry.cell != cell; })};
  }

 private:
  static constexpr std::size_t kBlock = 32;

  std::span<const Entry> entries_;
  std::vector<std::uint32_t> starts_;
};

}  // namespace fray::grid
