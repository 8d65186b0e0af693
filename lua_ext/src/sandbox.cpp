#include "sandbox.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "errors.hpp"
#include "profiler.hpp"

namespace fray::lua {
namespace {

/// Instructions are counted this many at a time.
constexpr int kStride = 100;

/// What Lua 5.4 allocates for a string besides its text.
constexpr std::size_t kStringOverhead = 25;

/// Lua answers each refusal with a full collection, so a run that lives at the limit would do little else.
constexpr int kMaxRefusals = 8;

/// Lua's own pace of 100 would collect 60 MiB within one tick that allocates 1 MiB.
constexpr int kCollectorPace = 8;

/// At that pace, each marks about 70 KiB or sweeps about 4,600 objects.
constexpr int kCollectorSteps = 8;

}  // namespace

Sandbox::Sandbox(const Budget& budget) : budget_(budget), heap_(std::numeric_limits<std::size_t>::max() / 2) {
  lua_ = lua_newstate(allocate, this);
  if (!lua_) return;

  *static_cast<Sandbox**>(lua_getextraspace(lua_)) = this;
  lua_gc(lua_, LUA_GCINC, 0, kCollectorPace, 0);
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
  const int status = lua_pcall(lua_, arguments, LUA_MULTRET, 0);
  if (status == LUA_OK) return true;

  if (status == LUA_ERRMEM) stop(out_of_memory().message);
  if (run_.stopped || status != LUA_ERRRUN) lua_error(lua_);
  return false;
}

bool Sandbox::collect_some() {
  // Lua begins a sweep by freeing, all in one step, whatever is newer than the newest live object.
  run([this](lua_State* lua) {
    lift_memory_limit();
    lua_newtable(lua);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, this);
  });

  for (int step = 0; step < kCollectorSteps; ++step) {
    if (lua_gc(lua_, LUA_GCSTEP, 0) != 0) return true;
  }
  return false;
}

void Sandbox::collect() {
  lua_gc(lua_, LUA_GCCOLLECT);
}

void* Sandbox::allocate(void* self, void* block, std::size_t old_size, std::size_t size) {
  Sandbox& sandbox = *static_cast<Sandbox*>(self);

  // For a new block, Lua passes the kind of object in place of the old size.
  if (block == nullptr && std::exchange(old_size, 0) == LUA_TSTRING && size > kMaxString + kStringOverhead) {
    // An allocator may not raise an error. The next instruction will, and it knows the line.
    sandbox.run_.long_string = true;
    lua_sethook(sandbox.lua_, on_event, LUA_MASKCOUNT, 1);
  }

  const bool allowed = size <= old_size || sandbox.may_grow(size - old_size);
  void* resized = allowed ? sandbox.heap_.resize(block, old_size, size) : nullptr;
  if (!resized && size > 0) ++sandbox.run_.refusals;
  return resized;
}

bool Sandbox::may_grow(std::size_t bytes) const {
  const std::size_t room = budget_.memory - std::min(budget_.memory, heap_.used());
  return run_.unlimited || (bytes <= room && run_.refusals < kMaxRefusals);
}

void Sandbox::on_event(lua_State* lua, lua_Debug* event) {
  Sandbox& sandbox = of(lua);
  if (event->event == LUA_HOOKCOUNT) return sandbox.charge(kStride);
  if (sandbox.profiler_) sandbox.profiler_->note(lua, *event);
}

int Sandbox::on_error(lua_State* lua) {
  Sandbox& sandbox = of(lua);
  if (sandbox.run_.stopped) return 1;

  if (lua_type(lua, 1) == LUA_TSTRING) {
    sandbox.error_ = locate(lua, text_at(lua, 1));
  } else {
    sandbox.error_ = locate(lua, std::string("raised an error that is a ") + luaL_typename(lua, 1) + ", not a string");
  }
  return 1;
}

std::optional<ScriptError> Sandbox::protect(int arguments) {
  const Run outer = std::exchange(run_, {});
  lua_sethook(lua_, on_event, profiler_ ? LUA_MASKCOUNT | LUA_MASKCALL | LUA_MASKRET : LUA_MASKCOUNT, kStride);
  const int status = lua_pcall(lua_, arguments, 1, -arguments - 2);
  run_ = outer;
  if (status == LUA_OK) return std::nullopt;

  auto error = std::exchange(error_, std::nullopt);
  if (status == LUA_ERRMEM) return out_of_memory();
  // Lua also catches the host's C++ exceptions, and tells no handler.
  return std::move(error).value_or(ScriptError{.message = "was stopped by an error outside the script"});
}

void Sandbox::stop(const std::string& why) {
  error_ = locate(lua_, why);
  run_.stopped = true;
  fail(lua_, "stopped");
}

ScriptError Sandbox::out_of_memory() const {
  return {.message = "the scripts need more than their " + std::to_string(budget_.memory / 1024) +
                     " KiB of memory: use less, or raise `scripts.memory_mb`"};
}

}  // namespace fray::lua
