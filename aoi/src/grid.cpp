#include "grid.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

namespace fray::aoi {
namespace {

// About 100 MB of empty cells.
constexpr int kMaxCells = 1 << 22;

double cells_across(float min, float max, float side) {
  const bool ordered = std::isfinite(min) && std::isfinite(max) && min <= max;
  if (!ordered) throw std::invalid_argument("the bounds of interest must be finite, with `min` no greater than `max`");

  return std::max(1.0, std::ceil((static_cast<double>(max) - min) / side));
}

}  // namespace

Grid::Grid(const Settings& settings, Point min, Point max) : min_{min}, side_{settings.cell}, margin_{settings.margin} {
  const double rows = cells_across(min.z, max.z, side_);
  const double columns = cells_across(min.x, max.x, side_);
  if (rows * columns > kMaxCells) {
    throw std::invalid_argument("the ground needs more than " + std::to_string(kMaxCells) +
                                " cells: raise `interest.cell`");
  }

  rows_ = static_cast<int>(rows);
  columns_ = static_cast<int>(columns);
  cells_.resize(static_cast<std::size_t>(rows * columns));
}

void Grid::insert(const Group& group) {
  if (group.leader >= places_.size()) places_.resize(group.leader + 1);
  insert(group, cell_at(group.at));
}

void Grid::erase(Id leader) {
  Place& place = places_[leader];
  std::vector<Group>& groups = cells_[offset(place.cell)];

  places_[groups.back().leader].index = place.index;
  groups[place.index] = groups.back();
  groups.pop_back();
  place.index = kNowhere;
}

void Grid::replace(const Group& group) {
  stored(group.leader) = group;
}

void Grid::move(Id leader, Point to) {
  const Cell from = cell_of(leader);
  const Block allowed = square(to, margin_);
  relocate(leader, to,
           {.row = std::clamp(from.row, allowed.first.row, allowed.last.row),
            .column = std::clamp(from.column, allowed.first.column, allowed.last.column)});
}

void Grid::teleport(Id leader, Point to) {
  relocate(leader, to, cell_at(to));
}

Point Grid::corner(Cell cell) const {
  return {.x = min_.x + (static_cast<float>(cell.column) * side_),
          .z = min_.z + (static_cast<float>(cell.row) * side_)};
}

Block Grid::around(Cell middle) const {
  return {.first = {.row = std::max(middle.row - 1, 0), .column = std::max(middle.column - 1, 0)},
          .last = {.row = std::min(middle.row + 1, rows_ - 1), .column = std::min(middle.column + 1, columns_ - 1)}};
}

Block Grid::covering(Point centre, float radius) const {
  // Rounding must not lose a group that is on both the circle and a border.
  const float slack = side_ / 256;
  return square(centre, radius + margin_ + slack);
}

Cell Grid::cell_at(Point at) const {
  return {.row = nearest_index((at.z - min_.z) / side_, rows_),
          .column = nearest_index((at.x - min_.x) / side_, columns_)};
}

Block Grid::square(Point centre, float half_side) const {
  return {.first = cell_at({.x = centre.x - half_side, .z = centre.z - half_side}),
          .last = cell_at({.x = centre.x + half_side, .z = centre.z + half_side})};
}

void Grid::insert(const Group& group, Cell cell) {
  std::vector<Group>& groups = cells_[offset(cell)];
  places_[group.leader] = {.cell = cell, .index = static_cast<std::uint32_t>(groups.size())};
  groups.push_back(group);
}

void Grid::relocate(Id leader, Point to, Cell cell) {
  stored(leader).at = to;
  if (cell == cell_of(leader)) return;

  const Group moved = group(leader);
  erase(leader);
  insert(moved, cell);
}

}  // namespace fray::aoi
