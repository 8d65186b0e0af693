// The functions through which a hook reads the scene and asks for follow-ups. api/fray.lua describes each.
#pragma once

#include <lua.hpp>

#include "call.hpp"

namespace fray::lua {

/// Pushes the table `fray`.
void push_api(lua_State* lua, Call& call);

/// Pushes a `math.random` that draws from the scene's seed.
void push_random(lua_State* lua, Call& call);

}  // namespace fray::lua
