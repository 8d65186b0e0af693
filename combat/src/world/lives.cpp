#include "world/lives.hpp"

#include <algorithm>

namespace fray {

Vec3 Lives::place_in(Area area) {
  constexpr int kTries = 1000;
  const auto [min, max] = context_.terrain.bounds();
  const auto near = [&](double centre, double low, double high) {
    return context_.random.between(std::max(low, centre - area.radius), std::min(high, centre + area.radius));
  };

  for (int tries = 0; tries < kTries && area.radius > 0; ++tries) {
    const Vec3 place{near(area.centre.x, min.x, max.x), area.centre.y, near(area.centre.z, min.z, max.z)};
    const auto ground = context_.terrain.ground(place);
    if (ground && flat_distance(place, area.centre) <= area.radius) return {place.x, *ground, place.z};
  }
  return area.centre;
}

void Lives::settle() {
  const auto& deaths = context_.journal.events().deaths;
  for (; settled_ < deaths.size(); ++settled_) lay_down(deaths[settled_].entity);
}

void Lives::lay_down(EntityId entity) {
  vehicles_.separate(entity);
  effects_.clear(entity);
  bodies_.enter(entity, Motion{.state = MotionState::dead});

  if (const auto delay = context_.archetype(entity).respawn) {
    context_.timers.set({context_.now + *delay, Timer::Kind::respawn, entity});
  }
}

void Lives::on_respawn(const Timer& timer) {
  const Home& home = homes_[timer.entity];
  stats_.refill(timer.entity);
  bodies_.enter(timer.entity, Motion{});
  bodies_.teleport(timer.entity, {place_in(home.area), home.yaw});
}

}  // namespace fray
