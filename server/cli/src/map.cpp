// `fray map show` and `fray map path`.
#include <algorithm>
#include <fstream>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "map_picture.hpp"
#include "map_record.hpp"

namespace fray::cli {
namespace {

GridTerrain open_map(const MapOptions& options) {
  try {
    return GridTerrain{map::load(options.file, options.load)};
  } catch (const std::invalid_argument& error) {
    throw map::Error(options.file, 0, error.what());
  }
}

void draw(const GridTerrain& terrain, const MapOptions& options, std::span<const Vec3> path) {
  if (options.svg.empty()) return;

  std::error_code ignored;
  if (std::filesystem::equivalent(options.file, options.svg, ignored))
    throw std::runtime_error("--svg names the map itself, which would be lost");
  if (!(std::ofstream{options.svg} << draw_map(terrain.map(), path) << std::flush)) {
    throw std::runtime_error(fmt::format("cannot write the picture to {}", options.svg));
  }
}

Vec3 grounded(const Terrain& terrain, const std::vector<double>& given, std::string_view flag) {
  const Vec3 point{given.at(0), given.at(1), given.at(2)};
  const auto ground = terrain.ground(point);
  if (!ground)
    throw std::runtime_error(fmt::format("{}: x {}, z {} is in a wall or off the map", flag, point.x, point.z));
  return {point.x, *ground, point.z};
}

void find_one(const GridTerrain& terrain, const MapOptions& options, Format format) {
  const Vec3 from = grounded(terrain, options.from, "--from");
  const Vec3 to = grounded(terrain, options.to, "--to");
  auto path = terrain.path(from, to, std::numeric_limits<double>::infinity());
  if (path.empty()) {
    throw std::runtime_error(
        fmt::format("no path leads from --from to --to, on their floors at y {:.2f} and {:.2f}", from.y, to.y));
  }

  double length = 0;
  std::vector<Record> points;
  Vec3 at = from;
  for (const Vec3 corner : path) {
    length += flat_distance(std::exchange(at, corner), corner);
    points.emplace_back().add("x", corner.x).add("y", corner.y).add("z", corner.z);
  }

  path.insert(path.begin(), from);
  draw(terrain, options, path);
  Record{}.add("length_m", length).add("corners", points).print(format);
}

void solve_scenarios(const GridTerrain& terrain, const std::string& file, Format format) {
  const std::vector<map::Scenario> scenarios = map::load_scenarios(file, terrain.map());
  std::vector<double> lengths;
  double worst = 0;
  {
    ProgressBar progress{format};
    for (const map::Scenario& scenario : scenarios) {
      const auto path = terrain.cell_path(scenario.from, scenario.to);
      if (!path) throw map::Error(file, scenario.line, "no path joins the scenario's two cells");

      lengths.push_back(path->length);
      worst = std::max(worst, std::abs(path->length - scenario.length));
      progress.show(static_cast<double>(lengths.size()) / static_cast<double>(scenarios.size()));
    }
  }

  Record record;
  record.add("solved", lengths.size()).add("most_off_stated_length", worst);
  if (format == Format::json) record.add("lengths", lengths);
  record.print(format);
}

}  // namespace

Record describe_map(const GridTerrain& terrain) {
  const GridMap& map = terrain.map();
  std::vector<std::uint8_t> floors(map.blocked.size());
  std::ranges::transform(map.blocked, floors.begin(), [](std::uint8_t ground) { return ground == GridMap::kFloor; });
  for (const Slab& slab : map.slabs) {
    if (slab.floor) ++floors[slab.cell];
  }
  const auto blocked = std::ranges::count(floors, 0);
  const Bounds bounds = terrain.bounds();

  Record record;
  record.add("width", map.width)
      .add("height", map.height)
      .add("free", std::ssize(floors) - blocked)
      .add("blocked", blocked)
      .add("floors", std::accumulate(floors.begin(), floors.end(), std::size_t{0}))
      .add("stacked", std::ranges::count_if(floors, [](int count) { return count > 1; }))
      .add("most_floors", int{std::ranges::max(floors)})
      .add("cell_m", map.cell)
      .add("x_m", std::vector{bounds.min.x, bounds.max.x})
      .add("z_m", std::vector{bounds.min.z, bounds.max.z})
      .add("lowest_m", bounds.min.y)
      .add("highest_m", bounds.max.y)
      .add("max_step_m", map.max_step);
  return record;
}

int show_map(const MapOptions& options, Format format) {
  const GridTerrain terrain = open_map(options);
  draw(terrain, options, {});
  describe_map(terrain).print(format);
  return 0;
}

int find_paths(const MapOptions& options, Format format) {
  const GridTerrain terrain = open_map(options);
  if (options.scenarios.empty()) {
    find_one(terrain, options, format);
  } else {
    solve_scenarios(terrain, options.scenarios, format);
  }
  return 0;
}

}  // namespace fray::cli
