// How the rules' values look in Lua: rows go by key, entities by number, and nobody and none are nil.
#pragma once

#include <string_view>
#include <vector>

#include <fray/combat/rules.hpp>

#include "errors.hpp"

namespace fray::lua {

inline void push_text(lua_State* lua, std::string_view text) {
  lua_pushlstring(lua, text.data(), text.size());
}

/// For an entity, a party and the like, of which 0 is none.
inline void push_id(lua_State* lua, std::uint64_t id) {
  if (id == 0) {
    lua_pushnil(lua);
  } else {
    lua_pushinteger(lua, static_cast<lua_Integer>(id));
  }
}

/// `id` may be null.
template <class Id, class Row>
void push_key(lua_State* lua, const Id* id, const Table<Id, Row>& table) {
  if (id) {
    push_text(lua, table[*id].key);
  } else {
    lua_pushnil(lua);
  }
}

template <class Id, class Row>
std::vector<std::string_view> keys_of(const Table<Id, Row>& table) {
  std::vector<std::string_view> keys;
  keys.reserve(table.size());
  for (const Row& row : table) keys.emplace_back(row.key);
  return keys;
}

/// Raises an error if there is none.
template <class Id, class Row>
Id row_named(lua_State* lua, std::string_view key, const Table<Id, Row>& table, std::string_view noun) {
  if (const auto id = table.find(key)) return *id;
  fail(lua, no_such(noun, key, keys_of(table)));
}

}  // namespace fray::lua
