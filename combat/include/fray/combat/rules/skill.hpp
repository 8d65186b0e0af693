// A skill: what it takes to cast, and a timeline of steps. Gear and talents grant skills and change them.
#pragma once

#include <span>

#include <fray/combat/rules/step.hpp>

namespace fray {

struct Skill {
  /// What a cast must name. A corpse is a dead ally.
  enum class Aim : std::uint8_t { self, enemy, ally, point, corpse };

  /// It can be cast only next after one of its openers, from `from` to `until` after that one's stamp.
  struct Combo {
    std::vector<SkillId> after;
    Millis from{};
    Millis until{};
  };
  /// Casting any skill of a group holds them all back for that skill's `cooldown` here.
  struct Group {
    Tag tag = 0;
    Millis cooldown{};
  };
  /// Actions of the caster's animation, any of which may be empty. A single one is a wind-up alone.
  struct Actions {
    std::string wind_up;
    std::string loop;
    std::string end;

    bool single() const { return loop.empty() && end.empty(); }
  };

  std::string key;
  std::vector<std::string> formerly;
  /// With its school's.
  Tags tags;
  std::optional<SchoolId> school;

  /// Each charge comes back a cooldown after the one before.
  Millis cooldown{};
  std::uint32_t charges = 1;
  std::optional<Group> group;
  /// The global cooldown that it starts. At zero it neither starts nor waits for one.
  Millis global_cooldown{};
  Millis cast_time{};
  /// The length of the timeline, which follows the cast time and during which the caster channels. No step is later,
  /// but the events of a single action may lengthen it: see Schedule.
  Millis channel_time{};
  /// Whether haste shortens the global cooldown, the cast time and the timeline.
  bool hasted = true;
  std::optional<Combo> combo;
  std::vector<Cost> costs;

  bool moving_ends = true;
  bool interruptible = true;
  /// Silence stops it.
  bool spell = false;
  /// An instant one can be cast while stunned or afraid.
  bool unstoppable = false;

  Aim aim = Aim::self;
  double min_range = 0;
  double range = 0;
  /// The whole opening, ahead of the caster, that its aim must already be in.
  std::optional<double> arc;
  bool needs_sight = true;

  /// What its caster plays.
  Actions action;
  std::vector<Step> steps;
  /// Casting puts this on the caster. While it is there, casting takes it off instead, at no cost and with no steps.
  std::optional<EffectId> toggle;
  std::optional<ScriptId> script;

  /// Rank 2 and up, each whole.
  std::vector<Skill> higher_ranks;

  bool targeted() const { return aim != Aim::self && aim != Aim::point; }
  bool timed_by_events() const;
  /// Whether it is over as soon as it begins, whoever casts it.
  bool instant() const { return cast_time + channel_time == Millis{0} && !timed_by_events(); }
  /// Whether a step dashes, rushes or blinks, which the rooted and riders cannot.
  bool moves_caster() const;
  /// The step that takes the client's hit list; null if none does. It is the first, and lands as the cast arrives.
  const Step* listed_step() const;
};

/// Changes a field of some skills to `(value + flat) * (1 + percent)`. The tweaks of one field add up first.
struct Tweak {
  enum class Field : std::uint8_t {
    cooldown,         ///< in milliseconds, like the next two
    global_cooldown,  ///< of a skill that has one
    cast_time,
    charges,
    cost,  ///< each of them
    range,
    damage,  ///< of each step that deals any
    size,    ///< each shape's radius, or a rectangle's length
    max_targets,
    jumps,
    effect,  ///< the first step also applies `effect`
    heal,    ///< of each step that heals
  };

  /// It changes these skills, and those with any of these tags.
  std::vector<SkillId> skills;
  Tags tags;
  Field field = Field::damage;
  double flat = 0;
  double percent = 0;
  EffectId effect{};
};

/// The skill with those of the tweaks that pick it; none if none does. A skill never becomes free of all waiting.
std::optional<Skill> tweaked(SkillId id, const Skill& skill, std::span<const Tweak> tweaks);

/// A piece of gear, a gem, a vehicle's part or a talent: what it gives for as long as an entity has it.
struct Kit {
  std::string key;
  std::vector<std::string> formerly;
  std::vector<Modifier> modifiers;
  /// Each with its rank. Of several that give one skill, the highest rank counts.
  std::map<SkillId, std::uint32_t> skills;
  /// Borne without end.
  std::vector<EffectId> passives;
  std::vector<Tweak> tweaks;
};

}  // namespace fray
