// Takes damage and healing through the stages: value, hit, crit, mitigate, absorb, apply, after.
//
// Nothing changes until every stage before `after` has passed, so a script that fails costs only its own blow.
#pragma once

#include <optional>
#include <vector>

#include "world/effects.hpp"

namespace fray {

class Pipeline final : Facts {
 public:
  Pipeline(Context& context, Stats& stats, const Bodies& bodies, Effects& effects)
      : context_(context), stats_(stats), bodies_(bodies), effects_(effects) {}

  /// `blow.amount` is the native value. Returns whether it landed.
  bool deal(const Blow& blow);

 private:
  bool run(Blow blow, std::optional<ScriptId> script);
  bool resolve(Blow& blow, std::optional<ScriptId> script);
  void commit(Blow& blow);
  bool hook(std::optional<ScriptId> script, Stage stage, Blow& blow);
  bool roll(std::optional<AttributeId> chance, EntityId entity);
  double share_after_armour(EntityId target) const;

  bool exists(EntityId entity) const override { return context_.roster.exists(entity); }
  double attribute(EntityId entity, AttributeId id) const override { return stats_.attribute(entity, id); }
  std::int64_t health(EntityId entity) const override { return stats_.health(entity); }
  Pose pose(EntityId entity) const override { return bodies_.pose(entity); }
  std::uint32_t stacks(EntityId entity, EffectId effect) const override { return effects_.stacks(entity, effect); }
  Time now() const override { return context_.now; }
  double random() override { return context_.random.unit(); }

  Context& context_;
  Stats& stats_;
  const Bodies& bodies_;
  Effects& effects_;
  std::vector<FollowUp> follow_ups_;
};

}  // namespace fray
