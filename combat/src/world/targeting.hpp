// Whom a skill may be aimed at, and whom a step selects: found by the server, or checked from the client's list.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include <fray/combat/floors.hpp>

#include "world/hindsight.hpp"
#include "world/influence.hpp"
#include "world/sides.hpp"
#include "world/suspects.hpp"

namespace fray {

class Targeting {
 public:
  /// A search for those whom a shape touches.
  struct Query {
    const Source& source;
    Step::Affects affects = Step::Affects::enemies;
    Shape shape;
    Pose at;
    std::uint32_t limit = 1;
    std::span<const EntityId> except;
    /// Whether friendly fire applies.
    bool indiscriminate = true;
    bool finds_hidden = true;
  };

  Targeting(Context& context, const Stats& stats, const Bodies& bodies, const Sides& sides, const Influence& influence,
            Suspects& suspects);
  /// Finds how far any body reaches under the present rules.
  void measure();

  /// A cast that is `under_way` may be a little past its range, and has no least range.
  std::optional<Refusal> check_aim(EntityId caster, const Cast& cast, const Skill& skill, bool under_way = false) const;
  /// For a cast that check_aim() has passed.
  bool facing(EntityId caster, const Cast& cast, const Skill& skill) const;
  /// Where the cast is aimed and which way the caster faces for it. Its target, if it needs one, must exist.
  Pose aim(EntityId caster, const Cast& cast, const Skill& skill) const;

  /// Whether the target is there, and is of the kind, and can be reached.
  bool affects(Step::Affects kind, const Source& source, EntityId target) const;
  static Step::Affects kind_for(Skill::Aim aim);
  bool hidden(EntityId entity) const { return influence_.hidden(bodies_.carrier(entity)); }
  bool in_sight(Vec3 from, EntityId target) const;
  /// Whether the target is within `range` of a place on the ground, counting any drop. `edge` is taken off the gap.
  bool within(Vec3 from, EntityId target, double range, double edge = 0) const;
  /// How far the cast's target may be from where its client saw it.
  double leeway(EntityId caster, const Cast& cast) const;

  /// The nearest that are in sight of the shape's place, nearest first. The results last until the next call.
  std::span<const EntityId> search(const Query& query);
  /// Those of the cast's hit list that hold up. If the list is too old to be judged, it searches.
  std::span<const EntityId> verify(const Query& query, const Cast& cast);

 private:
  bool may_name(EntityId caster, const Cast& cast, const Skill& skill) const;
  /// From `nearby_` into `selected_`.
  void select_nearest(const Query& query, double within);
  bool selects(const Query& query, EntityId target) const;
  bool exposed_to(const Query& query, Vec3 foot) const;
  /// Why an entry of a hit list is lost, if it is. `slack` widens its body.
  std::optional<Refusal> check_entry(const Query& query, const Cast& cast, EntityId target, double slack) const;
  /// Whether no honest client could have listed an entry that was lost.
  bool forged(const Query& query, const Cast& cast, EntityId target) const;
  bool shown(EntityId caster, EntityId target) const;
  Cylinder cylinder(EntityId entity) const;

  Context& context_;
  const Stats& stats_;
  const Bodies& bodies_;
  const Sides& sides_;
  const Influence& influence_;
  Suspects& suspects_;
  /// How far any body, on a seat or not, can stick out from the point where the Space has it.
  double overhang_ = 0;
  std::vector<EntityId> nearby_;
  std::vector<std::pair<double, EntityId>> touched_;
  std::vector<EntityId> selected_;
};

}  // namespace fray
