#include <algorithm>

#include <fray/combat/readiness.hpp>

namespace fray {

Time Cooldowns::own(SkillId id) const {
  const auto found = std::ranges::find(skills, id, &Entry::skill);
  return found == skills.end() ? Time{} : found->ready;
}

Time Cooldowns::ready_at(SkillId id, const Skill& skill) const {
  return skill.global_cooldown > Millis{0} ? std::max(global, own(id)) : own(id);
}

void Cooldowns::start(SkillId id, const Skill& skill, Time stamp) {
  if (skill.global_cooldown > Millis{0}) global = stamp + skill.global_cooldown;
  if (skill.cooldown <= Millis{0}) return;

  std::erase_if(skills, [&](const Entry& entry) { return entry.skill == id; });
  skills.push_back({id, stamp + skill.cooldown});
}

}  // namespace fray
