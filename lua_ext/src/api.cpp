#include "api.hpp"

#include <array>
#include <cmath>
#include <string>

#include "sandbox.hpp"

namespace fray::lua {
namespace {

constexpr std::size_t kMaxFollowUps = 16;

Facts& facts_of(lua_State* lua) {
  Facts* facts = host_of<Call>(lua).facts;
  if (!facts) fail(lua, "only the hooks of a blow can use the scene, not `derive` or a script that is loading");
  return *facts;
}

const Rules& rules_of(lua_State* lua) {
  return host_of<Call>(lua).rules;
}

EntityId id_argument(lua_State* lua, int index) {
  return {static_cast<std::uint64_t>(luaL_checkinteger(lua, index))};
}

EntityId entity_argument(lua_State* lua, int index) {
  const EntityId entity = id_argument(lua, index);
  if (!facts_of(lua).exists(entity)) {
    fail(lua, "there is no entity " + std::to_string(lua_tointeger(lua, index)) + ": ask fray.exists first");
  }
  return entity;
}

int exists(lua_State* lua) {
  lua_pushboolean(lua, facts_of(lua).exists(id_argument(lua, 1)) ? 1 : 0);
  return 1;
}

int attribute(lua_State* lua) {
  const EntityId entity = entity_argument(lua, 1);
  const AttributeId id = row_argument(lua, 2, rules_of(lua).attributes, "attribute");
  lua_pushnumber(lua, facts_of(lua).attribute(entity, id));
  return 1;
}

int health(lua_State* lua) {
  lua_pushinteger(lua, facts_of(lua).health(entity_argument(lua, 1)));
  return 1;
}

int position(lua_State* lua) {
  const Vec3 at = facts_of(lua).pose(entity_argument(lua, 1)).position;
  lua_pushnumber(lua, at.x);
  lua_pushnumber(lua, at.y);
  lua_pushnumber(lua, at.z);
  return 3;
}

int distance(lua_State* lua) {
  const Vec3 from = facts_of(lua).pose(entity_argument(lua, 1)).position;
  const Vec3 to = facts_of(lua).pose(entity_argument(lua, 2)).position;
  lua_pushnumber(lua, flat_distance(from, to));
  return 1;
}

int stacks(lua_State* lua) {
  const EntityId entity = entity_argument(lua, 1);
  const EffectId effect = row_argument(lua, 2, rules_of(lua).effects, "effect");
  lua_pushinteger(lua, facts_of(lua).stacks(entity, effect));
  return 1;
}

int now(lua_State* lua) {
  lua_pushinteger(lua, facts_of(lua).now().time_since_epoch().count());
  return 1;
}

int draw(lua_State* lua) {
  const int count = lua_gettop(lua);
  if (count == 0) {
    lua_pushnumber(lua, facts_of(lua).random());
    return 1;
  }

  luaL_argcheck(lua, count <= 2, 3, "no value expected");
  const lua_Integer low = count == 2 ? luaL_checkinteger(lua, 1) : 1;
  const lua_Integer high = luaL_checkinteger(lua, count);
  luaL_argcheck(lua, low <= high, count, "interval is empty");
  const lua_Unsigned width = static_cast<lua_Unsigned>(high) - static_cast<lua_Unsigned>(low);
  luaL_argcheck(lua, width < static_cast<lua_Unsigned>(kMaxAmount), count, "interval is wider than 2^53");

  lua_pushinteger(lua, low + static_cast<lua_Integer>(facts_of(lua).random() * static_cast<double>(width + 1)));
  return 1;
}

/// Asks for a follow-up from the first argument to the second.
int follow_up(lua_State* lua, const std::variant<FollowUp::Deal, EffectId>& action) {
  auto& follow_ups = host_of<Call>(lua).follow_ups;
  if (follow_ups.size() == kMaxFollowUps) {
    fail(lua, "a hook may ask for at most " + std::to_string(kMaxFollowUps) + " follow-ups");
  }

  follow_ups.push_back({.source = entity_argument(lua, 1), .target = entity_argument(lua, 2), .action = action});
  return 0;
}

template <Amount::Kind kind>
int deal(lua_State* lua) {
  const double amount = luaL_checknumber(lua, 3);
  luaL_argcheck(lua, std::isfinite(amount) && amount >= 0, 3, "the amount must be finite and not negative");
  return follow_up(lua, FollowUp::Deal{.kind = kind, .amount = amount});
}

int apply_effect(lua_State* lua) {
  return follow_up(lua, row_argument(lua, 3, rules_of(lua).effects, "effect"));
}

constexpr auto kFunctions = std::to_array<luaL_Reg>({
    {"exists", exists},
    {"attribute", attribute},
    {"health", health},
    {"position", position},
    {"distance", distance},
    {"stacks", stacks},
    {"now", now},
    {"random", draw},
    {"damage", deal<Amount::Kind::damage>},
    {"heal", deal<Amount::Kind::heal>},
    {"apply_effect", apply_effect},
});

}  // namespace

void push_api(lua_State* lua, Call& call) {
  lua_newtable(lua);
  for (const auto& [name, function] : kFunctions) {
    push_bound(lua, function, &call);
    lua_setfield(lua, -2, name);
  }
}

void push_random(lua_State* lua, Call& call) {
  push_bound(lua, draw, &call);
}

}  // namespace fray::lua
