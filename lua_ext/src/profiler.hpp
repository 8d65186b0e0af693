// Counts the calls of each Lua function, and the time spent in it. It alone in this module reads a clock.
#pragma once

#include <chrono>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <lua.hpp>

#include <fray/lua_ext/scripts.hpp>

namespace fray::lua {

class Profiler {
 public:
  /// Around each run of a hook, whose function Lua knows no name for. The name must last until `end`.
  void begin(std::string_view hook);
  void end();

  /// Takes Lua's event for a call or a return.
  void note(lua_State* lua, lua_Debug& event);

  /// Slowest first.
  std::vector<ProfileRow> rows() const;
  void reset() { rows_.clear(); }

 private:
  using Clock = std::chrono::steady_clock;

  ProfileRow& row_of(lua_State* lua, lua_Debug& frame);
  void stop_clock();

  /// By line and file.
  std::map<int, std::map<std::string, ProfileRow, std::less<>>> rows_;
  std::string_view hook_;
  ProfileRow* running_ = nullptr;
  Clock::time_point since_;
};

}  // namespace fray::lua
