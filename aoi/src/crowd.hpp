// The groups of one cell, arranged so that a few can be found without going through them all.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "grid.hpp"

namespace fray::aoi {

/// Groups sorted into small rectangles that together just cover them.
class Tiles {
 public:
  /// Their places must be finite.
  void assign(std::span<const Group> groups);
  std::span<const Group> all() const { return groups_; }

  /// Calls `visit` with spans that together hold every group within the square, and some beside it.
  template <typename Visit>
  void for_each_row(Point centre, float half_side, const Visit& visit) const {
    const Point low{centre.x - half_side, centre.z - half_side};
    const Point high{centre.x + half_side, centre.z + half_side};
    if (groups_.empty() || high.x < min_.x || high.z < min_.z || low.x > max_.x || low.z > max_.z) return;

    const Block block{tile_at(low), tile_at(high)};
    for (int row = block.first.row; row <= block.last.row; ++row) {
      const std::uint32_t first = starts_[offset({row, block.first.column})];
      visit(all().subspan(first, starts_[offset({row, block.last.column}) + 1] - first));
    }
  }

 private:
  static constexpr int kSide = 16;

  static std::size_t offset(Cell tile) { return (static_cast<std::size_t>(tile.row) * kSide) + tile.column; }
  Cell tile_at(Point at) const;

  Point min_;
  Point max_;
  Point per_metre_;
  /// Row by row, and where each tile's begin.
  std::vector<Group> groups_;
  std::array<std::uint32_t, (kSide * kSide) + 1> starts_{};
};

/// It leaves out the hidden, and those whose place is not finite: neither is ever in sight.
class Crowd {
 public:
  void assign(std::span<const Group> groups);

  /// Vehicles with riders, and bosses.
  std::span<const Group> notable() const { return notable_; }
  /// The rest, which are each one subject.
  const Tiles& lone(bool players) const { return players ? players_ : npcs_; }
  std::span<const Group> lone_of_party(std::uint32_t party) const;

 private:
  std::vector<Group> notable_;
  Tiles players_;
  Tiles npcs_;
  /// Those that have a party, in order of it.
  std::vector<Group> by_party_;
  std::vector<Group> unsorted_;
};

}  // namespace fray::aoi
