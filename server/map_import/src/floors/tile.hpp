// Finds where the agent can stand in one square of a level. Plumb lines propose the floors, and voxels say whether the
// body fits there and whether it can get from one floor up to the next.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "level.hpp"
#include "mesh.hpp"

namespace fray::map_import {

/// What is the same for every tile.
struct Survey {
  Survey(const Mesh& triangles, const Settings& settings);

  /// A voxel that the body covers when it stands in the middle of a cell.
  struct Spot {
    Cell offset;
    /// The spot next to it on the way back to the middle, which comes earlier.
    std::size_t inner = 0;
  };

  const Mesh& mesh;
  std::vector<std::uint32_t> shells;
  Agent agent;
  double max_rise;
  /// Voxels along a cell's side. It is odd, so that one is in the middle.
  int split;
  /// Cells that a tile must see beyond its own.
  int border;
  /// The whole cell, since a body may be anywhere in it, and a disc of the agent's radius.
  std::vector<Spot> footprint;
};

class Tile {
 public:
  /// `grid` includes the border, and `chosen` is the triangles that may reach into it.
  Tile(const Survey& survey, const Grid& grid, std::span<const std::uint32_t> chosen);

  /// Replaces `column` with the cell's solids.
  void solids(Cell at, std::vector<Solid>& column);

  /// Of the rises from a floor to those beside it that are more than the agent's step.
  struct Rises {
    /// The greatest that is a ramp or stairs.
    double walked = 0;
    /// The least that is not.
    std::optional<double> ledge;
  };
  Rises rises(Cell at, std::span<const Solid> column, std::size_t floor);

 private:
  std::span<const Solid> spans(Cell at, Cell offset);
  void add_thin_walls(Cell at, std::vector<Solid>& column);
  void mend_cracks(Cell at, std::vector<Solid>& column);
  std::optional<double> tread(std::span<const Solid> column, double feet) const;
  bool fits(Cell at, double feet);
  bool climbs(Cell at, Cell side, double feet, double goal);

  const Survey& survey_;
  Grid grid_;
  std::span<const std::uint32_t> chosen_;
  Columns lines_;
  /// Made when first needed, which on open ground is never.
  std::optional<Columns> voxels_;
  /// Whether the tile is nothing but one unbroken, gentle surface.
  bool open_ground_ = true;
  /// The steepest rise over run of a floor.
  double gradient_ = 0;
  /// How much higher the next voxel may be.
  double climb_ = 0;
  std::vector<double> feet_;
};

}  // namespace fray::map_import
