// What happened since the last step, in arrays that the caller reads afterwards. Nothing calls back mid-step.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <fray/combat/commands.hpp>
#include <fray/combat/hooks.hpp>

namespace fray {

/// The answer to a cast, a boarding or a leaving, and to a move with a bad value.
struct Verdict {
  EntityId entity;
  std::uint32_t request = 0;
  /// None if it was accepted.
  std::optional<Refusal> refusal;
  /// For a cooldown: how much of it was left.
  Millis wait{};
};

/// A skill landed: at once, at the end of its cast time, or on a beat of its channel.
struct Strike {
  Time time;
  EntityId caster;
  SkillId skill{};
  EntityId target;
  /// Where its shape was placed.
  Pose at;
};

struct Hit {
  Time time;
  /// May no longer exist.
  EntityId source;
  EntityId target;
  Cause cause;
  Amount::Kind kind = Amount::Kind::damage;
  /// The health lost or gained, so never more than there was to lose or room for.
  std::int64_t amount = 0;
  std::int64_t absorbed = 0;
  bool missed = false;
  bool crit = false;
  bool killed = false;
};

/// Once for each life.
struct Death {
  Time time;
  EntityId entity;
  EntityId killer;
};

/// An entity's client sent what no honest one does. The game decides what follows.
struct Suspicion {
  EntityId entity;
  Refusal reason = Refusal::bad_value;
  /// After this offence. Each adds 1, and the score halves every minute.
  double score = 0;
};

struct ScriptFailure {
  ScriptError error;
  /// None when it was deriving an attribute.
  std::optional<Cause> cause;
};

/// Which parts of an entity changed. The World has their new values.
struct Change {
  enum Part : std::uint16_t {
    kPose = 1U << 0U,
    kMotion = 1U << 1U,
    kAction = 1U << 2U,
    kHealth = 1U << 3U,
    kMaxHealth = 1U << 4U,
    kEffects = 1U << 5U,
    kAttributes = 1U << 6U,
    kPools = 1U << 7U,
    kControl = 1U << 8U,
  };

  /// May no longer exist.
  EntityId entity;
  std::uint16_t parts = 0;

  bool has(unsigned any) const { return (parts & any) != 0; }
};

struct Events {
  std::vector<Verdict> verdicts;
  std::vector<Strike> strikes;
  std::vector<Hit> hits;
  std::vector<Death> deaths;
  std::vector<Suspicion> suspicions;
  std::vector<ScriptFailure> script_failures;
  /// At most one for each entity.
  std::vector<Change> changes;
};

}  // namespace fray
