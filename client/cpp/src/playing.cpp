// The Client's answer to what an entity plays.
#include "playing.hpp"

#include <algorithm>

#include "state.hpp"

namespace fray::client {
namespace {

struct Shown {
  Motion motion;
  Action action;
  Acting acting;
};

/// The shard's copies of what the client has begun itself come late, so its own stand in for them.
void show_own(Shown& shown, const CastBook& casts, const Walker& walker, const Client& client, Time time) {
  const bool on_foot = shown.motion.state == MotionState::idle || shown.motion.state == MotionState::move;
  if (on_foot && client.body() == client.self().id) {
    shown.motion = walker.walking() ? Motion{.state = MotionState::move, .speed = client.attribute(kSpeed)} : Motion{};
  }
  if (!restrained(client.self())) shown.action = casts.action(shown.action, time);

  auto& gesture = shown.acting.gesture;
  if (gesture && gesture->led) gesture.reset();
  if (casts.gesture() && (!gesture || gesture->start < casts.gesture()->start)) gesture = casts.gesture();
}

/// The same part of the way through another clip.
Millis in_step(Millis at, Millis duration, Millis other) {
  return duration > Millis{0} ? at * other.count() / duration.count() : Millis{0};
}

}  // namespace

std::vector<const Effect*> replacements_of(const Entity& entity, const Rules& rules, Time time) {
  std::vector<const Effect*> effects;
  for (const Entity::Effect& active : entity.effects) {
    const Effect& effect = at_rank(rules.effects[active.effect], active.rank);
    if (!active.dormant && time < active.ends && !effect.replace.empty()) effects.push_back(&effect);
  }
  return effects;
}

std::optional<Playing> Client::playing(const Entity& entity, const PlayingOptions& options) {
  const State::Play& play = state_->play();
  const Time time = options.time.value_or(now());

  Shown shown{entity.motion, entity.action, entity.acting};
  if (entity.id == self().id) {
    shown.motion = state_->own_motion(time);
    show_own(shown, play.casts, play.walker, *this, time);
  }
  if (options.legs) {
    shown.acting.gesture.reset();
    if (shown.action.casting()) shown.action = {};
  }

  const auto replacements = replacements_of(entity, rules(), time);
  const Actor actor{rules(), rules().archetypes[entity.archetype], replacements};
  const auto cue = cue_at(actor, entity.id, shown.motion, shown.action, shown.acting, time);
  if (!cue) return std::nullopt;

  const anim::Index& index = *scene().animations;
  const anim::Repertoire::Held& held = scene().catalog->repertoire.clips[static_cast<std::size_t>(cue->clip)];
  const anim::Descriptor* part = options.part.empty() ? nullptr : index.descriptor(options.part);
  if (!options.part.empty() && part == nullptr) return std::nullopt;

  const anim::Entry* entry = index.action(part != nullptr ? part->raw_id : held.raw_id, held.name);
  if (entry == nullptr) return std::nullopt;

  const double yaw = pose(entity).yaw + options.turn;
  Playing result{.action = held.name, .direction = anim::direction_of(entry->directions, yaw), .held = cue->held};

  const bool in_catalog = entry->raw_id == held.raw_id && result.direction == 0;
  const auto fetched = in_catalog ? nullptr : action(*entry).directions;
  const Clip& clip = fetched ? anim::facing(*fetched, yaw) : held.clip;
  result.at = in_step(cue->at, held.clip.duration, clip.duration);
  result.frame = frame_at(clip, result.at);
  result.exact = in_catalog || fetched;
  return result;
}

}  // namespace fray::client
