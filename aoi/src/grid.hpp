// Square cells over the ground, each a packed array of the groups in it. Insert, move and erase take constant time.
//
// Cells are sticky: a group keeps its cell until it is `margin` past the border, so pacing along one changes nothing.
#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <span>
#include <vector>

#include <fray/aoi/interest.hpp>

#include "room.hpp"

namespace fray::aoi {

inline float squared_distance(Point a, Point b) {
  return ((a.x - b.x) * (a.x - b.x)) + ((a.z - b.z) * (a.z - b.z));
}

/// The nearest of `count` cells along one axis. NaN goes to the first.
inline int nearest_index(float cells_from_edge, int count) {
  return cells_from_edge > 0 ? static_cast<int>(std::min(cells_from_edge, static_cast<float>(count - 1))) : 0;
}

/// A lone subject, or a vehicle with its riders: all that choosing a view needs to know about most of them.
struct Group {
  Point at;
  Id leader = kNobody;
  std::uint32_t leaders_party = 0;
  Headcount heads;
  bool hidden = false;
  /// Has a boss or a rider, so its priority cannot be told from the fields above.
  bool notable = false;
};

struct Cell {
  int row = 0;
  int column = 0;

  friend bool operator==(Cell, Cell) = default;
  friend std::strong_ordering operator<=>(Cell, Cell) = default;
};

/// A rectangle of cells, both corners included.
struct Block {
  Cell first;
  Cell last;

  bool contains(Cell cell) const {
    return cell.row >= first.row && cell.row <= last.row && cell.column >= first.column && cell.column <= last.column;
  }

  template <typename Visit>
  void for_each(const Visit& visit) const {
    for (int row = first.row; row <= last.row; ++row) {
      for (int column = first.column; column <= last.column; ++column) visit(Cell{row, column});
    }
  }
};

class Grid {
 public:
  /// Throws std::invalid_argument if the bounds make no sense or need too many cells.
  Grid(const Settings& settings, Point min, Point max);

  bool contains(Id leader) const { return leader < places_.size() && places_[leader].index != kNowhere; }
  Cell cell_of(Id leader) const { return places_[leader].cell; }
  const Group& group(Id leader) const { return cells_[offset(cell_of(leader))][places_[leader].index]; }

  std::span<const Group> groups(Cell cell) const { return cells_[offset(cell)]; }
  /// How many cells there are, and a number below that for each.
  std::size_t size() const { return cells_.size(); }
  std::size_t offset(Cell cell) const { return (static_cast<std::size_t>(cell.row) * columns_) + cell.column; }

  void insert(const Group& group);
  void erase(Id leader);
  /// Changes anything about a group but its place.
  void replace(const Group& group);
  void move(Id leader, Point to);
  /// A move that forgets which cell it came from.
  void teleport(Id leader, Point to);

  Point corner(Cell cell) const;
  /// The nine cells, or fewer at an edge.
  Block around(Cell middle) const;
  /// Every cell that may hold a group within the circle.
  Block covering(Point centre, float radius) const;

  /// Calls `visit` with each cell's groups, as a span.
  template <typename Visit>
  void for_each_cell(Block block, const Visit& visit) const {
    block.for_each([&](Cell cell) { visit(groups(cell)); });
  }

  void visit_state(auto& visit) { visit(cells_, places_); }

 private:
  static constexpr std::uint32_t kNowhere = kNobody;

  struct Place {
    Cell cell;
    std::uint32_t index = kNowhere;
  };

  Group& stored(Id leader) { return cells_[offset(cell_of(leader))][places_[leader].index]; }
  Cell cell_at(Point at) const;
  Block square(Point centre, float half_side) const;
  void insert(const Group& group, Cell cell);
  void relocate(Id leader, Point to, Cell cell);

  Point min_;
  float side_;
  float margin_;
  int rows_ = 0;
  int columns_ = 0;
  std::vector<std::vector<Group>> cells_;
  /// By id.
  std::vector<Place> places_;
};

}  // namespace fray::aoi
