// The best known cost of each floor during one search. Cells get memory a square page at a time, as the search reaches
// them, so both starting afresh and the memory held follow the size of the search and not of the map.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <vector>

#include <fray/combat/grid_terrain.hpp>

#include "terrain/storeys.hpp"

namespace fray::grid {

using Cost = std::int64_t;

class CostTable {
 public:
  static constexpr Cost kUnreached = std::numeric_limits<Cost>::max();

  /// Makes room for a map. The table must be clear.
  void fit(const GridMap& map) {
    pages_across_ = static_cast<std::size_t>(map.width) / kSide + 1;
    ground_pages_ = pages_across_ * (static_cast<std::size_t>(map.height) / kSide + 1);
    const std::size_t places = ground_pages_ + (map.slabs.size() + kPageSize - 1) / kPageSize;
    if (page_at_.size() < places) page_at_.resize(places);
  }

  /// For a cell on the map.
  Cost& operator[](Cell cell) {
    const auto column = static_cast<std::size_t>(cell.column);
    const auto row = static_cast<std::size_t>(cell.row);
    return page(row / kSide * pages_across_ + column / kSide)[row % kSide * kSide + column % kSide];
  }

  Cost& operator[](Storey storey) {
    if (storey.slab == Storey::kGround) return (*this)[Cell{storey.column, storey.row}];

    const auto slab = static_cast<std::size_t>(storey.slab);
    return page(ground_pages_ + slab / kPageSize)[slab % kPageSize];
  }

  /// Forgets every cost, and gives back what a rare vast search took.
  void clear() {
    for (const std::size_t place : opened_) page_at_[place] = nullptr;
    opened_.clear();
    if (pages_.size() > kPagesKept) pages_.resize(kPagesKept);
  }

 private:
  static constexpr std::size_t kSide = 16;
  static constexpr std::size_t kPagesKept = 1024;  // 2 MiB
  static constexpr std::size_t kPageSize = kSide * kSide;
  using Page = std::array<Cost, kPageSize>;

  Page& page(std::size_t place) {
    if (page_at_[place] == nullptr) open_page(place);
    return *page_at_[place];
  }

  void open_page(std::size_t place) {
    if (opened_.size() == pages_.size()) pages_.push_back(std::make_unique<Page>());

    Page& fresh = *pages_[opened_.size()];
    fresh.fill(kUnreached);
    opened_.push_back(place);
    page_at_[place] = &fresh;
  }

  std::size_t pages_across_ = 0;
  /// Those of the slabs come after them.
  std::size_t ground_pages_ = 0;
  std::vector<Page*> page_at_;
  std::vector<std::size_t> opened_;
  std::vector<std::unique_ptr<Page>> pages_;
};

/// A clear table for a map. It belongs to the thread, since a terrain is shared, and so serves one search at a time.
inline CostTable& fresh_costs(const GridMap& map) {
  thread_local CostTable costs;
  costs.clear();
  costs.fit(map);
  return costs;
}

}  // namespace fray::grid
