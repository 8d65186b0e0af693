#include "admin/scene_map.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace fray::admin {
namespace {

/// Of the ground that nobody can stand on, the margin at the foot of a wall is not drawn as part of it.
bool looks_like_a_wall(const GridMap& map, std::size_t cell) {
  if (map.blocked[cell] != GridMap::kSteep) return map.blocked[cell] != GridMap::kFloor;
  if (map.heights.empty()) return false;

  const auto width = static_cast<std::size_t>(map.width);
  return std::ranges::any_of(std::array{cell - 1, cell + 1, cell - width, cell + width}, [&](std::size_t beside) {
    return beside < map.heights.size() && map.heights[cell] - map.heights[beside] > map.max_step;
  });
}

/// The lengths of runs of open and of walled cells in turn, open first.
std::vector<std::uint32_t> wall_runs(const GridMap& map) {
  std::vector<std::uint32_t> runs{0};
  for (std::size_t cell = 0; cell < map.blocked.size(); ++cell) {
    if (looks_like_a_wall(map, cell) != (runs.size() % 2 == 0)) runs.push_back(0);
    ++runs.back();
  }
  return runs;
}

json::object describe_region(const Region& region) {
  return {{"key", region.key},
          {"x", region.at.x},
          {"z", region.at.z},
          {"yaw", region.yaw},
          {"width", region.width},
          {"depth", region.depth},
          {"radius", region.radius ? json::value(*region.radius) : json::value()}};
}

}  // namespace

json::object describe_interest(const aoi::Settings& interest) {
  return {{"cell", interest.cell},
          {"cap", interest.cap},
          {"radius", interest.radius ? json::value(*interest.radius) : json::value()},
          {"tier_edges", json::array(interest.tier_edges.begin(), interest.tier_edges.end())}};
}

json::value describe_map(const SceneDefinition& scene) {
  const GridMap& map = scene.terrain->map();
  const std::vector<std::uint32_t> runs = wall_runs(map);

  json::array heights;
  for (const float height : map.heights) heights.emplace_back(brief(height));
  json::array slabs;
  for (const Slab& slab : map.slabs) slabs.push_back(json::array{slab.cell, brief(slab.top)});
  json::array regions;
  for (const Region& region : scene.regions) regions.push_back(describe_region(region));

  return json::object{{"width", map.width},
                      {"height", map.height},
                      {"cell", map.cell},
                      {"origin", json::array{map.origin.x, map.origin.y, map.origin.z}},
                      {"runs", json::array(runs.begin(), runs.end())},
                      {"heights", std::move(heights)},
                      {"slabs", std::move(slabs)},
                      {"regions", std::move(regions)},
                      {"interest", describe_interest(scene.interest)}};
}

}  // namespace fray::admin
