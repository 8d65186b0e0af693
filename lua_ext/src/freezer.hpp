// Makes sure that nothing which loading has left can change, so that a new VM is as good as the old.
//
// Every table that a hook can reach is frozen. What cannot be frozen is reported: a function that assigns to a local
// of its file, an iterator, and a part of GameState, which a new VM would have another of.
#pragma once

#include <string>
#include <unordered_set>
#include <vector>

#include <lua.hpp>

#include <fray/combat/hooks.hpp>

namespace fray::lua {

class Freezer {
 public:
  /// It needs an empty stack, and keeps values there.
  explicit Freezer(lua_State* lua);

  /// Freezes all that can be reached from a place in the registry.
  void freeze(int place, const std::string& file);

  /// In the order of their files and lines.
  std::vector<ScriptError> errors() &&;

 private:
  /// How a value was reached.
  struct Route {
    const char* file = nullptr;
    int line = 0;
    /// The variable that leads to it, if one does.
    const char* name = nullptr;
  };

  void meet(int index, const Route& route);
  void visit_table(const Route& route);
  void visit_function(const Route& route);
  void report(const Route& route, const std::string& problem);

  lua_State* lua_;
  /// Of the values that wait to be visited.
  std::vector<Route> routes_;
  std::unordered_set<const void*> seen_;
  std::vector<ScriptError> errors_;
};

}  // namespace fray::lua
