#include <algorithm>
#include <memory>
#include <utility>

#include <fray/combat/grid_terrain.hpp>

#include "terrain/grid.hpp"
#include "terrain/storeys.hpp"

namespace fray {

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

}  // namespace fray
