#include "tables/rows.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "tables/ranks.hpp"

namespace fray::content {
namespace {

constexpr std::uint32_t kMaxLayer = 65'535;
constexpr double kFastest = 1000;

std::optional<ScriptId> find_script(const Field& field, const Loading& loading) {
  const auto written = field.name();
  if (!written) return std::nullopt;

  // A script's whole path is too many letters from its name for the usual suggestion.
  std::string name = *written;
  std::ranges::replace(name, '\\', '/');
  if (name.starts_with("scripts/")) name.erase(0, name.find('/') + 1);
  if (name.ends_with(".lua")) name.erase(name.rfind('.'));
  if (loading.scripts.find(*written) || !loading.scripts.find(name)) return field.reference(loading.scripts);

  field.error(fmt::format(R"(there is no script "{}" (did you mean "{}"?))", *written, name));
  return std::nullopt;
}

}  // namespace

std::vector<Field> declare_rows(const Field& file, Keys& keys, std::size_t limit) {
  auto entries = file.sorted_entries();
  if (file.spoilt()) keys.mark_incomplete();
  if (entries.size() > limit) {
    file.error(fmt::format("has more rows than the limit of {}", limit));
    keys.mark_incomplete();
    return {};
  }

  std::vector<Field> rows;
  for (Field& entry : entries) {
    if (entry.is(Value::Kind::table)) {
      if (!keys.find(entry.key())) keys.add(entry.key());
      rows.push_back(std::move(entry));
    } else {
      entry.error("is not a row: a row starts with its key in single brackets, [like_this], and its fields follow");
      keys.mark_incomplete();
    }
  }
  return rows;
}

std::vector<std::string> read_formerly(const Field& field, std::string_view key, Keys& keys) {
  std::vector<std::string> formerly;
  for (const Field& item : field.list(kMaxItems)) {
    const auto name = item.name();
    if (!name) continue;

    if (const auto owner = keys.find(*name)) {
      item.error(fmt::format(R"("{}" already names the {} "{}")", *name, keys.noun(), keys.current()[*owner]));
    } else {
      keys.add_former(*name, keys.find(key).value_or(0));
      formerly.push_back(*name);
    }
  }
  return formerly;
}

std::vector<Declared> declare(const Field& file, Keys& keys) {
  std::vector<Declared> rows;
  for (const Field& field : declare_rows(file, keys)) {
    rows.push_back({field, read_formerly(field.peek("formerly"), field.key(), keys)});
  }
  return rows;
}

Range attribute_range(AttributeId attribute) {
  if (attribute == kMaxHealth) return {0, kLargest};
  if (attribute == kSpeed) return {0, kFastest};
  return {-kLargest, kLargest};
}

std::optional<double> read_attribute_value(const Field& field, std::optional<AttributeId> attribute, Range range) {
  if (!field.is_percentage() || (attribute != kMaxHealth && attribute != kSpeed)) return field.fraction(range);

  field.error(fmt::format("must be {}, not a percentage: for a part of it, give a modifier a `percent`",
                          attribute == kSpeed ? "metres a second" : "points of health"));
  return std::nullopt;
}

std::vector<Modifier> read_modifiers(const Field& field, const Loading& loading) {
  std::vector<Modifier> modifiers;
  for (const Field& item : field.list(kMaxItems)) {
    const Record row{item, {"attribute", "layer", "flat", "percent"}};
    if (!row["flat"] && !row["percent"]) row.error("needs `flat` or `percent`");

    const auto attribute = row["attribute"].require().reference(loading.attributes);
    modifiers.push_back({.attribute = attribute.value_or(kMaxHealth),
                         .layer = row["layer"].whole(0, kMaxLayer).value_or(0),
                         .flat = read_attribute_value(row["flat"], attribute, {-kLargest, kLargest}).value_or(0),
                         .percent = row["percent"].factor({-1, kLargestPercent}).value_or(0)});
  }
  return modifiers;
}

std::vector<Cost> read_costs(const Field& field, const Loading& loading) {
  std::vector<Cost> costs;
  for (const auto& [resource, cost] : by_reference(field, loading.resources)) {
    costs.push_back({resource, cost.number({0, kLargest}).value_or(0)});
  }
  return costs;
}

std::vector<Field> filled_list(const Field& field, std::size_t max_items) {
  if (field.is(Value::Kind::list) && field.value()->items.empty()) field.error("must not be empty");
  return field.list(max_items);
}

bool switched_on(const Field& field) {
  if (!field.spoilt() && field.value() == nullptr) return false;
  if (field.is(Value::Kind::flag) || (field.in_sheet() && field.is(Value::Kind::number))) {
    return field.flag().value_or(true);
  }
  return true;
}

Field options_of(const Field& field) {
  const bool flag = field.is(Value::Kind::flag) || (field.in_sheet() && field.is(Value::Kind::number));
  return flag ? field.holding(nullptr) : field;
}

void at_most_one(const Record& row, std::span<const std::string_view> names) {
  std::string_view first;
  for (const auto name : names) {
    if (row[name].value() == nullptr || row[name].is_false()) continue;

    if (first.empty()) {
      first = name;
    } else {
      row[name].forbid(fmt::format("beside `{}`: give one of the two", first));
    }
  }
}

std::optional<ScriptId> read_script(const Field& field, bool lua::Script::* use, Loading& loading) {
  const auto script = find_script(field, loading);
  if (script) loading.game.scripts[static_cast<std::size_t>(*script)].*use = true;
  return script;
}

Schooling read_school(const Field& field, const Schooling& otherwise, const Loading& loading) {
  if (!field) return otherwise;

  const auto school = field.reference(loading.schools);
  return school ? loading.schoolings.at(*school) : Schooling{.spoilt = true};
}

std::vector<EffectId> read_passives(const Field& field, Loading& loading) {
  const std::size_t problems = loading.problems.count();
  auto passives = read_list(field, loading.effects);

  loading.passive_effects.insert(passives.begin(), passives.end());
  if (field.spoilt() || loading.problems.count() > problems) loading.passives_spoilt = true;
  return passives;
}

std::map<SkillId, std::uint32_t> read_skill_ranks(const Record& row, const std::vector<SkillId>& skills,
                                                  const Loading& loading) {
  const Field& list = row["skills"];
  const bool list_sound =
      !list || (list.value() != nullptr && skills.size() >= std::max<std::size_t>(1, list.value()->items.size()));

  std::map<SkillId, std::uint32_t> ranks;
  for (const auto& [id, field] : by_reference(row["ranks"], loading.skills)) {
    const Skill& skill = loading.rules.skills[id];
    const std::uint32_t rank = field.whole(1, kMaxRanks).value_or(1);
    if (list_sound && std::ranges::count(skills, id) == 0) {
      field.forbid("for a skill that is not in `skills`");
    } else if (!loading.flawed_skills.contains(id)) {
      check_rank(field, rank, skill.key, skill.higher_ranks.size() + 1);
    }
    if (rank > 1) ranks[id] = rank;
  }
  return ranks;
}

}  // namespace fray::content
