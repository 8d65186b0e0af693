#include "scenario/interpreter.hpp"

#include <charconv>
#include <cstdlib>
#include <new>

namespace fray::workbench {
namespace {

constexpr std::uint64_t kMaxInstructions = 100'000'000;
constexpr std::size_t kMaxMemory = std::size_t{256} * 1024 * 1024;
constexpr const char* kOutOfMemory = "needs more than its 256 MB of memory";
/// Instructions are counted this many at a time.
constexpr int kStride = 1000;
/// The scenario is never far below the prelude's frames, while a runaway recursion has thousands.
constexpr int kMaxFrames = 200;

// The names of chunks. Lua begins an error with one, less its "=", and a line.
constexpr const char* kScenarioChunk = "=scenario";
constexpr const char* kPreludeChunk = "=prelude";

/// Takes "CHUNK:LINE: " off the front of a message, and returns the line, or 0 if it does not begin so.
int take_place(std::string_view& message, std::string_view chunk) {
  chunk.remove_prefix(1);
  if (!message.starts_with(chunk) || !message.substr(chunk.size()).starts_with(':')) return 0;

  int line = 0;
  const std::string_view rest{std::from_chars(message.begin() + chunk.size() + 1, message.end(), line).ptr,
                              message.end()};
  if (!rest.starts_with(": ")) return 0;

  message = rest.substr(2);
  return line;
}

void load(lua_State* lua, std::string_view text, const char* chunk) {
  if (luaL_loadbufferx(lua, text.data(), text.size(), chunk, "t") != LUA_OK) lua_error(lua);
}

/// Only the prelude sees these. It chooses what a scenario gets.
void open_libraries(lua_State* lua) {
  luaL_requiref(lua, LUA_GNAME, luaopen_base, 1);
  luaL_requiref(lua, LUA_MATHLIBNAME, luaopen_math, 1);
  luaL_requiref(lua, LUA_STRLIBNAME, luaopen_string, 1);
  luaL_requiref(lua, LUA_TABLIBNAME, luaopen_table, 1);
  lua_pop(lua, 4);
}

}  // namespace

Interpreter::Interpreter() : lua_(lua_newstate(allocate, this), lua_close) {
  if (!lua_) throw std::bad_alloc{};
  *static_cast<Interpreter**>(lua_getextraspace(lua())) = this;
}

std::optional<Failure> Interpreter::run(std::string_view scenario, const std::function<void()>& push_host) {
  std::function<void()> body = [&] { perform(scenario, push_host); };
  const lua_CFunction enter = [](lua_State* state) {
    (*static_cast<std::function<void()>*>(lua_touserdata(state, 1)))();
    return 0;
  };

  lua_sethook(lua(), on_count, LUA_MASKCOUNT, kStride);
  lua_pushcfunction(lua(), on_error);
  lua_pushcfunction(lua(), enter);
  lua_pushlightuserdata(lua(), &body);
  const int status = lua_pcall(lua(), 1, 0, -3);

  if (failure_) return failure_;
  if (starved_) return Failure{.message = kOutOfMemory};
  // Lua also catches the host's C++ exceptions, and tells no handler.
  return status == LUA_OK ? std::nullopt : std::optional{Failure{.message = "was stopped by an error outside Lua"}};
}

void Interpreter::perform(std::string_view scenario, const std::function<void()>& push_host) const {
  open_libraries(lua());
  push_host();
  const int host = lua_gettop(lua());
  lua_newtable(lua());
  const int globals = lua_gettop(lua());

  for (const std::string_view part : prelude()) {
    load(lua(), part, kPreludeChunk);
    lua_pushvalue(lua(), host);
    lua_pushvalue(lua(), globals);
    lua_call(lua(), 2, 0);
  }

  lua_getfield(lua(), host, "run");
  load(lua(), scenario, kScenarioChunk);
  lua_pushvalue(lua(), globals);
  lua_setupvalue(lua(), -2, 1);
  lua_call(lua(), 1, 0);
}

void Interpreter::charge(std::uint64_t instructions) {
  instructions_ += instructions;
  if (starved_) stop(kOutOfMemory);
  if (stopped_ || instructions_ > kMaxInstructions) stop("ran past its budget: look for an endless loop");
}

void Interpreter::stop(const std::string& why) {
  if (!stopped_) failure_ = {line(), why};
  stopped_ = true;

  // Each instruction now fails, so a loop round `pcall` fails too.
  lua_sethook(lua(), on_count, LUA_MASKCOUNT, 1);
  lua_pushnil(lua());
  lua_error(lua());
  std::abort();  // Lua does not declare that lua_error never returns.
}

int Interpreter::line() const {
  lua_Debug frame;
  for (int level = 0; level < kMaxFrames && lua_getstack(lua(), level, &frame) != 0; ++level) {
    lua_getinfo(lua(), "Sl", &frame);
    if (std::string_view{frame.source} == kScenarioChunk) return frame.currentline;
  }
  return 0;
}

Interpreter& Interpreter::of(lua_State* lua) {
  return **static_cast<Interpreter**>(lua_getextraspace(lua));
}

void* Interpreter::allocate(void* self, void* block, std::size_t old_size, std::size_t size) {
  Interpreter& interpreter = *static_cast<Interpreter*>(self);
  // For a new block, Lua passes the kind of object in place of the old size.
  const std::size_t others = interpreter.memory_ - (block ? old_size : 0);

  if (size == 0) {
    std::free(block);
    interpreter.memory_ = others;
    return nullptr;
  }

  void* resized = size <= kMaxMemory - others ? std::realloc(block, size) : nullptr;
  if (resized) interpreter.memory_ = others + size;
  if (!resized) interpreter.starved_ = true;
  return resized;
}

void Interpreter::on_count(lua_State* lua, lua_Debug* /*frame*/) {
  of(lua).charge(kStride);
}

int Interpreter::on_error(lua_State* lua) {
  Interpreter& interpreter = of(lua);
  if (interpreter.stopped_) return 1;

  std::string_view message = lua_isstring(lua, 1) != 0 ? lua_tostring(lua, 1) : "raised an error that is not text";
  take_place(message, kPreludeChunk);
  const int named = take_place(message, kScenarioChunk);
  interpreter.failure_ = {named > 0 ? named : interpreter.line(), std::string{message}};
  return 1;
}

}  // namespace fray::workbench
