// game.toml: what holds for the whole game. And schools.toml, whose rows override its damage rules.
#include <algorithm>
#include <array>

#include "tables/animations.hpp"
#include "tables/rows.hpp"
#include "tables/tags.hpp"

namespace fray::content {
namespace {

constexpr Millis kLongestQueue{10'000};
/// Also catches a bare 5 or 60 that was meant as seconds.
constexpr Millis kShortestHeapWait{100};

constexpr auto kDamageFields = std::to_array<std::string_view>(
    {"power", "bonus", "miss", "dodge", "accuracy", "crit", "crit_multiplier", "crit_bonus", "armour", "penetration",
     "armour_form", "armour_constant", "armour_cap", "resistance", "resistance_cap", "damage_taken", "healing_taken",
     "script"});

/// Keeps what is there if the field is absent, and drops it for `false`.
void override_attribute(const Field& field, const Loading& loading, std::optional<AttributeId>& attribute) {
  if (!field) return;

  // A wrong name stands in as some attribute, so that the fields which need one are not blamed.
  attribute = field.is_false() ? std::nullopt : std::optional{field.reference(loading.attributes).value_or(kMaxHealth)};
}

void read_mitigation(const Record& row, const Loading& loading, DamageRules& rules) {
  override_attribute(row["armour"], loading, rules.armour);
  override_attribute(row["penetration"], loading, rules.penetration);
  override_attribute(row["resistance"], loading, rules.resistance);
  override_attribute(row["damage_taken"], loading, rules.damage_taken);
  override_attribute(row["healing_taken"], loading, rules.healing_taken);

  rules.armour_form = row["armour_form"].word<DamageRules::ArmourForm>({"ratio", "flat"}).value_or(rules.armour_form);
  rules.armour_constant = row["armour_constant"].number({0.001, kLargest}).value_or(rules.armour_constant);
  rules.armour_cap = row["armour_cap"].fraction(kPart).value_or(rules.armour_cap);
  rules.resistance_cap = row["resistance_cap"].fraction(kPart).value_or(rules.resistance_cap);
}

/// `rules` and `schooling` come with what is inherited.
void read_damage(const Record& row, Loading& loading, DamageRules& rules, Schooling& schooling) {
  if (row["power"]) {
    schooling.power = row["power"].reference(loading.attributes);
    schooling.spoilt = !schooling.power;
  }
  override_attribute(row["bonus"], loading, rules.bonus);

  rules.miss = row["miss"].fraction(kPart).value_or(rules.miss);
  override_attribute(row["dodge"], loading, rules.dodge);
  override_attribute(row["accuracy"], loading, rules.accuracy);

  // The multiplier counts even without `crit`, since a script may declare a blow critical.
  override_attribute(row["crit"], loading, rules.crit);
  rules.crit_multiplier = row["crit_multiplier"].factor({1, 1000}).value_or(rules.crit_multiplier);
  override_attribute(row["crit_bonus"], loading, rules.crit_bonus);

  read_mitigation(row, loading, rules);
  if (const Field& script = row["script"]) {
    rules.script = script.is_false() ? std::nullopt : read_script(script, &lua::Script::stages, loading);
  }
}

/// Reports the fields that tune armour, unless some of the rules that they reach have any.
void check_armour(const Record& row, const DamageRules& rules, bool inherited) {
  if (!rules.armour && !inherited) {
    for (const auto* name : {"penetration", "armour_form", "armour_constant", "armour_cap"}) {
      if (!row[name].is_false()) row[name].forbid("without `armour`");
    }
  } else if (rules.armour_form == DamageRules::ArmourForm::flat && !inherited) {
    row["armour_constant"].forbid(R"(with armour_form = "flat")");
  }
}

void read_game_damage(const Field& field, Loading& loading) {
  const Record row{field, {}, kDamageFields};

  const auto attack = loading.attributes.find("attack");
  if (attack) loading.no_school.power = AttributeId{*attack};
  loading.no_school.spoilt = !loading.attributes.complete();
  read_damage(row, loading, loading.rules.damage, loading.no_school);

  loading.last_checks.emplace_back([row, &loading] {
    const auto differs = [&](const School& school) {
      const DamageRules& own = loading.rules.damage;
      return school.damage.armour && (!own.armour || school.damage.armour_form != own.armour_form);
    };
    check_armour(row, loading.rules.damage,
                 !loading.schools.complete() || std::ranges::any_of(loading.rules.schools, differs));
  });
}

void read_threat(const Field& field, const Loading& loading, ThreatRules& threat) {
  const Record row{field, {"melee", "ranged", "melee_range", "heal", "bonus"}};

  threat.melee = row["melee"].factor({1, kLargestPercent}).value_or(threat.melee);
  threat.ranged = row["ranged"].factor({1, kLargestPercent}).value_or(threat.ranged);
  threat.melee_range = row["melee_range"].number(kDistance).value_or(threat.melee_range);
  threat.heal = row["heal"].factor(kFactor).value_or(threat.heal);
  threat.bonus = row["bonus"].reference(loading.attributes);
}

void read_jumping(const Field& field, Jumping& jumping) {
  const Record row{field, {"gravity", "knock_over_ledges", "safe_fall", "fall_damage"}};

  jumping.gravity = row["gravity"].number({1, 1000}).value_or(jumping.gravity);
  jumping.knock_over_ledges = row["knock_over_ledges"].flag().value_or(jumping.knock_over_ledges);
  jumping.fall_damage = row["fall_damage"].fraction(kPart).value_or(jumping.fall_damage);
  if (row["fall_damage"]) {
    jumping.safe_fall = row["safe_fall"].number(kDistance).value_or(jumping.safe_fall);
  } else {
    row["safe_fall"].forbid("without `fall_damage`");
  }
}

void declare_names(const Field& field, Keys& keys) {
  if (field.spoilt()) keys.mark_incomplete();
  for (const Field& item : field.list(kMaxItems)) {
    const auto name = item.name();
    if (!name) keys.mark_incomplete();
    if (name && !keys.find(*name)) keys.add(*name);
  }
}

void read_heap(const Field& field, lua::HeapSettings& heap) {
  const Record row{field,
                   {"sample_every", "min_free_mb", "warn_fragmentation", "defragment_fragmentation", "small_block_kb",
                    "defragment_waste", "pause"}};

  heap.sample_every = row["sample_every"].time(kShortestHeapWait).value_or(heap.sample_every);
  heap.pause = row["pause"].time(kShortestHeapWait).value_or(heap.pause);
  heap.warn_fragmentation = row["warn_fragmentation"].fraction(kPart).value_or(heap.warn_fragmentation);
  heap.defragment_fragmentation =
      row["defragment_fragmentation"].fraction(kPart).value_or(heap.defragment_fragmentation);
  heap.defragment_waste = row["defragment_waste"].fraction(kPart).value_or(heap.defragment_waste);
  if (const auto mebibytes = row["min_free_mb"].whole(0, 65'536)) heap.min_free = std::size_t{*mebibytes} << 20;
  if (const auto kibibytes = row["small_block_kb"].whole(0, 1024)) heap.small_block = std::size_t{*kibibytes} << 10;
}

void read_budget(const Field& field, lua::Budget& budget) {
  const Record row{field, {"instructions", "memory_mb", "heap"}};

  budget.instructions = row["instructions"].whole(1000, 10'000'000).value_or(budget.instructions);
  if (const auto mebibytes = row["memory_mb"].whole(1, 4096)) budget.memory = std::size_t{*mebibytes} << 20;
  read_heap(row["heap"], budget.heap);
}

}  // namespace

void read_settings(const Field& file, Loading& loading) {
  const Record row{
      file,
      {"name", "default_scene", "global_cooldown", "haste", "input_queue", "friendly_fire", "tags", "factions",
       "parties", "stances", "damage", "threat", "jumping", "animation", "scripts", "logic", "data_version"}};
  Rules& rules = loading.rules;

  loading.game.name = row["name"].require().name().value_or("");
  loading.default_scene = row["default_scene"];
  loading.global_cooldown = row["global_cooldown"].time().value_or(loading.global_cooldown);
  rules.haste = row["haste"].reference(loading.attributes);
  rules.input_queue = row["input_queue"].time({}, kLongestQueue).value_or(rules.input_queue);
  rules.friendly_fire = row["friendly_fire"].fraction(kPart).value_or(rules.friendly_fire);

  declare_tags(row["tags"], loading);
  declare_names(row["factions"], loading.factions);
  declare_names(row["parties"], loading.parties);
  loading.stances = row["stances"];

  read_game_damage(row["damage"], loading);
  read_threat(row["threat"], loading, rules.threat);
  read_archives(row["animation"], loading);
  read_jumping(row["jumping"], rules.jumping);
  read_budget(row["scripts"], loading.game.script_budget);
  read_script(row["logic"], &lua::Script::logic, loading);
  rules.data_version = row["data_version"].whole(1, 1'000'000).value_or(rules.data_version);
}

void read_schools(const Field& file, Loading& loading) {
  for (const auto& [field, formerly] : declare(file, loading.schools)) {
    const Record row{field, {"formerly", "spell"}, kDamageFields};

    School school{.key = field.key(), .formerly = formerly, .damage = loading.rules.damage};
    school.tag = declare_school_tag(field, formerly, loading);
    Schooling schooling = loading.no_school;
    read_damage(row, loading, school.damage, schooling);
    check_armour(row, school.damage, false);

    schooling.school = loading.rules.schools.add(std::move(school));
    loading.schoolings[*schooling.school] = schooling;
    if (row["spell"].flag().value_or(false)) loading.spell_schools.insert(*schooling.school);
  }
  if (!loading.schools.complete()) loading.tags.mark_incomplete();
}

}  // namespace fray::content
