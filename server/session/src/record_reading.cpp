#include <algorithm>
#include <cmath>
#include <map>

#include <fray/proto/values.hpp>

#include "record.hpp"

namespace fray {
namespace {

using Record = stored::Character;

/// The greatest that a skill's field is at any rank.
template <class Field>
Millis longest(const Skill& skill, Field field) {
  Millis most = field(skill);
  for (const Skill& rank : skill.higher_ranks) most = std::max(most, field(rank));
  return most;
}

/// Gear and talents can lengthen a cooldown without limit, so only a game with none of those can say what is too long.
bool tweaks_cooldowns(const Rules& rules) {
  const auto tweaks = [](const Kit& kit) {
    return std::ranges::any_of(kit.tweaks, [](const Tweak& tweak) {
      using enum Tweak::Field;
      const bool timing = tweak.field == cooldown || tweak.field == charges || tweak.field == global_cooldown;
      return timing && (tweak.flat > 0 || tweak.percent > 0);
    });
  };
  return std::ranges::any_of(rules.gear, tweaks) || std::ranges::any_of(rules.talents, tweaks);
}

Cooldowns read_cooldowns(const Record& record, const Rules& rules, Date date) {
  // None has more left than it had when it was saved, even if the date has gone back.
  const Date since = std::max(date, Date{Millis{record.saved_date()}});
  const auto left = [&](std::int64_t ready) { return Time{std::max(Millis{0}, Date{Millis{ready}} - since)}; };
  const auto locks = [&](const auto& entries) {
    std::vector<Cooldowns::Lock> known;
    for (const auto& entry : entries) {
      if (const auto tag = tag_named(entry.key(), rules)) known.push_back({*tag, left(entry.ready_date())});
    }
    return known;
  };

  Cooldowns cooldowns{.global = left(record.global_ready_date()),
                      .groups = locks(record.groups()),
                      .lockouts = locks(record.lockouts())};

  // Two keys name one skill once a row lists the other under `formerly`.
  std::map<SkillId, Time> ready;
  for (const auto& entry : record.cooldowns()) {
    if (const auto id = rules.skills.find(entry.key())) ready[*id] = std::max(ready[*id], left(entry.ready_date()));
  }
  const bool bounded = !ready.empty() && !tweaks_cooldowns(rules);
  for (const auto& [id, time] : ready) {
    // A patch may have shortened it.
    const Millis whole = longest(rules.skills[id], [](const Skill& skill) { return skill.cooldown * skill.charges; });
    cooldowns.skills.push_back({id, bounded ? std::min(time, Time{whole}) : time});
  }

  for (const auto& entry : record.procs()) {
    if (const auto id = rules.effects.find(entry.key()))
      cooldowns.procs.push_back({*id, entry.trigger(), left(entry.ready_date())});
  }
  return cooldowns;
}

ActiveEffect read_effect(const Record::Effect& entry, EffectId id, const Rules& rules) {
  ActiveEffect effect{.effect = id,
                      .rank = entry.rank(),
                      .stacks = entry.stacks(),
                      .ends = entry.has_ends_in() ? Time{Millis{entry.ends_in()}} : kNever,
                      .next_tick = Time{Millis{entry.ticks_in()}},
                      .absorb = entry.absorb(),
                      .charges = entry.charges(),
                      .harmful = entry.harmful()};
  if (entry.attributes().empty()) return effect;

  auto values = std::make_shared<std::vector<double>>();
  for (const Attribute& attribute : rules.attributes) values->push_back(attribute.base);
  for (const auto& saved : entry.attributes()) {
    if (const auto attribute = rules.attributes.find(saved.key()))
      (*values)[static_cast<std::size_t>(*attribute)] = saved.value();
  }
  effect.source.attributes = std::move(values);
  return effect;
}

Build read_build(const Record& record, const Rules& rules) {
  Build build;
  if (record.level() > 0) build.level = record.level();
  // Gear that the game has no row for leaves its slot empty, and stays in the record.
  for (const auto& entry : record.gear()) build.gear[entry.slot()] = rules.gear.find(entry.key());
  for (const auto& entry : record.talents()) {
    if (const auto id = rules.talents.find(entry.key())) build.talents[*id] = build.talents[*id] || entry.rank() > 0;
  }
  for (const auto& entry : record.skills()) {
    if (const auto id = rules.skills.find(entry.key())) build.skills[*id] = std::max(build.skills[*id], entry.rank());
  }
  return build;
}

}  // namespace

std::optional<Tag> tag_named(const std::string& key, const Rules& rules) {
  if (const auto school = rules.schools.find(key)) return rules.schools[*school].tag;

  const auto tag = std::ranges::find(rules.tags, key);
  return tag == rules.tags.end() ? std::nullopt : std::optional{static_cast<Tag>(tag - rules.tags.begin())};
}

bool sound(const Record& record) {
  const auto time = [](std::int64_t value) { return value >= -kMaxAmount && value <= kMaxAmount; };
  const auto finite = [](const auto& numbers) {
    return std::ranges::all_of(numbers, [](const auto& entry) { return std::isfinite(entry.value()); });
  };
  const auto dated = [&](const auto& cooldowns) {
    return std::ranges::all_of(cooldowns, [&](const auto& entry) { return time(entry.ready_date()); });
  };

  return record.version() > 0 && !record.archetype().empty() && time(record.global_ready_date()) &&
         time(record.saved_date()) && time(record.cast_error()) && time(record.move_error()) && modest(record.x()) &&
         modest(record.y()) && modest(record.z()) && modest(record.yaw()) && std::isfinite(record.suspicion()) &&
         modest(record.reputation()) && finite(record.resources()) && dated(record.cooldowns()) &&
         dated(record.groups()) && dated(record.lockouts()) && dated(record.procs()) &&
         std::ranges::all_of(record.tickets(), [&](const auto& entry) { return time(entry.expires_date()); }) &&
         std::ranges::all_of(record.effects(), [&](const auto& entry) {
           return time(entry.ends_in()) && time(entry.ticks_in()) && std::isfinite(entry.absorb()) &&
                  finite(entry.attributes());
         });
}

Snapshot read_record(const Record& record, const Rules& rules, Date date) {
  Snapshot snapshot{
      .health = record.health(), .cooldowns = read_cooldowns(record, rules, date), .build = read_build(record, rules)};

  snapshot.data = proto::read(record.data());
  snapshot.data_version = std::max(1U, record.data_version());
  snapshot.grants = {record.grants().begin(), record.grants().end()};

  const Millis away = std::max(Millis{0}, date - Date{Millis{record.saved_date()}});
  snapshot.suspicion = record.suspicion() * std::exp2(-away / kSuspicionHalfLife);
  snapshot.reputation = record.reputation();
  // Time away pays them back, as any time without a command does.
  snapshot.cast_error = std::max(Millis{0}, Millis{record.cast_error()} - away);
  snapshot.move_error = std::max(Millis{0}, Millis{record.move_error()} - away);

  snapshot.resources.resize(rules.resources.size());
  for (const auto& entry : record.resources()) {
    if (const auto id = rules.resources.find(entry.key()))
      snapshot.resources[static_cast<std::size_t>(*id)] = entry.value();
  }
  for (const auto& entry : record.effects()) {
    if (const auto id = rules.effects.find(entry.key())) snapshot.effects.push_back(read_effect(entry, *id, rules));
  }
  return snapshot;
}

}  // namespace fray
