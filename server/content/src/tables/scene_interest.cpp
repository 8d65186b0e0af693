// A scene's `interest`: who sees whom, and how often they hear of it.
#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "tables/scenes.hpp"

namespace fray::content {
namespace {

constexpr std::uint32_t kMaxCap = 1024;
constexpr std::size_t kMaxTiers = 8;
constexpr double kMaxCellsAcross = 2048;
constexpr Millis kLongestWait{60'000};
constexpr Range kReach{1, 2 * kLargestScene};

std::optional<float> narrowed(std::optional<double> number) {
  return number ? std::optional{static_cast<float>(*number)} : std::nullopt;
}

void read_shares(const Field& field, aoi::Shares& shares) {
  const Record row{field, {"target", "attackers", "party", "bosses"}};

  shares.target = narrowed(row["target"].fraction({0, 1})).value_or(shares.target);
  shares.attackers = narrowed(row["attackers"].fraction({0, 1})).value_or(shares.attackers);
  shares.party = narrowed(row["party"].fraction({0, 1})).value_or(shares.party);
  shares.bosses = narrowed(row["bosses"].fraction({0, 1})).value_or(shares.bosses);
}

void read_tier_period(const Field& field, SceneDefinition& scene) {
  const Millis nearer = scene.tier_periods.empty() ? scene.frame : scene.tier_periods.back();
  auto period = read_ticks(field.require(), scene.tick, kLongestWait);
  if (period == Millis{}) period = scene.frame;

  if (period && *period < scene.frame) {
    field.error(
        fmt::format("is shorter than the {} ms that movement waits for a frame: lower `frame`", scene.frame.count()));
  } else if (period && *period < nearer) {
    field.error(fmt::format("is shorter than the {} ms of a nearer tier", nearer.count()));
  }
  scene.tier_periods.push_back(period.value_or(nearer));
}

void read_tiers(const Field& field, SceneDefinition& scene) {
  if (!field) {
    for (Millis& period : scene.tier_periods) period = std::max(scene.frame, nearest_ticks(period, scene.tick));
    return;
  }

  std::vector<float>& edges = scene.interest.tier_edges;
  edges.clear();
  scene.tier_periods.clear();
  if (field.is(Value::Kind::flag) && !field.flag().value_or(true)) {
    scene.tier_periods.push_back(scene.frame);
    return;
  }

  const auto tiers = field.is(Value::Kind::list) ? field.list(kMaxItems) : std::vector<Field>{};
  if (tiers.empty() || tiers.size() > kMaxTiers) {
    field.error(fmt::format("must be false, or a list of 1 to {} tiers", kMaxTiers));
    return;
  }

  for (const Field& tier : tiers) {
    const Record row{tier, {"within", "every"}};
    read_tier_period(row["every"], scene);

    if (&tier == &tiers.back()) {
      row["within"].forbid("on the last tier, which holds everything beyond the others");
    } else if (const auto edge = narrowed(row["within"].require("on all but the last tier").number(kReach))) {
      if (!edges.empty() && *edge <= edges.back()) {
        row["within"].error(fmt::format("must be further than the tier before it, which ends at {} m", edges.back()));
      }
      edges.push_back(*edge);
    }
  }
}

void check_cells(const Field& field, float cell, Bounds bounds) {
  const double side = std::max(bounds.max.x - bounds.min.x, bounds.max.z - bounds.min.z);
  if (side / cell <= kMaxCellsAcross) return;
  field.error(fmt::format("makes the scene more than {} cells across: raise it to {} m", kMaxCellsAcross,
                          std::ceil(side / kMaxCellsAcross)));
}

/// The rules between one setting and another are aoi's own.
void check_settings(const Field& field, const aoi::Settings& settings) {
  try {
    const aoi::Interest trial{settings, {}, {}};
  } catch (const std::invalid_argument& error) {
    field.error(error.what());
  }
}

/// The vehicle with the most seats that a scene can hold; null if it has none.
const Archetype* largest_vehicle(const Rules& rules, const SceneDefinition& scene) {
  const Archetype* largest = nullptr;
  const auto consider = [&](const Archetype& each) {
    if (each.seats.size() > (largest != nullptr ? largest->seats.size() : 0)) largest = &each;
  };

  for (const Archetype& archetype : rules.archetypes) {
    if (archetype.player) consider(archetype);
  }
  for (const auto& spawn : scene.spawns) consider(rules.archetypes[spawn.archetype]);
  return largest;
}

void check_fit(const Record& row, const aoi::Settings& settings, const Archetype& vehicle) {
  const std::size_t group = 1 + vehicle.seats.size();
  const auto check = [&](const Field& field, std::uint32_t room, std::string_view setting) {
    if (group <= room) return;
    field.error(fmt::format(R"(group of {} cannot fit a view of {}: raise {} (the group is "{}" and its riders))",
                            group, room, setting, vehicle.key));
  };

  check(row["cap"], settings.cap, "`interest.cap`");
  // A group may borrow across the quotas, so it is their sum that limits it.
  if (settings.player_quota && settings.npc_quota) {
    check(row["player_quota"], *settings.player_quota + *settings.npc_quota,
          "`interest.player_quota` or `interest.npc_quota`");
  }
}

}  // namespace

void read_interest(const Field& field, const Loading& loading, SceneDefinition& scene) {
  const std::size_t problems = loading.problems.count();
  const Record row{field,
                   {"cell", "cap", "radius", "margin", "player_quota", "npc_quota", "refresh", "attacker_memory",
                    "shares", "tiers"}};

  aoi::Settings& settings = scene.interest;
  settings.cell = narrowed(row["cell"].number(kReach)).value_or(settings.cell);
  settings.cap = row["cap"].whole(1, kMaxCap).value_or(settings.cap);
  settings.radius = narrowed(row["radius"].number(kReach));
  settings.margin = narrowed(row["margin"].number(kDistance)).value_or(settings.margin);
  settings.player_quota = row["player_quota"].whole(0, kMaxCap);
  settings.npc_quota = row["npc_quota"].whole(0, kMaxCap);
  settings.refresh = row["refresh"].time({}, kLongestWait).value_or(settings.refresh);
  settings.attacker_memory = row["attacker_memory"].time().value_or(settings.attacker_memory);
  read_shares(row["shares"], settings.shares);

  // With a default standing in for a wrong setting, these checks would judge what nobody wrote.
  if (!field.spoilt() && loading.problems.count() == problems) {
    check_settings(field, settings);
    if (scene.terrain) check_cells(row["cell"], settings.cell, scene.terrain->bounds());
    if (const Archetype* vehicle = largest_vehicle(loading.rules, scene)) check_fit(row, settings, *vehicle);
  }
  read_tiers(row["tiers"], scene);
}

}  // namespace fray::content
