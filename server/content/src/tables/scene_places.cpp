// What a scene lays on its ground: points, blockers and regions.
#include <array>
#include <cmath>
#include <stdexcept>

#include <fmt/core.h>

#include "tables/rows.hpp"
#include "tables/scenes.hpp"

namespace fray::content {
namespace {

/// How far above a floor a point may be and still mean that floor.
constexpr double kOnTheFloor = 2;

/// `names` is what the list looks like, for the message.
template <std::size_t count>
std::optional<std::array<double, count>> read_numbers(const Field& field, Range range, std::string_view names) {
  if (!field || field.spoilt()) return std::nullopt;

  const auto items = field.is(Value::Kind::list) ? field.list(kMaxItems) : std::vector<Field>{};
  if (items.size() != count) {
    field.error(fmt::format("must be {}, in metres", names));
    return std::nullopt;
  }

  std::array<double, count> numbers{};
  for (std::size_t at = 0; at < count; ++at) {
    const auto number = items[at].number(range);
    if (!number) return std::nullopt;
    numbers[at] = *number;
  }
  return numbers;
}

bool has_height(const Field& point) {
  return point.list(kMaxItems).size() == 3;
}

/// Reports a point that is off the map.
bool on_the_map(const Field& field, Vec3 at, const Terrain& terrain, std::string_view fault) {
  const auto [min, max] = terrain.bounds();
  if (at.x >= min.x && at.x < max.x && at.z >= min.z && at.z < max.z) return true;

  field.error(fmt::format("[{}, {}] {} outside the scene, which runs from [{}, {}] to [{}, {}]", at.x, at.z, fault,
                          min.x, min.z, max.x, max.z));
  return false;
}

/// With a height it is exactly there, and otherwise on the ground. A keeper needs ground to stand on.
std::optional<Vec3> read_base(const Field& field, bool kept, const GridTerrain* terrain) {
  const auto at = field.point();
  if (!at || terrain == nullptr) return std::nullopt;
  if (!has_height(field)) return read_place(field, terrain);

  const bool sound = kept ? read_place(field, terrain).has_value() : on_the_map(field, *at, *terrain, "is");
  return sound ? at : std::nullopt;
}

std::optional<ArchetypeId> read_keeper(const Record& row, const Loading& loading) {
  const auto archetype = row["archetype"].reference(loading.archetypes);
  if (!row["archetype"]) row["respawn"].forbid("without an `archetype`");
  if (!archetype) return std::nullopt;

  const Archetype& keeper = loading.rules.archetypes[*archetype];
  if (keeper.player || !keeper.seats.empty()) {
    row["archetype"].error(fmt::format(R"("{}" is a {}, which cannot keep a blocker)", keeper.key,
                                       keeper.player ? "player's archetype" : "vehicle"));
  }
  if (row["closed"].is_false()) row["closed"].forbid("beside an `archetype`, which keeps it closed");
  return archetype;
}

void read_outline(const Record& row, Region& region) {
  region.radius = row["radius"].number({kSize.min, 2 * kLargestScene});
  if (row["radius"]) {
    row["size"].forbid("beside a `radius`: give one of the two");
    row["yaw"].forbid("on a disc");
    return;
  }
  if (!row["size"]) row.error("needs a `size` or a `radius`");

  const auto size = read_numbers<2>(row["size"], {kSize.min, 2 * kLargestScene}, "[width, depth]");
  region.width = size ? size->front() : 0;
  region.depth = size ? size->back() : 0;
  region.yaw = row["yaw"].angle(kYaw).value_or(0);
}

}  // namespace

std::optional<Vec3> read_place(const Field& field, const GridTerrain* terrain) {
  const auto at = field.point();
  if (!at || terrain == nullptr || !on_the_map(field, *at, *terrain, "has no ground: it is")) return std::nullopt;

  const auto ground = terrain->ground(*at);
  if (!ground) {
    field.error(fmt::format("[{}, {}] has no ground: it is in a wall", at->x, at->z));
    return std::nullopt;
  }

  // Where there is a choice of floors, a height that is near none of them is likelier a slip than a wish.
  const double lowest = *terrain->ground({at->x, terrain->bounds().min.y - kLargestScene, at->z});
  const double highest = *terrain->ground({at->x, terrain->bounds().max.y, at->z});
  if (lowest != highest && has_height(field) && std::abs(at->y - *ground) > kOnTheFloor) {
    field.error(fmt::format("[{}, {}, {}] is on none of the floors there, which run from y {:.4g} to {:.4g}", at->x,
                            at->y, at->z, lowest, highest));
    return std::nullopt;
  }
  return Vec3{at->x, *ground, at->z};
}

void read_blockers(const Field& field, Loading& loading, SceneDefinition& scene) {
  const std::size_t problems = loading.problems.count();
  Keys keys{"blocker"};
  std::vector<Blocker> blockers;

  for (const Field& entry : declare_rows(field, keys, GridTerrain::kMostBlockers)) {
    const Record row{entry, {"at", "size", "yaw", "closed", "stops_sight", "archetype", "respawn"}};
    if (!loading.blockers.find(entry.key())) loading.blockers.add(entry.key());
    if (const auto keeper = read_keeper(row, loading)) {
      scene.keepers.push_back({static_cast<BlockerId>(blockers.size()), *keeper, row["respawn"].time()});
    }

    const auto size =
        read_numbers<3>(row["size"].require(), kSize, "[width, height, depth]").value_or(std::array<double, 3>{});
    blockers.push_back(
        {.key = entry.key(),
         .at =
             read_base(row["at"].require(), static_cast<bool>(row["archetype"]), scene.terrain.get()).value_or(Vec3{}),
         .size = {size[0], size[1], size[2]},
         .yaw = row["yaw"].angle(kYaw).value_or(0),
         .stops_sight = row["stops_sight"].flag().value_or(true),
         .closed = row["closed"].flag().value_or(true)});
  }
  if (!keys.complete() || field.spoilt()) loading.blockers.mark_incomplete();
  if (blockers.empty() || !scene.terrain || loading.problems.count() > problems) return;

  try {
    scene.terrain = std::make_shared<const GridTerrain>(*scene.terrain, std::move(blockers));
  } catch (const std::invalid_argument& error) {
    field.error(error.what());
  }
}

Region read_region(const std::string& key, const Record& row, const GridTerrain* terrain) {
  Region region{.key = key};
  if (const auto at = row["at"].require().point()) {
    region.at = *at;
    if (has_height(row["at"])) row["at"].error("must be [x, z]: give a region's height as `heights = [bottom, top]`");
    if (terrain != nullptr) on_the_map(row["at"], *at, *terrain, "is");
  }
  read_outline(row, region);

  if (const auto heights = read_numbers<2>(row["heights"], kCoordinates, "[bottom, top]")) {
    region.bottom = heights->front();
    region.top = heights->back();
    if (region.bottom >= region.top) row["heights"].error("must be [bottom, top], with the bottom below the top");
  }
  return region;
}

void read_regions(const Field& field, SceneDefinition& scene) {
  Keys keys{"region"};
  for (const Field& entry : declare_rows(field, keys, kMaxCostlyRows)) {
    const Record row{entry, {"at", "size", "radius", "yaw", "heights"}};
    scene.regions.push_back(read_region(entry.key(), row, scene.terrain.get()));
  }
}

}  // namespace fray::content
