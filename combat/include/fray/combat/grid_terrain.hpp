// Terrain made of square cells, each with level ground and any number of slabs over it.
//
// A cell holds its sides of least x and z, so the map's two far edges have no ground. Only arithmetic that IEEE 754
// fixes is used, so every platform gets the same bits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <fray/combat/terrain.hpp>

namespace fray {

namespace grid {
struct Level;
struct Covers;
class Storeys;
}  // namespace grid

struct Cell {
  int column = 0;
  int row = 0;

  friend constexpr bool operator==(Cell, Cell) = default;
};

/// A solid that fills one cell between two heights, which count from the map's origin: a piece of a bridge or a roof.
struct Slab {
  /// row * width + column.
  std::uint32_t cell = 0;
  float bottom = 0;
  float top = 0;
  /// Whether its top can be stood on, given the headroom.
  bool floor = true;

  friend constexpr bool operator==(Slab, Slab) = default;
};

/// Columns run along +x and rows along +z, from `origin`. The vectors go row by row.
struct GridMap {
  /// What `blocked` says of a cell's ground. A floor can be stood on, and a wall reaches the sky.
  static constexpr std::uint8_t kFloor = 0;
  static constexpr std::uint8_t kWall = 1;
  /// Solid up to its height and open above, but nobody can stand on it: a steep slope, or the margin beside a wall.
  static constexpr std::uint8_t kSteep = 2;
  /// No ground at all.
  static constexpr std::uint8_t kVoid = 3;

  static constexpr std::size_t kMostSlabsInACell = 64;

  int width = 0;
  int height = 0;
  /// The side of a cell, in metres.
  double cell = 1;
  /// The corner of cell (0, 0), and the height that `heights` count from.
  Vec3 origin;
  /// The greatest difference in height that a body walks over between two cells.
  double max_step = 0.5;
  /// One of the four kinds of ground, so not zero where nobody can stand on it.
  std::vector<std::uint8_t> blocked;
  /// Empty for a level map.
  std::vector<float> heights;
  /// By cell, then upward. Each may touch, but not overlap, the slab or ground under it. None is over a wall.
  std::vector<Slab> slabs;
  /// The height of a body: it needs this much between a floor and what is over it. With slabs, it must be at least a
  /// centimetre more than `max_step`.
  double headroom = 2;

  friend bool operator==(const GridMap&, const GridMap&) = default;
};

struct CellPath {
  std::vector<Cell> cells;
  /// In cells: a straight move is 1, a diagonal one the square root of 2.
  double length = 0;
};

/// Copies are cheap: they share the map and the blockers' shapes, and each has only its own record of which are closed.
/// A blocker fills every cell that its box reaches into, between its bottom and its top.
class GridTerrain final : public Terrain {
 public:
  static constexpr std::size_t kMostBlockers = 4096;

  /// Throws std::invalid_argument if the map's sizes disagree or a number in it is out of range.
  explicit GridTerrain(GridMap map);
  /// Shares the map of `other`, with these blockers in place of its own. Throws std::invalid_argument, naming the
  /// blocker, if one has no size or lies off the map, or if they are too many or too large.
  GridTerrain(const GridTerrain& other, std::vector<Blocker> blockers);

  const GridMap& map() const { return *map_; }

  /// A shortest path, both ends included: eight ways, cutting no corner. The heights choose the floors, as in ground().
  std::optional<CellPath> cell_path(Cell from, Cell to, double from_y = 0, double to_y = 0) const;

  Bounds bounds() const override;
  std::optional<double> ground(Vec3 point) const override;
  std::optional<Gap> gap(Vec3 point) const override;
  Sweep sweep(Vec3 from, Vec3 to) const override;
  double clearance(Vec3 from, Vec3 to, double limit) const override;
  bool sight(Vec3 from, Vec3 to) const override;
  Route route(Vec3 from, Vec3 to, double max_length, std::uint64_t max_cells) const override;

  std::span<const Blocker> blockers() const override;
  std::unique_ptr<Terrain> instance() const override;
  bool closed(BlockerId blocker) const override;
  void set_closed(BlockerId blocker, bool closed) override;
  std::optional<BlockerId> blocker_at(Vec3 point) const override;

 private:
  /// With no slab and no closed blocker, a cell is all there is to know about a place.
  bool plain() const { return map_->slabs.empty() && closed_count_ == 0; }
  grid::Storeys storeys() const;

  std::shared_ptr<const grid::Level> level_;
  /// Part of `level_`.
  const GridMap* map_;
  /// Null with no blockers.
  std::shared_ptr<const grid::Covers> covers_;
  std::vector<bool> closed_;
  std::size_t closed_count_ = 0;
};

}  // namespace fray
