#include "world/influence.hpp"

#include <numbers>

namespace fray {
namespace {

/// One who is afraid picks a new way this often, within this angle of straight away.
constexpr Millis kPanicEvery{1000};
constexpr double kPanicSpread = std::numbers::pi / 4;

}  // namespace

void Influence::update(EntityId entity, std::span<const ActiveEffect> effects) {
  Entry& entry = entries_[entity];
  if (entry.tags[kSilence]) entry.spoke_from = context_.now;

  entry.tags.reset();
  entry.immune = context_.archetype(entity).immune;
  entry.awaited = 0;
  parts_.clear();
  const Effect* slowest = nullptr;
  bool hidden = false;

  for (const ActiveEffect& active : effects) {
    if (active.dormant) continue;

    const Effect& effect = at_rank(context_.rules->effects[active.effect], active.rank);
    entry.tags |= effect.tags;
    entry.immune |= effect.immune;
    hidden = hidden || effect.hidden;
    for (const Trigger& trigger : effect.triggers) entry.awaited |= 1U << static_cast<unsigned>(trigger.on);
    if (!effect.modifiers.empty()) parts_.push_back({&effect, active.stacks});
    if (effect.slow > (slowest != nullptr ? slowest->slow : 0)) slowest = &effect;
  }

  if (parts_ != entry.parts || slowest != entry.slowest) update_attributes(entity, slowest);
  if (hidden != entry.hidden) context_.space.set_hidden(entity, hidden);
  entry.hidden = hidden;

  actors_.bear(entity, effects, bodies_[entity].motion, bodies_[entity].action);
  bodies_.set_rooted(entity, entry.tags[kRoot]);
  restrain(entity, effects);
}

const Effect& Influence::contributor(EntityId entity, std::uint32_t source) const {
  const Entry& entry = entries_[entity];
  return source < entry.parts.size() ? *entry.parts[source].effect : *entry.slowest;
}

void Influence::update_attributes(EntityId entity, const Effect* slowest) {
  entries_[entity].parts = parts_;
  entries_[entity].slowest = slowest;

  contributions_.clear();
  for (const auto& [effect, stacks] : parts_)
    contributions_.push_back({effect->modifiers, static_cast<double>(stacks)});

  const Modifier slow{.attribute = kSpeed, .layer = UINT32_MAX, .percent = slowest != nullptr ? -slowest->slow : 0};
  if (slowest != nullptr) contributions_.push_back({{&slow, 1}});
  stats_.set_sources(entity, Stats::Origin::effect, contributions_);
}

void Influence::restrain(EntityId entity, std::span<const ActiveEffect> effects) {
  Entry& entry = entries_[entity];
  const Action current = bodies_[entity].action;
  const Tag restraint = entry.tags[kStun] ? kStun : kFear;

  const ActiveEffect* longest = nullptr;
  for (const ActiveEffect& active : effects) {
    if (active.dormant || !at_rank(context_.rules->effects[active.effect], active.rank).tags[restraint]) continue;
    if (longest == nullptr || active.ends > longest->ends) longest = &active;
  }

  if (longest == nullptr) {
    if (current.state == ActionState::fear) legs_.stop(entity);
    if (bodies_[entity].restrained()) bodies_.enter(entity, Action{});

    const bool silenced = current.casting() && entry.tags[kSilence] && context_.rules->skills[current.skill].spell;
    if (silenced) bodies_.enter(entity, Action{});
    return;
  }

  const ActionState state = restraint == kStun ? ActionState::stun : ActionState::fear;
  if (current.state != state || current.start + current.duration != longest->ends) {
    bodies_.enter(entity, Action{.state = state, .duration = longest->ends - context_.now});
  }
  if (state != ActionState::fear) return;

  entry.feared = longest->source.entity;
  if (current.state != state) context_.timers.set({context_.now, Timer::Kind::panic, entity, ++entry.panics});
}

void Influence::on_panic(const Timer& timer) {
  const EntityId entity = timer.entity;
  const Entry& entry = entries_[entity];
  if (timer.token != entry.panics || bodies_[entity].action.state != ActionState::fear) return;

  const Pose own = bodies_.pose(entity);
  const Vec3 terror = context_.roster.exists(entry.feared) ? bodies_.pose(entry.feared).position : own.position;
  const double away = flat_distance(terror, own.position) > 0 ? yaw_toward(terror, own.position) : own.yaw;

  // Further than it can run before it picks again.
  const double metres = 2 * stats_.attribute(entity, kSpeed) * std::chrono::duration<double>{kPanicEvery}.count();
  legs_.walk(entity,
             {own.position + rotate({.z = metres}, away + context_.random.between(-kPanicSpread, kPanicSpread))});
  context_.timers.set({context_.now + kPanicEvery, timer.kind, entity, timer.token});
}

}  // namespace fray
