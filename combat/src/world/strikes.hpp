// What a skill does when it lands: its amount, effects and knock on each target, then the caster's dash.
#pragma once

#include "world/pipeline.hpp"
#include "world/targeting.hpp"

namespace fray {

class Strikes {
 public:
  Strikes(Context& context, const Stats& stats, Bodies& bodies, Effects& effects, Pipeline& pipeline,
          Targeting& targeting)
      : context_(context),
        stats_(stats),
        bodies_(bodies),
        effects_(effects),
        pipeline_(pipeline),
        targeting_(targeting) {}

  /// Where the cast is aimed and which way the caster faces for it. Its target, if it needs one, must exist.
  Pose aim(EntityId caster, const Cast& cast) const;

  /// False if it was aimed at someone who has since died or gone.
  bool land(EntityId caster, const Cast& cast);

 private:
  void affect(EntityId caster, SkillId id, Pose at, EntityId target);

  Context& context_;
  const Stats& stats_;
  Bodies& bodies_;
  Effects& effects_;
  Pipeline& pipeline_;
  Targeting& targeting_;
};

}  // namespace fray
