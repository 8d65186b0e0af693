#include "world/check_rules.hpp"

#include <stdexcept>
#include <string>
#include <string_view>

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

  void attribute(std::string_view field, std::optional<AttributeId> id) const {
    require(!id || rules.attributes.contains(*id), field, "there is no such attribute");
  }

  void script(std::optional<ScriptId> id) const { require(!id || has_hooks, "script", "the World has no hooks"); }

  void operator()(const Attribute& row) const {
    require(row.min <= row.max, "min", "must not be above `max`");
    for (const auto& share : row.from) attribute("from", share.primary);
    script(row.script);
  }

  void operator()(const Resource& row) const {
    attribute("max", row.max);
    attribute("regen", row.regen);
  }

  void operator()(const Effect& row) const {
    require(row.duration > Millis{0}, "duration", "must be above 0");
    require(row.max_stacks > 0, "max_stacks", "must be above 0");
    require(!row.amount || row.period > Millis{0}, "period", "must be above 0, since the effect has an amount");
    if (row.amount) attribute("amount.power", row.amount->power);
    script(row.script);
  }

  void operator()(const Skill& row) const {
    const bool channels = row.channel_time > Millis{0};
    require(!channels || row.channel_period > Millis{0}, "channel_period", "must be above 0 for a channel");
    require(row.aim != Skill::Aim::point || row.shape, "shape", "a skill aimed at a point needs one");

    for (const auto& cost : row.costs) {
      require(rules.resources.contains(cost.resource), "costs", "there is no such resource");
    }
    for (const EffectId id : row.effects) require(rules.effects.contains(id), "effects", "there is no such effect");
    if (row.amount) attribute("amount.power", row.amount->power);
    script(row.script);
  }

  void operator()(const Archetype& row) const {
    for (const SkillId id : row.skills) require(rules.skills.contains(id), "skills", "there is no such skill");
    for (const auto& [skill, clip] : row.dashes) {
      require(static_cast<std::size_t>(clip) < rules.clips.size(), "dashes", "there is no such clip");
    }
  }
};

}  // namespace

void check_rules(const Rules& rules, bool has_hooks) {
  const auto check = [&](const auto& table) {
    for (const auto& row : table) RowCheck{rules, has_hooks, row.key}(row);
  };
  check(rules.attributes);
  check(rules.resources);
  check(rules.effects);
  check(rules.skills);
  check(rules.archetypes);

  const RowCheck damage{rules, has_hooks, "damage"};
  damage.attribute("dodge", rules.damage.dodge);
  damage.attribute("crit", rules.damage.crit);
  damage.attribute("armour", rules.damage.armour);
}

}  // namespace fray
