// Each NPC's threat list, and whom it fights by that list.
#pragma once

#include <span>
#include <vector>

#include "world/influence.hpp"
#include "world/sides.hpp"

namespace fray {

class Threats {
 public:
  Threats(Context& context, const Stats& stats, const Bodies& bodies, const Sides& sides, const Influence& influence)
      : context_(context), stats_(stats), bodies_(bodies), sides_(sides), influence_(influence) {}

  void add(EntityId entity) { entries_.add(entity); }

  /// Puts `foe` on the list if it is not there. These do nothing unless `npc` has a mind and the two are enemies.
  void threaten(EntityId npc, EntityId foe, double flat, double percent = 0);
  void taunt(EntityId npc, EntityId foe, Millis duration);
  /// `factor` is the amount's own.
  void note_hit(const Hit& hit, const Source& source, double factor);

  /// Empties its list, and takes it off everyone else's.
  void forget(EntityId entity);
  /// Drops foes that are no longer enemies, and chooses the victim again, as every change to the list does too.
  void reconsider(EntityId npc);

  std::span<const Threat> list(EntityId npc) const { return entries_[npc].list; }
  /// Nobody if its list holds no one whom it can see.
  EntityId victim(EntityId npc) const { return entries_[npc].victim; }

 private:
  struct Entry {
    std::vector<Threat> list;
    EntityId victim;
    EntityId taunter;
    Time taunted_until;
    /// The NPCs whose lists it is on.
    std::vector<EntityId> hunters;
  };

  /// Null if the two are not such that a list applies.
  Threat* entry_for(EntityId npc, EntityId foe);
  void drop(EntityId npc, EntityId foe);
  void choose_victim(EntityId npc);
  bool visible(EntityId foe) const;

  Context& context_;
  const Stats& stats_;
  const Bodies& bodies_;
  const Sides& sides_;
  const Influence& influence_;
  PerEntity<Entry> entries_;
};

}  // namespace fray
