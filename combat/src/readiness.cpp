#include <algorithm>
#include <cmath>

#include <fray/combat/readiness.hpp>

namespace fray {
namespace {

Time until(const std::vector<Cooldowns::Lock>& locks, Tag tag) {
  const auto found = std::ranges::find(locks, tag, &Cooldowns::Lock::tag);
  return found == locks.end() ? Time{} : found->until;
}

void extend(std::vector<Cooldowns::Lock>& locks, Tag tag, Time time) {
  if (time <= until(locks, tag)) return;

  std::erase_if(locks, [&](const Cooldowns::Lock& lock) { return lock.tag == tag; });
  locks.push_back({tag, time});
}

Time recharged(const std::vector<Cooldowns::Entry>& skills, SkillId id) {
  const auto found = std::ranges::find(skills, id, &Cooldowns::Entry::skill);
  return found == skills.end() ? Time{} : found->ready;
}

void extend(std::vector<Cooldowns::Entry>& skills, SkillId id, Time time) {
  if (time <= recharged(skills, id)) return;

  std::erase_if(skills, [&](const Cooldowns::Entry& entry) { return entry.skill == id; });
  skills.push_back({id, time});
}

}  // namespace

Millis hasted(const Skill& skill, Millis time, double haste) {
  return paced(time, pace_of(skill, haste));
}

double pace_of(const Skill& skill, double haste) {
  return skill.hasted ? 1 + std::clamp(haste, -0.9, 9.0) : 1;
}

Millis paced(Millis time, double pace) {
  if (time <= Millis{0}) return time;
  return std::max(Millis{1}, Millis{std::llround(static_cast<double>(time.count()) / pace)});
}

Time Cooldowns::own(SkillId id, const Skill& skill) const {
  const Time has_a_charge = std::max(Time{}, recharged(skills, id) - skill.cooldown * (skill.charges - 1));
  return skill.group ? std::max(has_a_charge, until(groups, skill.group->tag)) : has_a_charge;
}

Time Cooldowns::ready_at(SkillId id, const Skill& skill) const {
  return skill.global_cooldown > Millis{0} ? std::max(global, own(id, skill)) : own(id, skill);
}

Time Cooldowns::locked_out_until(const Skill& skill) const {
  Time latest_end;
  for (const Lock& lock : lockouts) {
    if (skill.tags.test(lock.tag)) latest_end = std::max(latest_end, lock.until);
  }
  return latest_end;
}

std::uint32_t Cooldowns::charges(SkillId id, const Skill& skill, Time time) const {
  const Millis left = recharged(skills, id) - time;
  if (left <= Millis{0}) return skill.charges;
  if (skill.cooldown <= Millis{0}) return 0;

  const std::int64_t missing = (left + skill.cooldown - Millis{1}) / skill.cooldown;
  return static_cast<std::uint32_t>(std::max<std::int64_t>(0, skill.charges - missing));
}

bool Cooldowns::combo_open(const Skill& skill, Time stamp) const {
  if (!skill.combo) return true;
  return latest && std::ranges::count(skill.combo->after, latest->skill) > 0 &&
         stamp >= latest->stamp + skill.combo->from && stamp <= latest->stamp + skill.combo->until;
}

void Cooldowns::start(SkillId id, const Skill& skill, Time stamp, double haste) {
  latest = {id, stamp};
  // A client replays its unanswered casts over news that may be of a later one.
  if (skill.global_cooldown > Millis{0}) global = std::max(global, stamp + hasted(skill, skill.global_cooldown, haste));
  if (skill.cooldown > Millis{0}) extend(skills, id, std::max(recharged(skills, id), stamp) + skill.cooldown);
  if (skill.group) extend(groups, skill.group->tag, stamp + skill.group->cooldown);
}

void Cooldowns::lock_out(Tag school, Time until) {
  extend(lockouts, school, until);
}

void Cooldowns::adopt(const Cooldowns& other, SkillId id, const Skill& skill) {
  extend(skills, id, recharged(other.skills, id));
  if (skill.group) extend(groups, skill.group->tag, until(other.groups, skill.group->tag));
}

void Cooldowns::prune(Time time) {
  std::erase_if(skills, [&](const Entry& entry) { return entry.ready <= time; });
  std::erase_if(groups, [&](const Lock& lock) { return lock.until <= time; });
  std::erase_if(lockouts, [&](const Lock& lock) { return lock.until <= time; });
  std::erase_if(procs, [&](const Proc& proc) { return proc.ready <= time; });
}

}  // namespace fray
