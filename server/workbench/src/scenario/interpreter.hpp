// The Lua state of one test: its budgets, and where in the scenario an error lies.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <lua.hpp>

namespace fray::workbench {

/// The files of lua/, in the order that they run.
std::array<std::string_view, 5> prelude();

struct Failure {
  /// In the scenario; 0 if unknown.
  int line = 0;
  std::string message;
};

class Interpreter {
 public:
  Interpreter();
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;
  ~Interpreter() = default;

  lua_State* lua() const { return lua_.get(); }

  /// Runs the prelude, which gets the table that `push_host` pushes, then the scenario, then the test that it chose.
  std::optional<Failure> run(std::string_view scenario, const std::function<void()>& push_host);

  // These are for the host's functions, while it runs.

  /// Counts native work toward the budget.
  void charge(std::uint64_t instructions);
  /// Ends the run, whatever `pcall` it is in.
  [[noreturn]] void stop(const std::string& why);
  /// The line of the scenario that is running, or 0.
  int line() const;

 private:
  static Interpreter& of(lua_State* lua);
  static void* allocate(void* self, void* block, std::size_t old_size, std::size_t size);
  static void on_count(lua_State* lua, lua_Debug* frame);
  static int on_error(lua_State* lua);

  void perform(std::string_view scenario, const std::function<void()>& push_host) const;

  std::size_t memory_ = 0;
  bool starved_ = false;
  std::uint64_t instructions_ = 0;
  bool stopped_ = false;
  std::optional<Failure> failure_;
  /// Last, since closing it frees memory.
  std::unique_ptr<lua_State, void (*)(lua_State*)> lua_;
};

}  // namespace fray::workbench
