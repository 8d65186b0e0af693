#include "world/visits.hpp"

#include <algorithm>
#include <utility>

namespace fray {
namespace {

/// How long a visitor waits, empty, for its riders to come back.
constexpr Millis kVisitorPatience{60'000};

}  // namespace

void Visits::arrive(EntityId vehicle) {
  visitors_.insert(vehicle);
  lives_.home(vehicle).respawn.reset();
  context_.timers.set({context_.now + kVisitorPatience, Timer::Kind::desertion, vehicle});
}

bool Visits::deserted(const Timer& timer) {
  const bool ridden = std::ranges::any_of(vehicles_.riders(timer.entity), [](EntityId rider) { return !!rider; });
  const Time due = (ridden ? context_.now : vehicles_.left_at(timer.entity)) + kVisitorPatience;
  if (due <= context_.now) return true;

  context_.timers.set({due, Timer::Kind::desertion, timer.entity});
  return false;
}

void Visits::depart(EntityId vehicle) {
  const Lives::Home& home = lives_.home(vehicle);
  if (!home.respawn) return;

  const Footwork::Rounds& rounds = footwork_.rounds_of(vehicle);
  replacements_[++departures_] = {.archetype = context_.roster.archetype(vehicle),
                                  .home = home.area,
                                  .yaw = home.yaw,
                                  .patrol = rounds.patrol,
                                  .wanders = rounds.wanders,
                                  .pause = rounds.pause,
                                  .respawn = home.respawn};
  context_.timers.set({context_.now + *home.respawn, Timer::Kind::replacement, {}, departures_});
}

World::Spawn Visits::take_replacement(const Timer& timer) {
  return std::move(replacements_.extract(timer.token).mapped());
}

}  // namespace fray
