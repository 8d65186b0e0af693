// GameState as bytes. Equal states give equal bytes, whatever order they were built in.
//
//   state  = version, table...      the root, and then each table in the order of its first mention
//   table  = items, pairs, value..., (key, value)...      the list from 1, and then the other keys in order
//   value  = tag, and a count for an integer (zigzag), a float (its bits) or a table (its number from 0);
//            for a string, a count and so many bytes
//
// A count is 7 bits a byte, lowest first. Nothing recurses, so tables may nest to any depth.
#pragma once

#include <string>
#include <string_view>

#include <lua.hpp>

namespace fray::lua {

struct StateBytes {
  std::string bytes;
  /// The first value that is not plain data, by its path. The bytes lack all such.
  std::string fault;
  /// The first list with a hole, which the bytes hold as it is.
  std::string hole;
};

/// Both need an empty stack.
StateBytes write_state(lua_State* lua);

/// Raises an error, and changes nothing, if the bytes are damaged.
/// With `keep_others`, the keys of GameState itself that the bytes lack stay as they are.
void read_state(lua_State* lua, std::string_view bytes, bool keep_others);

}  // namespace fray::lua
