// What happened since the last step, in arrays that the caller reads afterwards. Nothing calls back mid-step.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <fray/combat/commands.hpp>
#include <fray/combat/hooks.hpp>
#include <fray/combat/inputs.hpp>

namespace fray {

/// The answer to a cast, a boarding, an alighting, a fitting or a message, and to a move with a bad value.
struct Verdict {
  EntityId entity;
  std::uint32_t request = 0;
  /// None if it was accepted.
  std::optional<Refusal> refusal;
  /// For a cooldown: how much of it was left.
  Millis wait{};
  /// For a cast.
  std::optional<SkillId> skill;
  /// For a message: the game's own words if it was declined, or which field of it is wrong.
  std::string explanation;
  /// For a message that the game has a row for: its key.
  std::string message;
};

/// A step set out or landed. Ticks, and a trigger's step that goes straight to one target, make none.
struct Strike {
  enum class Kind : std::uint8_t {
    land,    ///< at `at`, on `target` if it has one
    launch,  ///< a projectile left `from` for `at`, which it reaches after `flight` unless its target moves
    chain,   ///< a chain went from `from` on to `target`
  };

  Time time;
  /// May no longer exist.
  EntityId caster;
  Cause cause;
  EntityId target;
  Pose at;
  Kind kind = Kind::land;
  /// Its position in the skill, or its trigger's in the effect: from 0, where content counts from 1.
  std::uint32_t step = 0;
  std::optional<Shape> shape;
  Vec3 from;
  Millis flight{};
  /// Those who see this entity see the strike: the caster, or the target that a projectile or a chain has reached.
  EntityId witness;
};

/// An amount was dealt, missed or met an immunity. So is an effect that met one reported, with no amount.
struct Hit {
  /// The number that each stage ended with, for explaining the hit. Clients are not sent these.
  struct Stages {
    double value = 0;
    double hit_chance = 1;
    double crit_chance = 0;
    double after_crit = 0;
    double after_mitigation = 0;
    /// Before it was rounded and held within the target's health.
    double applied = 0;
    /// A bit for each Stage whose result a script changed.
    std::uint8_t scripted = 0;
  };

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
  /// It also counts as missed.
  bool immune = false;
  bool crit = false;
  bool killed = false;
  std::optional<SchoolId> school;
  Stages stages;
};

/// An entry of a client's hit list did not hold up: as `no_target`, `out_of_range` or `out_of_sight`.
struct LostHit {
  EntityId caster;
  EntityId target;
  Refusal reason = Refusal::no_target;
};

/// A cast or a channel was cut short by an interrupt.
struct Interruption {
  Time time;
  EntityId source;
  EntityId caster;
  SkillId skill{};
};

/// A jump or a fall came to its end.
struct Landing {
  Time time;
  EntityId entity;
  Vec3 at;
  /// Metres, from the highest point since it left the ground.
  double fallen = 0;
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

inline constexpr std::chrono::duration<double> kSuspicionHalfLife{60};

/// Asks a client whether a wall bars a straight walk. It is answered by a Testimony.
struct Question {
  EntityId witness;
  std::uint32_t number = 0;
  Vec3 from;
  Vec3 to;
};

/// A blocker opened or closed. One step may switch it more than once.
struct Switch {
  BlockerId blocker{};
  bool closed = false;
};

/// An entity entered or left a region. One that left by despawning no longer exists.
struct Crossing {
  EntityId entity;
  RegionId region{};
  bool entered = false;
};

/// The World has the new value. One step may list the same change twice, and the entity may no longer exist.
struct PropertyChange {
  EntityId entity;
  PropertyId property{};
};

/// A deed that only the host can finish, and its target.
template <class Kind>
struct Ordered {
  EntityId entity;
  Kind deed;
};

struct ScriptFailure {
  ScriptError error;
  Cause cause;
};

/// Which parts of an entity changed. The World has their new values.
struct Change {
  enum Part : std::uint32_t {
    kPose = 1U << 0U,
    kMotion = 1U << 1U,
    kAction = 1U << 2U,
    kHealth = 1U << 3U,
    kMaxHealth = 1U << 4U,
    kEffects = 1U << 5U,
    kAttributes = 1U << 6U,
    kPools = 1U << 7U,
    kControl = 1U << 8U,
    kCooldowns = 1U << 9U,
    /// Its skills, gear or talents.
    kBuild = 1U << 10U,
    kSide = 1U << 11U,
    kPhase = 1U << 12U,
    kLevel = 1U << 13U,
    kActing = 1U << 20U,
  };

  /// May no longer exist.
  EntityId entity;
  std::uint32_t parts = 0;

  bool has(unsigned any) const { return (parts & any) != 0; }
};

struct Events {
  std::vector<Verdict> verdicts;
  std::vector<Strike> strikes;
  std::vector<Hit> hits;
  std::vector<LostHit> lost_hits;
  std::vector<Interruption> interruptions;
  std::vector<Death> deaths;
  std::vector<Suspicion> suspicions;
  std::vector<ScriptFailure> script_failures;
  /// At most one for each entity.
  std::vector<Change> changes;
  std::vector<Crossing> crossings;
  std::vector<Switch> switches;
  std::vector<Landing> landings;
  std::vector<Question> questions;

  // The game's own logic.
  std::vector<PropertyChange> properties;
  std::vector<Ordered<deed::Send>> messages;
  std::vector<Ordered<deed::Kick>> kicks;
  std::vector<Admission> admissions;
  std::vector<ServiceCall> calls;
  std::vector<Receipt> receipts;

  /// Each names its instance if its scene is instanced, and its entity may no longer exist. Nothing has moved yet.
  std::vector<Ordered<deed::Travel>> travels;
  std::vector<Stay> stays;

  bool diplomacy_changed = false;
  /// The game has asked for this instance to end.
  bool ended = false;
};

}  // namespace fray
