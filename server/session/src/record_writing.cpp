#include <fray/proto/values.hpp>

#include "record.hpp"

namespace fray {
namespace {

using Record = stored::Character;

template <class Entries>
auto& add(Entries& entries, const std::string& key) {
  auto& entry = *entries.Add();
  entry.set_key(key);
  return entry;
}

void write_cooldowns(const Cooldowns& cooldowns, const Rules& rules, Date date, Record& record) {
  const auto to_date = [&](Time time) { return (date + time.time_since_epoch()).time_since_epoch().count(); };
  const auto write_locks = [&](const std::vector<Cooldowns::Lock>& locks, auto& entries) {
    for (const auto& [tag, until] : locks) add(entries, rules.tags[tag]).set_ready_date(to_date(until));
  };

  record.set_saved_date(to_date({}));
  record.set_global_ready_date(to_date(cooldowns.global));
  write_locks(cooldowns.groups, *record.mutable_groups());
  write_locks(cooldowns.lockouts, *record.mutable_lockouts());

  auto& skills = *record.mutable_cooldowns();
  for (const auto& [skill, ready] : cooldowns.skills)
    add(skills, rules.skills[skill].key).set_ready_date(to_date(ready));

  auto& procs = *record.mutable_procs();
  for (const auto& [effect, trigger, ready] : cooldowns.procs) {
    auto& entry = add(procs, rules.effects[effect].key);
    entry.set_trigger(trigger);
    entry.set_ready_date(to_date(ready));
  }
}

void write_effect(const ActiveEffect& effect, const Rules& rules, Record::Effect& entry) {
  entry.set_rank(effect.rank);
  entry.set_stacks(effect.stacks);
  if (effect.ends != kNever) entry.set_ends_in(effect.ends.time_since_epoch().count());
  entry.set_ticks_in(effect.next_tick.time_since_epoch().count());
  entry.set_absorb(effect.absorb);
  entry.set_charges(effect.charges);
  entry.set_harmful(effect.harmful);

  const Effect& row = at_rank(rules.effects[effect.effect], effect.rank);
  const bool reads_source = row.tick || row.shield || !row.triggers.empty();
  if (!reads_source || !effect.source.attributes) return;

  auto value = effect.source.attributes->begin();
  for (const Attribute& attribute : rules.attributes)
    add(*entry.mutable_attributes(), attribute.key).set_value(*value++);
}

void write_build(const Build& build, const Rules& rules, Record& record) {
  record.set_level(build.level.value_or(0));

  auto& gear = *record.mutable_gear();
  for (const auto& [slot, piece] : build.gear) add(gear, piece ? rules.gear[*piece].key : "").set_slot(slot);

  auto& talents = *record.mutable_talents();
  for (const auto& [talent, taken] : build.talents) add(talents, rules.talents[talent].key).set_rank(taken ? 1 : 0);

  auto& skills = *record.mutable_skills();
  for (const auto& [skill, rank] : build.skills) add(skills, rules.skills[skill].key).set_rank(rank);
}

}  // namespace

Record write_record(const Snapshot& snapshot, const Rules& rules, Date date) {
  Record record;
  record.set_health(snapshot.health);
  record.set_suspicion(snapshot.suspicion);
  record.set_reputation(snapshot.reputation);
  record.set_cast_error(snapshot.cast_error.count());
  record.set_move_error(snapshot.move_error.count());
  write_cooldowns(snapshot.cooldowns, rules, date, record);
  write_build(snapshot.build, rules, record);

  proto::write(snapshot.data, *record.mutable_data());
  record.set_data_version(snapshot.data_version);
  record.mutable_grants()->Assign(snapshot.grants.begin(), snapshot.grants.end());

  auto& resources = *record.mutable_resources();
  auto level = snapshot.resources.begin();
  for (const Resource& resource : rules.resources) add(resources, resource.key).set_value(level++->value_or(0));

  auto& effects = *record.mutable_effects();
  for (const ActiveEffect& effect : snapshot.effects)
    write_effect(effect, rules, add(effects, rules.effects[effect.effect].key));
  return record;
}

void write_place(const Whereabouts& place, Record& record) {
  // A script may name a place that is far off any map, and the record must still load.
  const Pose wanted = place.at.value_or(Pose{});
  const auto [x, y, z] = wanted.position;
  const bool placed = place.at && modest(x) && modest(y) && modest(z);
  const Pose pose = placed ? wanted : Pose{};

  record.set_scene(place.venue.scene);
  record.set_instance(place.venue.instance);
  record.set_unplaced(!placed);
  record.set_x(pose.position.x);
  record.set_y(pose.position.y);
  record.set_z(pose.position.z);
  record.set_yaw(pose.yaw);
}

}  // namespace fray
