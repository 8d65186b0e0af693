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

std::vector<Modifier> read_modifiers(const Field& field, const Loading& loading);

/// A row's `damage` or `heal`. There is a result if either is given, rightly or not.
std::optional<Amount> read_amount(const Record& row, const Loading& loading);

std::optional<ScriptId> read_script(const Field& field, const Loading& loading);

/// A row's `script`, for the stages of the blows that its amount deals.
std::optional<ScriptId> read_stage_script(const Record& row, Loading& loading);

}  // namespace fray::content
