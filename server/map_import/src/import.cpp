#include <algorithm>
#include <cmath>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include <fray/map/limits.hpp>
#include <fray/map/load.hpp>
#include <fray/map/source.hpp>
#include <fray/map/text.hpp>
#include <fray/map_import/import.hpp>

#include "axes.hpp"
#include "floors/floors.hpp"
#include "read/gltf.hpp"
#include "read/heightmap.hpp"
#include "read/obj.hpp"

namespace fray::map_import {
namespace {

namespace fs = std::filesystem;

/// In cells. The work for each floor grows with its square.
constexpr double kMaxRadius = 16;

void check_settings(const fs::path& file, const Settings& settings) {
  const auto check = [&](std::string_view flag, double value, double low, double high) {
    if (value >= low && value <= high) return;
    throw map::Error(file, 0, fmt::format("{} must be from {} to {}, not {}", flag, low, high, value));
  };

  check("--cell", settings.cell, map::kMinCell, map::kMaxCell);
  check("--height", settings.agent.height, 0.2, 100);
  check("--radius, at this --cell,", settings.agent.radius, 0, kMaxRadius * settings.cell);
  check("--step, at this --height,", settings.agent.step, 0, settings.agent.height * 0.75);
  check("--slope", settings.agent.slope_degrees, 0, 85);
  check("--unit", settings.axes.unit, 1e-6, 1e6);
  if (settings.axes.turn_degrees % 90 != 0) throw map::Error(file, 0, "--turn must be a multiple of 90");
  if (const auto& size = settings.heightmap.size) {
    for (const double side : *size) check("--size", side, map::kMinCell, map::kMaxOrigin);
  }
  if (const auto& range = settings.heightmap.range) {
    check("the start of --range", (*range)[0], -map::kMaxHeight, map::kMaxHeight);
    check("the end of --range", (*range)[1], (*range)[0], map::kMaxHeight);
  }
}

Mesh read_mesh(const fs::path& file, std::string bytes) {
  if (bytes.starts_with("glTF")) return read_gltf(file, bytes);
  if (bytes.starts_with("Kaydara FBX") || bytes.starts_with("; FBX")) {
    throw map::Error(file, 0, "this is an FBX file: export the level as glTF or OBJ");
  }
  if (bytes.starts_with("version https://git-lfs")) {
    throw map::Error(file, 0, "this is a Git LFS pointer, not the level itself: run `git lfs pull`");
  }

  const map::Source source{file, std::move(bytes)};
  return map::trim(source.text()).starts_with('{') ? read_gltf(file, source.text()) : read_obj(source);
}

/// Brings a mesh into fray's axes, and drops the triangles that are not really there.
void tidy(Mesh& mesh, const Settings& settings, std::vector<std::string>& warnings) {
  for (Triangle& triangle : mesh) {
    for (Vec3& corner : triangle) corner = placed(corner, settings.axes);
    // A mirror turns faces over.
    if (settings.axes.left_handed != settings.flip_faces) std::swap(triangle[1], triangle[2]);
  }

  const auto is_number = [](Vec3 corner) { return std::isfinite(corner.x + corner.y + corner.z); };
  const auto broken = std::erase_if(mesh, [&](const Triangle& each) { return !std::ranges::all_of(each, is_number); });
  if (broken > 0)
    warnings.push_back(fmt::format("{} triangles have a corner that is NaN or infinite, and are left out", broken));
  std::erase_if(mesh, [](const Triangle& each) { return normal_of(each) == Vec3{}; });
}

void warn_of_mistakes(const Mesh& mesh, const Bounds& bounds, const Agent& agent, std::vector<std::string>& warnings) {
  Vec3 facing;
  double area = 0;
  double least_area = HUGE_VAL;
  for (const Triangle& triangle : mesh) {
    const Vec3 normal = normal_of(triangle);
    const double own = std::hypot(normal.x, normal.y, normal.z) / 2;
    facing = facing + normal * 0.5;
    area += own;
    least_area = std::min(least_area, own);
  }

  // Closed shapes cancel out, so what is left is the way that the open ground looks.
  if (facing.y < -area / 4)
    warnings.emplace_back("most faces look down: if the level is inside out, change --flip-faces");
  if (std::hypot(facing.x, facing.z) > std::max(area / 4, 4 * std::abs(facing.y))) {
    warnings.emplace_back("most faces look to one side: if the level is on its side, change --z-up");
  }

  const Vec3 size = bounds.max - bounds.min;
  const double side = std::max(size.x, size.z);
  if (side >= 1000 && size.y >= 100 && least_area >= 500) {
    warnings.push_back(fmt::format(
        "the level is {:.0f} m across and has no small detail: if it is in centimetres, give --unit 0.01", side));
  }
  if (side < 2 * agent.height) warnings.push_back(fmt::format("the level is only {:.2g} m across: check --unit", side));
}

Level level_of_mesh(const fs::path& file, Mesh mesh, const Settings& settings, Imported& result) {
  const Heightmap& raw = settings.heightmap;
  if (raw.columns || raw.size || raw.range || raw.big_endian || raw.flip_rows) {
    throw map::Error(
        file, 0, "--columns, --size, --range, --big-endian and --flip-rows are for a heightmap, named .raw or .r16");
  }

  tidy(mesh, settings, result.warnings);
  if (mesh.empty()) throw map::Error(file, 0, "the mesh has no faces");
  result.triangles = mesh.size();

  Bounds bounds = bounds_of(mesh.front());
  for (const Triangle& triangle : mesh) bounds = joined(bounds, bounds_of(triangle));
  const Grid grid = grid_over(bounds, settings.cell, file);
  warn_of_mistakes(mesh, bounds, settings.agent, result.warnings);

  Level level = find_floors(mesh, grid, settings, file);
  if (const std::size_t sealed = settings.keep_sealed ? 0 : close_sealed_floors(level); sealed > 0) {
    result.warnings.push_back(fmt::format(
        "{} cells of floor are sealed inside shapes with no bottom, and are left out: --keep-sealed keeps them",
        sealed));
  }
  return level;
}

/// Only the name can tell, since any bytes are a heightmap.
bool is_heightmap(const fs::path& file) {
  return map::same_name(file.extension().native(), ".raw") || map::same_name(file.extension().native(), ".r16");
}

}  // namespace

Imported import_level(const fs::path& file, const Settings& settings) {
  check_settings(file, settings);

  Imported result;
  const auto bytes = [&] { return map::read_bytes(file, kMaxLevelMebibytes); };
  const Level level = is_heightmap(file) ? read_heightmap(file, bytes(), settings, result.warnings)
                                         : level_of_mesh(file, read_mesh(file, bytes()), settings, result);

  if (std::ranges::none_of(level.columns.all(), &Solid::floor)) {
    if (result.warnings.empty())
      result.warnings.emplace_back("check --slope, --height, --radius, --unit, --z-up and --flip-faces");
    throw map::Error(file, 0, fmt::format("the level has no floor to stand on; {}", fmt::join(result.warnings, "; ")));
  }
  result.map = to_map(level, settings.agent, result.warnings);
  return result;
}

}  // namespace fray::map_import
