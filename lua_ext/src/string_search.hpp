// `string.find`, `match`, `gmatch` and `gsub`, as in Lua's manual, on patterns whose work is counted (pattern.hpp).
#pragma once

#include <lua.hpp>

namespace fray::lua {

int string_find(lua_State* lua);
int string_match(lua_State* lua);
int string_gmatch(lua_State* lua);
int string_gsub(lua_State* lua);

}  // namespace fray::lua
