// The part of Lua's own library that scripts may use.
//
// Lua counts no instructions inside a C function, so each one that loops is charged for its work before it starts.
// Without `setmetatable` a script has no finalisers, weak tables or `__close`, all of which would run uncounted.
#pragma once

#include <lua.hpp>

namespace fray::lua {

/// Adds the basic functions, `math`, `string`, `table` and `utf8` to the table of globals on top of the stack.
/// Pops the function above that table, which becomes `math.random`.
void add_standard_library(lua_State* lua);

}  // namespace fray::lua
