// The systems of a World, each after those that it uses.
#pragma once

#include <utility>
#include <vector>

#include "world/casts.hpp"
#include "world/lives.hpp"
#include "world/steering.hpp"

namespace fray {

struct World::Systems {
  explicit Systems(const Definition& definition) : context(definition) {}

  /// Returns the id, or throws std::invalid_argument if it is stale.
  EntityId checked(EntityId entity) const;
  /// Returns the point on its ground, or throws std::invalid_argument if it has none.
  Vec3 grounded(Vec3 point) const;

  void set_time(Time time);
  void fire(const Timer& timer);
  void carry_out(EntityId entity, Command& command);
  /// Draws the consequences of a timer, a command or a call of the host's, before anything else happens.
  void settle();

  Context context;
  Suspects suspects{context};
  Stats stats{context};
  Bodies bodies{context};
  Effects effects{context, stats, bodies};
  Pipeline pipeline{context, stats, bodies, effects};
  Vehicles vehicles{context, stats, bodies, effects};
  Steering steering{context, stats, bodies, vehicles, suspects};
  Targeting targeting{context, stats, bodies, suspects};
  Strikes strikes{context, stats, bodies, effects, pipeline, targeting};
  Casts casts{context, stats, bodies, targeting, strikes, suspects};
  Lives lives{context, stats, bodies, effects, vehicles};

  std::vector<std::pair<EntityId, Command>> commands;
};

}  // namespace fray
