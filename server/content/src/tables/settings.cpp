// game.toml: what holds for the whole game.
#include "loading.hpp"

namespace fray::content {
namespace {

void read_damage(const Field& field, Loading& loading) {
  const Record row{field, {"power", "dodge", "crit", "crit_multiplier", "armour", "armour_constant"}};

  if (row["power"]) {
    loading.power = row["power"].reference(loading.attributes);
  } else if (const auto attack = loading.attributes.find("attack")) {
    loading.power = AttributeId{*attack};
  }
  loading.power_spoilt = !loading.power && (row["power"] || !loading.attributes.complete());

  DamageRules& rules = loading.rules.damage;
  rules.dodge = row["dodge"].reference(loading.attributes);
  rules.crit = row["crit"].reference(loading.attributes);
  rules.armour = row["armour"].reference(loading.attributes);

  // The multiplier counts even without `crit`, since a script may declare a blow critical.
  rules.crit_multiplier = row["crit_multiplier"].fraction({1, 1000}).value_or(rules.crit_multiplier);

  if (row["armour"]) {
    rules.armour_constant = row["armour_constant"].number({0.001, kLargest}).value_or(rules.armour_constant);
  } else {
    row["armour_constant"].forbid("without `armour`");
  }
}

void declare_names(const Field& field, Keys& keys) {
  for (const Field& item : field.list(kMaxItems)) {
    const auto name = item.name();
    if (!name) keys.mark_incomplete();
    if (name && !keys.find(*name)) keys.add(*name);
  }
}

void read_budget(const Field& field, lua::Budget& budget) {
  const Record row{field, {"instructions", "memory_mb"}};

  budget.instructions = row["instructions"].whole(1000, 10'000'000).value_or(budget.instructions);
  if (const auto mebibytes = row["memory_mb"].whole(1, 4096)) budget.memory = std::size_t{*mebibytes} << 20;
}

}  // namespace

void read_settings(const Field& file, Loading& loading) {
  const Record row{file, {"name", "default_scene", "global_cooldown", "factions", "parties", "damage", "scripts"}};

  loading.game.name = row["name"].require().name().value_or("");
  loading.default_scene = row["default_scene"];
  loading.global_cooldown = row["global_cooldown"].time().value_or(loading.global_cooldown);
  declare_names(row["factions"], loading.factions);
  declare_names(row["parties"], loading.parties);
  read_damage(row["damage"], loading);
  read_budget(row["scripts"], loading.game.script_budget);
}

}  // namespace fray::content
