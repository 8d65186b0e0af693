#include "world/check_rules.hpp"

#include <stdexcept>
#include <string>
#include <string_view>

#include <fray/combat/hooks.hpp>

namespace fray {
namespace {

/// Checks the fields of one row.
struct RowCheck {
  const Rules& rules;
  bool has_hooks;
  std::string_view key;

  void require(bool holds, std::string_view field, std::string_view fault) const {
    if (!holds) throw std::invalid_argument(std::string{key}.append(".").append(field).append(": ").append(fault));
  }

  template <class Id, class Row>
  void names(const Table<Id, Row>& table, std::string_view field, std::type_identity_t<std::optional<Id>> id) const {
    require(!id || table.contains(*id), field, "there is no such row");
  }

  template <class Id, class Row>
  void names_all(const Table<Id, Row>& table, std::string_view field, const std::vector<Id>& ids) const {
    for (const Id id : ids) names(table, field, id);
  }

  void script(std::optional<ScriptId> id) const { require(!id || has_hooks, "script", "the World has no hooks"); }

  void costs(std::string_view field, const std::vector<Cost>& costs) const {
    for (const Cost& cost : costs) names(rules.resources, field, cost.resource);
  }

  void operator()(const Amount& amount) const {
    names(rules.attributes, "amount.power", amount.power);
    names(rules.schools, "amount.school", amount.school);
  }

  void operator()(const Step& step) const {
    require(step.at >= Millis{0} && step.every >= Millis{0}, "at", "a step's times cannot be negative");
    require(step.hit_stop >= Millis{0} && step.hit_stop <= Millis{10'000}, "hit_stop", "must be from 0 to 10 s");
    require(!step.projectile || step.projectile->speed >= 0.1, "projectile.speed", "must be at least 0.1");
    require(!step.area || (step.shape && step.area->period > Millis{0}), "area", "needs a shape, and a period above 0");
    require(!step.area || rules.area, "area", "the rules have no archetype for ground areas");
    if (step.amount) (*this)(*step.amount);

    for (const auto* deeds : {&step.deeds, &step.own_deeds}) {
      for (const Deed& deed : *deeds) sound("deeds", deed);
    }
  }

  void operator()(const DamageRules& damage) const {
    for (const auto id : {damage.bonus, damage.dodge, damage.accuracy, damage.crit, damage.crit_bonus, damage.armour,
                          damage.penetration, damage.resistance, damage.damage_taken, damage.healing_taken}) {
      names(rules.attributes, "damage", id);
    }
    require(damage.armour_constant > 0, "armour_constant", "must be above 0");
    script(damage.script);
  }

  void operator()(const Attribute& row) const {
    require(row.min <= row.max, "min", "must not be above `max`");
    for (const auto& share : row.from) names(rules.attributes, "from", share.primary);
    script(row.script);
  }

  void operator()(const Resource& row) const {
    names(rules.attributes, "max", row.max);
    names(rules.attributes, "regen", row.regen);
  }

  void operator()(const School& row) const {
    require(row.tag < kMaxTags, "tag", "there is no such tag");
    (*this)(row.damage);
  }

  void operator()(const Effect& row) const {
    require(!row.duration || *row.duration > Millis{0}, "duration", "must be above 0");
    require(row.max_stacks > 0, "max_stacks", "must be above 0");
    require(!row.tick || row.period > Millis{0}, "period", "must be above 0, since the effect has a tick");
    names(rules.diminishing, "diminishing", row.diminishing);
    costs("upkeep", row.upkeep);
    script(row.script);

    if (row.shield) (*this)(row.shield->amount);
    if (row.tick) (*this)(*row.tick);
    for (const Trigger& trigger : row.triggers) (*this)(trigger.step);
    for (const Effect& rank : row.higher_ranks) (*this)(rank);
  }

  void operator()(const Skill& row) const {
    require(row.charges > 0, "charges", "must be above 0");
    names(rules.schools, "school", row.school);
    names(rules.effects, "toggle", row.toggle);
    costs("costs", row.costs);
    script(row.script);

    for (const Step& step : row.steps) {
      require(step.at <= row.channel_time, "steps", "a step cannot come after `channel_time`");
      (*this)(step);
    }
    for (const Skill& rank : row.higher_ranks) (*this)(rank);
  }

  void operator()(const Kit& row) const {
    for (const auto& [skill, rank] : row.skills) names(rules.skills, "skills", skill);
    names_all(rules.effects, "passives", row.passives);
    for (const Tweak& tweak : row.tweaks) {
      if (tweak.field == Tweak::Field::effect) names(rules.effects, "tweaks", tweak.effect);
    }
  }

  void sound(std::string_view field, const Deed& deed) const {
    require(fault_of(deed, rules).empty(), field, fault_of(deed, rules));
  }

  void operator()(const Property& row) const {
    sound("initial", deed::SetProperty{*rules.properties.find(row.key), row.initial});
  }

  void operator()(const Archetype& row) const {
    sound("level", deed::SetLevel{row.level});
    for (const Modifier& modifier : row.growth) names(rules.attributes, "growth", modifier.attribute);
    for (const auto& [property, value] : row.properties) sound("properties", deed::SetProperty{property, value});
    names_all(rules.skills, "skills", row.skills);
    names_all(rules.effects, "passives", row.passives);
    names_all(rules.talents, "talents", row.talents);
    for (const auto& [skill, rank] : row.ranks) names(rules.skills, "ranks", skill);
    for (const auto& [slot, gear] : row.gear) names(rules.gear, "gear", gear);
    for (const auto& seat : row.seats) names_all(rules.skills, "seats", seat.skills);
    for (const auto& slot : row.slots) names_all(rules.gear, "slots", slot.parts);
    require(row.handling.footprint >= 0, "handling.footprint", "cannot be negative");
    require(row.jump_height >= 0 && row.jump_height <= 1000, "jump_height", "must be from 0 to 1000");
    require(row.handling.acceleration.value_or(1) > 0, "handling.acceleration", "must be above 0");
    require(row.handling.turn_rate.value_or(1) > 0, "handling.turn_rate", "must be above 0");
    for (const auto& [action, clip] : row.clips) {
      require(static_cast<std::size_t>(clip) < rules.clips.size(), "clips", "there is no such clip");
    }
    if (!row.mind) return;

    for (const Mind::Tactic& tactic : row.mind->tactics) names(rules.skills, "mind.tactics", tactic.skill);
    for (const double metres : {row.mind->aggro, row.mind->assist, row.mind->leash, row.mind->reach})
      require(metres >= 0 && metres <= 1e9, "mind", "`aggro`, `assist`, `leash` and `reach` must be from 0 to 1e9");
    require(row.mind->stroll > 0 && row.mind->stroll <= 1, "mind.stroll", "must be above 0, and at most 1");
    script(row.mind->script);
  }
};

}  // namespace

void check_rules(const Rules& rules, bool has_hooks) {
  const auto check = [&](const auto&... tables) {
    const auto check_rows = [&](const auto& table) {
      for (const auto& row : table) RowCheck{rules, has_hooks, row.key}(row);
    };
    (check_rows(tables), ...);
  };
  check(rules.attributes, rules.resources, rules.schools, rules.effects, rules.skills, rules.gear, rules.talents,
        rules.archetypes, rules.properties);

  const RowCheck game{rules, has_hooks, "rules"};
  game(rules.damage);
  game.require(rules.jumping.gravity >= 1 && rules.jumping.gravity <= 1000, "jumping.gravity",
               "must be from 1 to 1000");
  game.names(rules.attributes, "haste", rules.haste);
  game.names(rules.attributes, "threat.bonus", rules.threat.bonus);
  game.names(rules.archetypes, "area", rules.area);
  if (!rules.area) return;

  // Areas that opened areas would multiply without end.
  const Archetype& area = rules.archetypes[*rules.area];
  game.require(area.passives.empty() && area.gear.empty() && area.talents.empty(), "area",
               "the archetype of ground areas can have no passives, gear or talents");
}

}  // namespace fray
