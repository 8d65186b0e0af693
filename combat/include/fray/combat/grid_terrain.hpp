// Terrain made of square cells, each a wall or a level floor.
//
// A cell holds its sides of least x and z, so the map's two far edges have no ground. Only arithmetic that IEEE 754
// fixes is used, so every platform gets the same bits.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <fray/combat/terrain.hpp>

namespace fray {

struct Cell {
  int column = 0;
  int row = 0;

  friend constexpr bool operator==(Cell, Cell) = default;
};

/// Columns run along +x and rows along +z, from `origin`. The vectors go row by row.
struct GridMap {
  int width = 0;
  int height = 0;
  /// The side of a cell, in metres.
  double cell = 1;
  /// The corner of cell (0, 0), and the height that `heights` count from.
  Vec3 origin;
  /// The greatest difference in height that a body walks over between two cells.
  double max_step = 0.5;
  /// Not zero for a wall.
  std::vector<std::uint8_t> blocked;
  /// Empty for a level map.
  std::vector<float> heights;
};

struct CellPath {
  std::vector<Cell> cells;
  /// In cells: a straight move is 1, a diagonal one the square root of 2.
  double length = 0;
};

class GridTerrain final : public Terrain {
 public:
  /// Throws std::invalid_argument if the map's sizes disagree or a number in it is out of range.
  explicit GridTerrain(GridMap map);

  const GridMap& map() const { return map_; }

  /// A shortest path, both ends included: eight ways, cutting no corner.
  std::optional<CellPath> cell_path(Cell from, Cell to) const;

  Bounds bounds() const override;
  std::optional<double> ground(Vec3 point) const override;
  Sweep sweep(Vec3 from, Vec3 to) const override;
  double clearance(Vec3 from, Vec3 to, double limit) const override;
  bool sight(Vec3 from, Vec3 to) const override;
  Route route(Vec3 from, Vec3 to, double max_length, std::uint64_t max_cells) const override;

 private:
  GridMap map_;
  Bounds bounds_;
};

}  // namespace fray
