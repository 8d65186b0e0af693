#include "scenario/host.hpp"

#include <fmt/core.h>

#include <fray/lua_ext/binding.hpp>

#include "scenario/backstage.hpp"
#include "scenario/call.hpp"

namespace fray::workbench {
namespace {

constexpr const char* kHostKey = "fray.workbench.host";

void hand_over(Performance& performance, const Events& events) {
  if (!events.script_failures.empty()) {
    const auto& [file, line, message] = events.script_failures.front().error;
    performance.interpreter.stop(fmt::format("the game's script fails at {}:{}: {}", file, line, message));
  }

  lua_State* lua = performance.interpreter.lua();
  lua_getfield(lua, LUA_REGISTRYINDEX, kHostKey);
  lua_getfield(lua, -1, "note");
  note_events(lua, performance.rehearsal.scene(), events);
  lua_pop(lua, 2);
}

}  // namespace

void push_host(Performance& performance) {
  lua_State* lua = performance.interpreter.lua();
  Rehearsal& rehearsal = performance.rehearsal;

  rehearsal.listen([&performance](const Events& events) { hand_over(performance, events); });
  lua::bind(lua, rehearsal.rules(), rehearsal.world().facts(), [&performance](const Order& order) {
    performance.rehearsal.world().perform(order);
    Call{performance}.settle();
  });

  lua_newtable(lua);
  for (const luaL_Reg* list : {setup_functions(), command_functions(), reading_functions(), prelude_functions()}) {
    lua_pushlightuserdata(lua, &performance);
    luaL_setfuncs(lua, list, 1);
  }
  add_backstage(performance);
  lua_pushvalue(lua, -1);
  lua_setfield(lua, LUA_REGISTRYINDEX, kHostKey);
}

}  // namespace fray::workbench
