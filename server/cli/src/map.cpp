// `fray map`.
#include <algorithm>
#include <limits>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "output.hpp"

namespace fray::cli {
namespace {

Vec3 grounded(const Terrain& terrain, const std::vector<double>& given, std::string_view flag) {
  const Vec3 point{given.at(0), given.at(1), given.at(2)};
  const auto ground = terrain.ground(point);
  if (!ground)
    throw std::runtime_error(fmt::format("{}: x {}, z {} is in a wall or off the map", flag, point.x, point.z));
  return {point.x, *ground, point.z};
}

void find_one(const GridTerrain& terrain, const MapOptions& options, Format format) {
  Vec3 at = grounded(terrain, options.from, "--from");
  const auto corners = terrain.path(at, grounded(terrain, options.to, "--to"), std::numeric_limits<double>::infinity());
  if (corners.empty()) throw std::runtime_error("no path leads from --from to --to");

  double length = 0;
  std::vector<Record> points;
  for (const Vec3 corner : corners) {
    length += flat_distance(std::exchange(at, corner), corner);
    points.emplace_back().add("x", corner.x).add("y", corner.y).add("z", corner.z);
  }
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

int show_map(const MapOptions& options, Format format) {
  const GridTerrain terrain{map::load(options.file, options.load)};
  const GridMap& map = terrain.map();
  const auto free = std::ranges::count(map.blocked, 0);

  Record{}
      .add("width", map.width)
      .add("height", map.height)
      .add("free", free)
      .add("blocked", std::ssize(map.blocked) - free)
      .add("lowest_m", terrain.bounds().min.y)
      .add("highest_m", terrain.bounds().max.y)
      .print(format);
  return 0;
}

int find_paths(const MapOptions& options, Format format) {
  const GridTerrain terrain{map::load(options.file, options.load)};
  if (options.scenarios.empty()) {
    find_one(terrain, options, format);
  } else {
    solve_scenarios(terrain, options.scenarios, format);
  }
  return 0;
}

}  // namespace fray::cli
