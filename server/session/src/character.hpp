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
  /// A new one, if there are no bytes. Throws StoreError for bytes that this build cannot read whole.
  Character(std::string id, const std::optional<std::string>& bytes);

  const std::string& id() const { return id_; }
  /// Both are keys, and empty for a new character.
  const std::string& archetype() const { return record_.archetype(); }
  const std::string& scene() const { return record_.scene(); }

  Scene::Join join(const Scene& scene, ArchetypeId archetype, Value pass, Date date) const;
  StoredCharacter save(const Scene& scene, const Scene::Likeness& likeness, Date date);

 private:
  std::string id_;
  stored::Character record_;
};

}  // namespace fray
