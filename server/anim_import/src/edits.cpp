#include "edits.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include <fmt/core.h>

#include "file.hpp"

namespace fray::anim_import {
namespace {

/// When each frame begins, and then when the last ends.
std::vector<Millis> frame_starts(const std::vector<Millis>& delays) {
  std::vector<Millis> starts(delays.size() + 1);
  std::partial_sum(delays.begin(), delays.end(), starts.begin() + 1);
  return starts;
}

std::size_t frame_starting(const std::vector<Millis>& starts, Millis at) {
  return static_cast<std::size_t>(std::ranges::lower_bound(starts, at) - starts.begin());
}

void stretch_root(Clip& clip, Millis duration) {
  std::vector<RootKey> keys;
  for (RootKey key : clip.root) {
    key.at = (key.at * duration.count() + clip.duration / 2) / clip.duration.count();
    if (keys.empty() || key.at > keys.back().at) {
      keys.push_back(key);
    } else if (keys.size() > 1) {
      keys.back() = key;
    }
  }
  clip.root = std::move(keys);
}

void set_delays(Clip& clip, std::vector<Millis> delays) {
  const std::size_t frames = clip.delays.size();
  if (frames > 0 && delays.size() == 1) delays.resize(frames, Millis{delays.front()});
  if (frames > 0 && delays.size() != frames) {
    throw Fault(fmt::format("gives {} delays, but the clip has {} frames", delays.size(), frames));
  }

  const std::vector<Millis> before = frame_starts(clip.delays);
  const std::vector<Millis> after = frame_starts(delays);
  if (after.back() <= Millis{} || after.back() > anim::kLongestClip)
    throw Fault("must add up to between 1 ms and 10 min");

  // Only sprites come with events, and each is at the start of a frame.
  for (ClipEvent& event : clip.events) event.at = after[frame_starting(before, event.at)];
  stretch_root(clip, after.back());
  clip.duration = after.back();
  clip.delays = std::move(delays);
}

void add_event(Clip& clip, const ClipTable::Event& event) {
  const std::vector<Millis> starts = frame_starts(clip.delays);
  for (const std::int64_t moment : event.moments) {
    if (event.by_frame && clip.delays.empty()) throw Fault("the clip has no frames: give a time under `events`");
    if (event.by_frame && moment >= std::ssize(clip.delays)) {
      throw Fault(fmt::format("there is no frame {}: the clip's are 0 to {}", moment, clip.delays.size() - 1));
    }

    const Millis at = event.by_frame ? starts[static_cast<std::size_t>(moment)] : Millis{moment};
    if (at > clip.duration)
      throw Fault(fmt::format("{} ms is after the clip's end, at {} ms", moment, clip.duration.count()));
    clip.events.push_back({event.name, at});
  }
}

/// A ping-pong turns round on a frame without showing it twice.
void add_bounce(Clip& whole, const Clip& once, bool backward) {
  const std::vector<Millis> starts = frame_starts(once.delays);
  const std::size_t frames = once.delays.size();
  std::vector<std::optional<Millis>> shown_at(frames);
  for (std::size_t step = 1; step < frames; ++step) {
    const std::size_t frame = backward ? frames - 1 - step : step;
    shown_at[frame] = whole.duration;
    whole.delays.push_back(once.delays[frame]);
    whole.duration += once.delays[frame];
  }

  for (const ClipEvent& event : once.events) {
    const std::size_t frame = std::min(frame_starting(starts, event.at + Millis{1}), frames) - 1;
    if (shown_at[frame]) whole.events.push_back({event.name, *shown_at[frame] + event.at - starts[frame]});
  }
}

/// The root goes on from where the last pass left it.
void add_pass(Clip& whole, const Clip& once) {
  const RootKey end = whole.root.empty() ? RootKey{} : whole.root.back();
  for (const RootKey& key : once.root) {
    if (key.at == Millis{}) continue;
    whole.root.push_back({whole.duration + key.at, end.offset + rotate(key.offset, end.yaw), end.yaw + key.yaw});
  }
  for (const ClipEvent& event : once.events) whole.events.push_back({event.name, whole.duration + event.at});
  whole.delays.insert(whole.delays.end(), once.delays.begin(), once.delays.end());
  whole.duration += once.duration;
}

void repeat(Clip& clip, std::uint32_t passes, bool ping_pong) {
  const Clip once = clip;
  for (std::uint32_t pass = 1; pass < passes; ++pass) {
    if (ping_pong && once.delays.size() > 1) {
      add_bounce(clip, once, pass % 2 == 1);
    } else {
      add_pass(clip, once);
    }

    const std::size_t longest = std::max({clip.root.size(), clip.events.size(), clip.delays.size()});
    if (clip.duration > anim::kLongestClip || longest > anim::kMaxKeys) {
      throw Fault(fmt::format("takes the clip past the limit of 10 min, or {} keys, events or frames", anim::kMaxKeys));
    }
  }
}

}  // namespace

Clip edited(const SourceClip& source, const ClipTable::ClipRow& row, std::vector<Problem>& problems) {
  const auto attempt = [&](const Problem& place, const auto& edit) {
    try {
      edit();
    } catch (const Fault& fault) {
      problems.push_back(problem_at(place, fault.what()));
    }
  };

  Clip clip = source.clip;
  if (row.delays) attempt(row.delays->place, [&] { set_delays(clip, row.delays->value); });

  std::set<std::string> overridden;
  for (const auto& event : row.events) overridden.insert(event.value.name);
  std::erase_if(clip.events, [&](const ClipEvent& event) { return overridden.contains(event.name); });
  for (const auto& event : row.events) attempt(event.place, [&] { add_event(clip, event.value); });

  if (row.passes) attempt(row.passes->place, [&] { repeat(clip, row.passes->value, source.ping_pong); });
  std::ranges::stable_sort(clip.events, {}, &ClipEvent::at);
  return clip;
}

Problem problem_at(Problem place, std::string_view message) {
  place.message += message;
  return place;
}

}  // namespace fray::anim_import
