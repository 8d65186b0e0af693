// skills.toml
#include <algorithm>
#include <map>

#include "tables/acting.hpp"
#include "tables/ranks.hpp"
#include "tables/rows.hpp"
#include "tables/steps.hpp"
#include "tables/tags.hpp"

namespace fray::content {
namespace {

constexpr std::uint32_t kMaxCharges = 1000;
constexpr std::string_view kTooLate = "with a cast or channel time, as the hit list is sent with the cast";

constexpr std::string_view kByEvent = "with an `event`, as the hit list is sent with the cast";

/// A wrong one stands in as a name that no clip has, so that the step is still one that an event times.
std::string read_event(const Field& field) {
  return field ? field.name().value_or("?") : "";
}

/// A wrong time stands in as the longest, which trips none of the checks of others.
Millis time_or(const Field& field, Millis absent) {
  return field ? field.time().value_or(kLongest) : absent;
}

bool takes_time(Millis time) {
  return time > Millis{} && time < kLongest;
}

Skill::Combo read_combo(const Field& field, const Loading& loading) {
  const Record row{field, {"after", "from", "until"}};
  filled_list(row["after"].require());

  Skill::Combo combo{.after = read_list(row["after"], loading.skills),
                     .from = row["from"].time().value_or(Millis{}),
                     .until = row["until"].require().time(Millis{1}).value_or(kLongest)};
  if (combo.from >= combo.until) row["from"].error("must be less than `until`");
  return combo;
}

void read_readiness(const Record& row, Loading& loading, Skill& skill) {
  skill.cooldown = time_or(row["cooldown"], {});
  skill.global_cooldown = time_or(row["global_cooldown"], loading.global_cooldown);
  skill.cast_time = time_or(row["cast_time"], {});
  skill.hasted = row["hasted"].flag().value_or(skill.hasted);
  skill.costs = read_costs(row["cost"], loading);
  if (row["combo"]) skill.combo = read_combo(row["combo"], loading);

  skill.charges = row["charges"].whole(1, kMaxCharges).value_or(skill.charges);
  if (skill.charges > 1 && skill.cooldown == Millis{}) row["charges"].forbid("without a `cooldown`");

  if (!row["group"]) {
    row["group_cooldown"].forbid("without a `group`");
    return;
  }
  const auto tag = read_group(row["group"], loading, skill.tags);
  skill.group = {.tag = tag.value_or(0), .cooldown = time_or(row["group_cooldown"], skill.cooldown)};
}

/// These depend on how long the timeline turns out to be.
void read_commitment(const Record& row, Skill& skill) {
  if (!skill.instant()) {
    skill.moving_ends = row["moving_ends"].flag().value_or(skill.moving_ends);
    skill.interruptible = row["interruptible"].flag().value_or(skill.interruptible);
  } else {
    for (const auto* name : {"moving_ends", "interruptible"})
      row[name].forbid("without a `cast_time` or a `channel_time`");
  }

  // An event may lie at the very start of a clip.
  if (skill.cast_time + skill.channel_time == Millis{}) {
    const Millis group = skill.group ? skill.group->cooldown : Millis{};
    if (skill.cooldown + skill.global_cooldown + group == Millis{} && !row["group_cooldown"].spoilt()) {
      row.error("could be cast without limit: give it a `cooldown`, `global_cooldown`, `cast_time` or `channel_time`");
    }
  }

  skill.unstoppable = row["unstoppable"].flag().value_or(skill.unstoppable);
  if (skill.unstoppable && (takes_time(skill.cast_time) || takes_time(skill.channel_time) || skill.timed_by_events())) {
    row["unstoppable"].forbid("with a cast or channel time");
  }
}

void read_aim(const Record& row, Skill& skill, StepSetting& setting) {
  const auto aim =
      row["aim"] ? row["aim"].word<Skill::Aim>({"self", "enemy", "ally", "point", "corpse"}) : Skill::Aim::self;
  skill.aim = aim.value_or(Skill::Aim::enemy);

  if (aim == Skill::Aim::self) {
    setting.target = StepSetting::Target::self;
    for (const auto* name : {"range", "min_range", "arc", "needs_sight"}) {
      row[name].forbid(row["aim"] ? R"(with aim = "self")" : R"(without an `aim`, which is "self" by default)");
    }
    return;
  }

  if (aim) row["range"].require(R"(unless aim = "self")");
  skill.range = row["range"].number(kSize).value_or(kLargestScene);
  skill.min_range = row["min_range"].number(kDistance).value_or(0);
  if (skill.min_range >= skill.range) row["min_range"].error("must be less than `range`");
  skill.arc = row["arc"].angle(kOpening);
  skill.needs_sight = row["needs_sight"].flag().value_or(skill.needs_sight);

  setting.range = skill.range;
  if (aim == Skill::Aim::point) setting.target = StepSetting::Target::point;
}

/// The row's own fields as its one step.
void read_own_step(const Record& row, StepSetting setting, Loading& loading, Skill& skill) {
  skill.channel_time = time_or(row["channel_time"], {});
  setting.no_hit_list = takes_time(skill.cast_time) || takes_time(skill.channel_time) ? kTooLate : "";
  if (row["event"]) setting.no_hit_list = kByEvent;
  Step step = read_step(row, setting, loading);
  step.event = read_event(row["event"]);

  const Field& period = row["channel_period"];
  if (row["event"]) {
    period.forbid("beside `event`");
  } else if (skill.channel_time == Millis{}) {
    period.forbid("without a `channel_time`");
  } else {
    if (takes_time(skill.channel_time)) period.require("with a `channel_time`");
    step.at = step.every = period.time(kShortestPeriod).value_or(skill.channel_time);
    if (step.at > skill.channel_time) period.error("is longer than `channel_time`, so nothing would land");
  }

  const bool only_toggles = row["toggle"] && !gives_outcome(row) && !step.shape && !step.projectile;
  if (!only_toggles) skill.steps.push_back(std::move(step));
}

void check_on_timeline(const Field& at, const Field& every, const Step& step, Millis channel_time) {
  if (step.at > channel_time) {
    at.error("is after `channel_time`, so the step would never run");
  } else if (step.every > Millis{} && step.at + step.every > channel_time && channel_time < kLongest) {
    every.error("has no effect, as the timeline ends before the step would run again: give a longer `channel_time`");
  }
}

void read_timeline(const Record& row, StepSetting setting, Loading& loading, Skill& skill) {
  for (const auto name : step_fields()) row[name].forbid("beside `steps`: move it into a step");
  row["event"].forbid("beside `steps`: move it into a step");
  row["channel_period"].forbid("beside `steps`: give a step `every`");

  std::vector<std::pair<Field, Field>> times;
  Millis last{};
  for (const Field& item : filled_list(row["steps"], kMaxSteps)) {
    if (!admit_part(item, loading)) break;

    const Record fields{item, {"at", "every", "event"}, step_fields()};
    const auto at = fields["at"].time();
    const Millis every = fields["every"].time(kShortestPeriod).value_or(Millis{});
    const bool at_once = skill.steps.empty() && at.value_or(Millis{}) + every == Millis{};
    setting.no_hit_list = at_once ? "" : "unless it is the first step, and lands once and at once";
    if (takes_time(skill.cast_time)) setting.no_hit_list = kTooLate;
    if (fields["event"]) {
      setting.no_hit_list = kByEvent;
      for (const auto* name : {"at", "every"}) fields[name].forbid("beside `event`");
    }

    Step& step = skill.steps.emplace_back(read_step(fields, setting, loading));
    step.event = read_event(fields["event"]);
    step.at = at.value_or(Millis{});
    step.every = every;
    last = std::max(last, fields["at"] && !at ? kLongest : step.at);
    times.emplace_back(fields["at"], fields["every"]);
  }

  skill.channel_time = time_or(row["channel_time"], skill.steps.empty() ? kLongest : last);
  for (std::size_t index = 0; index < times.size(); ++index) {
    check_on_timeline(times[index].first, times[index].second, skill.steps[index], skill.channel_time);
  }
}

Skill read_skill(const Field& field, Loading& loading) {
  const Record row{field,
                   {"formerly",     "tags",           "school",         "script",          "ranks",     "cooldown",
                    "charges",      "group",          "group_cooldown", "global_cooldown", "cast_time", "hasted",
                    "cost",         "combo",          "moving_ends",    "interruptible",   "spell",     "unstoppable",
                    "aim",          "range",          "min_range",      "needs_sight",     "arc",       "steps",
                    "channel_time", "channel_period", "toggle",         "action",          "event"},
                   step_fields()};

  StepSetting setting{.schooling = read_school(row["school"], loading.no_school, loading)};
  Skill skill{.tags = read_own_tags(row["tags"], loading), .school = setting.schooling.school};
  if (skill.school) skill.tags.set(loading.rules.schools[*skill.school].tag);
  skill.spell = row["spell"].flag().value_or(skill.school && loading.spell_schools.contains(*skill.school));
  skill.script = read_script(row["script"], &lua::Script::stages, loading);
  skill.toggle = row["toggle"].reference(loading.effects);
  if (skill.toggle) loading.applied_effects.insert(*skill.toggle);

  read_readiness(row, loading, skill);
  read_aim(row, skill, setting);
  if (!row["steps"]) {
    read_own_step(row, setting, loading, skill);
  } else if (row["steps"].spoilt()) {
    skill.channel_time = kLongest;
  } else {
    read_timeline(row, setting, loading, skill);
  }
  skill.action = read_skill_action(row["action"]);
  check_events(row, skill);
  read_commitment(row, skill);
  return skill;
}

/// As against those in a shape, or in the way of a straight projectile.
bool lands_on_its_target(const Step& step) {
  return !step.shape && (!step.projectile || step.projectile->homing);
}

bool hurts_its_target(const Step& step) {
  return step.amount && step.amount->kind == Amount::Kind::damage && lands_on_its_target(step);
}

/// Whether a step would hurt whoever the skill is aimed at, at once or by the ticks of an effect.
bool hurts_its_aim(const Skill& skill, const Rules& rules) {
  const auto applies_harm = [&](const Deed& deed) {
    const auto* apply = std::get_if<deed::Apply>(&deed);
    if (apply == nullptr || !rules.effects.contains(apply->effect)) return false;

    const std::optional<Step>& tick = rules.effects[apply->effect].tick;
    return tick && hurts_its_target(*tick);
  };
  return std::ranges::any_of(skill.steps, [&](const Step& step) {
    if (step.on == Step::On::self || !lands_on_its_target(step)) return false;
    return hurts_its_target(step) || std::ranges::any_of(step.deeds, applies_harm);
  });
}

/// Any other problem may have hidden an `aim`, an `on` or a `shape`, so these wait until there is none.
void refuse_unaimed(const std::map<std::string, Field>& aims, const Loading& loading) {
  if (loading.problems.count() > 0) return;

  for (const auto& [key, aim] : aims) {
    aim.error(R"(is required, or the skill would damage its own caster: write aim = "enemy" and a `range`, )"
              R"(or aim = "self" if you mean that)");
  }
}

}  // namespace

void read_skills(const std::vector<Declared>& rows, Loading& loading) {
  std::map<std::string, Field> missing_aims;
  for (const Declared& declared : rows) {
    const std::size_t problems = loading.problems.count();
    Needs needs;
    const SkillId id = loading.rules.skills.add(read_ranked<Skill>(declared, loading, [&](const Field& field) {
      Skill skill = read_skill(field, loading);
      needs.add(skill, field.key());
      if (const Field aim = field.peek("aim"); !aim && hurts_its_aim(skill, loading.rules)) {
        missing_aims.emplace(field.key(), aim);
      }
      return skill;
    }));

    loading.skill_needs[id] = std::move(needs);
    if (loading.problems.count() > problems) loading.flawed_skills.insert(id);
  }
  loading.last_checks.emplace_back([aims = std::move(missing_aims), &loading] { refuse_unaimed(aims, loading); });
}

}  // namespace fray::content
