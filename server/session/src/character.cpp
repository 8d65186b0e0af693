#include "character.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace fray {
namespace {

constexpr std::uint32_t kFormatVersion = 1;

bool sound(const stored::Character& record) {
  const auto time = [](std::int64_t value) { return value >= -kMaxAmount && value <= kMaxAmount; };
  const auto modest = [](double value) { return std::abs(value) <= 1e6; };

  return record.version() > 0 && !record.archetype().empty() && time(record.global_ready_date()) &&
         modest(record.x()) && modest(record.y()) && modest(record.z()) && modest(record.yaw()) &&
         std::ranges::all_of(record.resources(), [](const auto& entry) { return std::isfinite(entry.value()); }) &&
         std::ranges::all_of(record.cooldowns(), [&](const auto& entry) { return time(entry.ready_date()); }) &&
         std::ranges::all_of(record.effects(), [&](const auto& entry) {
           return time(entry.ends_in()) && time(entry.ticks_in()) && std::isfinite(entry.amount() + entry.absorb());
         });
}

template <class Entries, class Table>
void drop_known(Entries& entries, const Table& table) {
  const auto known = [&](const auto& entry) { return table.find(entry.key()).has_value(); };
  entries.erase(std::remove_if(entries.begin(), entries.end(), known), entries.end());  // NOLINT(modernize-use-ranges)
}

}  // namespace

Character::Character(std::string id, const std::optional<std::string>& bytes) : id_(std::move(id)) {
  if (!bytes) return;

  const bool parsed = record_.ParseFromString(*bytes);
  if (parsed && record_.version() > kFormatVersion) {
    throw StoreError("it was saved in format " + std::to_string(record_.version()) + ", by a later fray than this");
  }
  if (!parsed || !sound(record_)) throw StoreError("its record is damaged");
}

EntityId Character::enter(Scene& scene, ArchetypeId archetype, Date date) const {
  const SceneDefinition& definition = scene.definition();
  const bool returning =
      record_.scene() == definition.key || std::ranges::count(definition.formerly, record_.scene()) > 0;

  // The map may have changed since, by any amount.
  std::optional<Pose> at;
  if (const auto ground = definition.terrain->ground({record_.x(), record_.y(), record_.z()}); returning && ground) {
    at = Pose{{record_.x(), *ground, record_.z()}, record_.yaw()};
  }

  const EntityId entity = scene.spawn_player(archetype, at);
  if (record_.version() > 0) scene.world().restore(entity, snapshot(scene.rules(), date));
  return entity;
}

Cooldowns Character::cooldowns(const Rules& rules, Date date) const {
  // None has more left than its whole length, although the date may have gone back or the skill have changed.
  const auto left = [&](std::int64_t ready, Millis length) {
    return Time{std::clamp(Date{Millis{ready}} - date, Millis{0}, length)};
  };

  Millis longest_global{};
  for (const Skill& skill : rules.skills) longest_global = std::max(longest_global, skill.global_cooldown);

  // Two keys name one skill once a row lists the other under `formerly`.
  std::map<SkillId, Time> ready;
  for (const auto& entry : record_.cooldowns()) {
    const auto id = rules.skills.find(entry.key());
    if (id) ready[*id] = std::max(ready[*id], left(entry.ready_date(), rules.skills[*id].cooldown));
  }

  Cooldowns cooldowns{.global = left(record_.global_ready_date(), longest_global)};
  for (const auto& [skill, time] : ready) cooldowns.skills.push_back({skill, time});
  return cooldowns;
}

Snapshot Character::snapshot(const Rules& rules, Date date) const {
  Snapshot snapshot{.health = record_.health(), .cooldowns = cooldowns(rules, date)};
  snapshot.resources.resize(rules.resources.size());

  for (const auto& entry : record_.resources()) {
    const auto id = rules.resources.find(entry.key());
    if (id) snapshot.resources[static_cast<std::size_t>(*id)] = entry.value();
  }
  for (const auto& entry : record_.effects()) {
    const auto id = rules.effects.find(entry.key());
    if (!id) continue;
    snapshot.effects.push_back({.effect = *id,
                                .stacks = entry.stacks(),
                                .ends = Time{Millis{entry.ends_in()}},
                                .next_tick = Time{Millis{entry.ticks_in()}},
                                .amount = entry.amount(),
                                .absorb = entry.absorb()});
  }
  return snapshot;
}

StoredCharacter Character::save(const Scene& scene, EntityId entity, Date date) {
  const Rules& rules = scene.rules();
  const Snapshot snapshot = scene.world().snapshot(entity);
  const Pose pose = scene.world().footing(entity);
  const auto to_date = [&](Time time) { return (date + time.time_since_epoch()).time_since_epoch().count(); };

  record_.set_version(kFormatVersion);
  record_.set_archetype(rules.archetypes[scene.world().archetype(entity)].key);
  record_.set_scene(scene.definition().key);
  record_.set_x(pose.position.x);
  record_.set_y(pose.position.y);
  record_.set_z(pose.position.z);
  record_.set_yaw(pose.yaw);
  record_.set_health(snapshot.health);
  record_.set_global_ready_date(to_date(snapshot.cooldowns.global));

  drop_known(*record_.mutable_resources(), rules.resources);
  for (std::size_t index = 0; index < snapshot.resources.size(); ++index) {
    auto& entry = *record_.add_resources();
    entry.set_key(rules.resources[static_cast<ResourceId>(index)].key);
    entry.set_value(snapshot.resources[index].value_or(0));
  }

  drop_known(*record_.mutable_cooldowns(), rules.skills);
  for (const Cooldowns::Entry& cooldown : snapshot.cooldowns.skills) {
    auto& entry = *record_.add_cooldowns();
    entry.set_key(rules.skills[cooldown.skill].key);
    entry.set_ready_date(to_date(cooldown.ready));
  }

  drop_known(*record_.mutable_effects(), rules.effects);
  for (const ActiveEffect& effect : snapshot.effects) {
    auto& entry = *record_.add_effects();
    entry.set_key(rules.effects[effect.effect].key);
    entry.set_stacks(effect.stacks);
    entry.set_ends_in(effect.ends.time_since_epoch().count());
    entry.set_ticks_in(effect.next_tick.time_since_epoch().count());
    entry.set_amount(effect.amount);
    entry.set_absorb(effect.absorb);
  }

  return {id_, record_.SerializeAsString()};
}

}  // namespace fray
