// The table `GameState`, and a journal of the changes to it, by which those of a failed action are undone.
//
// A table that is stored in it becomes guarded (guarded.hpp), with all that it holds. So no change goes unseen, and
// an action pays only for what it writes.
#pragma once

#include <lua.hpp>

#include "sandbox.hpp"

namespace fray::lua {

class GameState {
 public:
  explicit GameState(Sandbox& sandbox) : sandbox_(sandbox) {}

  /// Makes the table, and pushes it.
  void open(lua_State* lua);

  static void push_root(lua_State* lua);
  static void push_guard(lua_State* lua);

  /// Whether a table is, or has been, part of it.
  static bool holds(lua_State* lua, int table);

  /// Since the last commit.
  bool changed() const { return entries_ > 0; }

  /// Keeps those changes.
  void commit() {
    if (changed()) forget();
  }

  /// Takes them back. It needs no memory that the limit could refuse.
  void undo();

  /// Until it is shown again, any use of it is an error.
  void hide();
  void show();

 private:
  static int write(lua_State* lua);

  void note(lua_State* lua, int contents, int key);
  void forget();

  Sandbox& sandbox_;
  /// The journal is a list, with the contents, the key and the old value for each change.
  lua_Integer entries_ = 0;
};

}  // namespace fray::lua
