#include "floors/tile.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <numbers>

#include "floors/plumb.hpp"
#include "floors/voxels.hpp"

namespace fray::map_import {
namespace {

/// In metres, unless that takes more than kMaxSplit to a cell.
constexpr double kWidestVoxel = 0.2;
constexpr int kMaxSplit = 15;
/// Covers the rounding of spans and heights.
constexpr double kSlack = kVoxelHeight * 1.25;

int split_for(double cell) {
  return std::clamp(static_cast<int>(std::ceil(cell / kWidestVoxel - 1e-9)), 3, kMaxSplit) | 1;
}

std::vector<Survey::Spot> footprint_for(int split, double radius_in_voxels) {
  const int reach = std::max(split / 2, static_cast<int>(radius_in_voxels));
  const Grid square{.width = 2 * reach + 1, .height = 2 * reach + 1};
  std::vector<std::size_t> numbers(square.size());
  const auto number = [&](Cell offset) -> std::size_t& { return numbers[square.index(moved(offset, {reach, reach}))]; };

  std::vector<Survey::Spot> spots(1);
  for (int ring = 1; ring <= reach; ++ring) {
    const auto inward = [&](int offset) { return static_cast<int>(std::lround(offset * (ring - 1.0) / ring)); };
    for (int row = -ring; row <= ring; ++row) {
      for (int column = -ring; column <= ring; column += std::abs(row) == ring ? 1 : 2 * ring) {
        if (ring > split / 2 && std::hypot(column, row) >= radius_in_voxels - 1e-9) continue;

        number({column, row}) = spots.size();
        spots.push_back({.offset = {column, row}, .inner = number({inward(column), inward(row)})});
      }
    }
  }
  return spots;
}

double ceiling_over(std::span<const Solid> column, std::size_t solid) {
  return solid + 1 < column.size() ? column[solid + 1].bottom : std::numeric_limits<double>::infinity();
}

/// The longest stretch of a span that is inside no solid of either column. Their lowest solids go down for ever.
double bare_length(const Solid& span, std::span<const Solid> one, std::span<const Solid> other) {
  float from = span.bottom;
  for (const auto column : {one, other}) {
    if (!column.empty()) from = std::max(from, column.front().top);
  }

  float longest = 0;
  while (from < span.top && !(one.empty() && other.empty())) {
    auto& lower = other.empty() || (!one.empty() && one.front().bottom < other.front().bottom) ? one : other;
    longest = std::max(longest, std::min(lower.front().bottom, span.top) - from);
    from = std::max(from, lower.front().top);
    lower = lower.subspan(1);
  }
  return std::max(longest, span.top - from);
}

}  // namespace

Survey::Survey(const Mesh& triangles, const Settings& settings)
    : mesh(triangles),
      shells(find_shells(triangles)),
      agent(settings.agent),
      max_rise(greatest_rise(settings)),
      split(split_for(settings.cell)),
      border(std::max(1, static_cast<int>(std::ceil(agent.radius / settings.cell)))),
      footprint(footprint_for(split, agent.radius / settings.cell * split)) {}

Tile::Tile(const Survey& survey, const Grid& grid, std::span<const std::uint32_t> chosen)
    : survey_(survey),
      grid_(grid),
      chosen_(chosen),
      lines_(plumb(survey.mesh, survey.shells, chosen, grid, survey.agent)),
      feet_(survey.footprint.size()) {
  const double limit = steepest(survey.agent);
  for (const std::uint32_t triangle : chosen) {
    const double gradient = gradient_of(normal_of(survey.mesh[triangle]));
    if (gradient <= limit) gradient_ = std::max(gradient_, gradient);
    open_ground_ = open_ground_ && gradient <= limit;
  }
  for (std::size_t cell = 0; cell < lines_.size() && !chosen.empty(); ++cell) {
    open_ground_ = open_ground_ && lines_[cell].size() == 1;
  }
  climb_ = std::max(survey.agent.step, gradient_ * std::numbers::sqrt2 * grid.cell / survey.split) + kSlack;
}

void Tile::solids(Cell at, std::vector<Solid>& column) {
  const auto line = lines_[grid_.index(at)];
  column.assign(line.begin(), line.end());
  if (open_ground_) return;

  mend_cracks(at, column);
  add_thin_walls(at, column);
  fuse(column);
  for (std::size_t each = 0; each < column.size(); ++each) {
    Solid& solid = column[each];
    solid.floor =
        solid.floor && ceiling_over(column, each) - solid.top >= headroom_for(survey_.agent) && fits(at, solid.top);
  }
}

Tile::Rises Tile::rises(Cell at, std::span<const Solid> column, std::size_t floor) {
  Rises found;
  const double feet = column[floor].top;
  for (const Cell side : kSides) {
    const auto beside = lines_[grid_.index(moved(at, side))];
    for (std::size_t each = 0; each < beside.size(); ++each) {
      const double top = beside[each].top;
      const double rise = top - feet;
      if (!beside[each].floor || rise <= survey_.agent.step || rise > survey_.max_rise) continue;
      if (std::min(ceiling_over(column, floor), ceiling_over(beside, each)) - top < headroom_for(survey_.agent))
        continue;

      if ((open_ground_ && rise <= gradient_ * grid_.cell + kSlack) || climbs(at, side, feet, top)) {
        found.walked = std::max(found.walked, rise);
      } else {
        found.ledge = std::min(found.ledge.value_or(rise), rise);
      }
    }
  }
  return found;
}

/// Those of the voxel at an offset from a cell's middle.
std::span<const Solid> Tile::spans(Cell at, Cell offset) {
  const int split = survey_.split;
  const Grid fine{grid_.origin, grid_.cell / split, grid_.width * split, grid_.height * split};
  if (!voxels_) voxels_ = voxelise(survey_.mesh, chosen_, fine, survey_.agent);
  return (*voxels_)[fine.index(moved(moved(offset, {1, 1}, split / 2), at, split))];
}

/// A wall that stands between two plumb lines and touches neither must still block sight.
void Tile::add_thin_walls(Cell at, std::vector<Solid>& column) {
  const auto own = lines_[grid_.index(at)];
  for (const Cell side : kSides) {
    const auto beside = lines_[grid_.index(moved(at, side))];
    for (int out = 0; out <= survey_.split / 2; ++out) {
      for (const Solid& span : spans(at, moved({}, side, out))) {
        if (span.top - span.bottom <= climb_ + kSlack || bare_length(span, own, beside) <= climb_ + kSlack) continue;
        column.push_back({.bottom = snapped(span.bottom), .top = snapped(span.top)});
      }
    }
  }
}

/// A line that falls between two planks must not leave a hole the size of a cell.
void Tile::mend_cracks(Cell at, std::vector<Solid>& column) {
  for (const Solid& span : spans(at, {})) {
    const auto level = [&](const Solid& other) { return std::abs(other.top - span.top) <= climb_; };
    const auto holds = [&](const Solid& solid) {
      return solid.bottom <= span.top + climb_ && solid.top >= span.top - climb_;
    };
    const auto goes_on = [&](Cell side) { return std::ranges::any_of(spans(at, side), level); };
    if (span.floor && std::ranges::none_of(column, holds) && std::ranges::all_of(kSides, goes_on)) {
      column.push_back(
          {.bottom = snapped(span.bottom - kVoxelHeight), .top = snapped(span.top - kVoxelHeight / 2), .floor = true});
    }
  }
}

/// Where the feet are after moving into a column of voxels, or none if the body cannot. Over a drop they stay level.
std::optional<double> Tile::tread(std::span<const Solid> column, double feet) const {
  double next = feet;
  for (const Solid& span : column) {
    if (span.top > feet + climb_) {
      if (span.bottom < feet + survey_.agent.height - 2 * kSlack) return std::nullopt;
      break;
    }
    if (span.floor && span.top >= feet - climb_) next = span.top;
  }
  return next;
}

bool Tile::fits(Cell at, double feet) {
  feet_[0] = feet;
  for (std::size_t each = 0; each < feet_.size(); ++each) {
    const Survey::Spot& spot = survey_.footprint[each];
    const auto next = tread(spans(at, spot.offset), feet_[spot.inner]);
    if (!next) return false;
    feet_[each] = *next;
  }
  return true;
}

bool Tile::climbs(Cell at, Cell side, double feet, double goal) {
  std::optional<double> reached = feet;
  for (int out = 0; out <= survey_.split && reached; ++out) reached = tread(spans(at, moved({}, side, out)), *reached);
  return reached && *reached >= goal - kSlack;
}

}  // namespace fray::map_import
