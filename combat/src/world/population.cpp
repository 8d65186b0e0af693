// An entity's coming and going, which every system must hear of.
#include <algorithm>
#include <numbers>
#include <stdexcept>
#include <string>

#include "world/places.hpp"
#include "world/systems.hpp"

namespace fray {
namespace {

/// Summons appear this far from their place, and their corpses lie this long.
constexpr double kSummonSpread = 2;
constexpr Millis kSummonCorpse{2000};

Vec3 first_place(Systems& s, const World::Spawn& spawn, Area home) {
  // A ground area may lie across a gate.
  if (spawn.keeps || spawn.archetype == s.context.rules->area) return home.centre;
  return spawn.at ? s.context.blockers.beside(s.grounded(*spawn.at)) : open_place_in(s.context, home);
}

}  // namespace

Footwork::Rounds Systems::rounds_of(const World::Spawn& spawn) const {
  const Archetype& archetype = context.rules->archetypes[spawn.archetype];
  if (!archetype.mind && (spawn.wanders || !spawn.patrol.empty()))
    throw std::invalid_argument(archetype.key + " has no mind, so it cannot patrol or wander");
  if (spawn.pause < Millis{0} || spawn.pause > Millis{kMaxAmount})
    throw std::invalid_argument("a pause cannot be negative or endless");

  Footwork::Rounds rounds{.wanders = spawn.wanders, .pause = spawn.pause};
  for (const Vec3 point : spawn.patrol) {
    try {
      rounds.patrol.push_back(grounded(point));
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument("patrol point " + std::to_string(rounds.patrol.size() + 1) + ": " + error.what());
    }
  }
  return rounds;
}

EntityId Systems::spawn(const World::Spawn& spawn) {
  Footwork::Rounds rounds = rounds_of(spawn);
  const Area home{grounded(spawn.home.centre), spawn.home.radius};
  const Vec3 place = first_place(*this, spawn, home);
  const auto respawn = spawn.respawn ? spawn.respawn : context.rules->archetypes[spawn.archetype].respawn;

  const EntityId entity = context.roster.add(spawn.archetype);
  context.journal.add(entity);
  suspects.add(entity);
  notes.add(entity);
  properties.add(entity);
  stats.add(entity);
  actors.add(entity);
  bodies.add(entity, {place, spawn.yaw});
  sides.add(entity);
  summons.add(entity);
  legs.add(entity);
  influence.add(entity);
  effects.add(entity);
  books.add(entity);
  threats.add(entity);
  vehicles.add(entity);
  steering.add(entity);
  lives.add(entity, {home, spawn.yaw, respawn});
  areas.add(entity);
  timelines.add(entity);
  casts.add(entity);
  senses.add(entity);
  paths.add(entity);
  footwork.add(entity, std::move(rounds));
  minds.add(entity);
  if (spawn.visits) visits.arrive(entity);

  // Gear and passives may have raised its limits.
  stats.refill(entity);

  if (spawn.keeps) {
    context.blockers.set_keeper(*spawn.keeps, entity);
    switch_blocker(*spawn.keeps, true);
  }
  return entity;
}

void Systems::despawn(EntityId entity) {
  while (!summons.of(entity).empty()) despawn(summons.of(entity).back());

  players.remove(entity);
  if (const auto kept = context.blockers.kept_by(entity)) {
    switch_blocker(*kept, false);
    context.blockers.set_keeper(*kept, {});
  }

  context.blockers.forget(entity);
  vehicles.separate(entity);
  senses.unwatch(entity);
  threats.forget(entity);
  areas.remove(entity);
  summons.remove(entity);
  sides.remove(entity);
  leads.remove(entity);
  witnesses.remove(entity);
  visits.remove(entity);
  bodies.remove(entity);
  context.roster.remove(entity);
}

void Systems::summon(const Errand& errand, const deed::Summon& summon) {
  const EntityId owner = errand.target;
  if (!stats.alive(owner) || summons.owner(owner)) return;

  const bool standable = context.terrain.ground(errand.at.position) && !context.blockers.shut_in(errand.at.position);
  const Vec3 middle = standable ? grounded(errand.at.position) : bodies.footing(owner).position;
  const auto alike = [&](EntityId other) {
    return context.roster.archetype(other) == summon.archetype && stats.alive(other);
  };

  for (std::uint32_t number = 0; number < summon.count; ++number) {
    while (std::ranges::count_if(summons.of(owner), alike) >= summon.limit)
      despawn(*std::ranges::find_if(summons.of(owner), alike));

    const double yaw = errand.at.yaw + 2 * std::numbers::pi * number / summon.count;
    const Vec3 place = context.terrain.sweep(middle, middle + rotate({.z = kSummonSpread}, yaw)).end;
    const EntityId entity = spawn({.archetype = summon.archetype, .home = {.centre = place}, .yaw = errand.at.yaw});

    lives.home(entity).respawn.reset();
    summons.bind(entity, owner);
    if (summon.duration) context.timers.set({context.now + *summon.duration, Timer::Kind::dismissal, entity});
  }
}

void Systems::open_area(Release release) {
  if (!context.terrain.ground(release.at.position)) return;

  const EntityId entity =
      spawn({.archetype = *context.rules->area, .home = {.centre = release.at.position}, .yaw = release.at.yaw});
  const Side& side = release.source.side;
  sides.set_side(entity, {.faction = side.faction, .guild = side.guild});
  if (context.roster.exists(release.source.entity)) sides.follow(entity, release.source.entity);
  areas.open(entity, std::move(release));
}

void Systems::bury(const Death& death) {
  const EntityId entity = death.entity;
  while (!summons.of(entity).empty()) despawn(summons.of(entity).back());

  dispatch.on_death(death);
  minds.on_death(death);
  lives.lay_down(entity);
  if (const auto kept = context.blockers.kept_by(entity)) switch_blocker(*kept, false);
  if (summons.owner(entity)) context.timers.set({context.now + kSummonCorpse, Timer::Kind::dismissal, entity});
}

}  // namespace fray
