// The table of hooks that a script returns.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <lua.hpp>

#include <fray/lua_ext/scripts.hpp>

namespace fray::lua {

/// The stages and the moments, each in their order, and then `derive`.
inline constexpr auto kHookNames =
    std::to_array<std::string_view>({"value", "hit", "crit", "mitigate", "absorb", "apply", "after", "land", "engage",
                                     "think", "reset", "die", "derive"});

constexpr std::size_t hook_of(Stage stage) {
  return static_cast<std::size_t>(stage);
}

constexpr std::size_t hook_of(Moment moment) {
  return hook_of(Stage::after) + 1 + static_cast<std::size_t>(moment);
}

inline constexpr std::size_t kDerive = kHookNames.size() - 1;
static_assert(kHookNames[hook_of(Moment::land)] == "land" && kDerive == hook_of(Moment::die) + 1);

struct Hook {
  /// Its place in the registry.
  int function = LUA_NOREF;
  /// Where it is defined, for errors that have no line of their own.
  std::string file;
  int line = 0;
  /// As in `message.use`.
  std::string name;

  explicit operator bool() const { return function != LUA_NOREF; }
};

using HookTable = std::array<Hook, kHookNames.size()>;

/// Reads the value on top of the stack, and adds to `errors` whatever makes it unfit for the script's uses.
HookTable read_hooks(lua_State* lua, const Script& script, std::vector<ScriptError>& errors);

// ---- The game's logic ----

/// The hooks of fray::Logic, and those of a swap. Those from `timer` on may be tables of functions by name.
enum class Event : std::uint8_t {
  admit,
  create,
  load,
  enter,
  leave,
  kill,
  die,
  cross,
  suspect,
  grant,
  swap_start,
  swap_complete,
  stay,
  timer,
  message,
  reply,
  notice,
  portal
};

inline constexpr auto kEventNames = std::to_array<std::string_view>(
    {"admit", "create", "load", "enter", "leave", "kill", "die", "cross", "suspect", "grant", "swap_start",
     "swap_complete", "stay", "timer", "message", "reply", "notice", "portal"});

constexpr std::string_view event_name(Event event) {
  return kEventNames[static_cast<std::size_t>(event)];
}

struct Handler {
  /// Even with no function, it has the script's file.
  Hook any;
  std::map<std::string, Hook> named;
};

using LogicTable = std::array<Handler, kEventNames.size()>;

/// As read_hooks(), for the script that is the game's logic.
LogicTable read_logic(lua_State* lua, const Script& script, const Rules& rules, std::vector<ScriptError>& errors);

}  // namespace fray::lua
