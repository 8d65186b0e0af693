#include "vm.hpp"

#include <cmath>
#include <string>
#include <utility>

#include "api.hpp"
#include "arguments.hpp"
#include "environment.hpp"
#include "standard_library.hpp"

namespace fray::lua {
namespace {

[[noreturn]] void refuse_result(lua_State* lua, std::size_t hook, const char* wanted, const std::string& got) {
  fail(lua, "the hook \"" + std::string(kHookNames[hook]) + "\" must return " + wanted + ", not " + got);
}

std::string type_of_result(lua_State* lua) {
  return std::string("a ") + luaL_typename(lua, -1);
}

double number_result(lua_State* lua, std::size_t hook) {
  if (lua_type(lua, -1) != LUA_TNUMBER) refuse_result(lua, hook, "a number", type_of_result(lua));

  const double number = lua_tonumber(lua, -1);
  if (!std::isfinite(number)) refuse_result(lua, hook, "a finite number", std::isnan(number) ? "NaN" : "infinity");
  return number;
}

bool boolean_result(lua_State* lua, std::size_t hook) {
  if (!lua_isboolean(lua, -1)) refuse_result(lua, hook, "true or false", type_of_result(lua));
  return lua_toboolean(lua, -1) != 0;
}

void set_result(lua_State* lua, Stage stage, Blow& blow) {
  const auto hook = static_cast<std::size_t>(stage);
  switch (stage) {
    case Stage::value:
    case Stage::mitigate:
    case Stage::apply: blow.amount = number_result(lua, hook); break;
    case Stage::hit: blow.landed = boolean_result(lua, hook); break;
    case Stage::crit: blow.crit = boolean_result(lua, hook); break;
    case Stage::absorb: blow.absorbed = number_result(lua, hook); break;
    case Stage::after: refuse_result(lua, hook, "nothing", type_of_result(lua));
  }
}

}  // namespace

Vm::Vm(std::span<const Script> scripts, const Rules& rules, const Budget& budget)
    : scripts_(scripts), call_{.rules = rules}, sandbox_(budget), modules_(sandbox_, scripts) {
  if (auto error = sandbox_.run([this](lua_State* lua) { open(lua); })) {
    error->file = "scripts";
    errors_.push_back(std::move(*error));
    return;
  }

  errors_ = modules_.load_all();
  const std::size_t loaded = sandbox_.collect();
  clogged_bytes_ = loaded + ((budget.memory - loaded) / 4);
}

void Vm::open(lua_State* lua) {
  lua_newtable(lua);
  push_random(lua, call_);
  add_standard_library(lua);
  push_api(lua, call_);
  add_library(lua, "fray");
  modules_.push_require(lua);
  lua_setfield(lua, -2, "require");
  share_globals(lua);

  push_blow(lua, call_);
  blow_ = luaL_ref(lua, LUA_REGISTRYINDEX);
  push_primary(lua, call_);
  primary_ = luaL_ref(lua, LUA_REGISTRYINDEX);
}

template <class Read>
std::optional<ScriptError> Vm::call(const Hook& hook, int argument, Read read_result) {
  auto error = sandbox_.run([&](lua_State* lua) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, hook.function);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, argument);
    lua_call(lua, 1, 1);
    if (!lua_isnil(lua, -1)) read_result(lua);
  });

  call_.blow = nullptr;
  call_.facts = nullptr;
  call_.values = {};
  if (error && error->file.empty()) {
    error->file = hook.file;
    error->line = hook.line;
  }
  return error;
}

std::optional<ScriptError> Vm::run(ScriptId script, Stage stage, Blow& blow, Facts& facts,
                                   std::vector<FollowUp>& follow_ups) {
  const Hook& hook = modules_.hooks(script)[static_cast<std::size_t>(stage)];
  if (!hook) return std::nullopt;

  call_.blow = &blow;
  call_.facts = &facts;
  call_.follow_ups.clear();
  auto error = call(hook, blow_, [&](lua_State* lua) { set_result(lua, stage, blow); });

  if (!error) follow_ups.insert(follow_ups.end(), call_.follow_ups.begin(), call_.follow_ups.end());
  return error;
}

std::variant<double, ScriptError> Vm::derive(ScriptId script, std::span<const double> values) {
  const Hook& hook = modules_.hooks(script)[kDerive];
  if (!hook) return ScriptError{.file = scripts_[static_cast<std::size_t>(script)].file, .message = "has no `derive`"};

  call_.values = values;
  double result = 0;
  auto error = call(hook, primary_, [&](lua_State* lua) { result = number_result(lua, kDerive); });

  if (error) return std::move(*error);
  return result;
}

bool Vm::clogged() {
  return sandbox_.take_starved() && sandbox_.collect() > clogged_bytes_;
}

}  // namespace fray::lua
