// A cast's timeline and gesture, from its skill and its caster's clips.
#include <algorithm>
#include <cmath>

#include <fray/combat/readiness.hpp>

#include "composite.hpp"

namespace fray {
namespace {

Millis moment_of(const Layout::Piece& piece, const ClipEvent& event, Millis length) {
  return std::min(length, Millis{std::llround(piece.start + static_cast<double>(event.at.count()) * piece.stretch)});
}

bool has_event(const Clip& clip, const std::string& name) {
  return std::ranges::find(clip.events, name, &ClipEvent::name) != clip.events.end();
}

std::optional<Beat> next_event(const Composite& composite, const std::string& name, Millis from,
                               std::span<const Clip> clips) {
  if (composite.empty()) return std::nullopt;

  // Rounding can move an event that lies just before `from` onto it.
  const Layout layout{composite, clips};
  std::optional<Beat> beat;
  for (auto number = layout.number_at(static_cast<double>(from.count() - 1)); number < layout.size();) {
    const Layout::Piece piece = layout[number];
    if (beat && piece.start > static_cast<double>(beat->at.count() + 1)) break;

    for (const ClipEvent& event : piece.clip->events) {
      const Millis at = moment_of(piece, event, composite.length);
      if (at < from || event.name != name) continue;
      if (!beat) beat = Beat{.at = at, .times = 0};
      if (at == beat->at) ++beat->times;
    }
    number = has_event(*piece.clip, name) ? number + 1 : layout.after_repeats(number);
  }
  return beat;
}

Millis last_event(const Clip& clip, const std::string& name) {
  Millis last{};
  for (const ClipEvent& event : clip.events) {
    if (event.name == name) last = event.at;
  }
  return last;
}

}  // namespace

std::optional<ClipId> Actor::clip(std::string_view action) const {
  const auto own = [&](std::string_view name) -> std::optional<ClipId> {
    const auto found = archetype.clips.find(name);
    return found == archetype.clips.end() ? std::nullopt : std::optional{found->second};
  };
  if (action.empty()) return std::nullopt;

  std::optional<ClipId> chosen;
  std::uint32_t priority = 0;
  for (const Effect* effect : replacements) {
    const auto entry = effect->replace.find(action);
    if (entry == effect->replace.end() || effect->replace_priority < priority || !own(entry->second)) continue;

    chosen = own(entry->second);
    priority = effect->replace_priority;
  }
  return chosen ? chosen : own(action);
}

Schedule schedule_of(const Skill& skill, const Actor& actor) {
  Schedule schedule{{actor.clip(skill.action.wind_up), actor.clip(skill.action.loop), actor.clip(skill.action.end)},
                    skill.channel_time};
  Composite& composite = schedule.clips;
  if (composite.empty()) return schedule;

  const bool by_events = skill.timed_by_events();
  if (!by_events || !skill.action.single()) composite.length = skill.channel_time;
  if (!by_events) composite.length += skill.cast_time;
  if (composite.length > Millis{0}) return schedule;

  composite.length = Layout{composite, actor.rules.clips}.natural_length();
  if (!by_events) return schedule;

  // What is left of a single clip after its last step is a follow-through, which holds its caster to nothing.
  Millis last = composite.length;
  if (skill.action.single()) {
    last = Millis{0};
    const Clip& clip = actor.rules.clips[static_cast<std::size_t>(*composite.wind_up)];
    for (const Step& step : skill.steps) last = std::max(last, last_event(clip, step.event));
  }
  schedule.channel_time = std::max(schedule.channel_time, last);
  return schedule;
}

std::optional<Beat> next_beat(const Step& step, const Schedule& schedule, Millis from, std::span<const Clip> clips) {
  if (!step.event.empty()) {
    const auto beat = next_event(schedule.clips, step.event, from, clips);
    return beat || from > Millis{0} ? beat : Beat{};
  }

  if (from <= step.at) return Beat{step.at};
  if (step.every <= Millis{0}) return std::nullopt;

  const Millis at = from + (step.every - (from - step.at) % step.every) % step.every;
  return at <= schedule.channel_time ? std::optional{Beat{at}} : std::nullopt;
}

std::optional<Gesture> gesture_of(const Skill& skill, const Schedule& schedule, Time start, double haste) {
  if (schedule.clips.empty()) return std::nullopt;

  if (skill.timed_by_events()) start += hasted(skill, skill.cast_time, haste);
  return Gesture{schedule.clips, start, hasted(skill, schedule.clips.length, haste)};
}

}  // namespace fray
