// Runs each of a game's scripts once, and lets them `require` each other and nothing else.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "hook_table.hpp"
#include "sandbox.hpp"

namespace fray::lua {

class Modules {
 public:
  /// All three must outlive it.
  Modules(Sandbox& sandbox, std::span<const Script> scripts, const Rules& rules);

  void push_require(lua_State* lua);

  /// Loads them and freezes what they leave.
  /// Each mistake is reported where it is, and not again in the scripts that require that one.
  std::vector<ScriptError> load_all();

  const HookTable& hooks(ScriptId script) const { return modules_.at(static_cast<std::size_t>(script)).hooks; }

  /// Empty if no script is the game's logic.
  const LogicTable& logic() const { return logic_; }

 private:
  enum class State : std::uint8_t { waiting, loading, loaded, failed };

  struct Module {
    const Script* script = nullptr;
    State state = State::waiting;
    /// The place in the registry of what it returned.
    int value = LUA_NOREF;
    HookTable hooks;
  };

  static int require(lua_State* lua);

  Module& find(lua_State* lua, std::string_view name);
  void load(Module& module);
  void execute(lua_State* lua, Module& module);
  void freeze(lua_State* lua);

  Sandbox& sandbox_;
  const Rules& rules_;
  std::vector<Module> modules_;
  LogicTable logic_;
  /// As content names them: "mage/fireball".
  std::map<std::string, std::size_t, std::less<>> names_;
  std::vector<ScriptError> errors_;
  bool loading_ = false;
};

}  // namespace fray::lua
