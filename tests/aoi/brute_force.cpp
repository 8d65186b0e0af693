#include "brute_force.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

namespace fray::testing {
namespace {

using aoi::Id;
using Ids = BruteForce::Ids;

int cell_of(const BruteForce& world, float metres) {
  const auto cells = static_cast<int>(world.half_side / world.settings.cell);
  return std::clamp(static_cast<int>(std::floor(metres / world.settings.cell)), -cells, cells - 1);
}

int cell_after_walk(const BruteForce& world, int cell, float metres) {
  while (cell < cell_of(world, metres - world.settings.margin)) ++cell;
  while (cell > cell_of(world, metres + world.settings.margin)) --cell;
  return cell;
}

/// The other groups that the observer could see, best first.
std::vector<Ids> groups_in_reach(const BruteForce& world, Id observer, const Ids& before) {
  const auto& eye = world.bodies.at(world.leader(observer));
  const float radius = world.bodies.at(observer).radius.value_or(world.settings.radius.value_or(1e9F));
  const float margin = world.settings.margin;

  std::map<std::pair<float, Id>, Ids> ranked;
  for (const auto& [id, body] : world.bodies) {
    if (body.vehicle != aoi::kNobody || body.hidden || id == world.leader(observer)) continue;
    if (std::abs(body.column - eye.column) > 1 || std::abs(body.row - eye.row) > 1) continue;

    const float distance = world.distance(eye.subject.at, id);
    if (before.contains(id) && distance <= radius + margin) ranked[{distance, id}] = world.group(id);
    if (!before.contains(id) && distance <= radius) ranked[{distance + margin, id}] = world.group(id);
  }

  std::vector<Ids> groups;
  groups.reserve(ranked.size());
  for (const auto& entry : ranked) groups.push_back(entry.second);
  return groups;
}

bool fits(const BruteForce& world, const Ids& view, const Ids& group) {
  const std::size_t cap = world.settings.cap;
  const std::size_t players = world.settings.player_quota.value_or(cap);
  const std::size_t npcs = world.settings.npc_quota.value_or(cap);
  if (view.size() + group.size() > std::min(cap, players + npcs)) return false;
  if (group.size() > 1) return true;

  const bool player = world.bodies.at(*group.begin()).subject.player;
  const auto alike = std::ranges::count_if(view, [&](Id id) { return world.bodies.at(id).subject.player == player; });
  return std::cmp_less(alike, player ? players : npcs);
}

}  // namespace

void BruteForce::place(Id id, aoi::Point at) {
  Body& body = bodies.at(id);
  body.subject.at = at;
  body.column = cell_of(*this, at.x);
  body.row = cell_of(*this, at.z);
}

void BruteForce::walk(Id id, aoi::Point to) {
  Body& body = bodies.at(id);
  body.subject.at = to;
  body.column = cell_after_walk(*this, body.column, to.x);
  body.row = cell_after_walk(*this, body.row, to.z);
}

Id BruteForce::leader(Id id) const {
  const Id vehicle = bodies.at(id).vehicle;
  return vehicle == aoi::kNobody ? id : vehicle;
}

Ids BruteForce::group(Id id) const {
  const Id head = leader(id);
  Ids members{head};
  for (const auto& [other, body] : bodies) {
    if (body.vehicle == head) members.insert(other);
  }
  return members;
}

float BruteForce::distance(aoi::Point from, Id id) const {
  const aoi::Point to = bodies.at(leader(id)).subject.at;
  return std::sqrt(((to.x - from.x) * (to.x - from.x)) + ((to.z - from.z) * (to.z - from.z)));
}

Ids BruteForce::choose(Id observer, const Ids& before, std::chrono::milliseconds now) const {
  const Body& me = bodies.at(observer);
  const auto groups = groups_in_reach(*this, observer, before);
  Ids view = group(observer);
  view.erase(observer);

  const auto serve = [&](float share, const std::function<bool(Id)>& qualifies) {
    const auto limit = view.size() + static_cast<std::size_t>(std::ceil(share * static_cast<float>(settings.cap)));
    for (const Ids& members : groups) {
      if (view.contains(*members.begin()) || std::ranges::none_of(members, qualifies)) continue;
      if (view.size() + members.size() > limit || !fits(*this, view, members)) continue;
      view.insert(members.begin(), members.end());
    }
  };

  serve(settings.shares.target, [&](Id id) { return id == me.target; });
  serve(settings.shares.attackers,
        [&](Id id) { return me.attacked_at.contains(id) && now - me.attacked_at.at(id) < settings.attacker_memory; });
  serve(settings.shares.party,
        [&](Id id) { return me.subject.party != 0 && bodies.at(id).subject.party == me.subject.party; });
  serve(settings.shares.bosses, [&](Id id) { return bodies.at(id).subject.boss; });
  serve(1, [](Id) { return true; });
  return view;
}

}  // namespace fray::testing
