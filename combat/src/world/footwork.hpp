// Where an NPC wants to stand: on its rounds, at its owner's heel, or within reach of its victim and clear of its
// fellows. Each call is one decision, for an NPC that is able to act.
#pragma once

#include <optional>
#include <vector>

#include "world/lives.hpp"
#include "world/paths.hpp"
#include "world/targeting.hpp"

namespace fray {

class Footwork {
 public:
  /// What it does when left alone. The places have ground.
  struct Rounds {
    std::vector<Vec3> patrol;
    bool wanders = false;
    Millis pause{};
  };

  Footwork(Context& context, const Stats& stats, Bodies& bodies, Legs& legs, Paths& paths, Lives& lives,
           const Targeting& targeting)
      : context_(context),
        stats_(stats),
        bodies_(bodies),
        legs_(legs),
        paths_(paths),
        lives_(lives),
        targeting_(targeting) {}

  void add(EntityId entity, Rounds rounds) { walkers_.add(entity, {std::move(rounds)}); }
  const Rounds& rounds_of(EntityId entity) const { return walkers_[entity].rounds; }
  /// Its patrol begins again from the first place.
  void restart(EntityId npc) { walkers_[npc] = {std::move(walkers_[npc].rounds)}; }

  /// Returns when to ask again, unless a walk ends first; none for one that only stands.
  std::optional<Time> stroll(EntityId npc);
  void chase(EntityId npc, EntityId victim);
  /// These two return whether it is there. One that finds no way is put there.
  bool heel(EntityId summon, EntityId owner);
  bool go_back(EntityId npc, Pose home);

  /// At once, or beside any blocker that has closed on the place.
  void put(EntityId npc, Pose to);
  void face(EntityId npc, EntityId other);

  void visit_state(auto& visit) { visit(walkers_); }

 private:
  struct Walker {
    Rounds rounds;
    std::size_t next_stop = 0;
    std::optional<Vec3> goal;
    Time rests_until;
    /// Its walk is only a step aside, which being in reach does not end.
    bool sidestepping = false;
    Time next_sidestep;
  };

  Vec3 place(EntityId entity) const { return bodies_.footing(entity).position; }
  bool stands_at(EntityId npc, Vec3 spot) const;
  Vec3 next_goal(EntityId npc);
  /// If it stands on a fellow, walks round its victim to the nearest free spot.
  void sidestep(EntityId npc, EntityId victim);
  /// Whether one of `nearby_` stands at the spot, or is going there.
  bool taken(EntityId npc, Vec3 spot) const;

  Context& context_;
  const Stats& stats_;
  Bodies& bodies_;
  Legs& legs_;
  Paths& paths_;
  Lives& lives_;
  const Targeting& targeting_;
  PerEntity<Walker> walkers_;
  std::vector<EntityId> nearby_;
};

}  // namespace fray
