#include "ordering.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

#include "errors.hpp"
#include "guarded.hpp"
#include "key.hpp"
#include "sandbox.hpp"

namespace fray::lua {
namespace {

constexpr double kSortedKeyCost = 2;
constexpr double kKeyBytesPerInstruction = 64;

/// Calls `take(key)` for each key of the first argument. Neither its cost nor its errors depend on their order.
template <class Take>
void each_key(lua_State* lua, double cost, Take take) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  push_contents(lua, 1);

  Sandbox& sandbox = Sandbox::of(lua);
  std::size_t bytes = 0;
  bool unordered = false;
  for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
    sandbox.charge(cost);
    if (const auto key = Key::at(lua, -2)) {
      bytes += key->text.size();
      take(*key);
    } else {
      unordered = true;
    }
  }

  sandbox.charge(static_cast<double>(bytes) / kKeyBytesPerInstruction);
  if (unordered) fail(lua, "a key that is a table or a function has no order: keep such keys in a list as well");
}

/// The upvalues are how many keys it has passed, the list of them, and their table.
int next_pair(lua_State* lua) {
  push_contents(lua, lua_upvalueindex(3));

  for (lua_Integer at = lua_tointeger(lua, lua_upvalueindex(1)) + 1;; ++at) {
    if (lua_rawgeti(lua, lua_upvalueindex(2), at) == LUA_TNIL) return 1;

    lua_pushinteger(lua, at);
    lua_replace(lua, lua_upvalueindex(1));
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, -3) != LUA_TNIL) return 2;
    lua_pop(lua, 2);
  }
}

/// Unlike the standard sorts, it stays within its range whatever `before` answers.
template <class Before>
void merge_sort(std::vector<int>& order, Before before) {
  std::vector<int> merged(order.size());
  for (std::size_t width = 1; width < order.size(); width *= 2) {
    for (std::size_t first = 0; first < order.size(); first += 2 * width) {
      const std::size_t middle = std::min(first + width, order.size());
      const std::size_t end = std::min(middle + width, order.size());

      std::size_t left = first;
      std::size_t right = middle;
      for (std::size_t at = first; at < end; ++at) {
        const bool from_right = left == middle || (right < end && before(order[right], order[left]));
        merged[at] = order[from_right ? right++ : left++];
      }
    }
    order.swap(merged);
  }
}

}  // namespace

int ordered_pairs(lua_State* lua) {
  std::vector<Key> keys;
  each_key(lua, kSortedKeyCost, [&](const Key& key) { keys.push_back(key); });
  std::ranges::sort(keys, std::less{});

  lua_pushinteger(lua, 0);
  lua_createtable(lua, static_cast<int>(keys.size()), 0);
  for (lua_Integer at = 0; const Key& key : keys) {
    key.push(lua);
    lua_rawseti(lua, -2, ++at);
  }
  lua_pushvalue(lua, 1);
  lua_pushcclosure(lua, next_pair, 3);

  lua_pushvalue(lua, 1);
  lua_pushnil(lua);
  return 3;
}

int ordered_next(lua_State* lua) {
  lua_settop(lua, 2);
  const auto previous = Key::at(lua, 2);
  luaL_argexpected(lua, previous || lua_isnil(lua, 2), 2, "number, string or boolean");

  std::optional<Key> least;
  each_key(lua, 1, [&](const Key& key) {
    if ((!previous || *previous < key) && (!least || key < *least)) least = key;
  });
  if (!least) {
    lua_pushnil(lua);
    return 1;
  }

  least->push(lua);
  lua_pushvalue(lua, -1);
  lua_rawget(lua, -3);
  return 2;
}

int stable_sort(lua_State* lua) {
  constexpr int kItems = 3;

  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, 2);
  const bool custom = !lua_isnil(lua, 2);
  if (custom) luaL_checktype(lua, 2, LUA_TFUNCTION);

  const lua_Integer size = luaL_len(lua, 1);
  Sandbox& sandbox = Sandbox::of(lua);
  sandbox.charge(static_cast<double>(size) * std::ceil(std::log2(static_cast<double>(size) + 1)));

  std::vector<int> order(static_cast<std::size_t>(size));
  std::iota(order.begin(), order.end(), 1);
  lua_createtable(lua, static_cast<int>(size), 0);
  for (const int at : order) {
    lua_geti(lua, 1, at);
    lua_rawseti(lua, kItems, at);
  }

  merge_sort(order, [&](int one, int other) {
    lua_settop(lua, kItems);
    lua_pushvalue(lua, 2);
    lua_rawgeti(lua, kItems, one);
    lua_rawgeti(lua, kItems, other);
    if (!custom) return lua_compare(lua, -2, -1, LUA_OPLT) != 0;

    lua_call(lua, 2, 1);
    return lua_toboolean(lua, -1) != 0;
  });

  for (lua_Integer at = 0; const int from : order) {
    lua_rawgeti(lua, kItems, from);
    lua_seti(lua, 1, ++at);
  }
  return 0;
}

}  // namespace fray::lua
