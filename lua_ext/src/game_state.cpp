#include "game_state.hpp"

#include <cmath>
#include <unordered_set>

#include "errors.hpp"
#include "guarded.hpp"
#include "key.hpp"

namespace fray::lua {
namespace {

// Their addresses are keys of the registry. Each is set once at the start, so that setting it again takes no memory.
constexpr char kRootKey = 0;
constexpr char kGuardKey = 0;
constexpr char kJournalKey = 0;
constexpr char kHiddenKey = 0;

constexpr double kWriteCost = 2;
constexpr double kTableCost = 4;

constexpr const char* kBadKey = "a key in GameState must be a string, a number or a boolean";
constexpr const char* kFrozenTable = "GameState cannot hold a library, or a table made while loading: store a copy";

void clear_slot(lua_State* lua, const char& key) {
  lua_pushboolean(lua, 0);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &key);
}

/// The plain tables that a value brings into GameState. Nothing is changed unless all of them may come.
class Newcomers {
 public:
  explicit Newcomers(lua_State* lua) : lua_(lua), list_(lua_gettop(lua) + 1) { lua_newtable(lua); }

  void adopt(int table) {
    meet(table);
    for (lua_Integer at = 1; at <= count_; ++at) search(at);

    // Only now, so that neither the cost nor the error depends on the order of a table.
    Sandbox::of(lua_).charge(entries_ + (kTableCost * static_cast<double>(count_)));
    if (bad_key_) fail(lua_, kBadKey);
    if (frozen_) fail(lua_, kFrozenTable);

    GameState::push_guard(lua_);
    for (lua_Integer at = 1; at <= count_; ++at) {
      lua_rawgeti(lua_, list_, at);
      guard_table(lua_, list_ + 2, list_ + 1);
      lua_pop(lua_, 1);
    }
    lua_pop(lua_, 2);
  }

 private:
  void meet(int table) {
    if (lua_getmetatable(lua_, table) != 0) {
      lua_pop(lua_, 1);
      frozen_ = frozen_ || !GameState::holds(lua_, table);
    } else if (seen_.insert(lua_topointer(lua_, table)).second) {
      lua_pushvalue(lua_, table);
      lua_rawseti(lua_, list_, ++count_);
    }
  }

  void search(lua_Integer at) {
    lua_rawgeti(lua_, list_, at);
    for (lua_pushnil(lua_); lua_next(lua_, -2) != 0; lua_pop(lua_, 1)) {
      ++entries_;
      bad_key_ = bad_key_ || !Key::at(lua_, -2);
      if (lua_istable(lua_, -1)) meet(-1);
    }
    lua_pop(lua_, 1);
  }

  lua_State* lua_;
  int list_;
  lua_Integer count_ = 0;
  std::unordered_set<const void*> seen_;
  double entries_ = 0;
  bool bad_key_ = false;
  bool frozen_ = false;
};

}  // namespace

void GameState::open(lua_State* lua) {
  clear_slot(lua, kJournalKey);
  clear_slot(lua, kHiddenKey);

  lua_newtable(lua);
  const int root = lua_gettop(lua);
  push_bound(lua, write, this);
  make_guard(lua);
  guard_table(lua, root, root + 1);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &kGuardKey);

  lua_pushvalue(lua, root);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &kRootKey);
}

void GameState::push_root(lua_State* lua) {
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &kRootKey);
}

void GameState::push_guard(lua_State* lua) {
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &kGuardKey);
}

bool GameState::holds(lua_State* lua, int table) {
  if (lua_getmetatable(lua, table) == 0) return false;

  push_guard(lua);
  const bool same = lua_rawequal(lua, -1, -2) != 0;
  lua_pop(lua, 2);
  return same;
}

void GameState::undo() {
  if (!changed()) return;

  sandbox_.run([this](lua_State* lua) {
    sandbox_.lift_memory_limit();
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &kJournalKey);
    for (lua_Integer last = entries_; last > 0; last -= 3) {
      for (lua_Integer at = last - 2; at <= last; ++at) lua_rawgeti(lua, 1, at);
      lua_rawset(lua, 2);
      lua_pop(lua, 1);
    }
  });
  forget();
}

void GameState::hide() {
  lua_State* lua = sandbox_.state();
  push_root(lua);
  push_contents(lua, -1);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &kHiddenKey);
  lua_pushboolean(lua, 0);
  set_contents(lua, -2);
  lua_pop(lua, 1);
}

void GameState::show() {
  lua_State* lua = sandbox_.state();
  push_root(lua);
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &kHiddenKey);
  set_contents(lua, -2);
  lua_pop(lua, 1);
  clear_slot(lua, kHiddenKey);
}

int GameState::write(lua_State* lua) {
  auto& self = host_of<GameState>(lua);
  self.sandbox_.charge(kWriteCost);
  push_contents(lua, 1);

  const auto key = Key::at(lua, 2);
  if (!key || std::isnan(key->number)) fail(lua, kBadKey);
  if (lua_istable(lua, 3) && !holds(lua, 3)) Newcomers{lua}.adopt(3);

  self.note(lua, 4, 2);
  lua_insert(lua, 2);
  lua_rawset(lua, 2);
  return 0;
}

void GameState::note(lua_State* lua, int contents, int key) {
  if (entries_ == 0) {
    lua_createtable(lua, 6, 0);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &kJournalKey);
  }

  lua_rawgetp(lua, LUA_REGISTRYINDEX, &kJournalKey);
  lua_pushvalue(lua, contents);
  lua_rawseti(lua, -2, entries_ + 1);
  lua_pushvalue(lua, key);
  lua_rawseti(lua, -2, entries_ + 2);
  lua_pushvalue(lua, key);
  lua_rawget(lua, contents);
  lua_rawseti(lua, -2, entries_ + 3);
  lua_pop(lua, 1);
  entries_ += 3;
}

void GameState::forget() {
  clear_slot(sandbox_.state(), kJournalKey);
  entries_ = 0;
}

}  // namespace fray::lua
