// Each NPC's threat list, and whom it fights by that list.
#pragma once

#include <span>
#include <vector>

#include "world/influence.hpp"
#include "world/summons.hpp"

namespace fray {

class Threats {
 public:
  Threats(Context& context, const Stats& stats, const Bodies& bodies, const Sides& sides, const Summons& summons,
          const Influence& influence)
      : context_(context), stats_(stats), bodies_(bodies), sides_(sides), summons_(summons), influence_(influence) {}

  void add(EntityId entity) { entries_.add(entity); }

  /// Puts `foe` on the list if it is not there, and rouses an NPC whose list was empty. These leave the list alone
  /// unless `npc` has a mind and the two are enemies.
  void notice(EntityId npc, EntityId foe) { raise(npc, foe, 0, 0); }
  /// An attack, which also draws in the summons of both, and the owner of `foe`.
  void threaten(EntityId npc, EntityId foe, double flat, double percent = 0);
  void taunt(EntityId npc, EntityId foe, Millis duration);
  /// `factor` is the amount's own.
  void note_hit(const Hit& hit, const Source& source, double factor);

  /// Has a new summon notice everyone that its owner is in a fight with.
  void share_foes(EntityId summon, EntityId owner);

  /// The list of one that is deaf is empty, and stays so.
  void set_deaf(EntityId npc, bool deaf);
  /// Empties its list, and takes it off everyone else's.
  void forget(EntityId entity);
  /// Drops foes that are no longer enemies, and chooses the victim again, as every change to the list does too.
  void reconsider(EntityId npc);

  std::span<const Threat> list(EntityId npc) const { return entries_[npc].list; }
  /// Nobody if its list holds no one who is attackable.
  EntityId victim(EntityId npc) const { return entries_[npc].victim; }
  /// Neither hidden, nor in a closed seat, nor untouchable.
  bool attackable(EntityId foe) const;

  void visit_state(auto& visit) { visit(entries_); }

 private:
  struct Entry {
    std::vector<Threat> list;
    EntityId victim;
    EntityId taunter;
    Time taunted_until;
    /// The NPCs whose lists it is on.
    std::vector<EntityId> hunters;
    bool deaf = false;
  };

  /// Null if the two are not such that a list applies.
  Threat* entry_for(EntityId npc, EntityId foe);
  void raise(EntityId npc, EntityId foe, double flat, double percent);
  void drop(EntityId npc, EntityId foe);
  void choose_victim(EntityId npc);
  /// Gives each vehicle at least the threat of any foe that it shelters.
  void blame_vehicles(EntityId npc);

  Context& context_;
  const Stats& stats_;
  const Bodies& bodies_;
  const Sides& sides_;
  const Summons& summons_;
  const Influence& influence_;
  PerEntity<Entry> entries_;
};

}  // namespace fray
