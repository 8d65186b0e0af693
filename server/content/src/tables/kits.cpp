// gear.toml and talents.toml
#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "tables/rows.hpp"
#include "tables/tags.hpp"

namespace fray::content {
namespace {

/// A field of a skill that a change can move.
struct Changeable {
  std::string_view name;
  Tweak::Field field;
  /// Whether a skill has anything there to change, and how to say that it has not.
  bool (*has)(const Skill&) = [](const Skill& /*skill*/) { return true; };
  std::string_view what;
};

template <auto Part>
bool some_step_has(const Skill& skill) {
  return std::ranges::any_of(skill.steps, [](const Step& step) { return (step.*Part).has_value(); });
}

template <Amount::Kind kind>
bool has_amount(const Skill& skill) {
  return std::ranges::any_of(skill.steps, [](const Step& step) { return step.amount && step.amount->kind == kind; });
}

bool has_range(const Skill& skill) {
  return skill.aim != Skill::Aim::self || some_step_has<&Step::projectile>(skill);
}

constexpr auto kChangeables = std::to_array<Changeable>({
    {"cooldown", Tweak::Field::cooldown},
    {"global_cooldown", Tweak::Field::global_cooldown,
     [](const Skill& skill) { return skill.global_cooldown > Millis{}; }, "a global cooldown"},
    {"cast_time", Tweak::Field::cast_time},
    {"charges", Tweak::Field::charges},
    {"cost", Tweak::Field::cost, [](const Skill& skill) { return !skill.costs.empty(); }, "a cost"},
    {"range", Tweak::Field::range, has_range, "a range"},
    {"damage", Tweak::Field::damage, has_amount<Amount::Kind::damage>, "`damage`"},
    {"heal", Tweak::Field::heal, has_amount<Amount::Kind::heal>, "a `heal`"},
    {"size", Tweak::Field::size, some_step_has<&Step::shape>, "a shape"},
    {"max_targets", Tweak::Field::max_targets, some_step_has<&Step::shape>, "a shape"},
    {"jumps", Tweak::Field::jumps, some_step_has<&Step::chain>, "a chain"},
    {"effects", Tweak::Field::effect, [](const Skill& skill) { return !skill.steps.empty(); }, "a step"},
});

constexpr auto kChangeableNames = [] {
  std::array<std::string_view, kChangeables.size()> names;
  std::ranges::transform(kChangeables, names.begin(), &Changeable::name);
  return names;
}();

void read_difference(const Field& field, Tweak& tweak) {
  using enum Tweak::Field;

  if (field.is_percentage()) {
    tweak.percent = field.fraction({-1, kLargestPercent}).value_or(0);
  } else if (tweak.field == cooldown || tweak.field == global_cooldown || tweak.field == cast_time) {
    tweak.flat = static_cast<double>(field.time(-kLongest).value_or(Millis{}).count());
  } else {
    tweak.flat = field.fraction({-kLargest, kLargest}).value_or(0);
  }
}

void check_changes_something(const Field& field, const Changeable& changeable, const Tweak& tweak,
                             const Loading& loading) {
  const auto has = [&](SkillId id) {
    const Skill& skill = loading.rules.skills[id];
    return loading.flawed_skills.contains(id) || changeable.has(skill) ||
           std::ranges::any_of(skill.higher_ranks, changeable.has);
  };
  if (tweak.tags.any() || tweak.skills.empty() || std::ranges::any_of(tweak.skills, has)) return;

  field.forbid(fmt::format(R"(for a skill without {}, such as "{}")", changeable.what,
                           loading.rules.skills[tweak.skills[0]].key));
}

Tweak read_picking(const Record& row, Loading& loading) {
  const Field& skill = row["skill"];
  Tweak tweak{.tags = read_picked_tags(row["tags"], loading)};

  if (skill.is(Value::Kind::list)) {
    filled_list(skill);
    tweak.skills = read_list(skill, loading.skills);
  } else if (const auto id = skill.reference(loading.skills)) {
    tweak.skills.push_back(*id);
  }
  if (!skill) filled_list(row["tags"]);
  if (!skill && !row["tags"]) row.error("needs `skill` or `tags`");
  return tweak;
}

void read_change(const Field& item, Loading& loading, std::vector<Tweak>& tweaks) {
  const Record row{item, {"skill", "tags"}, kChangeableNames};
  const Tweak picking = read_picking(row, loading);
  if (std::ranges::none_of(kChangeableNames, [&](std::string_view name) { return static_cast<bool>(row[name]); })) {
    row.error(R"(changes nothing: give it a field such as `cooldown = "-10%"`)");
  }

  for (const Changeable& changeable : kChangeables) {
    const Field& field = row[changeable.name];
    if (!field) continue;

    check_changes_something(field, changeable, picking, loading);
    Tweak tweak = picking;
    tweak.field = changeable.field;
    if (tweak.field != Tweak::Field::effect) {
      read_difference(field, tweaks.emplace_back(tweak));
      continue;
    }
    for (const EffectId effect : read_list(field, loading.effects)) {
      tweaks.emplace_back(tweak).effect = effect;
      loading.applied_effects.insert(effect);
    }
  }
}

Kit read_kit(const Declared& declared, Loading& loading) {
  const Record row{declared.field, {"formerly", "modifiers", "skills", "ranks", "passives", "changes"}};

  Kit kit{.key = declared.field.key(),
          .formerly = declared.formerly,
          .modifiers = read_modifiers(row["modifiers"], loading)};
  const auto skills = read_list(row["skills"], loading.skills);
  kit.skills = read_skill_ranks(row, skills, loading);
  for (const SkillId skill : skills) kit.skills.emplace(skill, 1);

  kit.passives = read_passives(row["passives"], loading);
  for (const Field& item : row["changes"].list(kMaxItems)) read_change(item, loading, kit.tweaks);
  return kit;
}

}  // namespace

void read_kits(const Field& gear, const Field& talents, Loading& loading) {
  for (const Declared& row : declare(gear, loading.gear)) loading.rules.gear.add(read_kit(row, loading));
  for (const Declared& row : declare(talents, loading.talents)) loading.rules.talents.add(read_kit(row, loading));
}

}  // namespace fray::content
