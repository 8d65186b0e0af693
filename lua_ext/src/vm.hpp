// One Lua VM with a game's scripts in it. GameState is all that it holds and a new one would lack.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "call.hpp"
#include "game_state.hpp"
#include "held_orders.hpp"
#include "modules.hpp"
#include "sandbox.hpp"
#include "state_bytes.hpp"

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

  const Handler& handler(Event event) const { return modules_.logic()[static_cast<std::size_t>(event)]; }
  /// Runs `body` with the hook's function alone on the stack, and gives the turn its orders or its error.
  void play(const Hook& hook, Turn& turn, const std::function<void(lua_State*, const Call&)>& body);

  struct Remark {
    bool objects = false;
    std::string text;
  };

  /// Runs the logic's hook for the start or the end of a swap, which can read GameState and change nothing.
  Remark announce(Event event);

  StateBytes save_state();
  /// As `read_state`. Returns what went wrong, or nothing.
  std::string restore_state(std::string_view bytes, bool keep_others);

  Sandbox& sandbox() { return sandbox_; }

 private:
  void open(lua_State* lua);

  void begin_action();
  /// Ends a hook's part in an action. After an error, nothing that the action did to GameState stands.
  void conclude(bool failed, std::vector<Order>& orders);

  /// Around `run`, which runs the hook and returns its error.
  template <class Run>
  std::optional<ScriptError> enter(const Hook& hook, Run run);

  /// As Sandbox::call. `read_result` is not called for nil, and returns an error with no file, or nothing.
  template <class Push, class Read>
  std::optional<ScriptError> call(const Hook& hook, Push push_arguments, Read read_result);

  std::span<const Script> scripts_;
  Call call_;
  HeldOrders held_;
  Sandbox sandbox_;
  GameState state_;
  Modules modules_;
  std::vector<ScriptError> errors_;
  /// The script that `run` was last asked for, if that was for the stage `value`.
  std::optional<ScriptId> valued_;
  /// Places in the registry.
  int blow_ = LUA_NOREF;
  int primary_ = LUA_NOREF;
};

}  // namespace fray::lua
