// What hooks are passed. Each is made once and reads the running call, so a call makes no garbage.
#pragma once

#include <lua.hpp>

#include "call.hpp"

namespace fray::lua {

/// Pushes the read-only `blow` that the hooks of the stages take.
void push_blow(lua_State* lua, Call& call);

/// Pushes the read-only `primary` that `derive` takes.
void push_primary(lua_State* lua, Call& call);

}  // namespace fray::lua
