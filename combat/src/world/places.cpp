#include "world/places.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fray/combat/floors.hpp>

namespace fray {
namespace {

constexpr int kDraws = 1000;
constexpr int kSearches = 16;
/// A search that outgrows this has left any pocket, so the place counts as open.
constexpr std::uint64_t kPocketCells = 2048;

/// Whether a place is too steeply above or below the centre to be the same ground: a rampart over a yard, say.
bool other_storey(const Terrain& terrain, Vec3 centre, Vec3 place) {
  const double rise = std::abs(place.y - centre.y);
  return rise > std::max(kChestHeight, flat_distance(centre, place) / 4) && !joined(terrain, centre, place);
}

}  // namespace

Vec3 any_place_in(Context& context, Area area) {
  const auto [min, max] = context.terrain.bounds();
  const auto near = [&](double centre, double low, double high) {
    return context.random.between(std::max(low, centre - area.radius), std::min(high, centre + area.radius));
  };

  for (int draws = 0; draws < kDraws && area.radius > 0; ++draws) {
    Vec3 place{near(area.centre.x, min.x, max.x), area.centre.y, near(area.centre.z, min.z, max.z)};
    const auto ground = context.terrain.ground(place);
    if (!ground || flat_distance(place, area.centre) > area.radius) continue;

    place.y = *ground;
    if (!context.blockers.shut_in(place) && !other_storey(context.terrain, area.centre, place)) return place;
  }
  return context.blockers.beside(area.centre);
}

Vec3 open_place_in(Context& context, Area area) {
  const Vec3 centre = context.blockers.beside(area.centre);

  for (int searches = 0; searches < kSearches && area.radius > 0; ++searches) {
    const Vec3 place = any_place_in(context, area);
    if (joined(context.terrain, place, centre)) return place;

    const Route route = context.terrain.route(place, centre, std::numeric_limits<double>::infinity(), kPocketCells);
    if (route.cut_short || !route.corners.empty()) return place;
  }
  return centre;
}

}  // namespace fray
