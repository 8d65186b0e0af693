// A level as columns of solids: what a mesh or a heightmap becomes on its way to a map.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <numbers>
#include <span>
#include <string>
#include <vector>

#include <fray/map_import/import.hpp>

namespace fray::map_import {

struct Solid {
  float bottom = 0;
  float top = 0;
  /// Whether its top may be stood on.
  bool floor = false;
  /// Whether its underside is only the back of a face that looks up.
  bool bottomless = false;
};

/// Lists of solids, each from the lowest up, in two allocations.
class Columns {
 public:
  void add(std::span<const Solid> column) {
    solids_.insert(solids_.end(), column.begin(), column.end());
    starts_.push_back(static_cast<std::uint32_t>(solids_.size()));
  }

  std::size_t size() const { return starts_.size() - 1; }
  std::span<Solid> all() { return solids_; }
  std::span<const Solid> all() const { return solids_; }
  /// Where a column's solids start in all().
  std::size_t start(std::size_t column) const { return starts_[column]; }

  std::span<const Solid> operator[](std::size_t column) const {
    return all().subspan(starts_[column], starts_[column + 1] - starts_[column]);
  }

 private:
  std::vector<Solid> solids_;
  std::vector<std::uint32_t> starts_{0};
};

/// A rectangle of cells. Heights count from zero.
struct Grid {
  Vec3 origin;
  double cell = 1;
  int width = 0;
  int height = 0;

  bool holds(Cell at) const { return at.column >= 0 && at.column < width && at.row >= 0 && at.row < height; }
  std::size_t index(Cell at) const { return static_cast<std::size_t>(at.row) * width + at.column; }
  std::size_t size() const { return static_cast<std::size_t>(width) * height; }
};

struct Level {
  Grid grid;
  /// Row by row.
  Columns columns;
  double max_step = 0;
};

inline constexpr std::array<Cell, 4> kSides{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}};

inline Cell moved(Cell from, Cell by, int times = 1) {
  return {from.column + by.column * times, from.row + by.row * times};
}

/// The steepest rise over run that the agent walks, with room for rounding in a ramp of just that angle.
inline double steepest(const Agent& agent) {
  return std::tan(agent.slope_degrees * std::numbers::pi / 180) * 1.001 + 1e-6;
}

/// The most that a slope, or stairs as steep, can rise from one cell to the next.
inline double greatest_rise(const Settings& settings) {
  return settings.cell * steepest(settings.agent) + settings.agent.step;
}

/// To the nearest 1/128 m. Floats hold those and their differences exactly, and they compress well.
inline float snapped(double height) {
  return static_cast<float>(std::round(height * 128) / 128) + 0.0F;
}

/// A little under the agent's height, so that snapping cannot close a doorway of just that height.
inline double headroom_for(const Agent& agent) {
  return agent.height - 1.0 / 128;
}

/// The cells, with sides on multiples of `cell`, that cover a level. Throws map::Error if it is too large.
Grid grid_over(Bounds bounds, double cell, const std::filesystem::path& file);

GridMap to_map(const Level& level, const Agent& agent, std::vector<std::string>& warnings);

}  // namespace fray::map_import
