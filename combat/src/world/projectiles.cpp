#include "world/projectiles.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace fray {
namespace {

/// A straight projectile sweeps the stretch that it has covered this often.
constexpr Millis kStretch{25};
/// A homing one that has not caught its target this long after it should have is lost.
constexpr Millis kLongestChase{10'000};
/// For one entity and its summons together.
constexpr std::size_t kMostInTheAir = 1024;

/// Halvings in the search for where a line through the air meets something.
constexpr int kHalvings = 12;
constexpr Vec3 kShotHeight{.y = kChestHeight};

Millis flight_time(double metres, const Projectile& projectile) {
  return std::chrono::ceil<Millis>(std::chrono::duration<double>{metres / projectile.speed});
}

}  // namespace

void Projectiles::launch(Release release) {
  const EntityId master = release.source.side.master;
  if (in_the_air_[master] == kMostInTheAir) return;
  ++in_the_air_[master];

  const Projectile& projectile = *release.step->projectile;
  release.silent = release.silent || release.triggered;

  Flight flight{.master = master, .place = bodies_.footing(release.self).position, .since = context_.now};
  if (!projectile.homing) {
    aim_straight(flight, release);
    release.target = {};
    flight.pierced = {release.self};
  } else if (release.target) {
    using enum Step::Affects;
    for (const Step::Affects kind : {all, corpses, allies, enemies}) {
      if (targeting_.affects(kind, release.source, release.target)) flight.kind = kind;
    }
  }

  Strike& event = context_.journal.events().strikes.emplace_back(strikes_.event(release, Strike::Kind::launch));
  event.from = flight.place;
  event.flight = flight_time(flat_distance(flight.place, release.at.position), projectile);
  flight.deadline = context_.now + event.flight + kLongestChase;
  flight.release = std::move(release);

  if (free_.empty()) {
    free_.push_back(static_cast<std::uint32_t>(flights_.size()));
    flights_.emplace_back();
  }
  // At least a millisecond, so that projectiles that launch others cannot hold up a step.
  const Millis first = std::max(Millis{1}, projectile.homing ? event.flight : std::min(event.flight, kStretch));
  context_.timers.set({context_.now + first, Timer::Kind::projectile, {}, free_.back()});
  flights_[free_.back()] = std::move(flight);
  free_.pop_back();
}

void Projectiles::aim_straight(Flight& flight, Release& release) const {
  const Terrain& terrain = context_.terrain;
  const Vec3 aim = release.at.position;
  const double across = flat_distance(flight.place, aim);
  const double rise = aim.y - flight.place.y;
  if (across > 0 && std::abs(rise) > kChestHeight && !joined(terrain, flight.place, aim) &&
      terrain.sight(flight.place + kShotHeight, aim + kShotHeight)) {
    flight.climb = rise / across;
  }

  flight.left = clear_distance(flight, release.at.yaw, release.step->projectile->range);
  const Vec3 end = flight.place + rotate({.y = flight.climb.value_or(0), .z = 1}, release.at.yaw) * flight.left;
  release.at.position = flight.climb ? end : terrain.sweep(flight.place, end).end;
}

void Projectiles::stop_at_blockers() {
  for (Flight& flight : flights_) {
    const Release& release = flight.release;
    if (!release.step) continue;

    const Projectile& projectile = *release.step->projectile;
    if (!projectile.homing) {
      flight.left = clear_distance(flight, release.at.yaw, flight.left);
      continue;
    }

    // What needs no sight is lobbed, over gates as over walls.
    const auto* skill = std::get_if<SkillId>(&release.cause);
    if (skill != nullptr && !context_.rules->skills[*skill].needs_sight) continue;

    const Vec3 goal = release.at.position;
    const double flown = projectile.speed * std::chrono::duration<double>{context_.now - flight.since}.count();
    const double whole = flat_distance(flight.place, goal);
    const Vec3 here = flown < whole ? flight.place + (goal - flight.place) * (flown / whole) : goal;
    const Vec3 target = context_.roster.exists(release.target) ? bodies_.footing(release.target).position : goal;
    flight.stopped = flight.stopped || context_.blockers.hide(here + kShotHeight, target + kShotHeight);
  }
}

void Projectiles::on_timer(const Timer& timer) {
  Flight& flight = flights_[timer.token];
  sides_.refresh(flight.release.source, false);

  if (const auto wait = flight.release.step->projectile->homing ? home(flight) : fly_straight(flight)) {
    context_.timers.set({context_.now + std::max(Millis{1}, *wait), timer.kind, {}, timer.token});
  } else {
    if (--in_the_air_[flight.master] == 0) in_the_air_.erase(flight.master);
    flight = {};
    free_.push_back(timer.token);
  }
}

/// It has reached where its target last was.
std::optional<Millis> Projectiles::home(Flight& flight) {
  if (flight.stopped) return std::nullopt;

  Release& release = flight.release;
  if (!follows(flight)) release.target = {};

  if (release.target) {
    const Vec3 place = bodies_.footing(release.target).position;
    const double gap = flat_distance(release.at.position, place);
    flight.place = std::exchange(release.at.position, place);
    flight.since = context_.now;

    if (gap > context_.archetype(release.target).radius) {
      const Millis wait = flight_time(gap, *release.step->projectile);
      return context_.now + wait <= flight.deadline ? std::optional{wait} : std::nullopt;
    }
  }
  if (release.target || release.step->shape) strikes_.arrive(release);
  return std::nullopt;
}

bool Projectiles::follows(const Flight& flight) const {
  const Release& release = flight.release;
  if (!targeting_.affects(flight.kind, release.source, release.target)) return false;
  return !targeting_.hidden(release.target) || sides_.stance(release.source.side, release.target) == Stance::friendly;
}

std::optional<Millis> Projectiles::fly_straight(Flight& flight) {
  Release& release = flight.release;
  const Projectile& projectile = *release.step->projectile;
  const double length = std::min(flight.left, projectile.speed * std::chrono::duration<double>{kStretch}.count());
  const Shape stretch{.kind = Shape::Kind::rectangle, .length = length, .width = projectile.width};
  const auto spent = [&] { return flight.pierced.size() - 1 > projectile.pierce; };

  // One at a time, since landing on one may change who the next is.
  while (!spent()) {
    const auto met = targeting_.search(
        {release.source, release.step->affects, stretch, {flight.place, release.at.yaw}, 1, flight.pierced, false});
    if (met.empty()) break;

    release.target = flight.pierced.emplace_back(met.front());
    release.at.position = bodies_.footing(release.target).position;
    strikes_.arrive(release);
  }
  if (spent()) return std::nullopt;

  const Vec3 next = flight.place + rotate({.y = flight.climb.value_or(0), .z = 1}, release.at.yaw) * length;
  flight.place = flight.climb ? next : context_.terrain.sweep(flight.place, next).end;
  flight.left -= length;
  if (flight.left > 0) return std::min(kStretch, flight_time(flight.left, projectile));

  release.target = {};
  release.at.position = flight.place;
  if (flight.climb)
    release.at.position.y = context_.terrain.ground(flight.place + kShotHeight).value_or(flight.place.y);
  if (release.step->shape) strikes_.arrive(release);
  return std::nullopt;
}

/// Along the ground, whatever would stop a walker stops it. Through the air, whatever stops sight does.
double Projectiles::clear_distance(const Flight& flight, double yaw, double range) const {
  const Vec3 way = rotate({.y = flight.climb.value_or(0), .z = 1}, yaw);
  if (!flight.climb)
    return flat_distance(flight.place, context_.terrain.sweep(flight.place, flight.place + way * range).end);

  const Vec3 from = flight.place + kShotHeight;
  const auto open_to = [&](double metres) {
    return context_.terrain.sight(from, from + way * metres) && context_.terrain.gap(from + way * metres);
  };
  if (open_to(range)) return range;

  double clear = 0;
  for (int halving = 1; halving <= kHalvings; ++halving) {
    const double further = clear + std::ldexp(range, -halving);
    if (open_to(further)) clear = further;
  }
  return clear;
}

}  // namespace fray
