#include "grounds.hpp"

#include <algorithm>
#include <utility>

namespace fray::workbench {
namespace {

/// From the middle to each edge, in metres and so in cells.
constexpr int kReach = 250;
constexpr int kSide = 2 * kReach;

void build(GridMap& map, const Wall& wall) {
  const auto [west, east] = std::minmax(wall.x1, wall.x2);
  const auto [north, south] = std::minmax(wall.z1, wall.z2);
  if (std::min(west, north) < -kReach || std::max(east, south) > kReach) {
    throw std::invalid_argument("a wall must be within " + std::to_string(kReach) + " m of 0 on each axis");
  }
  if (west == east || north == south) throw std::invalid_argument("a wall must be at least 1 m thick each way");

  for (auto z = north; z < south; ++z) {
    std::fill_n(map.blocked.begin() + (z + kReach) * kSide + west + kReach, east - west, 1);
  }
}

}  // namespace

SceneDefinition open_ground(const Game& game, std::span<const Wall> walls) {
  GridMap map{.width = kSide, .height = kSide, .origin = {.x = -kReach, .z = -kReach}};
  map.blocked.resize(std::size_t{kSide} * kSide);
  for (const Wall& wall : walls) build(map, wall);

  SceneDefinition ground = game.scene("");
  ground.terrain = std::make_shared<const GridTerrain>(std::move(map));
  ground.starts.assign(1, {});
  ground.spawns.clear();
  ground.keepers.clear();
  ground.regions.clear();
  return ground;
}

}  // namespace fray::workbench
