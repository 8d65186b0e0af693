// Where a scene's players, and the vehicles that come from other scenes, begin and respawn.
#pragma once

#include <cstddef>
#include <map>
#include <optional>

#include <fray/combat/world.hpp>
#include <fray/content/game.hpp>

namespace fray {

class Starts {
 public:
  Starts(const SceneDefinition& scene, const World& world) : scene_(scene), world_(world) {}

  /// Each begins at `at` instead, if that has ground.
  World::Spawn player(ArchetypeId archetype, std::optional<Pose> at);
  World::Spawn visitor(ArchetypeId archetype, std::optional<Pose> at);

  /// How many of each archetype have been given a start. It is all that a checkpoint needs.
  std::map<ArchetypeId, std::size_t>& started() { return started_; }

 private:
  Area next_for(ArchetypeId archetype);
  World::Spawn placed(World::Spawn spawn, std::optional<Pose> at) const;

  const SceneDefinition& scene_;
  const World& world_;
  std::optional<Area> whole_map_;
  std::map<ArchetypeId, std::size_t> started_;
};

}  // namespace fray
