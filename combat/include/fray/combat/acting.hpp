// Which clips an entity uses, when their events fall, and what it is seen to play at any time.
//
// These are pure functions of the rules and of states that observers are sent, so the server and every client get the
// same answers. docs/protocol.md gives them for a port.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include <fray/combat/motion.hpp>
#include <fray/combat/rules.hpp>

namespace fray {

/// The actions that an entity plays for its states, if its animation has them.
std::span<const std::string_view> stock_actions();

/// Whose clips are wanted.
struct Actor {
  const Rules& rules;
  const Archetype& archetype;
  /// Its effects that are awake and replace actions, oldest first.
  std::span<const Effect* const> replacements;

  /// Of the replacements that it has a clip for, the highest priority wins, and of equals the newest.
  std::optional<ClipId> clip(std::string_view action) const;
};

/// Clips fitted to a length. The loop fills what the others leave, a whole number of times, stretched to fit. If not
/// even half a loop is left, the others are stretched or squeezed alike instead. A single clip is a wind-up alone.
struct Composite {
  std::optional<ClipId> wind_up;
  std::optional<ClipId> loop;
  std::optional<ClipId> end;
  Millis length{};

  bool empty() const { return !wind_up && !loop && !end; }
};

/// One cast's timeline, as its caster's clips make it. Its times are without haste.
struct Schedule {
  Composite clips;
  /// At least the skill's own.
  Millis channel_time{};
};

Schedule schedule_of(const Skill& skill, const Actor& actor);

/// The first moment from `from` on at which a step runs, and how often it runs then. A step whose event its caster
/// lacks runs once, at 0.
struct Beat {
  Millis at{};
  std::uint32_t times = 1;
};
std::optional<Beat> next_beat(const Step& step, const Schedule& schedule, Millis from, std::span<const Clip> clips);

/// What a cast plays. Haste makes `duration` differ from the composite's length.
struct Gesture {
  Composite clips;
  Time start;
  Millis duration{};
  /// The caster's own client began it, and so shows its own copy.
  bool led = false;

  Time ends() const { return start + duration; }
};

/// For a cast that begins at `start`. None if it has nothing to play.
std::optional<Gesture> gesture_of(const Skill& skill, const Schedule& schedule, Time start, double haste);

/// A moment of a clip.
struct Cue {
  ClipId clip{};
  /// From 0 to the clip's duration.
  Millis at{};
  /// A stop frame, a hit-stop or death keeps it from moving on.
  bool held = false;

  friend bool operator==(const Cue&, const Cue&) = default;
};

/// The picture stands still for `duration`, and then runs at double speed for as long, to catch up with the rules.
struct HitStop {
  Time start;
  Millis duration{};

  Time caught_up() const { return start + 2 * duration; }
};

/// What an entity shows beyond its motion and its action. Nothing in it changes a result.
struct Acting {
  std::optional<Gesture> gesture;
  std::optional<Cue> stop_frame;
  HitStop hit_stop;
};

/// None if its animation has no action for what it is doing, and no `idle`.
std::optional<Cue> cue_at(const Actor& actor, EntityId entity, const Motion& motion, const Action& action,
                          const Acting& acting, Time time);

}  // namespace fray
