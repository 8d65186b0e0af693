// Whether a skill can be afforded and is off cooldown. A client keeps the same books to cast without waiting.
#pragma once

#include <algorithm>
#include <optional>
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

/// One of a skill's times, for a caster with that much haste. Haste counts from -90% to +900%, and leaves at least 1
/// ms.
Millis hasted(const Skill& skill, Millis time, double haste);
/// The same in two halves: how many times as fast the skill runs, and a time at that pace.
double pace_of(const Skill& skill, double haste);
Millis paced(Millis time, double pace);

/// Times are stamps: a cooldown runs from when the caster says that it cast, not from when the server heard.
/// They belong to the entity, not to the gear or effect that they came with, so no swap resets one.
struct Cooldowns {
  struct Entry {
    SkillId skill{};
    /// When it has every charge again.
    Time ready;
  };
  struct Lock {
    Tag tag = 0;
    Time until;
  };
  struct Proc {
    EffectId effect{};
    std::uint32_t trigger = 0;
    Time ready;
  };
  struct Latest {
    SkillId skill{};
    Time stamp;
  };

  Time global;
  std::vector<Entry> skills;
  /// By cooldown group, and by school.
  std::vector<Lock> groups;
  std::vector<Lock> lockouts;
  std::vector<Proc> procs;
  /// What a combo follows.
  std::optional<Latest> latest;

  /// By the skill's own charges and its group alone.
  Time own(SkillId id, const Skill& skill) const;
  /// By those and the global cooldown.
  Time ready_at(SkillId id, const Skill& skill) const;
  Time locked_out_until(const Skill& skill) const;
  std::uint32_t charges(SkillId id, const Skill& skill, Time time) const;
  /// True for a skill that is in no combo.
  bool combo_open(const Skill& skill, Time stamp) const;

  void start(SkillId id, const Skill& skill, Time stamp, double haste = 0);
  void lock_out(Tag school, Time until);
  /// Takes the later of its own and the other's, for one skill and its group.
  void adopt(const Cooldowns& other, SkillId id, const Skill& skill);
  /// Drops what is over by `time`.
  void prune(Time time);
};

}  // namespace fray
