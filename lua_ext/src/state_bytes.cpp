#include "state_bytes.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "errors.hpp"
#include "game_state.hpp"
#include "guarded.hpp"
#include "key.hpp"

namespace fray::lua {
namespace {

constexpr std::uint64_t kStateVersion = 1;

enum class StateTag : std::uint8_t { nothing, no, yes, integer, number, text, table };

// Places on the stack: every table so far, by its number plus one, and the contents of the one in hand.
constexpr int kTables = 1;
constexpr int kContents = 2;

class StateWriter {
 public:
  explicit StateWriter(lua_State* lua) : lua_(lua) {}

  StateBytes write() && {
    put(kStateVersion);
    lua_newtable(lua_);
    GameState::push_root(lua_);
    number_of({});

    for (current_ = 0; current_ < origins_.size(); ++current_) {
      lua_settop(lua_, kTables);
      lua_rawgeti(lua_, kTables, static_cast<lua_Integer>(current_) + 1);
      push_contents(lua_, -1);
      lua_replace(lua_, kContents);
      put_table();
    }
    return std::move(out_);
  }

 private:
  /// Where a table was first met, which is by a shortest path.
  struct Origin {
    std::size_t parent = 0;
    Key key;
  };

  void put(std::uint64_t count) {
    for (; count >= 0x80; count >>= 7U) out_.bytes += static_cast<char>(count | 0x80U);
    out_.bytes += static_cast<char>(count);
  }

  void put(StateTag tag) { out_.bytes += static_cast<char>(tag); }

  void put(StateTag tag, std::uint64_t count) {
    put(tag);
    put(count);
  }

  void put_table() {
    lua_Integer items = 0;
    for (; lua_rawgeti(lua_, kContents, items + 1) != LUA_TNIL; lua_pop(lua_, 1)) ++items;
    lua_pop(lua_, 1);
    find_other_keys(items);

    put(static_cast<std::uint64_t>(items));
    put(keys_.size());
    for (lua_Integer at = 1; at <= items; ++at) {
      lua_rawgeti(lua_, kContents, at);
      put_value(Key::position(at));
    }
    for (const Key& key : keys_) {
      key.push(lua_);
      lua_pushvalue(lua_, -1);
      put_value(key);
      lua_rawget(lua_, kContents);
      put_value(key);
    }
  }

  void find_other_keys(lua_Integer items) {
    bool past_gap = false;
    keys_.clear();
    for (lua_pushnil(lua_); lua_next(lua_, kContents) != 0; lua_pop(lua_, 1)) {
      const lua_Integer position = lua_isinteger(lua_, -2) != 0 ? lua_tointeger(lua_, -2) : 0;
      past_gap = past_gap || position > items;
      if (position < 1 || position > items) keys_.push_back(Key::at(lua_, -2).value());
    }
    std::ranges::sort(keys_, std::less{});

    if (items > 0 && past_gap && out_.hole.empty()) {
      out_.hole = printable('`' + path() + "` is a list with a hole at " + std::to_string(items + 1) +
                            ": use table.remove, or strings as keys");
    }
  }

  /// Pops it.
  void put_value(const Key& key) {
    switch (lua_type(lua_, -1)) {
      case LUA_TBOOLEAN: put(lua_toboolean(lua_, -1) != 0 ? StateTag::yes : StateTag::no); break;
      case LUA_TNUMBER: put_number(); break;
      case LUA_TTABLE: put(StateTag::table, number_of(key)); break;
      case LUA_TSTRING:
        put(StateTag::text, lua_rawlen(lua_, -1));
        out_.bytes += text_at(lua_, -1);
        break;
      default:
        put(StateTag::nothing);
        if (!out_.fault.empty()) break;
        out_.fault = printable('`' + path() + key.step() + "` is a " + luaL_typename(lua_, -1) + ", not plain data");
    }
    lua_pop(lua_, 1);
  }

  void put_number() {
    if (lua_isinteger(lua_, -1) == 0)
      return put(StateTag::number, std::bit_cast<std::uint64_t>(lua_tonumber(lua_, -1)));

    const lua_Integer integer = lua_tointeger(lua_, -1);
    put(StateTag::integer, (static_cast<std::uint64_t>(integer) << 1U) ^ (integer < 0 ? ~std::uint64_t{0} : 0));
  }

  /// Of the table on top of the stack.
  std::size_t number_of(const Key& key) {
    const auto [found, added] = numbers_.try_emplace(lua_topointer(lua_, -1), origins_.size());
    if (added) {
      origins_.push_back({current_, key});
      lua_pushvalue(lua_, -1);
      lua_rawseti(lua_, kTables, static_cast<lua_Integer>(origins_.size()));
    }
    return found->second;
  }

  /// Of the table in hand. A long one keeps its end.
  std::string path() const {
    constexpr std::size_t kLongest = 200;

    std::string steps;
    std::size_t at = current_;
    for (; at != 0 && steps.size() < kLongest; at = origins_[at].parent) steps.insert(0, origins_[at].key.step());
    return (at == 0 ? "GameState" : "GameState..") + steps;
  }

  lua_State* lua_;
  StateBytes out_;
  std::unordered_map<const void*, std::size_t> numbers_;
  std::vector<Origin> origins_;
  std::size_t current_ = 0;
  std::vector<Key> keys_;
};

class StateReader {
 public:
  StateReader(lua_State* lua, std::string_view bytes) : lua_(lua), rest_(bytes) {}

  /// Pushes what are to be the contents of the root.
  void read() {
    if (const std::uint64_t version = count(); version != kStateVersion) {
      fail(lua_, "the saved GameState is of version " + std::to_string(version) + ", and this build reads version " +
                     std::to_string(kStateVersion));
    }
    lua_newtable(lua_);
    GameState::push_root(lua_);
    lua_rawseti(lua_, kTables, 1);

    push_table();
    for (std::uint64_t number = 1; number < tables_; ++number) {
      lua_rawgeti(lua_, kTables, static_cast<lua_Integer>(number) + 1);
      push_table();
      set_contents(lua_, -2);
      lua_pop(lua_, 1);
    }
    expect(rest_.empty());
  }

 private:
  void expect(bool sound) const {
    if (!sound) fail(lua_, "the saved GameState is damaged");
  }

  std::string_view take(std::uint64_t size) {
    expect(size <= rest_.size());
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::uint64_t count() {
    std::uint64_t sum = 0;
    for (unsigned shift = 0;; shift += 7) {
      expect(shift < 64);
      const std::uint64_t byte = static_cast<unsigned char>(take(1).front());
      sum |= (byte & 0x7FU) << shift;
      if (byte < 0x80) return sum;
    }
  }

  /// Of things that take at least a byte each.
  int size() {
    const std::uint64_t things = count();
    expect(things <= rest_.size() && std::in_range<int>(things));
    return static_cast<int>(things);
  }

  void push_table() {
    const int items = size();
    const int pairs = size();
    lua_createtable(lua_, items, pairs);

    for (int at = 0; at < items; ++at) {
      push_value();
      lua_rawseti(lua_, -2, at + 1);
    }
    for (int pair = 0; pair < pairs; ++pair) {
      push_value();
      expect(Key::at(lua_, -1).has_value());
      push_value();
      lua_rawset(lua_, -3);
    }
  }

  void push_value() {
    switch (static_cast<StateTag>(take(1).front())) {
      case StateTag::nothing: return lua_pushnil(lua_);
      case StateTag::no: return lua_pushboolean(lua_, 0);
      case StateTag::yes: return lua_pushboolean(lua_, 1);
      case StateTag::number: return lua_pushnumber(lua_, std::bit_cast<double>(count()));
      case StateTag::table: return push_numbered(count());
      case StateTag::integer: {
        const std::uint64_t folded = count();
        return lua_pushinteger(lua_, static_cast<lua_Integer>((folded >> 1U) ^ (0 - (folded & 1U))));
      }
      case StateTag::text: {
        const std::string_view text = take(count());
        expect(text.size() <= Sandbox::kMaxString);
        lua_pushlstring(lua_, text.data(), text.size());
        return;
      }
    }
    expect(false);
  }

  void push_numbered(std::uint64_t number) {
    expect(number <= tables_);
    if (number == tables_) {
      lua_createtable(lua_, 0, 1);
      GameState::push_guard(lua_);
      lua_setmetatable(lua_, -2);
      lua_rawseti(lua_, kTables, static_cast<lua_Integer>(++tables_));
    }
    lua_rawgeti(lua_, kTables, static_cast<lua_Integer>(number) + 1);
  }

  lua_State* lua_;
  std::string_view rest_;
  std::uint64_t tables_ = 1;
};

}  // namespace

StateBytes write_state(lua_State* lua) {
  return StateWriter{lua}.write();
}

void read_state(lua_State* lua, std::string_view bytes, bool keep_others) {
  constexpr int kRoot = kContents + 1;

  StateReader{lua, bytes}.read();
  GameState::push_root(lua);

  if (keep_others) {
    push_contents(lua, kRoot);
    for (lua_pushnil(lua); lua_next(lua, kRoot + 1) != 0; lua_settop(lua, kRoot + 2)) {
      lua_pushvalue(lua, -2);
      if (lua_rawget(lua, kContents) != LUA_TNIL) continue;

      lua_copy(lua, kRoot + 2, -1);
      lua_insert(lua, -2);
      lua_rawset(lua, kContents);
    }
  }
  lua_pushvalue(lua, kContents);
  set_contents(lua, kRoot);
}

}  // namespace fray::lua
