// Takes what lasts of an entity out of a World, and puts it back.
#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "world/systems.hpp"

namespace fray {
namespace {

void shift_times(Snapshot& snapshot, Millis by) {
  snapshot.cooldowns.global += by;
  for (auto& cooldown : snapshot.cooldowns.skills) cooldown.ready += by;
  for (ActiveEffect& effect : snapshot.effects) {
    effect.ends += by;
    effect.next_tick += by;
  }
}

}  // namespace

Snapshot World::snapshot(EntityId entity) const {
  const auto active = effects(entity);
  Snapshot snapshot{.health = health(entity), .cooldowns = cooldowns(entity), .effects{active.begin(), active.end()}};
  for (const Pool& pool : pools(entity)) snapshot.resources.emplace_back(pool.value_at(now()));

  // An id means nothing in another scene.
  for (ActiveEffect& effect : snapshot.effects) effect.source = {};
  std::erase_if(snapshot.cooldowns.skills, [&](const Cooldowns::Entry& entry) { return entry.ready <= now(); });

  shift_times(snapshot, Time{} - now());
  return snapshot;
}

void World::restore(EntityId entity, const Snapshot& snapshot) {
  Systems& s = *systems_;
  const auto known = [&](const ActiveEffect& active) { return s.context.rules.effects.contains(active.effect); };
  if (!s.stats.alive(s.checked(entity))) throw std::invalid_argument("only a living entity can be restored");
  if (!std::ranges::all_of(snapshot.effects, known)) throw std::invalid_argument("there is no such effect");

  Snapshot saved = snapshot;
  shift_times(saved, now() - Time{});

  s.casts.cooldowns(entity) = saved.cooldowns;
  // Effects come first, since they may raise the limits of health and pools.
  for (const ActiveEffect& effect : saved.effects) s.effects.resume(entity, effect);

  for (std::size_t index = 0; index < std::min(saved.resources.size(), pools(entity).size()); ++index) {
    const auto value = saved.resources[index];
    if (value && std::isfinite(*value)) s.stats.set_pool(entity, static_cast<ResourceId>(index), *value);
  }

  s.stats.set_health(entity, saved.health);
  if (!s.stats.alive(entity)) s.lives.lay_down(entity);
  s.settle();
}

}  // namespace fray
