#include "roaming.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <fray/combat/handling.hpp>

namespace fray::bots {
namespace {

/// Short legs keep each search small, and keep bots spread as evenly as they began.
constexpr double kLongestLeg = 40;
constexpr int kTries = 8;
constexpr double kShunt = 6;

Vec3 somewhere_in(Area area, Random& random) {
  const double distance = area.radius * std::sqrt(random.unit());
  return area.centre + rotate({.z = distance}, random.between(-std::numbers::pi, std::numbers::pi));
}

double footprint_of(const client::Client& client) {
  const client::Entity* body = client.find(client.body());
  return body != nullptr ? client.rules().archetypes[body->archetype].handling.footprint : 0;
}

Footprint terrain_for(const client::Client& client) {
  return {*client.scene().terrain, footprint_of(client)};
}

/// Half of the longest of a few straight runs, so that it does not end against a wall.
void shunt(client::Client& client, Random& random) {
  const Vec3 from = place_of(client);
  Vec3 furthest = from;
  for (int tries = 0; tries < kTries; ++tries) {
    const Vec3 end = terrain_for(client).sweep(from, somewhere_in({from, 2 * kShunt}, random)).end;
    if (flat_distance(from, end) > flat_distance(from, furthest)) furthest = end;
  }
  client.walk({(from + furthest) * 0.5});
}

}  // namespace

Vec3 place_of(const client::Client& client) {
  const client::Entity* body = client.find(client.body());
  return client.pose(body != nullptr ? *body : client.self()).position;
}

bool head_for(client::Client& client, Vec3 goal) {
  const Vec3 from = place_of(client);
  std::vector<Vec3> route = terrain_for(client).path(from, goal, 2 * flat_distance(from, goal) + kLongestLeg);
  if (route.empty()) return false;

  client.walk(std::move(route));
  return true;
}

void roam(client::Client& client, Random& random) {
  const auto& area = client.scene().bot_area;
  const Vec3 from = place_of(client);
  const double footprint = footprint_of(client);
  const bool far_from_area = area && flat_distance(from, area->centre) > area->radius;
  const bool draw_from_area = far_from_area || (area && area->radius < kLongestLeg);

  for (int tries = 0; tries < kTries; ++tries) {
    Vec3 goal = somewhere_in(draw_from_area ? *area : Area{from, kLongestLeg}, random);
    if (const GridTerrain& terrain = *client.scene().terrain; !terrain.map().slabs.empty()) {
      goal.y = random.between(terrain.bounds().min.y, terrain.bounds().max.y);
    }
    if (area && flat_distance(goal, area->centre) > area->radius) continue;

    const bool fits =
        client.scene().terrain->ground(goal) && client.scene().terrain->clearance(goal, goal, footprint) >= footprint;
    if (!fits) continue;
    if (head_for(client, goal)) return;
    break;
  }
  if (footprint > 0) shunt(client, random);
}

}  // namespace fray::bots
