// `pairs`, `next` and `table.sort` with the same result in every run. Lua's own go by addresses and the clock.
#pragma once

#include <lua.hpp>

namespace fray::lua {

int ordered_pairs(lua_State* lua);
int ordered_next(lua_State* lua);
int stable_sort(lua_State* lua);

}  // namespace fray::lua
