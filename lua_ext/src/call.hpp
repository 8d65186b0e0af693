// What the host shows to the hook that is running. Between hooks it shows only the rules.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include <fray/combat/hooks.hpp>

#include "errors.hpp"

namespace fray::lua {

struct Call {
  const Rules& rules;

  /// Set for the hook of a stage.
  const Blow* blow = nullptr;
  Facts* facts = nullptr;
  /// Held back until the hook has succeeded.
  std::vector<FollowUp> follow_ups;

  /// Set for `derive`.
  std::span<const double> values;
};

/// The row that an argument names. Raises an error if there is none.
template <class Id, class Row>
Id row_argument(lua_State* lua, int index, const Table<Id, Row>& table, std::string_view noun) {
  const std::string_view key = name_argument(lua, index);
  if (const auto id = table.find(key)) return *id;

  std::vector<std::string_view> keys;
  keys.reserve(table.size());
  for (const Row& row : table) keys.emplace_back(row.key);
  fail(lua, no_such(noun, key, keys));
}

}  // namespace fray::lua
