// The scene of one test, with its puppets, the names of its entities and its explained log.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <string>

#include <fray/scene/combat_log.hpp>

#include "grounds.hpp"
#include "scenario/puppet.hpp"

namespace fray::workbench {

/// A test's options. docs/testing.md explains each.
struct Setting {
  /// Empty for open ground.
  std::string scene;
  bool spawns = true;
  std::vector<Wall> walls;
  bool dice = false;
  bool minds = true;
  std::uint64_t seed = 1;
};

class Rehearsal {
 public:
  /// What a command is aimed at: an entity, or else a point.
  struct Goal {
    EntityId entity;
    Vec3 point;
  };

  /// Throws std::invalid_argument for a scene or a wall that cannot be.
  Rehearsal(const Game& game, const Setting& setting);

  /// It is told of each step.
  void listen(std::function<void(const Events&)> listener) { listener_ = std::move(listener); }

  /// With no `at`, it begins where players do. With no name, it is named after its archetype.
  EntityId spawn(World::Spawn spawn, std::optional<Vec3> at, const std::string& name);
  Puppet& puppet(EntityId entity);
  /// So that the verdict can give the distance, if it is out of range.
  void note_goal(std::uint32_t request, const Goal& goal) { goals_[request] = goal; }
  /// Carries out what is due, and lets `time` pass, a tick or less at once.
  void advance(Millis time = {});
  /// The same place, on the ground. Throws std::invalid_argument if there is none.
  Vec3 grounded(Vec3 place) const;

  /// Null for a number that has named no entity.
  const std::string* name(EntityId entity) const;
  void rename(EntityId entity, const std::string& name) { names_[entity] = name; }
  void note(const std::string& text);
  void explain(EntityId entity, AttributeId attribute);
  bool explained() const { return explained_; }
  const std::deque<std::string>& log() const { return log_; }

  Scene& scene() { return scene_; }
  World& world() { return scene_.world(); }
  const Rules& rules() const { return scene_.rules(); }
  const anim::Repertoire::Held& clip(ClipId id) const {
    return animations_->repertoire.clips[static_cast<std::size_t>(id)];
  }

 private:
  void step(Time time);
  /// For a verdict of `out_of_range`. Empty if it is no longer known.
  std::string how_far(const Verdict& verdict);
  const std::string& christen(EntityId entity);
  void write(std::string line);

  Scene scene_;
  std::shared_ptr<const anim::Library> animations_;
  std::uint64_t seed_;
  std::map<EntityId, Puppet> puppets_;
  /// By request.
  std::map<std::uint32_t, Goal> goals_;
  std::function<void(const Events&)> listener_;

  std::map<EntityId, std::string> names_;
  std::map<ArchetypeId, int> namesakes_;
  CombatLog combat_log_;
  std::deque<std::string> log_;
  bool explained_ = false;
};

}  // namespace fray::workbench
