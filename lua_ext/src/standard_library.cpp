#include "standard_library.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "environment.hpp"
#include "errors.hpp"
#include "ordering.hpp"
#include "sandbox.hpp"
#include "string_search.hpp"

namespace fray::lua {
namespace {

constexpr double kBytesPerInstruction = 8;

/// Unwinding the C++ stack takes microseconds.
constexpr double kCaughtErrorCost = 200;

/// The steps that a function will take for the arguments on the stack. It is left to refuse bad ones itself.
using Cost = double (*)(lua_State*);

double length(lua_State* lua) {
  return lua_istable(lua, 1) ? static_cast<double>(luaL_len(lua, 1)) : 0;
}

/// The count of positions between two arguments, which default to the ends of the list.
double range_cost(lua_State* lua, int first_argument, int last_argument) {
  const lua_Integer first = luaL_optinteger(lua, first_argument, 1);
  const lua_Integer last = luaL_optinteger(lua, last_argument, lua_istable(lua, 1) ? luaL_len(lua, 1) : 0);
  // Subtracted as integers: near 2^63, doubles would lose a difference of a thousand.
  return last < first ? 0 : static_cast<double>(static_cast<lua_Unsigned>(last) - static_cast<lua_Unsigned>(first)) + 1;
}

double shift_cost(lua_State* lua) {
  const lua_Integer position = luaL_optinteger(lua, 2, 0);
  return position < 1 ? 0 : std::max(0.0, length(lua) - static_cast<double>(position));
}

double no_cost(lua_State* /*lua*/) {
  return 0;
}

double insert_cost(lua_State* lua) {
  return lua_gettop(lua) == 3 ? shift_cost(lua) : 0;
}

double concat_cost(lua_State* lua) {
  return range_cost(lua, 3, 4);
}

double copy_cost(lua_State* lua) {
  return range_cost(lua, 2, 3);
}

double repeat_cost(lua_State* lua) {
  return std::max(0.0, static_cast<double>(luaL_checkinteger(lua, 2)));
}

/// What it costs to read or make the top `count` values.
double values_cost(lua_State* lua, int count) {
  double bytes = 0;
  for (int index = -count; index < 0; ++index) {
    if (lua_type(lua, index) == LUA_TSTRING) bytes += static_cast<double>(lua_rawlen(lua, index));
  }
  return count + (bytes / kBytesPerInstruction);
}

/// Runs Lua's function in this one's frame, so that its errors name the script's line.
template <Cost cost>
int metered(lua_State* lua) {
  Sandbox& sandbox = Sandbox::of(lua);
  sandbox.charge(values_cost(lua, lua_gettop(lua)) + cost(lua));

  const int results = lua_tocfunction(lua, lua_upvalueindex(1))(lua);
  sandbox.charge(values_cost(lua, results));
  return results;
}

/// Replaces what Lua would show by its address with the name of its type.
void hide_addresses(lua_State* lua, int first) {
  for (int index = first; index <= lua_gettop(lua); ++index) {
    if (lua_type(lua, index) <= LUA_TSTRING) continue;
    lua_pushstring(lua, luaL_typename(lua, index));
    lua_replace(lua, index);
  }
}

int to_string(lua_State* lua) {
  hide_addresses(lua, 1);
  return metered<no_cost>(lua);
}

int format(lua_State* lua) {
  const std::string_view form = name_argument(lua, 1);
  for (std::size_t at = form.find('%'); at < form.size(); at = form.find('%', at + 1)) {
    at = form.find_first_not_of("-+ #0123456789.", at + 1);
    if (at >= form.size()) break;
    if (form[at] == 'p') fail(lua, "string.format has no `%p`, since an address differs from run to run");
  }

  hide_addresses(lua, 2);
  return metered<no_cost>(lua);
}

/// Leaves `true` and the results, or `false` and the error, above the first `kept` values.
bool attempt(lua_State* lua, int kept) {
  Sandbox& sandbox = Sandbox::of(lua);
  const bool done = sandbox.try_call(lua_gettop(lua) - kept - 1);
  if (!done) sandbox.charge(kCaughtErrorCost);

  luaL_checkstack(lua, 2, nullptr);
  lua_pushboolean(lua, done ? 1 : 0);
  lua_insert(lua, kept + 1);
  return done;
}

int pcall(lua_State* lua) {
  luaL_checkany(lua, 1);
  attempt(lua, 0);
  return lua_gettop(lua);
}

/// The handler runs after the stack has unwound, as ordinary counted code.
int xpcall(lua_State* lua) {
  luaL_checktype(lua, 2, LUA_TFUNCTION);
  lua_pushvalue(lua, 2);
  lua_remove(lua, 2);
  lua_insert(lua, 1);

  if (!attempt(lua, 1)) {
    lua_pushvalue(lua, 1);
    lua_insert(lua, -2);
    lua_call(lua, 1, 1);
  }
  return lua_gettop(lua) - 1;
}

/// Copies members from the table on top of the stack to the one below it, each inside `wrapper` if there is one.
void keep(lua_State* lua, std::initializer_list<const char*> names, lua_CFunction wrapper = nullptr) {
  for (const char* name : names) {
    lua_getfield(lua, -1, name);
    if (wrapper) lua_pushcclosure(lua, wrapper, 1);
    lua_setfield(lua, -3, name);
  }
}

/// Adds a function of our own to the table on top of the stack.
void add_own(lua_State* lua, const char* name, lua_CFunction function) {
  lua_pushcfunction(lua, function);
  lua_setfield(lua, -2, name);
}

void push_whole(lua_State* lua, lua_CFunction open) {
  lua_pushcfunction(lua, open);
  lua_call(lua, 0, 1);
}

void add_math(lua_State* lua) {
  lua_newtable(lua);
  lua_insert(lua, -2);
  lua_setfield(lua, -2, "random");

  push_whole(lua, luaopen_math);
  keep(lua, {"abs", "acos", "asin", "atan", "ceil", "cos", "deg", "exp", "floor", "fmod", "log", "modf"});
  keep(lua, {"rad", "sin", "sqrt", "tan", "tointeger", "type", "ult"});
  keep(lua, {"huge", "maxinteger", "mininteger", "pi"});
  keep(lua, {"max", "min"}, metered<no_cost>);
  lua_pop(lua, 1);
  add_library(lua, "math");
}

void add_basics(lua_State* lua) {
  push_whole(lua, luaopen_base);
  keep(lua, {"_VERSION", "assert", "error", "ipairs", "select", "type"});
  keep(lua, {"tonumber"}, metered<no_cost>);
  keep(lua, {"tostring"}, to_string);
  lua_pop(lua, 1);

  add_own(lua, "next", ordered_next);
  add_own(lua, "pairs", ordered_pairs);
  add_own(lua, "pcall", pcall);
  add_own(lua, "xpcall", xpcall);
}

void add_string(lua_State* lua) {
  lua_newtable(lua);
  push_whole(lua, luaopen_string);
  keep(lua, {"byte", "char", "len", "lower", "reverse", "sub", "upper"}, metered<no_cost>);
  keep(lua, {"format"}, format);
  keep(lua, {"rep"}, metered<repeat_cost>);
  lua_pop(lua, 1);
  add_own(lua, "find", string_find);
  add_own(lua, "gmatch", string_gmatch);
  add_own(lua, "gsub", string_gsub);
  add_own(lua, "match", string_match);
  add_library(lua, "string");

  // A method call on a string would otherwise reach the whole library.
  lua_pushliteral(lua, "");
  lua_getmetatable(lua, -1);
  lua_getfield(lua, -3, "string");
  lua_setfield(lua, -2, "__index");
  lua_pop(lua, 2);
}

void add_table(lua_State* lua) {
  lua_newtable(lua);
  push_whole(lua, luaopen_table);
  keep(lua, {"concat"}, metered<concat_cost>);
  keep(lua, {"insert"}, metered<insert_cost>);
  keep(lua, {"move", "unpack"}, metered<copy_cost>);
  keep(lua, {"pack"}, metered<no_cost>);
  keep(lua, {"remove"}, metered<shift_cost>);
  lua_pop(lua, 1);
  add_own(lua, "sort", stable_sort);
  add_library(lua, "table");
}

/// The iterator that Lua gives may pass over a whole string in one call.
int utf8_codes(lua_State* lua) {
  const int results = metered<no_cost>(lua);
  lua_pushvalue(lua, -results);
  lua_pushcclosure(lua, metered<no_cost>, 1);
  lua_replace(lua, -results - 1);
  return results;
}

void add_utf8(lua_State* lua) {
  lua_newtable(lua);
  push_whole(lua, luaopen_utf8);
  keep(lua, {"charpattern"});
  keep(lua, {"char", "codepoint", "len", "offset"}, metered<no_cost>);
  keep(lua, {"codes"}, utf8_codes);
  lua_pop(lua, 1);
  add_library(lua, "utf8");
}

}  // namespace

void add_standard_library(lua_State* lua) {
  add_math(lua);
  add_basics(lua);
  add_string(lua);
  add_table(lua);
  add_utf8(lua);
}

}  // namespace fray::lua
