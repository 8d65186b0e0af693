#include <algorithm>
#include <cmath>
#include <memory>
#include <tuple>
#include <utility>

#include <fray/combat/grid_terrain.hpp>

#include "terrain/grid.hpp"
#include "terrain/line_walk.hpp"
#include "terrain/storeys.hpp"

namespace fray {
namespace {

/// Where a point falls once a client has reported it, as floats.
Cell reported_cell(const GridMap& map, Vec3 point) {
  // Without volatile, g++ 12 may vectorise the two roundings and then drop them.
  const volatile auto x = static_cast<float>(point.x);
  const volatile auto z = static_cast<float>(point.z);
  return grid::cell_at(map, {.x = x, .z = z});
}

Sweep::Stop barred_axis(const GridMap& map, Cell from, Cell to) {
  if (from.column == to.column) return Sweep::Stop::z;
  if (from.row == to.row) return Sweep::Stop::x;

  const bool only_z =
      grid::can_step(map, from, {to.column, from.row}) && !grid::can_step(map, from, {from.column, to.row});
  return only_z ? Sweep::Stop::z : Sweep::Stop::x;
}

/// Ends a walk that began at `start` and, at `contact`, could not get from `cell` into `barred`.
Sweep stop_short(const GridMap& map, Vec3 start, Vec3 contact, Cell cell, Cell barred) {
  const double skin = std::min(std::max(grid::kSkin, grid::float_gap(contact)), map.cell / 4);
  const Vec3 low = grid::corner(map, cell);
  const Vec3 inset{.x = std::clamp(contact.x, low.x + skin, low.x + map.cell - skin),
                   .y = grid::floor_height(map, cell),
                   .z = std::clamp(contact.z, low.z + skin, low.z + map.cell - skin)};

  // Give way on the barred axis alone, and no further back than the start, unless rounding could then change cell.
  const Sweep::Stop stop = barred_axis(map, cell, barred);
  const auto axis = stop == Sweep::Stop::x ? &Vec3::x : &Vec3::z;
  const auto [least, most] = std::minmax(start.*axis, contact.*axis);
  Vec3 end{contact.x, inset.y, contact.z};
  end.*axis = std::clamp(inset.*axis, least, most);

  const bool secure = grid::cell_at(map, end) == cell && reported_cell(map, end) == cell;
  return {.end = secure ? end : inset, .stop = stop};
}

}  // namespace

GridTerrain::GridTerrain(GridMap map)
    : level_(std::make_shared<const grid::Level>(std::move(map))), map_(&level_->map) {}

GridTerrain::GridTerrain(const GridTerrain& other, std::vector<Blocker> blockers)
    : level_(other.level_), map_(other.map_) {
  if (blockers.empty()) return;

  covers_ = std::make_shared<const grid::Covers>(*map_, std::move(blockers));
  for (const Blocker& blocker : covers_->blockers) closed_.push_back(blocker.closed);
  closed_count_ = static_cast<std::size_t>(std::ranges::count(covers_->blockers, true, &Blocker::closed));
}

Bounds GridTerrain::bounds() const {
  return level_->bounds;
}

std::span<const Blocker> GridTerrain::blockers() const {
  return covers_ ? std::span(covers_->blockers) : std::span<const Blocker>{};
}

std::unique_ptr<Terrain> GridTerrain::instance() const {
  return covers_ ? std::make_unique<GridTerrain>(*this) : nullptr;
}

bool GridTerrain::closed(BlockerId blocker) const {
  return closed_.at(static_cast<std::size_t>(blocker));
}

void GridTerrain::set_closed(BlockerId blocker, bool closed) {
  auto state = closed_.at(static_cast<std::size_t>(blocker));
  if (state == closed) return;

  state = closed;
  closed_count_ = closed ? closed_count_ + 1 : closed_count_ - 1;
}

grid::Storeys GridTerrain::storeys() const {
  return {*level_, closed_count_ == 0 ? nullptr : covers_.get(), closed_};
}

std::optional<BlockerId> GridTerrain::blocker_at(Vec3 point) const {
  return storeys().blocker_at(grid::cell_at(*map_, point), point.y);
}

std::optional<Gap> GridTerrain::gap(Vec3 point) const {
  return storeys().gap(grid::cell_at(*map_, point), point.y);
}

std::optional<double> GridTerrain::ground(Vec3 point) const {
  const Cell cell = grid::cell_at(*map_, point);
  if (!map_->slabs.empty()) {
    const auto spot = storeys().spot(cell, point.y);
    return spot ? std::optional(map_->origin.y + spot->floor) : std::nullopt;
  }
  if (!grid::is_floor(*map_, cell)) return std::nullopt;
  return grid::floor_height(*map_, cell);
}

Sweep GridTerrain::sweep(Vec3 from, Vec3 to) const {
  grid::LineWalk walk(*map_, from, to);
  if (!grid::is_floor(*map_, walk.cell()) || !std::isfinite(to.x) || !std::isfinite(to.z)) {
    return {.end = from, .stop = Sweep::Stop::x};
  }

  while (!walk.done()) {
    const grid::Crossing crossing = walk.advance();
    if (!grid::can_move(*map_, crossing.from, crossing.to)) {
      return stop_short(*map_, from, walk.point(crossing.share), crossing.from, crossing.to);
    }
  }

  // A goal so close to a wall that it would be reported inside it has met that wall.
  const Cell cell = walk.cell();
  const Cell reported = reported_cell(*map_, to);
  if (reported != cell && !grid::can_move(*map_, cell, reported)) return stop_short(*map_, from, to, cell, reported);

  return {.end = {to.x, grid::floor_height(*map_, cell), to.z}};
}

bool GridTerrain::sight(Vec3 from, Vec3 to) const {
  // Always looking the same way along a line makes sight mutual, to the last bit.
  if (std::tie(to.x, to.z) < std::tie(from.x, from.z)) std::swap(from, to);

  const auto open = [this](Cell cell, double y) {
    return grid::is_floor(*map_, cell) && grid::floor_height(*map_, cell) <= y + grid::kSkin;
  };
  if (!open(grid::cell_at(*map_, from), from.y) || !open(grid::cell_at(*map_, to), to.y)) return false;

  // Over a level floor a line is lowest where it enters or leaves, so the borders are the only places to look.
  for (grid::LineWalk walk(*map_, from, to); !walk.done();) {
    const auto [left, entered, share] = walk.advance();
    const double y = walk.point(share).y;
    if (!open(left, y) || !open(entered, y)) return false;

    const bool diagonal = left.column != entered.column && left.row != entered.row;
    if (diagonal && !(open({entered.column, left.row}, y) && open({left.column, entered.row}, y))) return false;
  }
  return true;
}

}  // namespace fray
