// What the tables have in common: rows with permanent keys, and the fields that several of them have.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "loading.hpp"

namespace fray::content {

inline constexpr std::size_t kMaxRows = 65'535;
/// For a table whose every row costs each entity, or the shard, memory.
inline constexpr std::size_t kMaxCostlyRows = 1024;

/// Enters the keys of a file's rows, after any that `keys` has already, and returns the rows. Both go by key,
/// so the order of the file changes no id.
std::vector<Field> declare_rows(const Field& file, Keys& keys, std::size_t limit = kMaxRows);

/// The former keys of the row `key`, which then lead to it too.
std::vector<std::string> read_formerly(const Field& field, std::string_view key, Keys& keys);

/// The members of a table such as `{ mana = 10 }`, by the row that each key names.
template <class Id>
std::map<Id, Field> by_reference(const Field& table, const Names<Id>& names) {
  std::map<Id, Field> result;
  for (const Field& entry : table.entries()) {
    const auto id = entry.key_reference(names);
    if (id && !result.emplace(*id, entry).second) entry.error("names the same " + names.noun() + " as another key");
  }
  return result;
}

/// What an attribute's value can be, whatever its row says.
Range attribute_range(AttributeId attribute);
/// A value of the attribute, or a difference to it. It may be a percentage unless the attribute is a built-in one.
std::optional<double> read_attribute_value(const Field& field, std::optional<AttributeId> attribute, Range range);

std::vector<Modifier> read_modifiers(const Field& field, const Loading& loading);

std::vector<Cost> read_costs(const Field& field, const Loading& loading);

/// The rows that a list names, each once.
template <class Id>
std::vector<Id> read_list(const Field& field, const Names<Id>& names) {
  std::vector<Id> ids;
  std::set<Id> seen;
  for (const Field& item : field.list(kMaxItems)) {
    const auto id = item.reference(names);
    if (!id) continue;

    if (seen.insert(*id).second) {
      ids.push_back(*id);
    } else {
      item.error('"' + std::string{names.current()[static_cast<std::size_t>(*id)]} + "\" is in the list already");
    }
  }
  return ids;
}

/// The items of a list that would mean nothing without any.
std::vector<Field> filled_list(const Field& field, std::size_t max_items = kMaxItems);

/// Whether a field that is `true`, `false` or a table of options is on.
bool switched_on(const Field& field);
/// That table, which is absent if the field is a flag.
Field options_of(const Field& field);

/// Reports any of these fields but the first that is given.
void at_most_one(const Record& row, std::span<const std::string_view> names);

/// `use` is noted on the script, so that its hooks are checked for it.
std::optional<ScriptId> read_script(const Field& field, bool lua::Script::* use, Loading& loading);

/// The school that a field names, or else `otherwise`.
Schooling read_school(const Field& field, const Schooling& otherwise, const Loading& loading);

/// A row's `passives`.
std::vector<EffectId> read_passives(const Field& field, Loading& loading);

/// The `ranks` of a row, for the `skills` that it lists.
std::map<SkillId, std::uint32_t> read_skill_ranks(const Record& row, const std::vector<SkillId>& skills,
                                                  const Loading& loading);

}  // namespace fray::content
