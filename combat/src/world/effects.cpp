#include "world/effects.hpp"

#include <algorithm>
#include <cmath>

namespace fray {

void Effects::apply(EntityId source, EntityId target, EffectId id) {
  if (!stats_.alive(target)) return;

  const Effect& effect = context_.rules.effects[id];
  ActiveEffect fresh{.effect = id,
                     .source = source,
                     .ends = context_.now + effect.duration,
                     .next_tick = context_.now + effect.period,
                     .amount = effect.amount ? stats_.value(*effect.amount, source) : 0,
                     .absorb = effect.absorb};

  if (ActiveEffect* active = find(target, id)) {
    fresh.stacks = std::min(active->stacks + 1, effect.max_stacks);
    fresh.next_tick = active->next_tick;
    *active = fresh;
    take_effect(target, id);
  } else {
    start(target, fresh);
  }
}

void Effects::resume(EntityId target, ActiveEffect active) {
  if (find(target, active.effect) != nullptr) return;

  // The effect's row may have changed since the snapshot was taken.
  const Effect& effect = context_.rules.effects[active.effect];
  active.stacks = std::clamp(active.stacks, 1U, effect.max_stacks);
  active.ends = std::clamp(active.ends, context_.now, context_.now + effect.duration);
  active.next_tick = std::clamp(active.next_tick, context_.now, context_.now + effect.period);
  active.absorb = active.absorb > 0 ? std::min(active.absorb, effect.absorb) : 0;
  if (!std::isfinite(active.amount)) active.amount = 0;
  start(target, active);
}

void Effects::start(EntityId target, const ActiveEffect& active) {
  const auto token = static_cast<std::uint32_t>(active.effect);
  context_.timers.set({active.ends, Timer::Kind::effect_end, target, token});
  if (context_.rules.effects[active.effect].amount) {
    context_.timers.set({active.next_tick, Timer::Kind::effect_tick, target, token});
  }

  borne_[target].push_back(active);
  take_effect(target, active.effect);
}

template <class Predicate>
void Effects::remove_if(EntityId entity, Predicate unwanted) {
  auto& borne = borne_[entity];
  for (auto active = borne.begin(); active != borne.end();) {
    if (!unwanted(*active)) {
      ++active;
      continue;
    }
    const EffectId effect = active->effect;
    active = borne.erase(active);
    take_effect(entity, effect);
  }
}

void Effects::clear(EntityId entity) {
  remove_if(entity, [](const ActiveEffect&) { return true; });
}

void Effects::reveal(EntityId entity) {
  remove_if(entity, [&](const ActiveEffect& active) { return context_.rules.effects[active.effect].hidden; });
}

void Effects::take_effect(EntityId entity, EffectId id) {
  const Effect& effect = context_.rules.effects[id];
  context_.journal.changed(entity, Change::kEffects);

  if (!effect.modifiers.empty()) {
    const std::uint32_t count = stacks(entity, id);
    const auto modifiers = count > 0 ? std::span{effect.modifiers} : std::span<const Modifier>{};
    stats_.set_source(entity, Stats::Origin::effect, static_cast<std::uint32_t>(id), modifiers, count);
  }
  if (effect.stun) fit_stun(entity);
  if (effect.hidden) context_.space.set_hidden(entity, hidden(entity));
}

void Effects::fit_stun(EntityId entity) {
  std::optional<Time> until;
  for (const ActiveEffect& active : on(entity)) {
    if (context_.rules.effects[active.effect].stun) until = std::max(until.value_or(active.ends), active.ends);
  }

  if (until) {
    bodies_.enter(entity, Action{.state = ActionState::stun, .duration = *until - context_.now});
  } else if (bodies_[entity].action.state == ActionState::stun) {
    bodies_.enter(entity, Action{});
  }
}

ActiveEffect* Effects::find(EntityId entity, EffectId effect) {
  const auto found = std::ranges::find(borne_[entity], effect, &ActiveEffect::effect);
  return found == borne_[entity].end() ? nullptr : &*found;
}

std::uint32_t Effects::stacks(EntityId entity, EffectId effect) const {
  const auto found = std::ranges::find(borne_[entity], effect, &ActiveEffect::effect);
  return found == borne_[entity].end() ? 0 : found->stacks;
}

bool Effects::hidden(EntityId entity) const {
  return std::ranges::any_of(on(entity),
                             [&](const ActiveEffect& active) { return context_.rules.effects[active.effect].hidden; });
}

double Effects::shielding(EntityId entity) const {
  double total = 0;
  for (const ActiveEffect& active : on(entity)) total += active.absorb;
  return total;
}

void Effects::drain_shields(EntityId entity, double amount) {
  remove_if(entity, [&](ActiveEffect& active) {
    const double taken = std::min(active.absorb, amount);
    active.absorb -= taken;
    amount -= taken;
    return taken > 0 && active.absorb <= 0;
  });
}

std::optional<Blow> Effects::on_tick(const Timer& timer) {
  ActiveEffect* active = find(timer.entity, static_cast<EffectId>(timer.token));
  if (active == nullptr || active->next_tick != timer.at) return std::nullopt;

  const Effect& effect = context_.rules.effects[active->effect];
  active->next_tick += effect.period;
  context_.timers.set({active->next_tick, timer.kind, timer.entity, timer.token});

  return Blow{.source = active->source,
              .target = timer.entity,
              .cause = active->effect,
              .kind = effect.amount->kind,
              .amount = active->amount * active->stacks};
}

void Effects::on_end(const Timer& timer) {
  const auto id = static_cast<EffectId>(timer.token);
  const ActiveEffect* borne = find(timer.entity, id);
  if (borne == nullptr) return;

  // A renewal sets no timer of its own, or a long effect that is renewed often would pile them up.
  if (borne->ends > timer.at) {
    context_.timers.set({borne->ends, timer.kind, timer.entity, timer.token});
  } else {
    remove_if(timer.entity, [&](const ActiveEffect& active) { return active.effect == id; });
  }
}

}  // namespace fray
