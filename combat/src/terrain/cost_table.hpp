// The best known cost of each cell during one search. Cells get memory a square page at a time, as the search reaches
// them, so both starting afresh and the memory held follow the size of the search and not of the map.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <vector>

#include <fray/combat/grid_terrain.hpp>

namespace fray::grid {

using Cost = std::int64_t;

class CostTable {
 public:
  static constexpr Cost kUnreached = std::numeric_limits<Cost>::max();

  /// Makes room for a map. The table must be clear.
  void fit(const GridMap& map) {
    pages_across_ = static_cast<std::size_t>(map.width) / kSide + 1;
    const std::size_t places = pages_across_ * (static_cast<std::size_t>(map.height) / kSide + 1);
    if (page_at_.size() < places) page_at_.resize(places);
  }

  /// For a cell on the map.
  Cost& operator[](Cell cell) {
    const auto column = static_cast<std::size_t>(cell.column);
    const auto row = static_cast<std::size_t>(cell.row);
    const std::size_t place = row / kSide * pages_across_ + column / kSide;
    if (page_at_[place] == nullptr) open_page(place);
    return (*page_at_[place])[row % kSide * kSide + column % kSide];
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
  using Page = std::array<Cost, kSide * kSide>;

  void open_page(std::size_t place) {
    if (opened_.size() == pages_.size()) pages_.push_back(std::make_unique<Page>());

    Page& page = *pages_[opened_.size()];
    page.fill(kUnreached);
    opened_.push_back(place);
    page_at_[place] = &page;
  }

  std::size_t pages_across_ = 0;
  std::vector<Page*> page_at_;
  std::vector<std::size_t> opened_;
  std::vector<std::unique_ptr<Page>> pages_;
};

}  // namespace fray::grid
