#include "vm.hpp"

#include <cmath>
#include <string>
#include <utility>

#include "api.hpp"
#include "arguments.hpp"
#include "environment.hpp"
#include "profiler.hpp"
#include "standard_library.hpp"
#include "values.hpp"

namespace fray::lua {
namespace {

using Complaint = std::optional<ScriptError>;

// Each takes the result from the top of the stack.

Complaint wrong_result(std::size_t hook, const char* wanted, const std::string& got) {
  return ScriptError{.message =
                         "the hook \"" + std::string(kHookNames[hook]) + "\" must return " + wanted + ", not " + got};
}

Complaint wrong_type(lua_State* lua, std::size_t hook, const char* wanted) {
  return wrong_result(hook, wanted, std::string("a ") + luaL_typename(lua, -1));
}

Complaint take_number(lua_State* lua, std::size_t hook, double& result) {
  if (lua_type(lua, -1) != LUA_TNUMBER) return wrong_type(lua, hook, "a number");

  const double number = lua_tonumber(lua, -1);
  if (!std::isfinite(number)) return wrong_result(hook, "a finite number", std::isnan(number) ? "NaN" : "infinity");
  result = number;
  return std::nullopt;
}

Complaint take_boolean(lua_State* lua, std::size_t hook, bool& result) {
  if (!lua_isboolean(lua, -1)) return wrong_type(lua, hook, "true or false");
  result = lua_toboolean(lua, -1) != 0;
  return std::nullopt;
}

Complaint take_result(lua_State* lua, Stage stage, Blow& blow) {
  const std::size_t hook = hook_of(stage);
  switch (stage) {
    case Stage::value:
    case Stage::mitigate:
    case Stage::apply: return take_number(lua, hook, blow.amount);
    case Stage::hit: return take_boolean(lua, hook, blow.landed);
    case Stage::crit: return take_boolean(lua, hook, blow.crit);
    case Stage::absorb: return take_number(lua, hook, blow.absorbed);
    case Stage::after: break;
  }
  return wrong_type(lua, hook, "nothing");
}

/// Pushes one argument from the registry.
auto registered(int place) {
  return [place](lua_State* lua) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, place);
    return 1;
  };
}

}  // namespace

Vm::Vm(std::span<const Script> scripts, const Rules& rules, const Budget& budget)
    : scripts_(scripts), call_{.rules = rules}, sandbox_(budget), state_(sandbox_), modules_(sandbox_, scripts, rules) {
  call_.obey = [this](const Order& order) { held_.add(order); };
  call_.held = &held_;
  call_.sandbox = &sandbox_;

  if (auto error = sandbox_.run([this](lua_State* lua) { open(lua); })) {
    error->file = "scripts";
    errors_.push_back(std::move(*error));
    return;
  }

  errors_ = modules_.load_all();
  if (!errors_.empty()) return;

  state_.commit();
  if (auto fault = save_state().fault; !fault.empty())
    errors_.push_back({.file = "scripts", .message = std::move(fault)});
  sandbox_.collect();
  sandbox_.heap().trim();
}

void Vm::open(lua_State* lua) {
  lua_newtable(lua);
  lua_pushlightuserdata(lua, &call_);
  make_api(lua);
  lua_pushvalue(lua, -2);
  lua_getfield(lua, -2, "random");
  add_standard_library(lua);
  lua_pop(lua, 1);
  add_library(lua, "fray");
  modules_.push_require(lua);
  lua_setfield(lua, -2, "require");
  state_.open(lua);
  lua_setfield(lua, -2, "GameState");
  share_globals(lua);

  for (std::uint32_t at = 0; const Attribute& each : call_.rules.attributes) call_.attributes.add(lua, each.key, at++);
  push_blow(lua, call_);
  blow_ = luaL_ref(lua, LUA_REGISTRYINDEX);
  push_primary(lua, call_);
  primary_ = luaL_ref(lua, LUA_REGISTRYINDEX);
}

template <class Run>
std::optional<ScriptError> Vm::enter(const Hook& hook, Run run) {
  held_.drop();
  Profiler* profiler = sandbox_.profiler();
  if (profiler) profiler->begin(hook.name);

  auto error = run();

  if (profiler) profiler->end();
  call_.blow = nullptr;
  call_.facts = nullptr;
  call_.values = {};
  if (error && error->file.empty()) {
    error->file = hook.file;
    error->line = hook.line;
  }
  return error;
}

template <class Push, class Read>
std::optional<ScriptError> Vm::call(const Hook& hook, Push push_arguments, Read read_result) {
  const auto read_any = [&](lua_State* lua) { return lua_isnil(lua, -1) ? std::nullopt : read_result(lua); };
  return enter(hook, [&] { return sandbox_.call(hook.function, push_arguments, read_any); });
}

void Vm::begin_action() {
  state_.commit();
  valued_.reset();
}

void Vm::conclude(bool failed, std::vector<Order>& orders) {
  if (failed) {
    state_.undo();
  } else {
    held_.release(orders);
  }
}

std::optional<ScriptError> Vm::run(ScriptId script, Stage stage, Blow& blow, Facts& facts, std::vector<Order>& orders) {
  // A blow is one action up to `after`. It begins with `value`, in the script of the rules and then that of its cause.
  const bool new_blow = stage == Stage::value && valued_.value_or(script) == script;
  if (new_blow || stage == Stage::after) state_.commit();
  valued_ = stage == Stage::value ? std::optional{script} : std::nullopt;

  const Hook& hook = modules_.hooks(script)[hook_of(stage)];
  if (!hook) return std::nullopt;

  call_.blow = &blow;
  call_.facts = &facts;
  auto error = call(hook, registered(blow_), [&](lua_State* lua) { return take_result(lua, stage, blow); });

  conclude(error.has_value(), orders);
  if (error) valued_.reset();
  return error;
}

std::optional<ScriptError> Vm::tell(ScriptId script, Moment moment, EntityId entity, EntityId other, Facts& facts,
                                    std::vector<Order>& orders) {
  const Hook& hook = modules_.hooks(script)[hook_of(moment)];
  if (!hook) return std::nullopt;

  const auto push_both = [&](lua_State* lua) {
    push_id(lua, entity.value);
    push_id(lua, other.value);
    return 2;
  };
  const auto refuse_any = [&](lua_State* lua) { return wrong_type(lua, hook_of(moment), "nothing"); };

  begin_action();
  call_.facts = &facts;
  auto error = call(hook, push_both, refuse_any);

  conclude(error.has_value(), orders);
  return error;
}

std::variant<double, ScriptError> Vm::derive(ScriptId script, std::span<const double> values) {
  const Hook& hook = modules_.hooks(script)[kDerive];
  if (!hook) return ScriptError{.file = scripts_[static_cast<std::size_t>(script)].file, .message = "has no `derive`"};

  call_.values = values;
  double result = 0;
  state_.hide();
  auto error = call(hook, registered(primary_), [&](lua_State* lua) { return take_number(lua, kDerive, result); });
  state_.show();

  if (error) return std::move(*error);
  return result;
}

void Vm::play(const Hook& hook, Turn& turn, const std::function<void(lua_State*, const Call&)>& body) {
  begin_action();
  call_.facts = &turn.facts;
  turn.error = enter(hook, [&] {
    return sandbox_.run([&](lua_State* lua) {
      lua_rawgeti(lua, LUA_REGISTRYINDEX, hook.function);
      body(lua, call_);
    });
  });
  conclude(turn.error.has_value(), turn.orders);
}

Vm::Remark Vm::announce(Event event) {
  const Hook& hook = handler(event).any;
  if (!hook) return {};

  Remark remark;
  const auto read_remark = [&](lua_State* lua) {
    remark.objects = lua_toboolean(lua, -1) == 0;
    if (lua_type(lua, -1) == LUA_TSTRING) remark.text = printable(text_at(lua, -1));
    return Complaint{};
  };

  begin_action();
  const auto error = call(hook, [](lua_State* /*lua*/) { return 0; }, read_remark);
  const bool wrote = state_.changed();
  state_.undo();

  if (error) return {.text = describe({&*error, 1})};
  if (wrote) remark.text = hook.name + " cannot change GameState, since a swap must change no result";
  return remark;
}

StateBytes Vm::save_state() {
  StateBytes saved;
  const auto error = sandbox_.run([&](lua_State* lua) {
    sandbox_.lift_memory_limit();
    saved = write_state(lua);
  });
  if (error) saved.fault = error->message;
  return saved;
}

std::string Vm::restore_state(std::string_view bytes, bool keep_others) {
  begin_action();

  // Nothing that it makes is garbage.
  lua_gc(sandbox_.state(), LUA_GCSTOP);
  const auto error = sandbox_.run([&](lua_State* lua) { read_state(lua, bytes, keep_others); });
  lua_gc(sandbox_.state(), LUA_GCRESTART);
  return error ? error->message : "";
}

}  // namespace fray::lua
