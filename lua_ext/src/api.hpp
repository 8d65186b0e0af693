// The table `fray`, through which a script reads the scene and gives orders. api/fray.lua describes each function.
#pragma once

#include <lua.hpp>

namespace fray::lua {

/// Replaces the userdata on top of the stack, light or full, which is a Call, with the table.
void make_api(lua_State* lua);

}  // namespace fray::lua
