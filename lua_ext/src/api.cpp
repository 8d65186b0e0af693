#include "api.hpp"

#include <exception>
#include <new>
#include <string_view>
#include <utility>

#include <fray/lua_ext/binding.hpp>

#include "environment.hpp"
#include "orders.hpp"
#include "readers.hpp"
#include "sandbox.hpp"

namespace fray::lua {
namespace {

// What Lua calls. The upvalues are the Call, and a position in the list of readers or orders.

std::size_t own_position(lua_State* lua) {
  return static_cast<std::size_t>(lua_tointeger(lua, lua_upvalueindex(2)));
}

int read(lua_State* lua) {
  const ReaderFunction& reader = reader_functions()[own_position(lua)];
  Parameters in{lua, host_of<Call>(lua), reader.name};
  const int results = reader.read(in);
  in.finish();
  return results;
}

/// `fray.attribute` is in nearly every formula. Whatever is not a plain, sound call takes the way of the other readers.
int read_attribute(lua_State* lua) {
  const Call& call = host_of<Call>(lua);
  const auto id = lua_gettop(lua) == 2 ? call.attributes.find(lua, 2) : std::nullopt;
  const lua_Integer entity = lua_isinteger(lua, 1) != 0 ? lua_tointeger(lua, 1) : 0;
  if (!id || !call.facts || entity < 1 || entity >= kMaxAmount) return read(lua);

  const auto value = call.facts->attribute(EntityId{static_cast<std::uint64_t>(entity)}, static_cast<AttributeId>(*id));
  if (!value) return read(lua);
  lua_pushnumber(lua, *value);
  return 1;
}

int give_order(lua_State* lua) {
  const Call& call = host_of<Call>(lua);
  const OrderFunction& function = order_functions()[own_position(lua)];
  Parameters in{lua, call, function.name};
  in.facts();  // Without a scene there is nobody to obey.

  const Order order = function.read(in);
  in.finish();
  if (const std::string_view fault = fault_of(order.deed, call.rules); !fault.empty()) in.refuse(fault);

  try {
    call.obey(order);
  } catch (const std::exception& refusal) {
    in.refuse(refusal.what());
  }
  return 0;
}

/// It is `math.random` too, so it takes its arguments and words its errors as Lua's does.
int draw(lua_State* lua) {
  Facts& facts = Parameters{lua, host_of<Call>(lua), "random"}.facts();
  const int count = lua_gettop(lua);
  if (count == 0) {
    lua_pushnumber(lua, facts.random());
    return 1;
  }

  luaL_argcheck(lua, count <= 2, 3, "no value expected");
  const lua_Integer low = count == 2 ? luaL_checkinteger(lua, 1) : 1;
  const lua_Integer high = luaL_checkinteger(lua, count);
  luaL_argcheck(lua, low <= high, count, "interval is empty");
  const lua_Unsigned width = static_cast<lua_Unsigned>(high) - static_cast<lua_Unsigned>(low);
  luaL_argcheck(lua, width < static_cast<lua_Unsigned>(kMaxAmount), count, "interval is wider than 2^53");

  lua_pushinteger(lua, low + static_cast<lua_Integer>(facts.random() * static_cast<double>(width + 1)));
  return 1;
}

/// Empties a Call rather than destroying it, since a later finaliser may still reach it.
int release(lua_State* lua) {
  Call& call = *static_cast<Call*>(lua_touserdata(lua, 1));
  call.obey = nullptr;
  call.facts = nullptr;
  return 0;
}

}  // namespace

void make_api(lua_State* lua) {
  const auto add = [lua](const char* name, lua_CFunction function, std::size_t position) {
    lua_pushvalue(lua, -2);
    lua_pushinteger(lua, static_cast<lua_Integer>(position));
    lua_pushcclosure(lua, function, 2);
    lua_setfield(lua, -2, name);
  };

  lua_newtable(lua);
  for (std::size_t at = 0; const ReaderFunction& reader : reader_functions()) {
    add(reader.name, std::string_view{reader.name} == "attribute" ? read_attribute : read, at++);
  }
  for (std::size_t at = 0; const OrderFunction& order : order_functions()) add(order.name, give_order, at++);
  add("random", draw, 0);
  lua_remove(lua, -2);
}

void bind(lua_State* lua, const Rules& rules, Facts& facts, std::function<void(const Order&)> obey) {
  luaL_checkstack(lua, 4, nullptr);
  Call& call = *new (lua_newuserdatauv(lua, sizeof(Call), 0)) Call{.rules = rules, .facts = &facts};
  lua_createtable(lua, 0, 1);
  lua_pushcfunction(lua, release);
  lua_setfield(lua, -2, "__gc");
  lua_setmetatable(lua, -2);
  call.obey = std::move(obey);

  make_api(lua);
  refuse_unknown_members(lua, "fray");
  lua_setglobal(lua, "fray");
}

}  // namespace fray::lua
