// What every function of the `host` table is made with, and the files that each add some of them.
#pragma once

#include <cstdint>
#include <exception>
#include <string>

#include "scenario/host.hpp"
#include "scenario/records.hpp"

namespace fray::workbench {

// What native work counts for, in Lua instructions.
inline constexpr std::uint64_t kCommandCost = 1000;
inline constexpr std::uint64_t kSpawnCost = 20'000;

/// A call of one of the host's functions. It reads arguments from left to right.
class Call {
 public:
  explicit Call(Performance& performance) : performance_(performance) {}

  Performance& performance() const { return performance_; }
  Rehearsal& rehearsal() const { return performance_.rehearsal; }
  World& world() const { return rehearsal().world(); }
  const Rules& rules() const { return rehearsal().rules(); }

  bool more() const { return taken_ < lua_gettop(lua()); }
  /// Whether the next argument is there. If it is nil, it is passed over.
  bool given() {
    const bool there = !lua_isnoneornil(lua(), taken_ + 1);
    if (!there) ++taken_;
    return there;
  }

  bool flag() { return lua_toboolean(lua(), ++taken_) != 0; }
  double number() { return luaL_checknumber(lua(), ++taken_); }
  std::int64_t whole() { return luaL_checkinteger(lua(), ++taken_); }
  Millis time() { return Millis{whole()}; }
  EntityId entity() { return {static_cast<std::uint64_t>(whole())}; }
  Vec3 place() { return {number(), number(), number()}; }
  std::string text() { return luaL_checkstring(lua(), ++taken_); }
  Puppet& puppet() { return rehearsal().puppet(entity()); }

  ArchetypeId archetype() { return find_row(rules().archetypes, "archetype", text()); }
  AttributeId attribute() { return find_row(rules().attributes, "attribute", text()); }
  SkillId skill() { return find_row(rules().skills, "skill", text()); }

  template <class... Values>
  int answer(const Values&... values) const {
    (push(lua(), values), ...);
    return sizeof...(values);
  }

  /// Lets what has been asked for happen.
  int settle() const {
    performance_.interpreter.charge(kCommandCost);
    rehearsal().advance();
    return 0;
  }

 private:
  lua_State* lua() const { return performance_.interpreter.lua(); }

  Performance& performance_;
  int taken_ = 0;
};

/// The upvalue is the Performance.
template <int (*function)(Call&)>
int enter(lua_State* lua) {
  Call in{*static_cast<Performance*>(lua_touserdata(lua, lua_upvalueindex(1)))};
  try {
    return function(in);
  } catch (const std::exception& error) {
    lua_pushstring(lua, error.what());
  }
  return lua_error(lua);
}

/// Each list ends as luaL_setfuncs wants.
const luaL_Reg* setup_functions();
const luaL_Reg* command_functions();
const luaL_Reg* reading_functions();
const luaL_Reg* prelude_functions();

}  // namespace fray::workbench
