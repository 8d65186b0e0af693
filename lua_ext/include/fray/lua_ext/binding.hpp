// The `fray` table of a game's scripts, for a program that runs Lua of its own, such as a test of a game.
//
// Its readers, orders and errors are those of docs/lua.md. It brings no sandbox, and no limit on orders.
#pragma once

#include <functional>
#include <string_view>

#include <fray/combat/hooks.hpp>

struct lua_State;

namespace fray::lua {

/// Sets the global `fray`, to which the caller may add functions. The state must be of Lua 5.4 built as C++, and
/// `rules` and `facts` must outlive the last call of any of the table's functions.
///
/// `obey` gets each order as it is given. Its deed has no fault, but its entities may be gone. A std::exception from
/// `obey` becomes a Lua error at the script's line.
void bind(lua_State* lua, const Rules& rules, Facts& facts, std::function<void(const Order&)> obey);

/// Pushes a copy, as a script would see it.
void push_value(lua_State* lua, const Value& value);

/// Raises a Lua error for what is not plain data, with its path from `name`.
Value to_value(lua_State* lua, int index, std::string_view name);

}  // namespace fray::lua
