// A character as it is stored, and its way into a scene and out again.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>

#include <fray/proto/stored.pb.h>
#include <fray/session/host.hpp>

#include "venue.hpp"

namespace fray {

class Character {
 public:
  /// A new one, if nothing was loaded. Throws StoreError for bytes that this build cannot read whole.
  /// It keeps the claim, so the store releases the character once this is gone.
  Character(std::string id, const Loaded& loaded);

  const std::string& id() const { return id_; }
  /// These are as loaded, and the first two empty for a new character.
  const std::string& archetype() const { return record_.archetype(); }
  Venue venue() const { return {record_.scene(), record_.instance()}; }
  Date saved_date() const { return Date{Millis{record_.saved_date()}}; }

  /// None unless the game has its archetype for players.
  std::optional<ArchetypeId> archetype_in(const Rules& rules) const;

  bool has_used(const Host::Claimant::Ticket& ticket) const;
  void use(const Host::Claimant::Ticket& ticket, Date date);

  /// Before it joins: as if it had been saved there.
  void move_to(const Whereabouts& destination);

  Scene::Join join(const Scene& scene, ArchetypeId archetype, Value pass, Date date);
  /// Has the player that has just joined board the nearest vehicle like the one that it rode, in the same seat. That
  /// goes by the usual rules, so it stays on foot if the vehicle has driven off or the seat is taken.
  void remount(Scene& scene, EntityId player) const;
  /// As standing at `place`, or at a start.
  Save save(const Rules& rules, const Scene::Likeness& likeness, const Whereabouts& place, Date date);

 private:
  bool returns_to(const SceneDefinition& definition) const;

  std::string id_;
  Claim claim_;
  /// As loaded, but for its tickets.
  stored::Character record_;
  /// What the game had no row for at the join. A reload may add the row, but the player still lacks the entry.
  stored::Character unread_;
};

}  // namespace fray
