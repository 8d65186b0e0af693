// Lands a step: selects its targets, deals its amount, posts its deeds, and follows its chain.
#pragma once

#include "world/pipeline.hpp"
#include "world/targeting.hpp"

namespace fray {

class Strikes {
 public:
  Strikes(Context& context, Actors& actors, const Bodies& bodies, const Sides& sides, Targeting& targeting,
          Pipeline& pipeline, Scripts& scripts)
      : context_(context),
        actors_(actors),
        bodies_(bodies),
        sides_(sides),
        targeting_(targeting),
        pipeline_(pipeline),
        scripts_(scripts) {}

  /// The step has got where it was going: it opens its ground area, or lands. `listed` is the cast whose hit list
  /// it takes, if any.
  void arrive(const Release& release, const Cast* listed = nullptr);
  void land(const Release& release, const Cast* listed = nullptr);

  /// The event for a release, with what all kinds have in common.
  Strike event(const Release& release, Strike::Kind kind) const;
  void post(const Release& release, const std::vector<Deed>& deeds, EntityId target);

 private:
  void affect(const Release& release, EntityId target, double scale);
  void follow_chain(const Release& release);

  Context& context_;
  Actors& actors_;
  const Bodies& bodies_;
  const Sides& sides_;
  Targeting& targeting_;
  Pipeline& pipeline_;
  Scripts& scripts_;
  std::vector<EntityId> reached_;
};

}  // namespace fray
