#include "world/footwork.hpp"

#include <algorithm>
#include <cmath>

#include "world/places.hpp"

namespace fray {
namespace {

/// Near enough to a place to be at it.
constexpr double kThere = 0.05;
/// How soon a stroller notices that it has no way, or that it is free to walk again.
constexpr Millis kStrollCheck{1000};

/// A chaser aims this far into its reach, so that its victim's every small step does not move it.
constexpr double kWellWithin = 0.9;
/// How long a running victim has to get away between two of the chaser's decisions, with some to spare.
constexpr double kLeadSeconds = 0.3;

constexpr Millis kSidestepEvery{1000};
/// How many spots it tries to each side.
constexpr int kSidesteps = 6;

/// A summon sets out when the gap between it and its owner is twice this.
constexpr double kHeel = 1.5;

}  // namespace

std::optional<Time> Footwork::stroll(EntityId npc) {
  Walker& self = walkers_[npc];
  if (self.rounds.patrol.empty() && !self.rounds.wanders) return std::nullopt;

  const auto arrived = [&] { return stands_at(npc, *self.goal); };
  if (self.goal && (arrived() || paths_.lost_for(npc))) {
    paths_.stop(npc);
    self.goal.reset();
    self.rests_until = context_.now + self.rounds.pause;
  }
  if (context_.now < self.rests_until) return self.rests_until;

  if (!self.goal) self.goal = next_goal(npc);
  if (!arrived() && !legs_.walking(npc))
    paths_.go(npc, {.goal = *self.goal, .pace = context_.archetype(npc).mind->stroll});
  return context_.now + kStrollCheck;
}

bool Footwork::stands_at(EntityId npc, Vec3 spot) const {
  const Vec3 own = place(npc);
  return flat_distance(own, spot) <= kThere && std::abs(own.y - spot.y) <= kChestHeight;
}

Vec3 Footwork::next_goal(EntityId npc) {
  Walker& self = walkers_[npc];
  const auto& patrol = self.rounds.patrol;
  return patrol.empty() ? any_place_in(context_, lives_.home(npc).area) : patrol[self.next_stop++ % patrol.size()];
}

void Footwork::chase(EntityId npc, EntityId victim) {
  Walker& self = walkers_[npc];
  const Mind& mind = *context_.archetype(npc).mind;
  const double edge = context_.archetype(victim).radius;
  const double distance = flat_distance(place(npc), bodies_.pose(victim).position);

  // Aiming at where a runner was would leave even a faster chaser just out of reach for ever.
  const Motion& motion = bodies_[bodies_.carrier(victim)].motion;
  const double lead = motion.state == MotionState::move ? motion.speed * kLeadSeconds : 0;
  const bool near = distance <= edge + std::max(0.0, mind.reach - lead) + 1e-6 &&
                    targeting_.within(place(npc), victim, mind.reach + 1e-6, edge);

  if (!near || !targeting_.in_sight(place(npc), victim)) {
    self.sidestepping = false;
    const double short_by = near ? 0 : edge + std::max(0.0, mind.reach * kWellWithin - lead);
    paths_.go(npc, {.goal = place(victim),
                    .short_by = short_by,
                    .edge = near ? 0 : edge,
                    .max_length = distance + 2 * mind.leash});
  } else if (!self.sidestepping || !legs_.walking(npc)) {
    self.sidestepping = false;
    paths_.stop(npc);
    sidestep(npc, victim);
  }
  if (!legs_.walking(npc) && !bodies_[npc].action.casting()) face(npc, victim);
}

void Footwork::sidestep(EntityId npc, EntityId victim) {
  Walker& self = walkers_[npc];
  if (context_.now < self.next_sidestep || !legs_.can_walk(npc)) return;
  self.next_sidestep = context_.now + kSidestepEvery;

  const Archetype& archetype = context_.archetype(npc);
  const double width = 2.1 * archetype.radius;
  const Vec3 from = place(npc);
  nearby_.clear();
  context_.space.near(from, (kSidesteps + 1) * width, nearby_);

  // The small make way for the large, so that a boss's adds do not push it about.
  std::erase_if(nearby_, [&](EntityId other) {
    const Archetype& row = context_.archetype(other);
    return other == npc || other == victim || !row.mind || row.radius < archetype.radius || !stats_.alive(other);
  });
  if (!taken(npc, from)) return;

  const Vec3 centre = place(victim);
  const double furthest = context_.archetype(victim).radius + archetype.mind->reach * kWellWithin;
  const double ring = std::min(furthest, std::max(flat_distance(centre, from), kSidesteps * width));
  for (int number = 1; number <= 2 * kSidesteps && ring > 0; ++number) {
    const int spots = number % 2 == 0 ? -number / 2 : (number + 1) / 2;
    const double yaw = yaw_toward(centre, from) + spots * width / ring;
    const Sweep sweep = context_.terrain_for(npc).sweep(from, centre + rotate({.z = ring}, yaw));
    if (sweep.barred() || taken(npc, sweep.end) || !targeting_.in_sight(sweep.end, victim)) continue;
    if (!targeting_.within(sweep.end, victim, archetype.mind->reach, context_.archetype(victim).radius)) continue;

    self.sidestepping = true;
    return paths_.go(npc, {.goal = sweep.end});
  }
}

bool Footwork::taken(EntityId npc, Vec3 spot) const {
  const double width = 2 * context_.archetype(npc).radius;
  return std::ranges::any_of(nearby_, [&](EntityId other) {
    const Vec3 theirs = legs_.destination(other);
    return flat_distance(spot, theirs) < width && std::abs(spot.y - theirs.y) < context_.archetype(other).height;
  });
}

bool Footwork::heel(EntityId summon, EntityId owner) {
  const Archetype& archetype = context_.archetype(summon);
  const double touching = archetype.radius + context_.archetype(owner).radius;
  const double distance = flat_distance(place(summon), place(owner));
  const bool there =
      targeting_.within(place(summon), owner, touching + 2 * kHeel) && targeting_.in_sight(place(summon), owner);
  if (there || !legs_.can_walk(summon)) return there;

  // Where a fight's leash ends it can still run back from.
  if (paths_.lost_for(summon) || distance > 2 * archetype.mind->leash + touching + 2 * kHeel) {
    paths_.stop(summon);
    bodies_.teleport(summon, bodies_.footing(owner));
    return true;
  }
  paths_.go(summon, {.goal = place(owner), .short_by = distance > touching + 2 * kHeel ? touching + kHeel : 0});
  return false;
}

bool Footwork::go_back(EntityId npc, Pose home) {
  const Body& body = bodies_[npc];
  if (body.riding()) return true;

  if (stands_at(npc, home.position)) {
    paths_.stop(npc);
    bodies_.turn(npc, home.yaw);
    return true;
  }
  if (paths_.lost_for(npc) || body.rooted || stats_.attribute(npc, kSpeed) <= 0) {
    paths_.stop(npc);
    put(npc, home);
    return true;
  }
  if (!legs_.walking(npc)) paths_.go(npc, {.goal = home.position});
  return false;
}

void Footwork::put(EntityId npc, Pose to) {
  if (!context_.blockers.kept_by(npc)) bodies_.teleport(npc, {context_.blockers.beside(to.position), to.yaw});
}

void Footwork::face(EntityId npc, EntityId other) {
  if (flat_distance(place(npc), place(other)) > 0) bodies_.turn(npc, yaw_toward(place(npc), place(other)));
}

}  // namespace fray
