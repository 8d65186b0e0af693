#include "freezer.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "bytecode.hpp"
#include "errors.hpp"
#include "game_state.hpp"
#include "guarded.hpp"

namespace fray::lua {
namespace {

// Places on the stack.
constexpr int kFrozenGuard = 1;
constexpr int kWaiting = 2;
constexpr int kVisited = 3;

int refuse_frozen(lua_State* lua) {
  fail(lua, "a hook cannot change a table that was made while loading: keep what changes in GameState");
}

}  // namespace

Freezer::Freezer(lua_State* lua) : lua_(lua) {
  GameState::push_root(lua);
  seen_.insert(lua_topointer(lua, -1));
  lua_pop(lua, 1);

  lua_pushcfunction(lua, refuse_frozen);
  make_guard(lua);
  lua_newtable(lua);
}

void Freezer::freeze(int place, const std::string& file) {
  lua_rawgeti(lua_, LUA_REGISTRYINDEX, place);
  meet(-1, {.file = file.c_str()});

  while (!routes_.empty()) {
    lua_settop(lua_, kWaiting);
    const bool table = lua_rawgeti(lua_, kWaiting, std::ssize(routes_)) == LUA_TTABLE;
    const Route route = routes_.back();
    routes_.pop_back();

    if (table) {
      visit_table(route);
    } else {
      visit_function(route);
    }
  }
  lua_settop(lua_, kWaiting);
}

std::vector<ScriptError> Freezer::errors() && {
  const auto order = [](const ScriptError& error) { return std::tie(error.file, error.line, error.message); };
  std::ranges::sort(errors_, {}, order);
  errors_.erase(std::ranges::unique(errors_, {}, order).begin(), errors_.end());
  return std::move(errors_);
}

void Freezer::meet(int index, const Route& route) {
  if (!lua_istable(lua_, index) && !lua_isfunction(lua_, index)) return;
  if (!seen_.insert(lua_topointer(lua_, index)).second) return;

  routes_.push_back(route);
  lua_pushvalue(lua_, index);
  lua_rawseti(lua_, kWaiting, std::ssize(routes_));
}

void Freezer::visit_table(const Route& route) {
  if (GameState::holds(lua_, kVisited)) {
    return report(route,
                  "keeps a part of GameState from loading, which a new VM would replace: look it up in the hook");
  }

  for (lua_pushnil(lua_); lua_next(lua_, kVisited) != 0; lua_pop(lua_, 1)) {
    meet(-2, route);
    meet(-1, route);
  }

  // Only libraries and globals have metatables, and these guard them already.
  if (luaL_getmetafield(lua_, kVisited, "__index") == LUA_TNIL) return guard_table(lua_, kVisited, kFrozenGuard);
  meet(-1, {.file = route.file});
}

void Freezer::visit_function(const Route& route) {
  if (lua_iscfunction(lua_, kVisited) != 0) {
    // Of the library's functions, only an iterator has a count as its first upvalue.
    if (lua_getupvalue(lua_, kVisited, 1) != nullptr && lua_isinteger(lua_, -1) != 0) {
      report(route, "keeps an iterator from loading, whose place a new VM would lose: make it in the hook");
    }
    return;
  }

  lua_Debug info;
  lua_pushvalue(lua_, kVisited);
  lua_getinfo(lua_, ">S", &info);

  std::vector<const char*> names;
  while (const char* name = lua_getupvalue(lua_, kVisited, static_cast<int>(names.size()) + 1)) {
    names.push_back(name);
    meet(-1, {info.source + 1, info.linedefined, name});
    lua_pop(lua_, 1);
  }

  for (const auto [upvalue, line] : outer_writes(lua_)) {
    report({info.source + 1, line, names.at(upvalue)},
           "outlives the call that sets it here, and a new VM would lose its value: keep it in GameState");
  }
}

void Freezer::report(const Route& route, const std::string& problem) {
  const std::string subject = route.name ? "the local \"" + std::string{route.name} + '"' : "the script";
  errors_.push_back({.file = route.file, .line = route.line, .message = printable(subject + ' ' + problem)});
}

}  // namespace fray::lua
