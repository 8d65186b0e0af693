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

  return fault_of(deed::SetLevel{build.level.value_or(1)}, rules).empty() &&
         std::ranges::all_of(snapshot.effects,
                             [&](const auto& active) { return rules.effects.contains(active.effect); }) &&
         std::ranges::all_of(build.gear,
                             [&](const auto& slot) { return !slot.second || rules.gear.contains(*slot.second); }) &&
         std::ranges::all_of(build.talents, [&](const auto& talent) { return rules.talents.contains(talent.first); }) &&
         std::ranges::all_of(build.skills, [&](const auto& skill) { return rules.skills.contains(skill.first); }) &&
         std::ranges::all_of(snapshot.cooldowns.groups, known_tag) &&
         std::ranges::all_of(snapshot.cooldowns.lockouts, known_tag);
}

void save_data(Systems& s, EntityId entity, Snapshot& snapshot) {
  snapshot.data_version = s.context.rules->data_version;
  if (const auto* player = s.players.find(entity)) {
    snapshot.data = player->kept;
    snapshot.grants = player->grants;
  }
  for (const auto& [id, value] : s.properties.of(entity)) {
    if (const Property& row = s.context.rules->properties[id]; row.saved) snapshot.data[row.key] = value;
  }
}

void restore_data(Systems& s, EntityId entity, const Snapshot& snapshot) {
  const auto& rows = s.context.rules->properties;
  auto* player = s.players.find(entity);
  if (player != nullptr) player->grants.insert(snapshot.grants.begin(), snapshot.grants.end());

  for (const auto& [key, value] : snapshot.data) {
    const auto id = rows.find(key);
    const bool superseded = id && rows[*id].key != key && snapshot.data.contains(rows[*id].key);

    if (id && rows[*id].saved && !superseded && fault_of(deed::SetProperty{*id, value}, *s.context.rules).empty()) {
      s.properties.set(entity, *id, value);
    } else if (player != nullptr) {
      player->kept[key] = value;
    }
  }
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
  save_data(*systems_, entity, snapshot);
  snapshot.suspicion = systems_->suspects.score(entity);
  snapshot.reputation = systems_->witnesses.reputation(entity);
  snapshot.cast_error = systems_->casts.error(entity);
  snapshot.move_error = systems_->steering.error(entity);
  return snapshot;
}

void World::restore(EntityId entity, const Snapshot& snapshot) {
  const auto noted = systems_->tape.note<taped::Restore>(entity, snapshot);
  Systems& s = *systems_;
  if (!s.stats.alive(s.checked(entity))) throw std::invalid_argument("only a living entity can be restored");
  if (!names_known_rows(snapshot, *s.context.rules))
    throw std::invalid_argument("the snapshot names a row that the rules lack");

  Snapshot saved = snapshot;
  shift_times(saved, now() - Time{});

  restore_data(s, entity, saved);
  s.suspects.restore(entity, saved.suspicion);
  s.witnesses.set_reputation(entity, saved.reputation);
  s.casts.inherit_error(entity, saved.cast_error);
  s.steering.inherit_error(entity, saved.move_error);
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
