// The names that a script sees. Reading one that does not exist is an error, and so is changing one that is shared.
#pragma once

#include <lua.hpp>

namespace fray::lua {

/// Makes reading what the table on top of the stack lacks an error, which suggests the nearest name.
void refuse_unknown_members(lua_State* lua, const char* name);

/// Makes the table on top of the stack the read-only library `name` in the table of globals just below it. Pops it.
void add_library(lua_State* lua, const char* name);

/// Makes the table on top of the stack the globals that every script shares. Pops it.
void share_globals(lua_State* lua);

/// Pushes the `_ENV` of one script: the shared globals, and its own, which it may set only while `*loading`.
void push_environment(lua_State* lua, bool* loading);

}  // namespace fray::lua
