#include "plain_data.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <fray/lua_ext/binding.hpp>

#include "guarded.hpp"
#include "sandbox.hpp"
#include "values.hpp"

namespace fray::lua {
namespace {

/// What Value::kMaxBytes counts for a value itself, which also costs one instruction.
constexpr std::size_t kValueBytes = 8;

/// A way down through a value.
class Descent {
 public:
  Descent(lua_State* lua, Sandbox* sandbox, std::string_view name, std::string_view prefix)
      : lua_(lua), sandbox_(sandbox), name_(name), prefix_(prefix) {}

  void push(const Value& value) {
    luaL_checkstack(lua_, 3, nullptr);
    charge(kValueBytes);

    if (value.is(Value::Type::boolean)) return lua_pushboolean(lua_, value.boolean() ? 1 : 0);
    if (value.is(Value::Type::integer)) return lua_pushinteger(lua_, value.integer());
    if (value.is(Value::Type::number)) return lua_pushnumber(lua_, value.number());
    if (value.is(Value::Type::text)) return push_string(value.text(), "is");
    if (value.is(Value::Type::table)) return push_table(value);
    lua_pushnil(lua_);
  }

  /// Pops it.
  Value read() {
    luaL_checkstack(lua_, 3, nullptr);
    Value value = lua_istable(lua_, -1) ? read_table() : sound(read_leaf());
    count(kValueBytes + value.text().size());
    lua_pop(lua_, 1);
    return value;
  }

 private:
  [[noreturn]] void refuse(const std::string& why) const {
    std::string path{name_};
    for (const auto& step : path_) {
      const auto* key = std::get_if<std::string_view>(&step);
      path += key ? '.' + std::string{key->substr(0, 40)} : '[' + std::to_string(std::get<lua_Integer>(step)) + ']';
    }
    fail(lua_, std::string{prefix_} + '`' + path + "` " + why);
  }

  void charge(std::size_t bytes) const {
    if (sandbox_) sandbox_->charge(static_cast<double>(bytes) / kValueBytes);
  }

  // ---- To Lua ----

  void push_string(std::string_view text, const char* verb) const {
    if (sandbox_ && text.size() > Sandbox::kMaxString) {
      refuse(std::string{verb} + " a text of " + std::to_string(text.size()) + " bytes, and a script's are at most " +
             std::to_string(Sandbox::kMaxString));
    }
    charge(text.size());
    push_text(lua_, text);
  }

  void push_table(const Value& table) {
    lua_createtable(lua_, static_cast<int>(table.list().size()), static_cast<int>(table.map().size()));

    for (lua_Integer at = 0; const Value& item : table.list()) {
      path_.emplace_back(++at);
      push(item);
      lua_rawseti(lua_, -2, at);
      path_.pop_back();
    }
    for (const auto& [key, item] : table.map()) {
      push_string(key, "has as a key");
      path_.emplace_back(key);
      push(item);
      lua_rawset(lua_, -3);
      path_.pop_back();
    }
  }

  // ---- From Lua ----

  /// A few small tables that each hold the next many times make a vast value.
  void count(std::size_t bytes) {
    charge(bytes);
    bytes_ += bytes;
    if (bytes_ <= Value::kMaxBytes) return;

    path_.clear();
    refuse("is larger than the limit of " + std::to_string(Value::kMaxBytes / 1024) + " KiB");
  }

  Value sound(Value value) const {
    if (const auto fault = fault_of(value); !fault.empty()) refuse("will not do: " + std::string{fault});
    return value;
  }

  Value read_leaf() const {
    switch (lua_type(lua_, -1)) {
      case LUA_TNIL: return {};
      case LUA_TBOOLEAN: return lua_toboolean(lua_, -1) != 0;
      case LUA_TNUMBER: return lua_isinteger(lua_, -1) != 0 ? Value{lua_tointeger(lua_, -1)} : lua_tonumber(lua_, -1);
      case LUA_TSTRING: return text_at(lua_, -1);
      default: refuse(std::string{"is a "} + luaL_typename(lua_, -1) + ", not plain data");
    }
  }

  struct Keys {
    std::vector<std::string_view> names;
    lua_Integer others = 0;
  };

  Keys read_keys() const {
    Keys keys;
    for (lua_pushnil(lua_); lua_next(lua_, -2) != 0; lua_pop(lua_, 1)) {
      charge(kValueBytes);
      if (lua_type(lua_, -2) == LUA_TSTRING) {
        keys.names.push_back(text_at(lua_, -2));
      } else {
        ++keys.others;
      }
    }

    // Sorting compares the names, so they are paid for first.
    std::size_t bytes = 0;
    for (const std::string_view name : keys.names) bytes += name.size();
    charge(bytes);
    std::ranges::sort(keys.names);
    return keys;
  }

  Value read_table() {
    push_contents(lua_, -1);
    lua_replace(lua_, -2);

    const void* table = lua_topointer(lua_, -1);
    if (std::ranges::count(open_, table) > 0) refuse("is a table that it is itself inside");
    if (std::ssize(open_) == Value::kMaxDepth) {
      refuse("is nested deeper than the limit of " + std::to_string(Value::kMaxDepth) + " tables");
    }

    const Keys keys = read_keys();
    if (keys.others > 0 && !keys.names.empty()) {
      refuse("mixes the name \"" + std::string{keys.names.front()} + "\" with other keys: make it a list or a map");
    }

    open_.push_back(table);
    Value value = keys.others > 0 ? read_list(keys.others) : read_map(keys.names);
    open_.pop_back();
    return value;
  }

  Value read_list(lua_Integer size) {
    Value::List list;
    for (lua_Integer at = 1; at <= size; ++at) {
      if (lua_rawgeti(lua_, -1, at) == LUA_TNIL) {
        refuse("has no item " + std::to_string(at) +
               ": a list counts from 1 with no gap, and a map's keys are strings (use tostring)");
      }
      path_.emplace_back(at);
      list.push_back(read());
      path_.pop_back();
    }
    return list;
  }

  Value read_map(const std::vector<std::string_view>& names) {
    Value::Map map;
    for (const std::string_view name : names) {
      count(name.size());
      path_.emplace_back(name);
      sound(name);

      push_text(lua_, name);
      lua_rawget(lua_, -2);
      map.emplace_hint(map.end(), name, read());
      path_.pop_back();
    }
    return map;
  }

  lua_State* lua_;
  Sandbox* sandbox_;
  std::string_view name_;
  std::string_view prefix_;
  std::vector<std::variant<std::string_view, lua_Integer>> path_;
  /// The tables on the path.
  std::vector<const void*> open_;
  std::size_t bytes_ = 0;
};

}  // namespace

void push_value(lua_State* lua, Sandbox* sandbox, const Value& value, std::string_view name) {
  Descent{lua, sandbox, name, {}}.push(value);
}

Value read_value(lua_State* lua, Sandbox* sandbox, int index, std::string_view name, std::string_view prefix) {
  if (lua_isnoneornil(lua, index)) return {};

  lua_pushvalue(lua, index);
  return Descent{lua, sandbox, name, prefix}.read();
}

void push_value(lua_State* lua, const Value& value) {
  push_value(lua, nullptr, value, "value");
}

Value to_value(lua_State* lua, int index, std::string_view name) {
  return read_value(lua, nullptr, index, name);
}

Value as_type(Value value, Value::Type type) {
  const double number = value.number();
  const bool whole = number == std::floor(number) && std::abs(number) <= static_cast<double>(kMaxAmount);
  if (type == Value::Type::integer && value.is(Value::Type::number) && whole) return static_cast<std::int64_t>(number);
  return value;
}

}  // namespace fray::lua
