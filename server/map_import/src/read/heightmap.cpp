#include "read/heightmap.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <optional>

#include <fmt/core.h>

#include <fray/map/load.hpp>

#include "axes.hpp"
#include "mesh.hpp"

namespace fray::map_import {
namespace {

constexpr std::array<double, 2> kUnityRange{0, 600};
constexpr std::array<double, 2> kUnrealRange{-256, 256};
/// Both engines divide by this, so the greatest sample is one step short of the range's top.
constexpr double kValues = 65536;

std::size_t count_columns(const std::filesystem::path& file, std::size_t bytes, const Heightmap& layout) {
  const auto side = static_cast<std::size_t>(std::llround(std::sqrt(static_cast<double>(bytes) / 2)));
  if (!layout.columns && (side < 2 || side * side * 2 != bytes)) {
    throw map::Error(file, 0,
                     fmt::format("{} bytes are not a square of 16-bit samples: export at 16 bits, and give --columns "
                                 "if the heightmap is not square",
                                 bytes));
  }

  const std::size_t columns = layout.columns.value_or(side);
  if (columns < 2 || columns > bytes / 4 || bytes % (columns * 2) != 0) {
    throw map::Error(file, 0,
                     fmt::format("{} bytes are not two or more rows of {} 16-bit samples (--columns)", bytes, columns));
  }
  return columns;
}

/// The samples as a surface in fray's axes.
class Surface {
 public:
  Surface(std::string_view bytes, std::size_t columns, const Settings& settings)
      : bytes_(bytes),
        layout_(settings.heightmap),
        columns_(columns),
        rows_(bytes.size() / 2 / columns),
        size_(layout_.size.value_or(std::array{static_cast<double>(columns_ - 1), static_cast<double>(rows_ - 1)})),
        range_(layout_.range.value_or(settings.axes.z_up ? kUnrealRange : kUnityRange)),
        corner_(placed({}, settings.axes)),
        across_(turned({.x = 1}, settings.axes)),
        down_(turned(settings.axes.z_up ? Vec3{.y = 1} : Vec3{.z = 1}, settings.axes)) {}

  const std::array<double, 2>& range() const { return range_; }

  Bounds bounds() const {
    const Vec3 low = corner_ + Vec3{.y = range_[0]};
    const Vec3 high = corner_ + across_ * size_[0] + down_ * size_[1] + Vec3{.y = range_[1]};
    return joined({low, low}, {high, high});
  }

  /// Between the four samples around a point. Past an edge, the edge's.
  double height(double x, double z) const {
    const auto along = [&](Vec3 axis, double size, std::size_t samples) {
      const double part = ((x - corner_.x) * axis.x + (z - corner_.z) * axis.z) / size;
      return std::clamp(part, 0.0, 1.0) * static_cast<double>(samples - 1);
    };
    const double u = along(across_, size_[0], columns_);
    const double v = along(down_, size_[1], rows_);
    const std::size_t column = std::min(static_cast<std::size_t>(u), columns_ - 2);
    const std::size_t row = std::min(static_cast<std::size_t>(v), rows_ - 2);

    const auto in_row = [&](std::size_t each) {
      const double first = sample(column, each);
      return first + (sample(column + 1, each) - first) * (u - static_cast<double>(column));
    };
    const double near = in_row(row);
    const double value = near + (in_row(row + 1) - near) * (v - static_cast<double>(row));
    return corner_.y + range_[0] + (range_[1] - range_[0]) * value / kValues;
  }

  /// Whether neighbouring samples would be far closer together with their bytes the other way round.
  bool seems_swapped() const {
    // Samples made from 8 bits are also closer when swapped, so only a rough surface counts.
    constexpr std::int64_t kRough = 2048;
    std::int64_t pairs = 0;
    std::int64_t as_read = 0;
    std::int64_t swapped = 0;
    const auto swap = [](int value) { return value % 256 * 256 + value / 256; };
    for (std::size_t row = 1; row < rows_; row += 1 + rows_ / 64) {
      for (std::size_t column = 1; column < columns_; ++column) {
        const int here = sample(column, row);
        const int before = sample(column - 1, row - 1);
        ++pairs;
        as_read += std::abs(here - before);
        swapped += std::abs(swap(here) - swap(before));
      }
    }
    return as_read > 4 * swapped && as_read > kRough * pairs;
  }

 private:
  int sample(std::size_t column, std::size_t row) const {
    const std::size_t at = 2 * ((layout_.flip_rows ? rows_ - 1 - row : row) * columns_ + column);
    const int first = static_cast<unsigned char>(bytes_[at]);
    const int second = static_cast<unsigned char>(bytes_[at + 1]);
    return layout_.big_endian ? first * 256 + second : second * 256 + first;
  }

  std::string_view bytes_;
  Heightmap layout_;
  std::size_t columns_;
  std::size_t rows_;
  std::array<double, 2> size_;
  std::array<double, 2> range_;
  Vec3 corner_;
  Vec3 across_;
  Vec3 down_;
};

/// None if the cell's middle is past the edge.
std::optional<Solid> ground_in(const Surface& surface, const Bounds& bounds, Vec3 middle, double cell, double limit) {
  if (middle.x < bounds.min.x || middle.x > bounds.max.x || middle.z < bounds.min.z || middle.z > bounds.max.z) {
    return std::nullopt;
  }

  const double half = cell / 2;
  const double along_x = surface.height(middle.x + half, middle.z) - surface.height(middle.x - half, middle.z);
  const double along_z = surface.height(middle.x, middle.z + half) - surface.height(middle.x, middle.z - half);
  const float top = snapped(surface.height(middle.x, middle.z));
  return Solid{.bottom = top, .top = top, .floor = std::sqrt(along_x * along_x + along_z * along_z) <= limit};
}

/// Whether a cliff stands within the agent's radius of a cell's middle.
bool under_cliff(const Level& level, Cell at, const Agent& agent) {
  const Grid& grid = level.grid;
  const int reach = static_cast<int>(std::ceil(agent.radius / grid.cell - 0.5));
  const float feet = level.columns[grid.index(at)][0].top;
  for (int row = -reach; row <= reach; ++row) {
    for (int column = -reach; column <= reach; ++column) {
      const Cell other = moved(at, {column, row});
      if (!grid.holds(other) || level.columns[grid.index(other)].empty()) continue;

      const Solid& ground = level.columns[grid.index(other)][0];
      if (ground.floor || ground.top <= feet + agent.step) continue;
      const double gap = std::hypot(std::max(std::abs(column) - 0.5, 0.0), std::max(std::abs(row) - 0.5, 0.0));
      if (gap * grid.cell < agent.radius) return true;
    }
  }
  return false;
}

template <typename Visit>
void each_floor(const Level& level, Visit visit) {
  for (int row = 0; row < level.grid.height; ++row) {
    for (int column = 0; column < level.grid.width; ++column) {
      const auto solids = level.columns[level.grid.index({column, row})];
      if (!solids.empty() && solids[0].floor) visit(Cell{column, row}, solids[0]);
    }
  }
}

void keep_off_cliffs(Level& level, const Agent& agent) {
  std::vector<std::size_t> too_near;
  each_floor(level, [&](Cell at, const Solid& /*ground*/) {
    if (under_cliff(level, at, agent)) too_near.push_back(level.columns.start(level.grid.index(at)));
  });
  for (const std::size_t solid : too_near) level.columns.all()[solid].floor = false;
}

/// The step that lets every walkable slope be walked.
double step_needed(const Level& level, const Settings& settings) {
  const double limit = greatest_rise(settings);
  double step = settings.agent.step;
  each_floor(level, [&](Cell at, const Solid& ground) {
    for (const Cell side : kSides) {
      if (!level.grid.holds(moved(at, side))) continue;

      for (const Solid& other : level.columns[level.grid.index(moved(at, side))]) {
        const double rise = other.top - ground.top;
        if (other.floor && rise <= limit) step = std::max(step, rise);
      }
    }
  });
  return step;
}

}  // namespace

Level read_heightmap(const std::filesystem::path& file, std::string_view bytes, const Settings& settings,
                     std::vector<std::string>& warnings) {
  const Surface surface{bytes, count_columns(file, bytes.size(), settings.heightmap), settings};
  if (!settings.heightmap.range) {
    warnings.push_back(fmt::format("heights are taken to run from {} to {} m: give --range if they do not",
                                   surface.range()[0], surface.range()[1]));
  }
  if (surface.seems_swapped()) {
    warnings.push_back(fmt::format("the samples look as if their bytes are swapped: try {} --big-endian",
                                   settings.heightmap.big_endian ? "without" : "with"));
  }

  const Bounds bounds = surface.bounds();
  Level level{.grid = grid_over(bounds, settings.cell, file)};
  const Grid& grid = level.grid;
  const double limit = grid.cell * steepest(settings.agent);
  for (int row = 0; row < grid.height; ++row) {
    for (int column = 0; column < grid.width; ++column) {
      const Vec3 middle = grid.origin + Vec3{column + 0.5, 0, row + 0.5} * grid.cell;
      const auto ground = ground_in(surface, bounds, middle, grid.cell, limit);
      level.columns.add(ground ? std::span{&*ground, 1} : std::span<const Solid>{});
    }
    if (settings.progress) settings.progress((row + 1.0) / grid.height);
  }

  if (settings.agent.radius > grid.cell / 2) keep_off_cliffs(level, settings.agent);
  level.max_step = step_needed(level, settings);
  return level;
}

}  // namespace fray::map_import
