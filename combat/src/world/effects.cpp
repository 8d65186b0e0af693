// What becomes of an effect once it has landed: its ticks, its shield, its charges and its end.
#include "world/effects.hpp"

#include <algorithm>
#include <ranges>

namespace fray {
namespace {

/// What rounding can leave of a shield that is used up.
constexpr double kDust = 1e-6;

}  // namespace

void Effects::remove(EntityId entity, EffectId id) {
  remove_if(entity, [&](const ActiveEffect& active) { return active.effect == id && !active.passive; });
}

void Effects::dispel(const Source& source, EntityId target, const deed::Dispel& dispel) {
  const bool harmful = !source.entity || sides_.stance(source.side, target) == Stance::friendly;
  const auto takes = [&](const ActiveEffect& active) {
    return active.harmful == harmful && !active.passive && (row(active).tags & dispel.tags).any();
  };

  std::int64_t spared = std::ranges::count_if(on(target), takes) - std::int64_t{dispel.count};
  remove_if(target, [&](const ActiveEffect& active) { return takes(active) && spared-- <= 0; });
}

void Effects::remove_harmful(EntityId entity) {
  remove_if(entity, [](const ActiveEffect& active) { return active.harmful && !active.passive; });
}

void Effects::clear(EntityId entity) {
  bearers_[entity].granted.clear();
  bearers_[entity].shelved.clear();
  remove_if(entity, [](const ActiveEffect&) { return true; });
}

void Effects::drop_passives(EntityId entity) {
  bearers_[entity].granted.clear();
  remove_if(entity, [](const ActiveEffect& active) { return active.passive; });
}

void Effects::reload(EntityId entity, const Rules& before) {
  Bearer& bearer = bearers_[entity];
  const auto retired = [&](EffectId id) { return context_.rules->effects.retired(id); };
  std::erase_if(bearer.granted, retired);
  erase_if(entity, [&](const ActiveEffect& active) { return retired(active.effect); });
  for (ActiveEffect& active : bearer.shelved) conform(active);

  const Time now = context_.now;
  for (ActiveEffect& active : bearer.effects) {
    const bool ticked = at_rank(before.effects[active.effect], active.rank).period > Millis{0};
    conform(active);

    const Effect& effect = row(active);
    if (effect.period > Millis{0} && (!ticked || active.next_tick > now + effect.period)) {
      active.next_tick = now + effect.period;
      context_.timers.set({active.next_tick, Timer::Kind::effect_tick, entity, active.serial});
    }
    if (effect.duration && active.ends == kNever && !active.passive) {
      active.ends = now + *effect.duration;
      context_.timers.set({active.ends, Timer::Kind::effect_end, entity, active.serial});
    }
  }
  settle(entity);
}

void Effects::conform(ActiveEffect& active) const {
  const Effect& effect = row(active);
  active.stacks = std::min(active.stacks, effect.max_stacks);
  active.charges = active.charges == 0 ? effect.charges : std::min(active.charges, effect.charges);
  if (!effect.shield) active.absorb = 0;
}

void Effects::reveal(EntityId entity) {
  remove_if(entity, [&](const ActiveEffect& active) { return row(active).hidden; });
}

void Effects::spend(EntityId entity, std::uint32_t serial, bool ends) {
  ActiveEffect* active = find_mutable(entity, serial);
  if (active == nullptr || (!ends && active->charges == 0)) return;

  context_.journal.changed(entity, Change::kEffects);
  if (ends || --active->charges == 0)
    remove_if(entity, [&](const ActiveEffect& each) { return each.serial == serial; });
}

const ActiveEffect* Effects::find(EntityId entity, std::uint32_t serial) const {
  const auto found = std::ranges::find(on(entity), serial, &ActiveEffect::serial);
  return found == on(entity).end() ? nullptr : &*found;
}

ActiveEffect* Effects::find_mutable(EntityId entity, std::uint32_t serial) {
  return const_cast<ActiveEffect*>(find(entity, serial));
}

std::uint32_t Effects::stacks(EntityId entity, EffectId id) const {
  std::uint32_t total = 0;
  for (const ActiveEffect& active : on(entity)) total += active.effect == id && !active.dormant ? active.stacks : 0;
  return total;
}

bool Effects::shields(const ActiveEffect& active, const Tags& tags) const {
  if (!(active.absorb > 0) || active.dormant) return false;

  const Tags& taken = row(active).shield->tags;
  return taken.none() || (taken & tags).any();
}

double Effects::shielding(EntityId entity, const Tags& tags) const {
  double total = 0;
  for (const ActiveEffect& active : on(entity)) total += shields(active, tags) ? active.absorb : 0;
  return total;
}

void Effects::drain_shields(EntityId entity, const Tags& tags, double amount, bool silent) {
  bool broken = false;
  while (amount > 0) {
    ActiveEffect* first = nullptr;
    for (ActiveEffect& active : bearers_[entity].effects) {
      if (!shields(active, tags)) continue;
      if (first == nullptr || row(active).shield->order < row(*first).shield->order) first = &active;
    }
    if (first == nullptr) break;

    const double taken = std::min(first->absorb, amount);
    first->absorb -= taken;
    amount -= taken;
    if (first->absorb > kDust) continue;

    announce(entity, *first, Trigger::On::deplete, silent);
    broken = erase_if(entity, [serial = first->serial](const ActiveEffect& active) { return active.serial == serial; });
  }
  if (broken) settle(entity);
}

std::optional<Release> Effects::on_tick(const Timer& timer) {
  const EntityId bearer = timer.entity;
  ActiveEffect* active = find_mutable(bearer, timer.token);
  if (active == nullptr || active->next_tick != timer.at || row(*active).period <= Millis{0}) return std::nullopt;

  const Effect& effect = row(*active);
  active->next_tick += effect.period;
  context_.timers.set({active->next_tick, timer.kind, bearer, timer.token});
  if (active->dormant) return std::nullopt;

  if (!stats_.pay(bearer, effect.upkeep)) {
    if (!active->passive) spend(bearer, timer.token, true);
    return std::nullopt;
  }
  if (!effect.tick) return std::nullopt;

  sides_.refresh(active->source, !effect.snapshot || active->passive);
  return Release{.source = active->source,
                 .cause = active->effect,
                 .rank = active->rank,
                 .script = effect.script,
                 .tags = effect.tags,
                 .step = unowned(*effect.tick),
                 .self = bearer,
                 .target = bearer,
                 .scale = static_cast<double>(active->stacks),
                 .periodic = true};
}

void Effects::on_end(const Timer& timer) {
  const ActiveEffect* active = find(timer.entity, timer.token);
  if (active == nullptr || active->ends == kNever) return;

  // A renewal sets no timer of its own, or a long effect that is renewed often would pile them up.
  if (active->ends > timer.at) return context_.timers.set({active->ends, timer.kind, timer.entity, timer.token});

  if (!active->dormant) announce(timer.entity, *active, Trigger::On::expire);
  spend(timer.entity, timer.token, true);
}

void Effects::announce(EntityId bearer, const ActiveEffect& active, Trigger::On on, bool silent) {
  if (std::ranges::count(row(active).triggers, on, &Trigger::on) > 0) {
    context_.agenda.post(Happening{.on = on, .bearer = bearer, .other = bearer, .effect = active, .silent = silent});
  }
}

}  // namespace fray
