// Finds where a Lua function assigns to a variable from outside itself, by reading what `lua_dump` writes.
#pragma once

#include <string>
#include <vector>

#include <lua.hpp>

namespace fray::lua {

struct OuterWrite {
  /// From 0, among the function's upvalues.
  unsigned upvalue = 0;
  int line = 0;
};

/// Of the Lua function on top of the stack, and the functions inside it.
std::vector<OuterWrite> outer_writes(lua_State* lua);

}  // namespace fray::lua
