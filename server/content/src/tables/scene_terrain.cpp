// A scene's ground: a level field of some size, or a map.
#include <algorithm>
#include <numeric>
#include <stdexcept>

#include <fmt/core.h>

#include <fray/map/load.hpp>

#include "tables/scenes.hpp"

namespace fray::content {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kMaxGroundCells = 1 << 28;
constexpr std::uint64_t kMaxMapBytes = 1 << 30;

bool over_budget(const Loading& loading) {
  return loading.cells > kMaxGroundCells || loading.map_bytes > kMaxMapBytes;
}

/// Reports a side that is too long.
bool fits(double side, const Field& field) {
  if (side <= kLargestScene) return true;

  field.error(fmt::format("a side of {} m passes the limit of {} m, past which positions are coarser than 0.1 m", side,
                          kLargestScene));
  return false;
}

std::optional<GridMap> read_level(const Record& row) {
  const Vec3 origin = row["origin"].point().value_or(Vec3{});

  const auto sides = row["size"].is(Value::Kind::list) ? row["size"].list(kMaxItems) : std::vector<Field>{};
  if (sides.size() != 2) {
    row["size"].error("must be [width, depth], in whole metres");
    return std::nullopt;
  }
  const auto width = sides[0].whole(1, 1'000'000);
  const auto depth = sides[1].whole(1, 1'000'000);
  if (!width || !depth) return std::nullopt;

  // Sides with no common factor would need millions of cells, so the size is checked before they are made.
  if (!fits(std::max(*width, *depth), row["size"])) return std::nullopt;

  const std::uint32_t cell = std::gcd(*width, *depth);
  return GridMap{.width = static_cast<int>(*width / cell),
                 .height = static_cast<int>(*depth / cell),
                 .cell = static_cast<double>(cell),
                 .origin = origin,
                 .blocked = std::vector<std::uint8_t>(std::size_t{*width / cell} * (*depth / cell))};
}

/// A file that exists, named from the game's folder or absolutely.
std::optional<fs::path> read_path(const Field& field, const Loading& loading) {
  auto text = field.text();
  if (!text) return std::nullopt;

  std::ranges::replace(*text, '\\', '/');
  fs::path path = loading.folder / *text;
  std::error_code error;
  if (text->find('\0') == std::string::npos && fs::exists(path, error)) return path;

  std::vector<std::string> beside;
  for (fs::directory_iterator entry{path.parent_path(), error}; entry != fs::end(entry); entry.increment(error)) {
    beside.push_back(entry->path().filename());
  }
  std::ranges::sort(beside);
  const std::vector<std::string_view> known{beside.begin(), beside.end()};
  field.error(fmt::format(R"(there is no file "{}"{})", shortened(*text),
                          loading.problems.suggest(path.filename().native(), known)));
  return std::nullopt;
}

std::shared_ptr<const GridTerrain> checked(GridMap map, const Field& field, Loading& loading) {
  // A slab takes the memory of some four cells.
  loading.cells += map.blocked.size() + 4 * map.slabs.size();
  if (over_budget(loading)) return nullptr;

  if (std::ranges::find(map.blocked, GridMap::kFloor) == map.blocked.end() &&
      std::ranges::none_of(map.slabs, &Slab::floor)) {
    field.error("has no free cell to stand on");
    return nullptr;
  }

  try {
    auto terrain = std::make_shared<const GridTerrain>(std::move(map));
    const Vec3 size = terrain->bounds().max - terrain->bounds().min;
    return fits(std::max({size.x, size.y, size.z}), field) ? terrain : nullptr;
  } catch (const std::invalid_argument& error) {
    field.error(error.what());
    return nullptr;
  }
}

std::optional<GridMap> load_map(const fs::path& file, const map::Options& options, Loading& loading) {
  for (const auto& each : {file, options.heights.value_or("")}) {
    std::error_code error;
    const auto size = fs::file_size(each, error);
    loading.map_bytes += error ? 0 : size;
  }

  try {
    return map::load(file, options);
  } catch (const map::Error& error) {
    const std::string folder = (loading.folder / "").generic_string();
    const std::string whole = error.file.generic_string();
    loading.problems.add(whole.starts_with(folder) ? whole.substr(folder.size()) : whole, error.line, error.what());
    return std::nullopt;
  }
}

/// The same for one file under any of its names, read in one way.
std::string identity_of(const fs::path& file, const map::Options& options) {
  const auto real = [](const fs::path& path) {
    std::error_code error;
    const fs::path found = fs::canonical(path, error);
    return (error ? path : found).string();
  };
  const auto text = [](const std::optional<std::string>& given) {
    return given ? fmt::format("{}:{}", given->size(), *given) : "";
  };
  return fmt::format("{} {} {} {} {} {} {} {} {}", text(real(file)), options.cell, options.origin.x, options.origin.y,
                     options.origin.z, options.max_step, text(options.collision_layer),
                     text(options.collision_property), real(options.heights.value_or("")));
}

std::shared_ptr<const GridTerrain> shared_map(const fs::path& file, const map::Options& options, const Field& field,
                                              Loading& loading) {
  auto& terrain = loading.maps[identity_of(file, options)];
  if (terrain) return terrain;

  if (auto map = load_map(file, options, loading)) terrain = checked(std::move(*map), field, loading);
  return terrain;
}

std::shared_ptr<const GridTerrain> read_map(const Field& field, Loading& loading) {
  if (!field.is(Value::Kind::table)) {
    const auto file = read_path(field, loading);
    return file ? shared_map(*file, {}, field, loading) : nullptr;
  }

  const std::size_t problems = loading.problems.count();
  const Record row{field, {"file", "cell", "origin", "max_step", "collision_layer", "collision_property", "heights"}};

  const auto file = read_path(row["file"].require(), loading);
  map::Options options;
  options.cell = row["cell"].number({0.01, kLargestScene}).value_or(options.cell);
  options.origin = row["origin"].point().value_or(options.origin);
  options.max_step = row["max_step"].number(kDistance).value_or(options.max_step);
  options.collision_layer = row["collision_layer"].text();
  options.collision_property = row["collision_property"].text();
  options.heights = read_path(row["heights"], loading);

  // Read with other options than were meant, a map would have its walls elsewhere, and blame the scene's places.
  if (!file || loading.problems.count() > problems) return nullptr;
  return shared_map(*file, options, field, loading);
}

}  // namespace

std::shared_ptr<const GridTerrain> read_terrain(const Record& row, Loading& loading) {
  const bool mapped = row["map"] && !(row["map"].spoilt() && row["size"]);
  if (!mapped && !row["size"]) {
    row.error("needs a `size` or a `map`");
    return nullptr;
  }

  if (mapped && !row["map"].spoilt()) {
    row["size"].forbid("beside a `map`: give one of the two");
    row["origin"].forbid("beside a `map`: use `map.origin`");
  }

  // The scene that passed the limit has reported it.
  if (over_budget(loading)) return nullptr;

  const std::size_t problems = loading.problems.count();
  const Field& field = row[mapped ? "map" : "size"];
  auto terrain = mapped ? read_map(field, loading) : nullptr;
  if (auto level = mapped ? std::nullopt : read_level(row)) terrain = checked(std::move(*level), field, loading);
  if (over_budget(loading)) {
    field.error(fmt::format("takes the game's ground past the limit of {} cells, or {} MiB of map files, in all",
                            kMaxGroundCells, kMaxMapBytes >> 20));
  }

  return row["origin"].spoilt() || loading.problems.count() > problems ? nullptr : terrain;
}

}  // namespace fray::content
