#include "sandbox.hpp"

#include <utility>

#include "errors.hpp"

namespace fray::lua {
namespace {

/// Instructions are counted this many at a time.
constexpr int kStride = 100;

/// What Lua 5.4 allocates for a string besides its text.
constexpr std::size_t kStringOverhead = 25;

/// Lua answers each refusal with a full collection, so a run that lives at the limit would do little else.
constexpr int kMaxRefusals = 8;

}  // namespace

Sandbox::Sandbox(const Budget& budget) : budget_(budget), heap_(budget.memory), lua_(nullptr, lua_close) {
  lua_.reset(lua_newstate(allocate, this));
  if (lua_) *static_cast<Sandbox**>(lua_getextraspace(lua_.get())) = this;
}

void Sandbox::charge(double instructions) {
  if (run_.long_string) stop("a string is longer than the limit of " + std::to_string(kMaxString) + " bytes");

  run_.instructions += instructions;
  if (run_.instructions > budget_.instructions) {
    stop("ran past its budget of " + std::to_string(budget_.instructions) +
         " instructions: look for an endless loop, or raise `scripts.instructions`");
  }
}

bool Sandbox::try_call(int arguments) {
  const int status = lua_pcall(lua_.get(), arguments, LUA_MULTRET, 0);
  if (status == LUA_OK) return true;

  if (status == LUA_ERRMEM) {
    starved_ = true;
    stop(out_of_memory().message);
  }
  if (run_.stopped || status != LUA_ERRRUN) lua_error(lua_.get());
  return false;
}

bool Sandbox::take_starved() {
  return std::exchange(starved_, false);
}

std::size_t Sandbox::collect() {
  lua_gc(lua_.get(), LUA_GCCOLLECT);
  return heap_.used();
}

void* Sandbox::allocate(void* self, void* block, std::size_t old_size, std::size_t size) {
  Sandbox& sandbox = *static_cast<Sandbox*>(self);

  // For a new block, Lua passes the kind of object in place of the old size.
  if (block == nullptr && std::exchange(old_size, 0) == LUA_TSTRING && size > kMaxString + kStringOverhead) {
    // An allocator may not raise an error. The next instruction will, and it knows the line.
    sandbox.run_.long_string = true;
    lua_sethook(sandbox.lua_.get(), on_count, LUA_MASKCOUNT, 1);
  }

  if (size > old_size && sandbox.run_.refusals >= kMaxRefusals) return nullptr;
  void* resized = sandbox.heap_.resize(block, old_size, size);
  if (!resized && size > 0) ++sandbox.run_.refusals;
  return resized;
}

void Sandbox::on_count(lua_State* lua, lua_Debug* /*frame*/) {
  of(lua).charge(kStride);
}

int Sandbox::on_error(lua_State* lua) {
  Run& run = of(lua).run_;
  if (run.stopped) return 1;

  if (lua_type(lua, 1) == LUA_TSTRING) {
    run.error = locate(lua, text_at(lua, 1));
  } else {
    run.error = locate(lua, std::string("raised an error that is a ") + luaL_typename(lua, 1) + ", not a string");
  }
  return 1;
}

std::optional<ScriptError> Sandbox::protect(lua_CFunction enter, void* body) {
  lua_State* lua = lua_.get();
  if (!lua) return out_of_memory();

  Run outer = std::exchange(run_, {});
  lua_sethook(lua, on_count, LUA_MASKCOUNT, kStride);

  const int top = lua_gettop(lua);
  lua_pushcfunction(lua, on_error);
  lua_pushcfunction(lua, enter);
  lua_pushlightuserdata(lua, body);
  const int status = lua_pcall(lua, 1, 0, top + 1);
  lua_settop(lua, top);

  Run ended = std::exchange(run_, std::move(outer));
  if (status == LUA_OK) return std::nullopt;
  if (status == LUA_ERRMEM) {
    starved_ = true;
    return out_of_memory();
  }
  // Lua also catches the host's C++ exceptions, and tells no handler.
  return std::move(ended.error).value_or(ScriptError{.message = "was stopped by an error outside the script"});
}

void Sandbox::stop(const std::string& why) {
  run_.error = locate(lua_.get(), why);
  run_.stopped = true;
  fail(lua_.get(), "stopped");
}

ScriptError Sandbox::out_of_memory() const {
  return {.message = "the scripts need more than their " + std::to_string(budget_.memory / 1024) +
                     " KiB of memory: use less, or raise `scripts.memory_mb`"};
}

}  // namespace fray::lua
