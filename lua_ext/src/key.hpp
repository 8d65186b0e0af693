// A table's key, in the one order that scripts and saved states use: numbers, strings by their bytes, false, true.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <lua.hpp>

namespace fray::lua {

struct Key {
  enum class Kind : std::uint8_t { number, text, boolean };

  /// None for a table or a function, which only its address could order. A text lasts as long as Lua's string.
  static std::optional<Key> at(lua_State* lua, int index);

  static Key position(lua_Integer position) { return {.number = static_cast<long double>(position), .whole = true}; }

  void push(lua_State* lua) const;

  /// As a step of a path: `.name`, `["two words"]` or `[3]`.
  std::string step() const;

  std::partial_ordering operator<=>(const Key&) const = default;

  Kind kind = Kind::number;
  /// Wide enough for any integer and any float.
  long double number = 0;
  std::string_view text;
  bool whole = false;
};

}  // namespace fray::lua
