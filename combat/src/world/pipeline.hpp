// Takes damage and healing through the stages: value, hit, crit, mitigate, absorb, apply, after.
//
// Nothing changes until every stage before `after` has passed, so a script that fails costs only its own blow.
#pragma once

#include "world/scripts.hpp"

namespace fray {

class Pipeline {
 public:
  Pipeline(Context& context, Stats& stats, const Influence& influence, Effects& effects, Threats& threats,
           Scripts& scripts)
      : context_(context),
        stats_(stats),
        influence_(influence),
        effects_(effects),
        threats_(threats),
        scripts_(scripts) {}

  /// Returns whether it landed. A release with no step is an order's, and runs no script at all.
  bool deal(const Release& release, const Amount& amount, EntityId target, double scale = 1);

 private:
  /// One blow, with all that its stages need.
  struct Passage {
    const Release& release;
    const Amount& amount;
    const DamageRules& rules;
    Tags tags;
    Blow blow;
    Hit::Stages stages;

    bool damage() const { return amount.kind == Amount::Kind::damage; }
  };

  bool resolve(Passage& passage);
  bool roll_hit(Passage& passage);
  bool roll_crit(Passage& passage);
  bool mitigate(Passage& passage);
  bool absorb(Passage& passage);
  bool hook(Passage& passage, Stage stage);

  void commit(Passage& passage, bool immune);
  void announce(const Passage& passage, const Hit& hit);

  Context& context_;
  Stats& stats_;
  const Influence& influence_;
  Effects& effects_;
  Threats& threats_;
  Scripts& scripts_;
};

}  // namespace fray
