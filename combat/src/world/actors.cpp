#include "world/actors.hpp"

#include <algorithm>

namespace fray {

Acting& Actors::edit(EntityId entity) {
  context_.journal.changed(entity, Change::kActing);
  return entries_[entity].acting;
}

void Actors::begin_gesture(EntityId entity, const Gesture& gesture) {
  edit(entity).gesture = gesture;
}

void Actors::end_gesture(EntityId entity) {
  const auto& gesture = acting(entity).gesture;
  if (gesture && context_.now < gesture->ends()) edit(entity).gesture.reset();
}

void Actors::hit_stop(EntityId entity, Millis duration) {
  if (!context_.roster.exists(entity) || !animated(entity)) return;
  if (context_.now >= acting(entity).hit_stop.caught_up()) edit(entity).hit_stop = {context_.now, duration};
}

void Actors::bear(EntityId entity, std::span<const ActiveEffect> effects, const Motion& motion, const Action& action) {
  if (!animated(entity)) return;

  const auto row = [&](const ActiveEffect& active) {
    return &at_rank(context_.rules->effects[active.effect], active.rank);
  };
  const bool stopped = std::ranges::any_of(
      effects, [&](const ActiveEffect& active) { return !active.dormant && row(active)->stop_frame; });

  if (!stopped && acting(entity).stop_frame) {
    edit(entity).stop_frame.reset();
  } else if (stopped && !acting(entity).stop_frame) {
    if (const auto pose = cue(entity, motion, action)) edit(entity).stop_frame = pose;
  }

  auto& replacements = entries_[entity].replacements;
  replacements.clear();
  for (const ActiveEffect& active : effects) {
    if (!active.dormant && !row(active)->replace.empty()) replacements.push_back(row(active));
  }
}

}  // namespace fray
