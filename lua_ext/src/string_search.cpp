#include "string_search.hpp"

#include <algorithm>
#include <string>

#include "pattern.hpp"
#include "sandbox.hpp"
#include "values.hpp"

namespace fray::lua {
namespace {

constexpr double kCopiedBytesPerInstruction = 8;

void charge_bytes(lua_State* lua, std::size_t bytes) {
  Sandbox::of(lua).charge(1 + (static_cast<double>(bytes) / kCopiedBytesPerInstruction));
}

/// The third argument, counted from 0. It may be past the end.
std::size_t start_in(lua_State* lua, std::string_view text) {
  const lua_Integer start = luaL_optinteger(lua, 3, 1);
  if (start >= 0) return static_cast<std::size_t>(std::max<lua_Integer>(start, 1) - 1);
  return static_cast<std::size_t>(std::max<lua_Integer>(std::ssize(text) + start, 0));
}

/// Finds the matches of a pattern in a text, one after another.
class Search {
 public:
  Search(lua_State* lua, std::string_view text, std::string_view pattern, bool may_anchor = true)
      : lua_(lua), text_(text), pattern_(lua, pattern, may_anchor) {}

  /// The first from `start` on. With `follows`, a match ended there, so an empty one there does not count.
  bool find(std::size_t start, bool follows = false) {
    if (follows && pattern_.anchored()) return false;

    for (std::size_t at = start; at <= text_.size(); ++at) {
      const auto end = pattern_.match(text_, at);
      if (end && !(follows && *end == start)) {
        whole_ = {at, *end};
        return true;
      }
      if (pattern_.anchored()) break;
    }
    return false;
  }

  std::size_t begin() const { return whole_.begin; }
  std::size_t end() const { return whole_.end; }

  /// Each returns how many values it has pushed.
  int push_captures() const {
    const auto count = static_cast<int>(pattern_.captures().size());
    luaL_checkstack(lua_, count, nullptr);
    for (const auto& capture : pattern_.captures()) push(capture);
    return count;
  }

  int push_captures_or_whole() const {
    if (!pattern_.captures().empty()) return push_captures();
    push(whole_);
    return 1;
  }

  /// As `%0` to `%9` in a replacement.
  void push_numbered(std::size_t number) const {
    if (number == 0 || (number == 1 && pattern_.captures().empty())) return push(whole_);
    if (number > pattern_.captures().size()) fail(lua_, "the pattern has no capture %" + std::to_string(number));
    push(pattern_.captures()[number - 1]);
  }

 private:
  void push(const Pattern::Capture& capture) const {
    if (capture.position) return lua_pushinteger(lua_, static_cast<lua_Integer>(capture.begin) + 1);

    charge_bytes(lua_, capture.end - capture.begin);
    push_text(lua_, text_.substr(capture.begin, capture.end - capture.begin));
  }

  lua_State* lua_;
  std::string_view text_;
  Pattern pattern_;
  Pattern::Capture whole_;
};

int push_nothing(lua_State* lua) {
  lua_pushnil(lua);
  return 1;
}

int push_span(lua_State* lua, std::size_t begin, std::size_t end) {
  lua_pushinteger(lua, static_cast<lua_Integer>(begin) + 1);
  lua_pushinteger(lua, static_cast<lua_Integer>(end));
  return 2;
}

int find_plain(lua_State* lua, std::string_view text, std::string_view word, std::size_t start) {
  for (std::size_t at = start; at <= text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    const auto same = static_cast<std::size_t>(std::ranges::mismatch(word, rest).in1 - word.begin());
    charge_bytes(lua, same);
    if (same == word.size()) return push_span(lua, at, at + same);
  }
  return push_nothing(lua);
}

/// The upvalues are where to go on, whether a match ended there, the text and the pattern.
int next_match(lua_State* lua) {
  Search search{lua, text_at(lua, lua_upvalueindex(3)), text_at(lua, lua_upvalueindex(4)), false};
  const auto start = static_cast<std::size_t>(lua_tointeger(lua, lua_upvalueindex(1)));
  if (!search.find(start, lua_toboolean(lua, lua_upvalueindex(2)) != 0)) return 0;

  lua_pushinteger(lua, static_cast<lua_Integer>(search.end()));
  lua_replace(lua, lua_upvalueindex(1));
  lua_pushboolean(lua, 1);
  lua_replace(lua, lua_upvalueindex(2));
  return search.push_captures_or_whole();
}

/// Builds the result of `gsub`, whose arguments are on the stack.
class Substitution {
 public:
  explicit Substitution(lua_State* lua) : lua_(lua) {}

  void append(std::string_view text) {
    charge_bytes(lua_, text.size());
    result_ += text;
    // Making a string that is too long ends the run.
    if (result_.size() > Sandbox::kMaxString) push();
  }

  void replace(const Search& match) {
    const int top = lua_gettop(lua_);
    if (lua_isstring(lua_, 3) != 0) {
      expand(name_argument(lua_, 3), match);
    } else {
      look_up(match);
    }
    lua_settop(lua_, top);
  }

  void push() const {
    push_text(lua_, result_);
    charge_bytes(lua_, 0);
  }

 private:
  void expand(std::string_view form, const Search& match) {
    for (std::size_t at = form.find('%'); at < form.size(); at = form.find('%')) {
      append(form.substr(0, at));
      const char name = at + 1 < form.size() ? form[at + 1] : ' ';
      if (name == '%') {
        append("%");
      } else if (name >= '0' && name <= '9') {
        match.push_numbered(static_cast<std::size_t>(name - '0'));
        append(name_argument(lua_, -1));
        lua_pop(lua_, 1);
      } else {
        fail(lua_, "in a replacement, '%' must come before a digit or another '%'");
      }
      form.remove_prefix(at + 2);
    }
    append(form);
  }

  void look_up(const Search& match) {
    if (lua_istable(lua_, 3)) {
      match.push_numbered(1);
      lua_gettable(lua_, 3);
    } else {
      lua_pushvalue(lua_, 3);
      lua_call(lua_, match.push_captures_or_whole(), 1);
    }

    if (lua_toboolean(lua_, -1) == 0) match.push_numbered(0);
    if (lua_isstring(lua_, -1) == 0) {
      fail(lua_, std::string{"a replacement must be a string or a number, not a "} + luaL_typename(lua_, -1));
    }
    append(name_argument(lua_, -1));
  }

  lua_State* lua_;
  std::string result_;
};

}  // namespace

int string_find(lua_State* lua) {
  const std::string_view text = name_argument(lua, 1);
  const std::string_view pattern = name_argument(lua, 2);
  const std::size_t start = start_in(lua, text);

  charge_bytes(lua, pattern.size());
  const bool plain = lua_toboolean(lua, 4) != 0 || pattern.find_first_of("^$*+?.([%-") == std::string_view::npos;
  if (plain) return find_plain(lua, text, pattern, start);

  Search search{lua, text, pattern};
  if (!search.find(start)) return push_nothing(lua);

  push_span(lua, search.begin(), search.end());
  return 2 + search.push_captures();
}

int string_match(lua_State* lua) {
  const std::string_view text = name_argument(lua, 1);
  Search search{lua, text, name_argument(lua, 2)};
  return search.find(start_in(lua, text)) ? search.push_captures_or_whole() : push_nothing(lua);
}

int string_gmatch(lua_State* lua) {
  const std::string_view text = name_argument(lua, 1);
  luaL_checkstring(lua, 2);

  lua_pushinteger(lua, static_cast<lua_Integer>(start_in(lua, text)));
  lua_pushboolean(lua, 0);
  lua_pushvalue(lua, 1);
  lua_pushvalue(lua, 2);
  lua_pushcclosure(lua, next_match, 4);
  return 1;
}

int string_gsub(lua_State* lua) {
  const std::string_view text = name_argument(lua, 1);
  Search search{lua, text, name_argument(lua, 2)};
  luaL_argexpected(lua, lua_isstring(lua, 3) != 0 || lua_istable(lua, 3) || lua_isfunction(lua, 3), 3,
                   "string, table or function");
  const lua_Integer most = luaL_optinteger(lua, 4, LUA_MAXINTEGER);

  Substitution result{lua};
  std::size_t done = 0;
  lua_Integer count = 0;
  for (; count < most && search.find(done, count > 0); ++count) {
    result.append(text.substr(done, search.begin() - done));
    result.replace(search);
    done = search.end();
  }
  result.append(text.substr(done));

  result.push();
  lua_pushinteger(lua, count);
  return 2;
}

}  // namespace fray::lua
