#include "profiler.hpp"

#include <algorithm>
#include <functional>

namespace fray::lua {
namespace {

bool is_script(lua_State* lua, lua_Debug& frame) {
  lua_getinfo(lua, "S", &frame);
  return frame.linedefined >= 0;
}

}  // namespace

void Profiler::begin(std::string_view hook) {
  hook_ = hook;
}

void Profiler::end() {
  stop_clock();
  running_ = nullptr;
  hook_ = {};
}

// Lua tells of no return from a call that fails. So no stack is kept here: after each return, Lua's own is asked.
void Profiler::note(lua_State* lua, lua_Debug& event) {
  if (event.event != LUA_HOOKRET) {
    if (!is_script(lua, event)) return;

    stop_clock();
    running_ = &row_of(lua, event);
    ++running_->calls;
    hook_ = {};
  } else {
    stop_clock();
    running_ = nullptr;
    lua_Debug caller;
    for (int level = 1; running_ == nullptr && lua_getstack(lua, level, &caller) != 0; ++level) {
      if (is_script(lua, caller)) running_ = &row_of(lua, caller);
    }
  }
  since_ = Clock::now();
}

std::vector<ProfileRow> Profiler::rows() const {
  std::vector<ProfileRow> all;
  for (const auto& [line, files] : rows_) {
    for (const auto& [file, row] : files) all.push_back(row);
  }
  std::ranges::stable_sort(all, std::greater{}, &ProfileRow::time);
  return all;
}

ProfileRow& Profiler::row_of(lua_State* lua, lua_Debug& frame) {
  const std::string_view file = frame.source + 1;
  auto& files = rows_[frame.linedefined];
  auto found = files.find(file);
  if (found == files.end()) {
    found = files.emplace(file, ProfileRow{.file = std::string{file}, .line = frame.linedefined}).first;
  }

  ProfileRow& row = found->second;
  if (row.name.empty()) {
    lua_getinfo(lua, "n", &frame);
    row.name = frame.name ? std::string_view{frame.name} : hook_;
  }
  return row;
}

void Profiler::stop_clock() {
  if (running_) running_->time += Clock::now() - since_;
}

}  // namespace fray::lua
