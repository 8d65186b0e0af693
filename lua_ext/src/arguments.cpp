#include "arguments.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>

#include <fray/combat/names.hpp>

#include "sandbox.hpp"
#include "values.hpp"

namespace fray::lua {
namespace {

enum class Field : std::uint8_t {
  source,
  target,
  amount,
  absorbed,
  landed,
  crit,
  killed,
  kind,
  skill,
  effect,
  rank,
  school,
  periodic
};

constexpr auto kFieldNames =
    std::to_array<std::string_view>({"source", "target", "amount", "absorbed", "landed", "crit", "killed", "kind",
                                     "skill", "effect", "rank", "school", "periodic"});

Field field_named(lua_State* lua, std::string_view name) {
  const auto* found = std::ranges::find(kFieldNames, name);
  if (found == kFieldNames.end()) fail(lua, no_such("blow field", name, kFieldNames));
  return static_cast<Field>(found - kFieldNames.begin());
}

int read_blow(lua_State* lua) {
  const Call& call = host_of<Call>(lua);
  if (!call.blow) fail(lua, "a blow cannot be kept for later");

  const auto known = call.blow_fields.find(lua, 2);
  const Blow& blow = *call.blow;
  switch (known ? static_cast<Field>(*known) : field_named(lua, text_at(lua, 2))) {
    case Field::source: push_id(lua, blow.source.value); break;
    case Field::target: push_id(lua, blow.target.value); break;
    case Field::amount: lua_pushnumber(lua, blow.amount); break;
    case Field::absorbed: lua_pushnumber(lua, blow.absorbed); break;
    case Field::landed: lua_pushboolean(lua, blow.landed ? 1 : 0); break;
    case Field::crit: lua_pushboolean(lua, blow.crit ? 1 : 0); break;
    case Field::killed: lua_pushboolean(lua, blow.killed ? 1 : 0); break;
    case Field::kind: push_text(lua, name(blow.kind)); break;
    case Field::skill: push_key(lua, std::get_if<SkillId>(&blow.cause), call.rules.skills); break;
    case Field::effect: push_key(lua, std::get_if<EffectId>(&blow.cause), call.rules.effects); break;
    case Field::rank: lua_pushinteger(lua, blow.rank); break;
    case Field::school: push_key(lua, blow.school ? &*blow.school : nullptr, call.rules.schools); break;
    case Field::periodic: lua_pushboolean(lua, blow.periodic ? 1 : 0); break;
  }
  return 1;
}

int read_primary(lua_State* lua) {
  const Call& call = host_of<Call>(lua);
  const AttributeId id = row_named(lua, name_argument(lua, 2), call.rules.attributes, "attribute");

  const Attribute& attribute = call.rules.attributes[id];
  if (!attribute.primary())
    fail(lua, '"' + attribute.key + "\" is not a primary attribute, so `derive` cannot read it");

  const auto index = static_cast<std::size_t>(id);
  if (index >= call.values.size()) fail(lua, "primary attributes cannot be kept for later");
  lua_pushnumber(lua, call.values[index]);
  return 1;
}

/// A write that was quietly lost would look as if it had worked.
int refuse_write(lua_State* lua) {
  fail(lua, "a hook cannot set \"" + std::string(text_at(lua, 2)) + "\": return the new value instead");
}

void push_reader(lua_State* lua, const char* name, lua_CFunction read, Call& call) {
  lua_newuserdatauv(lua, 0, 0);
  luaL_newmetatable(lua, name);
  push_bound(lua, read, &call);
  lua_setfield(lua, -2, "__index");
  lua_pushcfunction(lua, refuse_write);
  lua_setfield(lua, -2, "__newindex");
  lua_setmetatable(lua, -2);
}

}  // namespace

void push_blow(lua_State* lua, Call& call) {
  for (std::uint32_t at = 0; const auto name : kFieldNames) call.blow_fields.add(lua, name, at++);
  push_reader(lua, "blow", read_blow, call);
}

void push_primary(lua_State* lua, Call& call) {
  push_reader(lua, "primary", read_primary, call);
}

}  // namespace fray::lua
