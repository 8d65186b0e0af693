// Tables whose every change the host sees: those of GameState, and those that are frozen.
//
// Lua reports only a write to a key that a table lacks. So a guarded table stays empty, and keeps its contents in
// another that no script can reach. Its length depends on those contents alone, and not on how they came to be.
#pragma once

#include <lua.hpp>

namespace fray::lua {

/// Replaces the function on top of the stack with a metatable that sends it every write.
void make_guard(lua_State* lua);

/// Guards a plain table in place, so that whatever refers to it still does. Both indexes are absolute.
void guard_table(lua_State* lua, int table, int metatable);

/// Pops the contents of a guarded table. With `false`, any use of the table is the error of a `derive` that tries it.
void set_contents(lua_State* lua, int table);

/// Pushes the table that raw access must use: the contents of a guarded table, or else the table itself.
void push_contents(lua_State* lua, int table);

}  // namespace fray::lua
