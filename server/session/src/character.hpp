// A character as it is stored, and its way into a scene and out again.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>

#include <fray/proto/stored.pb.h>
#include <fray/session/host.hpp>

namespace fray {

class Character {
 public:
  /// A new one, if nothing was loaded. Throws StoreError for bytes that this build cannot read whole.
  /// It keeps the claim, so the store releases the character once this is gone.
  Character(std::string id, const Loaded& loaded);

  const std::string& id() const { return id_; }
  /// Both are keys, as loaded, and empty for a new character.
  const std::string& archetype() const { return record_.archetype(); }
  const std::string& scene() const { return record_.scene(); }

  Scene::Join join(const Scene& scene, ArchetypeId archetype, Value pass, Date date);
  /// Has the player that has just joined board the nearest vehicle like the one that it rode, in the same seat. That
  /// goes by the usual rules, so it stays on foot if the vehicle has driven off or the seat is taken.
  void remount(Scene& scene, EntityId player) const;
  StoredCharacter save(const Scene& scene, const Scene::Likeness& likeness, Date date);

 private:
  bool returns_to(const SceneDefinition& definition) const;

  std::string id_;
  Claim claim_;
  /// As loaded.
  stored::Character record_;
  /// What the game had no row for at the join. A reload may add the row, but the player still lacks the entry.
  stored::Character unread_;
};

}  // namespace fray
