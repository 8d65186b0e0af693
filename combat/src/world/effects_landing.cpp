// How an effect lands: immunity, diminishing returns, exclusive groups and stacking.
#include <algorithm>
#include <cmath>

#include "world/effects.hpp"

namespace fray {
namespace {

/// Every change sends an entity's whole list to its observers, so the list is bounded. Passives always fit.
constexpr std::size_t kMaxBorne = 128;

bool restrains(const Effect& effect) {
  return (effect.tags & tags_of({kStun, kRoot, kSilence, kFear, kSlow})).any();
}

}  // namespace

void Effects::apply(const Source& source, EntityId target, EffectId id, std::uint32_t rank, bool silent) {
  if (!stats_.alive(target) || context_.rules->effects.retired(id)) return;

  ActiveEffect fresh = make(source, target, id, rank);
  const Effect& effect = row(fresh);
  if (!admit(target, fresh)) {
    context_.journal.events().hits.push_back(
        {.time = context_.now, .source = source.entity, .target = target, .cause = id, .missed = true, .immune = true});
    return;
  }

  cleanse(target, effect);
  erase_if(target, [&](const ActiveEffect& other) {
    const bool competes = effect.stacking == Effect::Stacking::strongest && row(other).stacking == effect.stacking;
    return !other.passive && other.effect != id && rivals(fresh, other) && !competes;
  });

  const ActiveEffect* borne = meet(target, fresh);
  if (borne == nullptr && on(target).size() < kMaxBorne) borne = &start(target, fresh);
  settle(target);
  if (borne != nullptr && !borne->dormant && !silent) announce(target, *borne, Trigger::On::start);
}

void Effects::cleanse(EntityId target, const Effect& effect) {
  erase_if(target, [&](const ActiveEffect& other) {
    return other.harmful && !other.passive && (row(other).tags & effect.immune).any();
  });
}

ActiveEffect Effects::make(const Source& source, EntityId target, EffectId id, std::uint32_t rank) const {
  const Effect& first = context_.rules->effects[id];
  rank = std::clamp(rank, 1U, static_cast<std::uint32_t>(first.higher_ranks.size()) + 1);
  const Effect& effect = at_rank(first, rank);
  const bool friendly = sides_.stance(source.side, target) == Stance::friendly;
  const double shield = effect.shield ? stats_.value(effect.shield->amount, source) : 0;

  return {.effect = id,
          .rank = rank,
          .source = source,
          .ends = effect.duration ? context_.now + *effect.duration : kNever,
          .next_tick = context_.now + effect.period,
          .absorb = shield > 0 ? std::min(shield, static_cast<double>(kMaxAmount)) : 0,
          .charges = effect.charges,
          .harmful = effect.harmful.value_or(!friendly || (restrains(effect) && source.entity != target))};
}

bool Effects::admit(EntityId target, ActiveEffect& fresh) {
  const Effect& effect = row(fresh);
  if (!fresh.harmful) return true;
  if (influence_.immune(target, effect.tags)) return false;
  if (!effect.diminishing || !effect.duration) return true;

  const bool running = std::ranges::any_of(on(target), [&](const ActiveEffect& other) {
    return other.harmful && row(other).diminishing == effect.diminishing;
  });
  const auto share = bearers_[target].returns.land(
      *effect.diminishing, context_.rules->diminishing[*effect.diminishing], running, context_.now);
  if (share) fresh.ends = context_.now + std::max(Millis{1}, std::chrono::round<Millis>(*effect.duration * *share));
  return share.has_value();
}

ActiveEffect* Effects::meet(EntityId target, const ActiveEffect& fresh) {
  using enum Effect::Stacking;
  const Effect& effect = row(fresh);
  const auto same = [&](const ActiveEffect& other) {
    return other.effect == fresh.effect && !other.passive && rivals(fresh, other);
  };
  auto& borne = bearers_[target].effects;

  if (effect.stacking == replace) erase_if(target, same);
  if (effect.stacking == independent && std::ranges::count_if(borne, same) >= effect.max_stacks) {
    const auto ending = [&](const ActiveEffect& other) { return std::pair{!same(other), other.ends}; };
    const std::uint32_t first_to_end = std::ranges::min_element(borne, {}, ending)->serial;
    erase_if(target, [&](const ActiveEffect& other) { return other.serial == first_to_end; });
  }
  if (effect.stacking == replace || effect.stacking == independent) return nullptr;

  const auto earlier = std::ranges::find_if(borne, [&](const ActiveEffect& other) {
    return same(other) && (effect.stacking != strongest || succeeds(fresh, other));
  });
  if (earlier == borne.end()) return nullptr;

  renew(target, *earlier, fresh);
  return &*earlier;
}

bool Effects::succeeds(ActiveEffect fresh, const ActiveEffect& earlier) const {
  fresh.stacks = earlier.stacks;
  return fresh.source.entity == earlier.source.entity && fresh.rank == earlier.rank &&
         strength(fresh) >= strength(earlier);
}

void Effects::renew(EntityId target, ActiveEffect& earlier, const ActiveEffect& fresh) {
  const Effect& effect = row(fresh);
  const ActiveEffect before = std::exchange(earlier, fresh);
  earlier.serial = before.serial;
  earlier.stacks = std::min(before.stacks + 1, effect.max_stacks);

  // A renewal never shortens. So the timer that is set already will do: it finds the later end when it fires.
  earlier.ends = std::max(before.ends, fresh.ends);
  if (effect.stacking == Effect::Stacking::extend && earlier.ends != kNever) {
    const Time latest = effect.max_duration ? context_.now + *effect.max_duration : kNever - Millis{1};
    earlier.ends = std::max(earlier.ends, std::min(before.ends + (fresh.ends - context_.now), latest));
  }

  if (row(before).period > Millis{0}) {
    earlier.next_tick = before.next_tick;
  } else if (effect.period > Millis{0}) {
    context_.timers.set({earlier.next_tick, Timer::Kind::effect_tick, target, earlier.serial});
  }
}

void Effects::resume(EntityId target, ActiveEffect active) {
  if (on(target).size() >= kMaxBorne || context_.rules->effects.retired(active.effect)) return;

  // Whoever helped it is in another scene, or gone, so the help counts as its own.
  const auto attributes = active.source.attributes;
  active.source = active.harmful ? Source{} : sides_.source(target);
  if (attributes && attributes->size() == context_.rules->attributes.size()) {
    active.source.attributes = attributes;
    active.source.powered_by = {};
  }

  // The effect's row may have changed since the snapshot was taken.
  const ActiveEffect fresh = make(active.source, target, active.effect, active.rank);
  const Effect& effect = row(fresh);
  const bool coexists =
      effect.stacking == Effect::Stacking::strongest || effect.stacking == Effect::Stacking::independent;
  if (effect.per == Effect::Per::target && !coexists && stacks(target, active.effect) > 0) return;

  const bool extends = effect.stacking == Effect::Stacking::extend && effect.duration;
  const Time latest =
      extends ? (effect.max_duration ? context_.now + *effect.max_duration : kNever - Millis{1}) : fresh.ends;

  active.rank = fresh.rank;
  active.stacks = std::clamp(active.stacks, 1U, effect.max_stacks);
  active.ends = std::clamp(active.ends, context_.now, latest);
  active.next_tick = std::clamp(active.next_tick, context_.now, fresh.next_tick);
  active.absorb = active.absorb > 0 ? std::min(active.absorb, fresh.absorb) : 0;
  active.charges = std::min(std::max(active.charges, 1U), effect.charges);
  active.passive = false;

  start(target, std::move(active));
  settle(target);
}

void Effects::set_passives(EntityId entity, std::span<const EffectId> passives) {
  auto& granted = bearers_[entity].granted;
  auto& shelved = bearers_[entity].shelved;
  bool changed = erase_if(entity, [&](const ActiveEffect& active) {
    const bool withdrawn = active.passive && std::ranges::count(passives, active.effect) == 0;
    if (withdrawn) std::erase(granted, active.effect);
    if (withdrawn && !context_.archetype(entity).slots.empty()) shelved.push_back(active);
    return withdrawn;
  });

  for (const EffectId id : passives) {
    if (std::ranges::count(granted, id) > 0 || context_.rules->effects.retired(id)) continue;
    granted.push_back(id);

    ActiveEffect passive = make(sides_.source(entity), entity, id, 1);
    passive.ends = kNever;
    passive.passive = true;
    cleanse(entity, row(passive));
    changed = true;

    const auto earlier = std::ranges::find(shelved, id, &ActiveEffect::effect);
    if (earlier == shelved.end()) {
      announce(entity, start(entity, std::move(passive)), Trigger::On::start);
      continue;
    }
    passive.absorb = earlier->absorb;
    passive.charges = earlier->charges;
    shelved.erase(earlier);
    start(entity, std::move(passive));
  }
  if (changed) settle(entity);
}

ActiveEffect& Effects::start(EntityId target, ActiveEffect active) {
  Bearer& bearer = bearers_[target];
  active.serial = ++bearer.serials;

  if (active.ends != kNever) context_.timers.set({active.ends, Timer::Kind::effect_end, target, active.serial});
  if (row(active).period > Millis{0})
    context_.timers.set({active.next_tick, Timer::Kind::effect_tick, target, active.serial});
  return bearer.effects.emplace_back(std::move(active));
}

/// Whether two applications meet: they are of one effect or group, and from one source if both count that.
bool Effects::rivals(const ActiveEffect& a, const ActiveEffect& b) const {
  const Effect& effect = row(a);
  const bool related = a.effect == b.effect || (effect.group && effect.group == row(b).group);
  const bool by_source = effect.per == Effect::Per::source && row(b).per == Effect::Per::source;
  return related && (!by_source || a.source.entity == b.source.entity);
}

std::pair<double, double> Effects::strength(const ActiveEffect& active) const {
  const Effect& effect = row(active);
  double each_stack = 0;
  if (effect.tick && effect.tick->amount) each_stack += stats_.value(*effect.tick->amount, active.source);
  for (const Modifier& modifier : effect.modifiers) each_stack += std::abs(modifier.flat) + std::abs(modifier.percent);

  const double shield = effect.shield ? stats_.value(effect.shield->amount, active.source) : 0;
  return {effect.strength, each_stack * active.stacks + shield + effect.slow};
}

void Effects::settle(EntityId entity) {
  auto& borne = bearers_[entity].effects;
  for (ActiveEffect& active : borne) {
    const auto outdoes = [&](const ActiveEffect& other) {
      // Of equals the older stays awake, so that a newcomer does not disturb its rhythm.
      return rivals(active, other) &&
             std::pair{strength(other), active.serial} > std::pair{strength(active), other.serial};
    };
    active.dormant = row(active).stacking == Effect::Stacking::strongest && std::ranges::any_of(borne, outdoes);
  }

  influence_.update(entity, borne);
  context_.journal.changed(entity, Change::kEffects);
}

}  // namespace fray
