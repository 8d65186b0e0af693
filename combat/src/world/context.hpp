// What every system shares. A system also holds references to the systems below it, and never to one above: what
// it needs of those, it puts on the agenda.
#pragma once

#include <fray/combat/handling.hpp>
#include <fray/combat/random.hpp>
#include <fray/combat/world.hpp>

#include "world/agenda.hpp"
#include "world/blockers.hpp"
#include "world/borders.hpp"
#include "world/journal.hpp"
#include "world/roster.hpp"
#include "world/timers.hpp"

namespace fray {

struct Context : World::Definition {
  explicit Context(const World::Definition& definition) : World::Definition(definition), random(seed) {}

  const Archetype& archetype(EntityId entity) const { return rules->archetypes[roster.archetype(entity)]; }
  /// The terrain as the entity meets it, which may be a wide vehicle.
  Footprint terrain_for(EntityId entity) const { return {terrain, archetype(entity).handling.footprint}; }

  /// If it has a mind, has it think in this millisecond.
  void rouse(EntityId entity) {
    if (archetype(entity).mind) timers.set({now, Timer::Kind::think, entity});
  }

  void visit_state(auto& visit) {
    visit(now, random, roster, timers, journal, agenda, blockers, borders, reloaded, instance);
  }

  /// While a timer fires, its own time.
  Time now;
  /// When the rules were last replaced.
  Time reloaded = Time::min();
  Random random;
  Roster roster;
  Timers timers;
  Journal journal;
  Agenda agenda;
  Blockers blockers{Definition::terrain};
  Borders borders{*this, roster, journal};

  /// These stand in for the definition's: the first has this World's blockers, and the second watches its regions.
  const Terrain& terrain = blockers.terrain();
  Space& space = regions.empty() ? Definition::space : borders;
  /// And this for its first rules. Keep no reference to it, or to anything in it, that a checkpoint would not hold.
  const Rules* rules = &this->Definition::rules;
};

}  // namespace fray
