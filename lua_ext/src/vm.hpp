// One Lua VM with a game's scripts in it. It holds nothing that a new one would lack, so it can be replaced between
// any two calls.
#pragma once

#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "call.hpp"
#include "modules.hpp"
#include "sandbox.hpp"

namespace fray::lua {

class Vm {
 public:
  /// `scripts` and `rules` must outlive it.
  Vm(std::span<const Script> scripts, const Rules& rules, const Budget& budget);

  /// What went wrong in loading. With any, the VM is of no further use.
  const std::vector<ScriptError>& errors() const { return errors_; }

  /// As in `Hooks`.
  std::optional<ScriptError> run(ScriptId script, Stage stage, Blow& blow, Facts& facts, std::vector<Order>& orders);
  std::optional<ScriptError> tell(ScriptId script, Moment moment, EntityId entity, EntityId other, Facts& facts,
                                  std::vector<Order>& orders);
  std::variant<double, ScriptError> derive(ScriptId script, std::span<const double> values);

  /// Whether it has just run out of memory, with much of that held by what hooks have kept since loading.
  bool clogged();

 private:
  void open(lua_State* lua);

  void hold(const Order& order);

  /// `push_arguments` returns their count. `read_result` is not called for nil.
  template <class Push, class Read>
  std::optional<ScriptError> call(const Hook& hook, Push push_arguments, Read read_result);

  std::span<const Script> scripts_;
  Call call_;
  /// Those of the running hook, held back until it has succeeded.
  std::vector<Order> held_;
  Sandbox sandbox_;
  Modules modules_;
  std::vector<ScriptError> errors_;
  std::size_t clogged_bytes_ = 0;
  /// Places in the registry.
  int blow_ = LUA_NOREF;
  int primary_ = LUA_NOREF;
};

}  // namespace fray::lua
