#include "starts.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <vector>

namespace fray {
namespace {

/// Places with ground, spread evenly over the map's floors.
std::vector<Vec3> sample_floors(const GridTerrain& terrain) {
  constexpr std::size_t kSamples = 32;
  const GridMap& map = terrain.map();
  const std::size_t floors =
      std::ranges::count(map.blocked, GridMap::kFloor) + std::ranges::count(map.slabs, true, &Slab::floor);

  std::vector<Vec3> samples;
  auto offer = [&, seen = std::size_t{0}](std::size_t cell, double height) mutable {
    if (seen++ < floors * samples.size() / kSamples) return;

    const auto [row, column] = std::div(static_cast<int>(cell), map.width);
    const Vec3 place = map.origin + Vec3{(column + 0.5) * map.cell, height, (row + 0.5) * map.cell};
    if (const auto ground = terrain.ground(place)) samples.push_back({place.x, *ground, place.z});
  };
  for (std::size_t cell = 0; cell < map.blocked.size(); ++cell) {
    if (map.blocked[cell] == GridMap::kFloor) offer(cell, map.heights.empty() ? 0 : map.heights[cell]);
  }
  for (const Slab& slab : map.slabs) {
    if (slab.floor) offer(slab.cell, slab.top);
  }
  return samples;
}

/// The whole map, as an area whose centre is in its largest part, and so not on a roof or in a walled yard.
Area anywhere(const GridTerrain& terrain) {
  constexpr std::uint64_t kSearchedCells = 4096;
  struct Part {
    Vec3 place;
    int samples = 1;
  };

  std::vector<Part> parts;
  for (const Vec3 sample : sample_floors(terrain)) {
    const auto reaches = [&](Vec3 from, Vec3 to) {
      const Route route = terrain.route(from, to, std::numeric_limits<double>::infinity(), kSearchedCells);
      return route.cut_short || !route.corners.empty();
    };
    const auto part = std::ranges::find_if(
        parts, [&](const Part& each) { return reaches(sample, each.place) && reaches(each.place, sample); });
    if (part == parts.end()) {
      parts.push_back({sample});
    } else {
      ++part->samples;
    }
  }

  const auto [min, max] = terrain.bounds();
  return {parts.empty() ? min : std::ranges::max(parts, {}, &Part::samples).place, flat_distance(min, max)};
}

}  // namespace

World::Spawn Starts::player(ArchetypeId archetype, std::optional<Pose> at) {
  return placed({.archetype = archetype, .home = next_for(archetype), .observes = true}, at);
}

/// No start is written for a vehicle, so any will do.
World::Spawn Starts::visitor(ArchetypeId archetype, std::optional<Pose> at) {
  const Area home = scene_.starts.empty() ? next_for(archetype) : scene_.starts.front().area;
  World::Spawn spawn = placed({.archetype = archetype, .home = home, .visits = true}, at);
  if (spawn.at) spawn.home = {.centre = *spawn.at};
  return spawn;
}

/// The players that several starts suit take them in turn.
Area Starts::next_for(ArchetypeId archetype) {
  std::vector<Area> areas;
  for (const auto& start : scene_.starts) {
    if (start.archetype.value_or(archetype) == archetype) areas.push_back(start.area);
  }
  if (areas.empty() && !whole_map_) whole_map_ = anywhere(*scene_.terrain);
  return areas.empty() ? *whole_map_ : areas[started_[archetype]++ % areas.size()];
}

World::Spawn Starts::placed(World::Spawn spawn, std::optional<Pose> at) const {
  if (const auto ground = at ? world_.terrain().ground(at->position) : std::nullopt) {
    spawn.at = Vec3{at->position.x, *ground, at->position.z};
    spawn.yaw = at->yaw;
  }
  return spawn;
}

}  // namespace fray
