// The systems of a World, each after those that it uses. Only what needs them all is here: an entity's coming and
// going (population.cpp), the order of a step (step.cpp) and which system does each deed (deeds.cpp).
#pragma once

#include <utility>
#include <vector>

#include "world/areas.hpp"
#include "world/brakes.hpp"
#include "world/casts.hpp"
#include "world/dispatch.hpp"
#include "world/leads.hpp"
#include "world/lives.hpp"
#include "world/minds.hpp"
#include "world/steering.hpp"
#include "world/summons.hpp"
#include "world/tape.hpp"
#include "world/travels.hpp"
#include "world/triggers.hpp"
#include "world/visits.hpp"
#include "world/witnesses.hpp"

namespace fray {

struct Systems {
  explicit Systems(const World::Definition& definition) : context(definition) {}

  /// Returns the id, or throws std::invalid_argument if it is stale.
  EntityId checked(EntityId entity) const;
  /// Returns the point on its ground, or throws std::invalid_argument if it has none.
  Vec3 grounded(Vec3 point) const;

  /// Throws std::invalid_argument for a patrol or a pause that will not do.
  Footwork::Rounds rounds_of(const World::Spawn& spawn) const;

  /// These may be called only where no system is at work, since they move every system's data.
  EntityId spawn(const World::Spawn& spawn);
  void despawn(EntityId entity);
  void summon(const Errand& errand, const deed::Summon& summon);
  void open_area(Release release);
  void bury(const Death& death);

  void switch_blocker(BlockerId blocker, bool closed);
  /// If a move runs into a blocker that its client cannot have known to be closed, begins a new epoch with no blame.
  bool turn_back(EntityId entity, const Move& move);

  void set_time(Time time);
  void fire(const Timer& timer);
  /// Asks for the memory that most commands need.
  void prefetch(EntityId entity) const;
  void carry_out(EntityId entity, Command& command);
  void walk(EntityId entity, const Move& move);
  void halt(EntityId entity);
  void perform(const Errand& errand);
  /// Works through the agenda and the deaths that the latest timer, command or order has led to.
  void settle();

  /// A checkpoint holds these. A system that keeps anything from one step to the next is added at the end.
  void visit_state(auto& visit) {
    visit(context, commands, inputs, brakes, suspects, notes, properties, players, stats, bodies, sides, summons, legs,
          influence, effects, books, threats, vehicles, steering, lives, dispatch, projectiles, areas, triggers,
          timelines, casts, senses, paths, footwork, minds, leads, witnesses, actors, visits);
  }

  Tape tape;
  Context context;
  Brakes brakes{context};
  Suspects suspects{context};
  Notes notes{context};
  Properties properties{context};
  Players players;
  Stats stats{context};
  Actors actors{context};
  Bodies bodies{context, stats, actors};
  Sides sides{context, stats};
  Summons summons{sides};
  Legs legs{context, stats, bodies};
  Influence influence{context, stats, actors, bodies, legs};
  Effects effects{context, stats, sides, influence};
  Books books{context, stats, bodies, effects};
  Threats threats{context, stats, bodies, sides, summons, influence};
  Vehicles vehicles{context, stats, bodies, sides, influence, effects, books};
  Steering steering{context, stats, bodies, vehicles, suspects};
  Lives lives{context, stats, bodies, sides, effects, books, threats, notes, vehicles};
  Scripts scripts{context, stats, bodies, sides, influence, effects, books, threats, notes, properties, players};
  Dispatch dispatch{context, players, scripts};
  Travels travels{context, stats, bodies, sides, vehicles, players, dispatch};
  Pipeline pipeline{context, stats, influence, effects, threats, scripts};
  Targeting targeting{context, stats, bodies, sides, influence, suspects};
  Strikes strikes{context, actors, bodies, sides, targeting, pipeline, scripts};
  Projectiles projectiles{context, bodies, sides, targeting, strikes};
  Areas areas{context, sides, strikes};
  Steps steps{bodies, strikes, projectiles};
  Triggers triggers{context, sides, effects, books, bodies, steps};
  Timelines timelines{context, actors, bodies, sides, influence, targeting, steps};
  Casts casts{context, stats, bodies, influence, effects, books, targeting, timelines, suspects};
  Leads leads{context, actors, bodies, steering, targeting, casts};
  Witnesses witnesses{context, sides, targeting, suspects};
  Senses senses{context, bodies, sides, targeting, threats};
  Paths paths{context, bodies, legs};
  Footwork footwork{context, stats, bodies, legs, paths, lives, targeting};
  Visits visits{context, vehicles, lives, footwork};
  Tactics tactics{context, stats, bodies, sides, effects, books, threats, notes, targeting, casts};
  Minds minds{context,
              {stats, notes, bodies, summons, influence, effects, books, threats, scripts, timelines, casts, senses,
               paths, footwork, tactics}};

  std::vector<std::pair<EntityId, Command>> commands;
  std::vector<Input> inputs;
};

}  // namespace fray
