// What an entity is seen to play.
#include <algorithm>
#include <array>
#include <cmath>

#include "composite.hpp"

namespace fray {
namespace {

constexpr auto kStockActions =
    std::to_array<std::string_view>({"idle", "run", "jump", "fall", "dash", "knockback", "knock_up", "ride", "cast",
                                     "channel", "stun", "fear", "death"});

/// Each entity's idle and run are this much further on than the last one's, so that a crowd is not in step.
constexpr double kStagger = 137;
/// A run that covers less than this, in metres, is one on the spot.
constexpr double kShortestStride = 0.01;

double as_number(Millis time) {
  return static_cast<double>(time.count());
}

/// The ways to play an action. Each gives none if the actor lacks it.
struct Player {
  const Actor& actor;
  EntityId entity;
  Time time;

  const Clip& clip(ClipId id) const { return actor.rules.clips[static_cast<std::size_t>(id)]; }
  double since(Time start) const { return as_number(std::max(Millis{0}, time - start)); }

  Cue at(ClipId id, double millis) const {
    return {id, Millis{std::llround(std::clamp(millis, 0.0, as_number(clip(id).duration)))}};
  }
  Cue wrapped(ClipId id, double millis) const {
    return at(id, std::fmod(std::floor(millis), std::max(1.0, as_number(clip(id).duration))));
  }

  std::optional<Cue> fitted(std::string_view action, Time start, Millis duration) const {
    const auto id = actor.clip(action);
    if (!id) return std::nullopt;
    return at(*id, since(start) * as_number(clip(*id).duration) / std::max(1.0, as_number(duration)));
  }

  std::optional<Cue> looped(std::string_view action, Time start) const {
    const auto id = actor.clip(action);
    return id ? std::optional{wrapped(*id, since(start))} : std::nullopt;
  }

  /// Observers are not told when these states began, so they go by the scene's clock.
  std::optional<Cue> ambient(std::string_view action, double speed = 0) const {
    const auto id = actor.clip(action);
    if (!id) return std::nullopt;

    const Clip& cycle = clip(*id);
    const double stride = flat_distance({}, root_offset(cycle, cycle.duration)) * actor.archetype.root_scale;
    const bool paced = speed > 0 && stride >= kShortestStride;
    const double rate = paced ? speed * as_number(cycle.duration) / (1000 * stride) : 1;
    return wrapped(*id, since(Time{}) * rate + kStagger * entity.index());
  }

  std::optional<Cue> dying(Time start) const {
    const auto id = actor.clip("death");
    if (!id) {
      const auto idle = actor.clip("idle");
      return idle ? std::optional{Cue{.clip = *idle, .held = true}} : std::nullopt;
    }

    const auto& events = clip(*id).events;
    const auto stop = std::ranges::find(events, "stop", &ClipEvent::name);
    const Millis last = stop == events.end() ? clip(*id).duration : stop->at;
    return Cue{*id, std::clamp(time - start, Millis{0}, last), time - start >= last};
  }

  Cue gesturing(const Gesture& gesture) const {
    const Layout layout{gesture.clips, actor.rules.clips};
    const double elapsed = since(gesture.start) * as_number(gesture.clips.length) / as_number(gesture.duration);
    const Layout::Piece piece = layout[layout.number_at(elapsed)];
    return at(piece.id, (elapsed - piece.start) / piece.stretch);
  }

  /// What takes the whole body.
  std::optional<Cue> carried(const Motion& motion) const {
    if (motion.state == MotionState::knockback) return fitted("knockback", motion.start, motion.duration);
    if (motion.state == MotionState::knock_up) return fitted("knock_up", motion.start, motion.duration);
    if (motion.state != MotionState::dash || !motion.clip) return std::nullopt;
    if (static_cast<std::size_t>(*motion.clip) >= actor.rules.clips.size()) return std::nullopt;

    return Cue{*motion.clip, motion.clip_time(clip(*motion.clip), std::max(Millis{0}, time - motion.start))};
  }

  std::optional<Cue> busy(const Action& action, const Gesture* gesture) const {
    if (action.state == ActionState::stun) return looped("stun", action.start);
    if (action.state == ActionState::fear) return looped("fear", action.start);
    if (gesture != nullptr) return gesturing(*gesture);
    if (action.state == ActionState::cast) return fitted("cast", action.start, action.duration);
    return action.state == ActionState::channel ? looped("channel", action.start) : std::nullopt;
  }

  std::optional<Cue> moving(const Motion& motion) const {
    std::optional<Cue> cue;
    if (motion.state == MotionState::jump) cue = fitted("jump", motion.start, motion.duration);
    if (motion.state == MotionState::dash) cue = fitted("dash", motion.start, motion.duration);
    if (cue) return cue;

    switch (motion.state) {
      case MotionState::jump:
      case MotionState::fall: return looped("fall", motion.start);
      case MotionState::dash: return ambient("run");
      case MotionState::ride: return ambient("ride");
      // As the wire gives it.
      case MotionState::move: return ambient("run", static_cast<float>(motion.speed));
      default: return std::nullopt;
    }
  }
};

Time picture_time(const HitStop& stop, Time time) {
  if (time < stop.start || time >= stop.caught_up()) return time;
  return stop.start + 2 * std::max(Millis{0}, time - stop.start - stop.duration);
}

}  // namespace

std::span<const std::string_view> stock_actions() {
  return kStockActions;
}

std::optional<Cue> cue_at(const Actor& actor, EntityId entity, const Motion& motion, const Action& action,
                          const Acting& acting, Time time) {
  if (acting.stop_frame) return Cue{acting.stop_frame->clip, acting.stop_frame->at, true};

  const Player player{actor, entity, picture_time(acting.hit_stop, time)};
  const auto& gesture = acting.gesture;
  const bool gesturing = gesture && time >= gesture->start && player.time < gesture->ends();

  auto cue = motion.state == MotionState::dead ? player.dying(motion.start) : player.carried(motion);
  if (!cue) cue = player.busy(action, gesturing ? &*gesture : nullptr);
  if (!cue) cue = player.moving(motion);
  if (!cue) cue = player.ambient("idle");

  const HitStop& stop = acting.hit_stop;
  if (cue && time >= stop.start && time < stop.start + stop.duration) cue->held = true;
  return cue;
}

}  // namespace fray
