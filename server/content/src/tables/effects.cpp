// effects.toml and diminishing.toml
#include <algorithm>
#include <cmath>

#include "tables/acting.hpp"
#include "tables/ranks.hpp"
#include "tables/rows.hpp"
#include "tables/steps.hpp"
#include "tables/tags.hpp"

namespace fray::content {
namespace {

using On = Trigger::On;

constexpr std::uint32_t kMaxStacks = 10'000;
constexpr Range kOrder{-1000, 1000};

void read_duration(const Field& field, EffectId id, Loading& loading, Effect& effect) {
  if (field.is(Value::Kind::flag)) {
    if (!field.is_false()) field.error("must be a time or false, not true");
  } else if (field) {
    effect.duration = field.time(Millis{1}).value_or(kLongest);
  } else {
    loading.last_checks.emplace_back([field, id, &loading] {
      const bool unsure = loading.passives_spoilt || !loading.archetypes.complete() || !loading.gear.complete() ||
                          !loading.talents.complete();
      if (loading.applied_effects.contains(id) || (!loading.passive_effects.contains(id) && !unsure)) {
        field.require("for an effect that is not only a passive: give a time, or `false` for no end");
      }
    });
  }
}

Effect::Shield read_shield(const Field& field, const Schooling& schooling, Loading& loading) {
  Effect::Shield shield;
  if (!field.is(Value::Kind::table)) {
    shield.amount.flat = read_flat_amount(field);
    return shield;
  }

  const Record row{field, {"power", "percent", "flat", "order", "tags"}};
  read_terms(row, schooling, loading, shield.amount);
  if (!row["flat"] && !row["percent"] && !row["power"]) row.error("needs `flat` or `percent`");

  const double order = row["order"].number(kOrder).value_or(0);
  if (order != std::floor(order)) row["order"].error("must be a whole number");
  shield.order = static_cast<std::int32_t>(order);
  shield.tags = read_picked_tags(row["tags"], loading);
  return shield;
}

void read_influence(const Record& row, const Schooling& schooling, Loading& loading, Effect& effect) {
  effect.modifiers = read_modifiers(row["modifiers"], loading);
  for (const Tag tag : {kStun, kRoot, kSilence, kFear}) {
    if (row[loading.rules.tags[tag]].flag().value_or(false)) effect.tags.set(tag);
  }
  effect.slow = row["slow"].fraction(kPart).value_or(0);
  if (effect.slow > 0) effect.tags.set(kSlow);

  effect.immune = read_picked_tags(row["immune"], loading);
  effect.hidden = row["hidden"].flag().value_or(effect.hidden);
  if (!row["absorb"]) return;

  // A shield of nothing would never be used up.
  const Effect::Shield shield = read_shield(row["absorb"], schooling, loading);
  if (shield.amount.flat > 0 || shield.amount.percent > 0) effect.shield = shield;
}

void read_stacking(const Record& row, Loading& loading, Effect& effect) {
  using enum Effect::Stacking;

  const bool restrains = (effect.tags & tags_of({kStun, kRoot, kSilence, kFear, kSlow})).any();
  effect.per = row["per"]
                   .word<Effect::Per>({"target", "source"})
                   .value_or(restrains ? Effect::Per::source : Effect::Per::target);
  effect.group = read_group(row["group"], loading, effect.tags);

  effect.diminishing = row["diminishing"].reference(loading.diminishing);
  effect.max_stacks = row["max_stacks"].whole(1, kMaxStacks).value_or(effect.max_stacks);
  effect.max_duration = row["max_duration"].time(Millis{1});
  effect.strength = row["strength"].number({-kLargest, kLargest}).value_or(effect.strength);
  if (!effect.duration) {
    for (const auto* name : {"diminishing", "max_duration"}) {
      if (row["duration"].is_false()) row[name].forbid("with `duration = false`");
    }
  } else if (effect.max_duration && effect.max_duration < effect.duration && effect.duration < kLongest) {
    row["max_duration"].error("is shorter than `duration`");
  }

  const Field& field = row["stacking"];
  const auto stacking =
      field ? field.word<Effect::Stacking>({"refresh", "extend", "replace", "strongest", "independent"}) : refresh;
  if (!stacking) return;

  effect.stacking = *stacking;
  if (stacking != extend) row["max_duration"].forbid(R"(without stacking = "extend")");
  if (stacking != strongest) row["strength"].forbid(R"(without stacking = "strongest")");
  if (stacking == replace && effect.max_stacks > 1) row["max_stacks"].forbid(R"(with stacking = "replace")");
}

void check_does_something(const Record& step, const Record& row) {
  if (!gives_outcome(step) && !row["script"]) step.error("does nothing: give it an amount, `effects` or another deed");
}

void read_tick(const Record& row, const Schooling& schooling, Loading& loading, Effect& effect) {
  const StepSetting setting{.schooling = schooling};
  if (row["tick"]) {
    const Record step{row["tick"], {}, step_fields()};
    effect.tick = read_step(step, setting, loading);
    check_does_something(step, row);
    if (!row["tick"].spoilt()) {
      for (const auto* name : {"damage", "heal"}) row[name].forbid("beside `tick`: move it there");
    }
  } else if (const auto amount = read_amount(row, setting, loading)) {
    effect.tick = Step{.amount = amount};
  }
  effect.upkeep = read_costs(row["upkeep"], loading);
  effect.snapshot = row["snapshot"].flag().value_or(effect.snapshot);

  if (!effect.tick && !row["upkeep"]) {
    row["period"].forbid("without `damage`, `heal`, `tick` or `upkeep`");
    return;
  }
  const char* const because = row["tick"] || !effect.tick ? "with `tick` or `upkeep`" : "with `damage` or `heal`";
  effect.period = row["period"].require(because).time(kShortestPeriod).value_or(Millis{1});
  if (effect.period > effect.duration.value_or(kLongest)) {
    row["period"].error("is longer than `duration`, so nothing would be dealt");
  }
}

std::optional<On> read_when(const Field& field) {
  return field.word<On>({"start", "expire", "cast", "deal_damage", "take_damage", "deal_heal", "take_heal", "crit",
                         "dodge", "kill", "death", "deplete"});
}

bool is_own_moment(std::optional<On> on) {
  return on == On::start || on == On::expire || on == On::deplete;
}

Trigger read_trigger(const Field& field, const Record& effect, const Schooling& schooling, Loading& loading) {
  const Record row{field, {"when", "tags", "periodic", "chance", "cooldown", "ends"}, step_fields()};

  const auto on = read_when(row["when"].require());
  const bool blow = !is_own_moment(on) && on != On::cast;
  Trigger trigger{.on = on.value_or(On::deal_damage), .tags = read_picked_tags(row["tags"], loading)};
  trigger.periodic = row["periodic"].flag().value_or(trigger.periodic);
  trigger.chance = row["chance"].fraction(kSomePart).value_or(trigger.chance);
  trigger.cooldown = row["cooldown"].time().value_or(trigger.cooldown);
  trigger.ends = row["ends"].flag().value_or(trigger.ends);
  trigger.step = read_step(row, {.schooling = schooling, .after_blow = blow && on != On::dodge}, loading);

  if (is_own_moment(on)) row["tags"].forbid("for `start`, `expire` or `deplete`");
  if (on == On::deplete && !effect["absorb"]) row["when"].error("never comes, as the effect has no `absorb` to use up");
  if (!blow) row["periodic"].forbid("for a trigger that no blow fires");
  if (!row["ends"] && !effect["charges"]) check_does_something(row, effect);
  return trigger;
}

void read_short_triggers(const Record& row, const Schooling& schooling, Effect& effect) {
  const auto add_share = [&](std::string_view name, On when, Step::On on, Amount::Kind kind) {
    const double share = row[name].factor(kFactor).value_or(0);
    const Amount amount{.kind = kind, .share = share, .school = schooling.school, .pure = true};
    if (share > 0) effect.triggers.push_back({.on = when, .step = {.on = on, .amount = amount}});
  };
  add_share("lifesteal", On::deal_damage, Step::On::self, Amount::Kind::heal);
  add_share("reflect", On::take_damage, Step::On::target, Amount::Kind::damage);

  for (const Field& item : row["breaks_on"].list(kMaxSteps)) {
    const auto on = read_when(item);
    if (is_own_moment(on)) item.error("cannot be `start`, `expire` or `deplete`");
    if (on) effect.triggers.push_back({.on = *on, .periodic = true, .ends = true, .step = {.on = Step::On::self}});
  }
}

void read_triggers(const Record& row, const Schooling& schooling, Loading& loading, Effect& effect) {
  const std::size_t problems = loading.problems.count();
  for (const Field& item : row["triggers"].list(kMaxSteps)) {
    if (admit_part(item, loading)) effect.triggers.push_back(read_trigger(item, row, schooling, loading));
  }
  read_short_triggers(row, schooling, effect);

  effect.charges = row["charges"].whole(1, kMaxStacks).value_or(0);
  const bool unsure =
      loading.problems.count() > problems || row["triggers"].spoilt() || row["lifesteal"] || row["reflect"];
  if (!unsure && std::ranges::all_of(effect.triggers, is_own_moment, &Trigger::on)) {
    row["charges"].forbid("without a trigger other than `start`, `expire` and `deplete`");
  }
}

Effect read_effect(const Field& field, Loading& loading) {
  const Record row{field,
                   {"formerly",         "duration",    "tags",    "school",    "harmful",    "script",       "ranks",
                    "modifiers",        "stun",        "root",    "silence",   "fear",       "slow",         "immune",
                    "hidden",           "absorb",      "per",     "stacking",  "max_stacks", "max_duration", "group",
                    "strength",         "diminishing", "period",  "tick",      "damage",     "heal",         "upkeep",
                    "snapshot",         "triggers",    "charges", "lifesteal", "reflect",    "breaks_on",    "replace",
                    "replace_priority", "stop_frame"}};

  const Schooling schooling = read_school(row["school"], loading.no_school, loading);
  Effect effect{.tags = read_own_tags(row["tags"], loading), .harmful = row["harmful"].flag()};
  if (schooling.school) effect.tags.set(loading.rules.schools[*schooling.school].tag);

  read_duration(row["duration"], static_cast<EffectId>(loading.rules.effects.size()), loading, effect);
  read_influence(row, schooling, loading, effect);
  read_effect_acting(row, loading, effect);
  read_stacking(row, loading, effect);
  read_tick(row, schooling, loading, effect);
  read_triggers(row, schooling, loading, effect);

  effect.script = read_script(row["script"], &lua::Script::stages, loading);
  if (!effect.tick && effect.triggers.empty() && !row["triggers"] && !row["lifesteal"] && !row["reflect"]) {
    row["script"].forbid("without a tick or a trigger, whose steps run its hooks");
  }
  return effect;
}

/// Only an effect with a duration, at some rank, can run out.
void check_can_expire(const Field& row, EffectId id, Loading& loading) {
  const auto timed = [](const Effect& rank) { return rank.duration.has_value(); };
  const auto waits = [](const Effect& rank) { return std::ranges::count(rank.triggers, On::expire, &Trigger::on) > 0; };
  const Effect& first = loading.rules.effects[id];
  const auto any_rank = [&](const auto& holds) {
    return holds(first) || std::ranges::any_of(first.higher_ranks, holds);
  };
  if (any_rank(timed) || !any_rank(waits)) return;

  const bool written = static_cast<bool>(row.peek("duration"));
  loading.last_checks.emplace_back([id, written, place = row.peek("triggers").holding(nullptr), &loading] {
    // Any other is reported for its missing duration.
    if (written || (loading.passive_effects.contains(id) && !loading.applied_effects.contains(id))) {
      place.error(R"(`expire` never comes, as the effect has no end: give it a `duration`, or for a shield that is )"
                  R"(used up write when = "deplete")");
    }
  });
}

}  // namespace

void read_effects(const std::vector<Declared>& rows, Loading& loading) {
  for (const Declared& declared : rows) {
    const std::size_t problems = loading.problems.count();
    Needs needs;
    const EffectId id = loading.rules.effects.add(read_ranked<Effect>(declared, loading, [&](const Field& field) {
      Effect effect = read_effect(field, loading);
      if (effect.tick) needs.add(*effect.tick, field.key());
      for (const Trigger& trigger : effect.triggers) needs.add(trigger.step, field.key());
      return effect;
    }));

    loading.effect_needs[id] = std::move(needs);
    if (loading.problems.count() > problems) {
      loading.flawed_effects.insert(id);
    } else {
      check_can_expire(declared.field, id, loading);
    }
  }
}

void read_diminishing(const Field& file, Loading& loading) {
  for (const auto& [field, formerly] : declare(file, loading.diminishing)) {
    const Record row{field, {"formerly", "shares", "reset"}};

    Diminishing diminishing{.key = field.key(), .formerly = formerly};
    diminishing.reset = row["reset"].time().value_or(diminishing.reset);
    if (row["shares"]) diminishing.shares.clear();
    for (const Field& item : filled_list(row["shares"]))
      diminishing.shares.push_back(item.fraction(kSomePart).value_or(1));
    loading.rules.diminishing.add(std::move(diminishing));
  }
}

}  // namespace fray::content
