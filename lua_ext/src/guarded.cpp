#include "guarded.hpp"

#include <algorithm>

#include "errors.hpp"

namespace fray::lua {
namespace {

/// Its address is the one key of a guarded table.
constexpr char kContentsKey = 0;

/// A position that is followed by nil. Of several, Lua's own choice goes by the table's layout.
lua_Integer border_of(lua_State* lua, int table) {
  const auto has = [&](lua_Integer position) {
    const bool found = lua_rawgeti(lua, table, position) != LUA_TNIL;
    lua_pop(lua, 1);
    return found;
  };

  lua_Integer present = 0;
  lua_Integer absent = 1;
  for (; absent <= LUA_MAXINTEGER / 2 && has(absent); absent *= 2) present = absent;

  while (absent - present > 1) {
    const lua_Integer middle = present + ((absent - present) / 2);
    (has(middle) ? present : absent) = middle;
  }
  return present;
}

int read_guarded(lua_State* lua) {
  push_contents(lua, 1);
  lua_pushvalue(lua, 2);
  lua_rawget(lua, -2);
  return 1;
}

int measure_guarded(lua_State* lua) {
  push_contents(lua, 1);
  lua_pushinteger(lua, border_of(lua, lua_gettop(lua)));
  return 1;
}

}  // namespace

void make_guard(lua_State* lua) {
  lua_createtable(lua, 0, 3);
  lua_insert(lua, -2);
  lua_setfield(lua, -2, "__newindex");
  lua_pushcfunction(lua, read_guarded);
  lua_setfield(lua, -2, "__index");
  lua_pushcfunction(lua, measure_guarded);
  lua_setfield(lua, -2, "__len");
}

void guard_table(lua_State* lua, int table, int metatable) {
  lua_Integer count = 0;
  for (lua_pushnil(lua); lua_next(lua, table) != 0; lua_pop(lua, 1)) ++count;
  const lua_Integer listed = std::min(count, border_of(lua, table));

  lua_createtable(lua, static_cast<int>(listed), static_cast<int>(count - listed));
  for (lua_pushnil(lua); lua_next(lua, table) != 0;) {
    lua_pushvalue(lua, -2);
    lua_insert(lua, -2);
    lua_rawset(lua, -4);

    lua_pushvalue(lua, -1);
    lua_pushnil(lua);
    lua_rawset(lua, table);
  }
  set_contents(lua, table);

  lua_pushvalue(lua, metatable);
  lua_setmetatable(lua, table);
}

void set_contents(lua_State* lua, int table) {
  lua_rawsetp(lua, table, &kContentsKey);
}

void push_contents(lua_State* lua, int table) {
  const int type = lua_rawgetp(lua, table, &kContentsKey);
  if (type == LUA_TTABLE) return;
  if (type != LUA_TNIL) fail(lua, "`derive` cannot use GameState, since an attribute follows only its primaries");

  lua_pop(lua, 1);
  lua_pushvalue(lua, table);
}

}  // namespace fray::lua
