// Takes what lasts of an entity out of a World, and puts it back.
#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "world/systems.hpp"

namespace fray {
namespace {

void shift_times(Snapshot& snapshot, Millis by) {
  Cooldowns& cooldowns = snapshot.cooldowns;
  cooldowns.global += by;
  for (auto& cooldown : cooldowns.skills) cooldown.ready += by;
  for (auto& lock : cooldowns.groups) lock.until += by;
  for (auto& lock : cooldowns.lockouts) lock.until += by;
  for (auto& proc : cooldowns.procs) proc.ready += by;

  for (ActiveEffect& effect : snapshot.effects) {
    if (effect.ends != kNever) effect.ends += by;
    effect.next_tick += by;
  }
}

bool names_known_rows(const Snapshot& snapshot, const Rules& rules) {
  const Build& build = snapshot.build;
  const auto known_tag = [&](const Cooldowns::Lock& lock) { return lock.tag < kMaxTags; };

  return std::ranges::all_of(snapshot.effects,
                             [&](const auto& active) { return rules.effects.contains(active.effect); }) &&
         std::ranges::all_of(build.gear,
                             [&](const auto& slot) { return !slot.second || rules.gear.contains(*slot.second); }) &&
         std::ranges::all_of(build.talents, [&](const auto& talent) { return rules.talents.contains(talent.first); }) &&
         std::ranges::all_of(build.skills, [&](const auto& skill) { return rules.skills.contains(skill.first); }) &&
         std::ranges::all_of(snapshot.cooldowns.groups, known_tag) &&
         std::ranges::all_of(snapshot.cooldowns.lockouts, known_tag);
}

}  // namespace

Snapshot World::snapshot(EntityId entity) const {
  Snapshot snapshot{.health = health(entity), .cooldowns = cooldowns(entity), .build = systems_->books.build(entity)};
  for (const Pool& pool : pools(entity)) snapshot.resources.emplace_back(pool.value_at(now()));

  for (const ActiveEffect& effect : effects(entity)) {
    if (effect.passive) continue;

    // An id means nothing in another scene. Help with no attributes follows its bearer's there, as its own live did.
    const bool follows =
        !effect.harmful && effect.source.powered_by == entity && !systems_->effects.row(effect).snapshot;
    snapshot.effects.emplace_back(effect).source = {.attributes = follows ? nullptr : effect.source.attributes};
  }
  snapshot.cooldowns.prune(now());
  snapshot.cooldowns.latest.reset();

  shift_times(snapshot, Time{} - now());
  return snapshot;
}

void World::restore(EntityId entity, const Snapshot& snapshot) {
  Systems& s = *systems_;
  if (!s.stats.alive(s.checked(entity))) throw std::invalid_argument("only a living entity can be restored");
  if (!names_known_rows(snapshot, s.context.rules))
    throw std::invalid_argument("the snapshot names a row that the rules lack");

  Snapshot saved = snapshot;
  shift_times(saved, now() - Time{});

  s.books.edit_cooldowns(entity) = saved.cooldowns;
  // Gear and effects come first, since they may raise the limits of health and pools.
  s.books.set_build(entity, saved.build);
  // What a passive applied at the spawn gives way to the saved one, or each login would add a copy.
  for (const ActiveEffect& effect : saved.effects) s.effects.remove(entity, effect.effect);
  for (const ActiveEffect& effect : saved.effects) s.effects.resume(entity, effect);
  s.stats.refill(entity);

  for (std::size_t index = 0; index < std::min(saved.resources.size(), pools(entity).size()); ++index) {
    const auto value = saved.resources[index];
    if (value && std::isfinite(*value)) s.stats.set_pool(entity, static_cast<ResourceId>(index), *value);
  }

  s.stats.set_health(entity, saved.health);
  if (!s.stats.alive(entity)) s.lives.lay_down(entity);
  s.settle();
}

}  // namespace fray
