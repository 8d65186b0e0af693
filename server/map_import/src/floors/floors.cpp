#include "floors/floors.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include <fray/map/load.hpp>

#include "floors/tile.hpp"

namespace fray::map_import {
namespace {

/// In cells.
constexpr int kTileSide = 32;
/// The cells in the box around each triangle, summed.
constexpr double kMaxCovered = 4e9;
constexpr std::size_t kMaxSolids = std::size_t{1} << 27;

/// For each tile, the triangles that may reach into it or its border.
std::vector<std::vector<std::uint32_t>> sort_into_tiles(const Survey& survey, const Grid& tiles,
                                                        const std::filesystem::path& file) {
  const double cell = tiles.cell / kTileSide;
  const double margin = (survey.border + 1) * cell;
  const auto tile = [&](double metres, int count) {
    return std::clamp(static_cast<int>(std::floor(metres / tiles.cell)), 0, count - 1);
  };

  double covered = 0;
  std::vector<std::vector<std::uint32_t>> lists(tiles.size());
  for (std::uint32_t triangle = 0; triangle < survey.mesh.size(); ++triangle) {
    const Bounds box = bounds_of(survey.mesh[triangle]);
    const Vec3 low = box.min - tiles.origin;
    const Vec3 high = box.max - tiles.origin;
    covered += ((high.x - low.x) / cell + 1) * ((high.z - low.z) / cell + 1);
    if (covered > kMaxCovered) {
      throw map::Error(file, 0, "the triangles are over the limit of 4,000 million cells covered in all: raise --cell");
    }

    for (int row = tile(low.z - margin, tiles.height); row <= tile(high.z + margin, tiles.height); ++row) {
      for (int column = tile(low.x - margin, tiles.width); column <= tile(high.x + margin, tiles.width); ++column) {
        lists[tiles.index({column, row})].push_back(triangle);
      }
    }
  }
  return lists;
}

/// Joins tiles into a level.
///
/// A map has one step for all its cells, which must let the steepest ramp be walked. A ledge that is no higher would be
/// walked up too, so the floor at its foot is taken away.
class Assembly {
 public:
  Assembly(const Survey& survey, const Grid& grid)
      : survey_(survey), level_{.grid = grid, .max_step = survey.agent.step} {}

  std::size_t solids() const { return level_.columns.all().size(); }

  /// Adds a row of tiles, given the triangles of each.
  void add(int first_row, std::span<const std::vector<std::uint32_t>> lists) {
    const Grid& grid = level_.grid;
    const int rows = std::min(kTileSide, grid.height - first_row);
    std::vector<Columns> tiles;
    for (int column = 0; column < grid.width; column += kTileSide) {
      tiles.push_back(survey_tile({column, first_row}, lists[tiles.size()]));
    }

    const Grid tile{.width = kTileSide, .height = kTileSide};
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < grid.width; ++column) {
        level_.columns.add(tiles[column / kTileSide][tile.index({column % kTileSide, row})]);
      }
    }
  }

  Level finish() && {
    for (const Foot& foot : feet_) {
      if (foot.rise <= level_.max_step)
        level_.columns.all()[level_.columns.start(foot.cell) + foot.solid].floor = false;
    }
    return std::move(level_);
  }

 private:
  struct Foot {
    std::size_t cell;
    std::size_t solid;
    double rise;
  };

  Columns survey_tile(Cell first, std::span<const std::uint32_t> chosen) {
    const Grid& grid = level_.grid;
    const int border = survey_.border;
    const int side = kTileSide + 2 * border;
    const Vec3 corner = grid.origin + Vec3{(first.column - border) * grid.cell, 0, (first.row - border) * grid.cell};
    Tile tile{survey_, {corner, grid.cell, side, side}, chosen};

    Columns columns;
    std::vector<Solid> solids;
    for (int each = 0; each < kTileSide * kTileSide; ++each) {
      const Cell offset{each % kTileSide, each / kTileSide};
      const Cell in_tile = moved(offset, {border, border});
      solids.clear();
      if (grid.holds(moved(first, offset))) tile.solids(in_tile, solids);
      columns.add(solids);

      for (std::size_t solid = 0; solid < solids.size(); ++solid) {
        if (!solids[solid].floor) continue;

        const Tile::Rises rises = tile.rises(in_tile, solids, solid);
        level_.max_step = std::max(level_.max_step, rises.walked);
        if (rises.ledge) feet_.push_back({grid.index(moved(first, offset)), solid, *rises.ledge});
      }
    }
    return columns;
  }

  const Survey& survey_;
  Level level_;
  std::vector<Foot> feet_;
};

}  // namespace

Level find_floors(const Mesh& mesh, const Grid& grid, const Settings& settings, const std::filesystem::path& file) {
  const Survey survey{mesh, settings};
  const auto count = [](int cells) { return (cells + kTileSide - 1) / kTileSide; };
  const Grid tiles{grid.origin, grid.cell * kTileSide, count(grid.width), count(grid.height)};
  const auto lists = sort_into_tiles(survey, tiles, file);

  Assembly assembly{survey, grid};
  for (int row = 0; row < tiles.height; ++row) {
    assembly.add(row * kTileSide, std::span{lists}.subspan(tiles.index({0, row}), tiles.width));
    if (assembly.solids() > kMaxSolids)
      throw map::Error(file, 0, "the level is over the limit of 2^27 solids: raise --cell");
    if (settings.progress) settings.progress((row + 1.0) / tiles.height);
  }
  return std::move(assembly).finish();
}

}  // namespace fray::map_import
