// Answers what Storeys does, for a map with no slab and no closed blocker, where a cell is all there is to a floor.
#pragma once

#include <optional>

#include "terrain/grid.hpp"

namespace fray::grid {

class Plain {
 public:
  using Spot = Cell;

  explicit Plain(const GridMap& map) : map_(&map) {}

  const GridMap& map() const { return *map_; }
  double height(Cell cell) const { return floor_height(*map_, cell); }

  std::optional<Cell> spot(Cell cell, double /*y*/) const { return given(is_floor(*map_, cell), cell); }
  static bool owns(Cell /*cell*/, double /*y*/) { return true; }
  static bool shut_out(Cell /*from*/, Cell /*to*/) { return false; }
  std::optional<Cell> step(Cell from, Cell to) const { return given(can_step(*map_, from, to), to); }
  std::optional<Cell> move(Cell from, Cell to) const { return given(can_move(*map_, from, to), to); }
  bool advance(Cell& cell, Cell to) const {
    if (!can_move(*map_, cell, to)) return false;
    cell = to;
    return true;
  }
  /// Every move can be made both ways.
  std::optional<Cell> source(Cell from, Cell to) const { return given(can_move(*map_, to, from), from); }

 private:
  static std::optional<Cell> given(bool holds, Cell cell) { return holds ? std::optional(cell) : std::nullopt; }

  const GridMap* map_;
};

}  // namespace fray::grid
