// Whom a skill may be aimed at, and whom its shape hits: found by the server, or checked from the client's list.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "world/bodies.hpp"
#include "world/stats.hpp"
#include "world/suspects.hpp"

namespace fray {

class Targeting {
 public:
  Targeting(Context& context, const Stats& stats, const Bodies& bodies, Suspects& suspects);

  std::optional<Refusal> check_aim(EntityId caster, const Cast& cast) const;

  /// Everyone whom the cast's shape, placed `at`, hits. The result lasts until the next call.
  std::span<const EntityId> select(EntityId caster, const Cast& cast, Pose at);

 private:
  void search(EntityId caster, const Skill& skill, Pose at);
  void verify(EntityId caster, const Cast& cast, Pose at);

  bool affects(Skill::Affects side, EntityId caster, EntityId target) const;
  bool shown(EntityId caster, EntityId target) const;
  bool in_sight(Vec3 from, EntityId target) const;
  Cylinder cylinder(EntityId entity) const;
  /// How far the target may be from where a client saw it when it stamped a cast.
  double leeway(EntityId target, std::optional<Time> stamp) const;

  Context& context_;
  const Stats& stats_;
  const Bodies& bodies_;
  Suspects& suspects_;
  /// How far any body, on a seat or not, can stick out from the point where the Space has it.
  double overhang_ = 0;
  std::vector<EntityId> nearby_;
  std::vector<std::pair<double, EntityId>> touched_;
  std::vector<EntityId> selected_;
};

}  // namespace fray
