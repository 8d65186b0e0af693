#include "key.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "errors.hpp"

namespace fray::lua {
namespace {

constexpr std::size_t kMaxStep = 40;

bool is_identifier(std::string_view text) {
  const auto digit = [](char c) { return c >= '0' && c <= '9'; };
  const auto fits = [&](char c) { return digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  return !text.empty() && !digit(text.front()) && std::ranges::all_of(text, fits);
}

}  // namespace

std::optional<Key> Key::at(lua_State* lua, int index) {
  switch (lua_type(lua, index)) {
    case LUA_TNUMBER:
      return lua_isinteger(lua, index) != 0 ? position(lua_tointeger(lua, index))
                                            : Key{.number = lua_tonumber(lua, index)};
    case LUA_TSTRING: return Key{.kind = Kind::text, .text = name_argument(lua, index)};
    case LUA_TBOOLEAN: return Key{.kind = Kind::boolean, .number = static_cast<long double>(lua_toboolean(lua, index))};
    default: return std::nullopt;
  }
}

void Key::push(lua_State* lua) const {
  if (kind == Kind::text) {
    lua_pushlstring(lua, text.data(), text.size());
  } else if (kind == Kind::boolean) {
    lua_pushboolean(lua, static_cast<int>(number));
  } else if (whole) {
    lua_pushinteger(lua, static_cast<lua_Integer>(number));
  } else {
    lua_pushnumber(lua, static_cast<lua_Number>(number));
  }
}

std::string Key::step() const {
  const std::string shown{text.substr(0, kMaxStep)};
  if (kind == Kind::text) return is_identifier(shown) ? '.' + shown : "[\"" + shown + "\"]";
  if (kind == Kind::boolean) return number == 0 ? "[false]" : "[true]";
  if (whole) return '[' + std::to_string(static_cast<lua_Integer>(number)) + ']';

  std::array<char, 32> digits{};
  char* end = std::to_chars(digits.data(), digits.data() + digits.size(), static_cast<double>(number)).ptr;
  return '[' + std::string(digits.data(), end) + ']';
}

}  // namespace fray::lua
