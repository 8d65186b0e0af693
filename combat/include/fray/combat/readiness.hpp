// Whether a skill can be afforded and is off cooldown. A client keeps the same books to cast without waiting.
#pragma once

#include <algorithm>
#include <vector>

#include <fray/combat/rules.hpp>

namespace fray {

/// A resource as it stood at one time. It refills by itself, so nothing need be done or sent until it is spent.
struct Pool {
  double value = 0;
  double max = 0;
  /// Each second.
  double regen = 0;
  Time at;

  double value_at(Time time) const {
    return std::clamp(value + regen * static_cast<double>((time - at).count()) / 1000, 0.0, max);
  }
};

/// Times are stamps: a cooldown runs from when the caster says that it cast, not from when the server heard.
struct Cooldowns {
  struct Entry {
    SkillId skill{};
    Time ready;
  };

  Time global;
  std::vector<Entry> skills;

  /// By the skill's own cooldown alone.
  Time own(SkillId id) const;
  Time ready_at(SkillId id, const Skill& skill) const;
  void start(SkillId id, const Skill& skill, Time stamp);
};

}  // namespace fray
