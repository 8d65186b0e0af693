#include "environment.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "errors.hpp"
#include "sandbox.hpp"

namespace fray::lua {
namespace {

constexpr const char* kGlobalsKey = "fray.globals";

/// The parts of standard Lua that scripts do without, so that using one is not taken for a slip of the finger.
constexpr auto kWithheld = std::to_array<std::string_view>({
    "_G",       "collectgarbage",  "coroutine",   "debug",       "dofile",          "getmetatable",  "io",     "load",
    "loadfile", "math.randomseed", "os",          "package",     "print",           "rawequal",      "rawget", "rawlen",
    "rawset",   "setmetatable",    "string.dump", "string.pack", "string.packsize", "string.unpack", "warn",
});

void refuse_if_withheld(lua_State* lua, const std::string& name) {
  if (std::ranges::find(kWithheld, name) != kWithheld.end()) fail(lua, name + " is not available to scripts");
}

/// Sorted, since the order of a table differs from run to run and the first of two near names is suggested.
std::vector<std::string_view> sorted_keys(lua_State* lua, int table) {
  std::vector<std::string_view> keys;
  for (lua_pushnil(lua); lua_next(lua, table) != 0; lua_pop(lua, 1)) keys.push_back(text_at(lua, -2));
  std::ranges::sort(keys);
  return keys;
}

int unknown_member(lua_State* lua) {
  const std::string library{text_at(lua, lua_upvalueindex(1))};
  const std::string_view name = text_at(lua, 2);

  refuse_if_withheld(lua, library + '.' + std::string(name));
  fail(lua, no_such(library + " function", name, sorted_keys(lua, 1)));
}

int refuse_member(lua_State* lua) {
  fail(lua, "the library " + std::string(text_at(lua, lua_upvalueindex(1))) + " cannot be changed");
}

int unknown_global(lua_State* lua) {
  const std::string name{text_at(lua, 2)};
  refuse_if_withheld(lua, name);

  auto known = sorted_keys(lua, 1);
  lua_Debug caller;
  if (lua_getstack(lua, 1, &caller) != 0) {
    for (int n = 1; const char* local = lua_getlocal(lua, &caller, n); ++n) {
      known.emplace_back(local);
      lua_pop(lua, 1);
    }
  }
  fail(lua, no_such("variable", name, known));
}

int set_global(lua_State* lua) {
  if (text_at(lua, 2) == "GameState")
    fail(lua, "GameState cannot be replaced: set its keys, as in `GameState.kills = 0`");
  if (!host_of<bool>(lua)) {
    fail(lua, "a hook cannot set the global \"" + std::string(text_at(lua, 2)) +
                  "\": declare it `local` in the hook, or keep it in GameState");
  }
  lua_rawset(lua, lua_upvalueindex(2));
  return 0;
}

/// Pops a value, and has the table below it look there for what it lacks.
void fall_back(lua_State* lua) {
  lua_createtable(lua, 0, 1);
  lua_insert(lua, -2);
  lua_setfield(lua, -2, "__index");
  lua_setmetatable(lua, -2);
}

/// Replaces a table and a function with a table that stays empty: reads go to the first, and all writes to the second.
void guard(lua_State* lua) {
  lua_createtable(lua, 0, 2);
  lua_insert(lua, -3);
  lua_setfield(lua, -3, "__newindex");
  lua_setfield(lua, -2, "__index");

  lua_newtable(lua);
  lua_insert(lua, -2);
  lua_setmetatable(lua, -2);
}

}  // namespace

void refuse_unknown_members(lua_State* lua, const char* name) {
  lua_pushstring(lua, name);
  lua_pushcclosure(lua, unknown_member, 1);
  fall_back(lua);
}

void add_library(lua_State* lua, const char* name) {
  refuse_unknown_members(lua, name);

  lua_pushstring(lua, name);
  lua_pushcclosure(lua, refuse_member, 1);
  guard(lua);
  lua_setfield(lua, -2, name);
}

void share_globals(lua_State* lua) {
  lua_pushcfunction(lua, unknown_global);
  fall_back(lua);
  lua_setfield(lua, LUA_REGISTRYINDEX, kGlobalsKey);
}

void push_environment(lua_State* lua, bool* loading) {
  lua_newtable(lua);
  lua_getfield(lua, LUA_REGISTRYINDEX, kGlobalsKey);
  fall_back(lua);

  lua_pushlightuserdata(lua, loading);
  lua_pushvalue(lua, -2);
  lua_pushcclosure(lua, set_global, 2);
  guard(lua);
}

}  // namespace fray::lua
