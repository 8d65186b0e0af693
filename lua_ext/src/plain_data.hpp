// A game's own Values, to and from Lua. Both ways count toward the script's budget, and no result or error depends on
// the order of a table. An error names the culprit by its path from `name`, as in `body.items[2]`.
#pragma once

#include <string_view>

#include <lua.hpp>

#include <fray/combat/value.hpp>

namespace fray::lua {

class Sandbox;

/// Pushes a copy. The sandbox is null in a state that is the host's own.
void push_value(lua_State* lua, Sandbox* sandbox, const Value& value, std::string_view name);

/// The result has no fault. An empty table becomes an empty map. Any error begins with `prefix`.
Value read_value(lua_State* lua, Sandbox* sandbox, int index, std::string_view name, std::string_view prefix = {});

/// Lua's `6 / 2` is a float, which would not do for an integer.
Value as_type(Value value, Value::Type type);

}  // namespace fray::lua
