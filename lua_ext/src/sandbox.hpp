// A Lua state that runs code under a budget of instructions and memory.
//
// Passing a limit ends the whole run: a script cannot catch it. No clock is read, so the instruction budget stops a
// script at the same place on every machine.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include <lua.hpp>

#include <fray/lua_ext/scripts.hpp>

#include "heap.hpp"

namespace fray::lua {

class Profiler;

class Sandbox {
 public:
  /// One instruction can copy or compare a whole string, so only a limit on their size bounds its time.
  /// This one holds any login token that fits a usual HTTP header.
  static constexpr std::size_t kMaxString = 8192;

  explicit Sandbox(const Budget& budget);
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;

  static Sandbox& of(lua_State* lua) { return **static_cast<Sandbox**>(lua_getextraspace(lua)); }

  /// Calls `body(lua)` with an empty stack and a whole budget, even inside another run. All use of the state that
  /// can fail goes through here or `call`. An error that arose outside any script has no file.
  template <class Body>
  std::optional<ScriptError> run(Body body) {
    const lua_CFunction enter = [](lua_State* lua) {
      Body& inner = *static_cast<Body*>(lua_touserdata(lua, 1));
      lua_pop(lua, 1);
      inner(lua);
      return 0;
    };
    if (!lua_) return out_of_memory();

    lua_pushcfunction(lua_, on_error);
    lua_pushcfunction(lua_, enter);
    lua_pushlightuserdata(lua_, &body);
    auto error = protect(1);
    lua_pop(lua_, 2);
    return error;
  }

  /// The short way to run a function from the registry. `push(lua)` pushes a few arguments and returns their count, and
  /// `read(lua)` finds the result on top of the stack. Neither may raise an error, or allocate in Lua.
  template <class Push, class Read>
  std::optional<ScriptError> call(int function, Push push, Read read) {
    lua_pushcfunction(lua_, on_error);
    lua_rawgeti(lua_, LUA_REGISTRYINDEX, function);
    auto error = protect(push(lua_));
    if (!error) error = read(lua_);
    lua_pop(lua_, 2);
    return error;
  }

  /// Counts native work as so many instructions, and ends the run if it has passed any limit.
  void charge(double instructions);

  /// Calls the function below the top `arguments` values, leaving its results or its error. Catches no limit.
  bool try_call(int arguments);

  /// For the rest of the run, which must be the host's own.
  void lift_memory_limit() { run_.unlimited = true; }

  /// For what cannot fail.
  lua_State* state() const { return lua_; }

  /// It is told of every call and return in the runs that follow. Null for none.
  void set_profiler(Profiler* profiler) { profiler_ = profiler; }
  Profiler* profiler() const { return profiler_; }

  /// A bounded share of a collection. Returns whether that has ended it.
  bool collect_some();
  /// Collects all garbage.
  void collect();

  Heap& heap() { return heap_; }

 private:
  struct Run {
    double instructions = 0;
    int refusals = 0;
    bool long_string = false;
    bool stopped = false;
    bool unlimited = false;
  };

  static void* allocate(void* self, void* block, std::size_t old_size, std::size_t size);
  static void on_event(lua_State* lua, lua_Debug* event);
  static int on_error(lua_State* lua);

  /// Replaces a function and its arguments, which lie above `on_error`, with one value.
  std::optional<ScriptError> protect(int arguments);
  bool may_grow(std::size_t bytes) const;
  [[noreturn]] void stop(const std::string& why);
  ScriptError out_of_memory() const;

  Budget budget_;
  Heap heap_;
  Run run_;
  /// Of the run that is failing.
  std::optional<ScriptError> error_;
  Profiler* profiler_ = nullptr;
  /// Null if the memory limit is too low even for an empty state. It is never closed: it owns nothing but its
  /// blocks, and the heap frees them all at once.
  lua_State* lua_ = nullptr;
};

/// Pushes a C function that finds `host` with `host_of`.
inline void push_bound(lua_State* lua, lua_CFunction function, void* host) {
  lua_pushlightuserdata(lua, host);
  lua_pushcclosure(lua, function, 1);
}

template <class Host>
Host& host_of(lua_State* lua) {
  return *static_cast<Host*>(lua_touserdata(lua, lua_upvalueindex(1)));
}

}  // namespace fray::lua
