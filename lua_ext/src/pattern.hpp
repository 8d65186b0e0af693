// Lua's string patterns (section 6.4.1 of its manual), matched in steps that count toward the script's budget.
//
// Lua's own matcher counts nothing, and `("a"):rep(40):find(("a*"):rep(20) .. "b")` would hold it for years.
#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include <lua.hpp>

namespace fray::lua {

class Pattern {
 public:
  struct Capture {
    std::size_t begin = 0;
    std::size_t end = 0;
    /// For `()`, which gives its place and no text.
    bool position = false;
  };

  /// Raises an error if it is malformed. Unless it `may_anchor`, a first `^` stands for itself.
  Pattern(lua_State* lua, std::string_view pattern, bool may_anchor);

  bool anchored() const { return anchored_; }

  /// The end of the match that begins at `at`, if there is one. It may end the run for passing its budget.
  std::optional<std::size_t> match(std::string_view text, std::size_t at);

  /// Of the last match.
  const std::vector<Capture>& captures() const { return captures_; }

 private:
  using Bytes = std::bitset<256>;

  struct Item {
    enum class Kind : std::uint8_t { bytes, open, close, repeat_capture, balanced, frontier, end };

    Kind kind = Kind::bytes;
    /// `*`, `+`, `-`, `?`, or zero for exactly one.
    char times = 0;
    /// The two of `%b`.
    char opener = 0;
    char closer = 0;
    std::size_t capture = 0;
    Bytes bytes;
  };

  // Each takes its part from `unread_`.
  Item read_item();
  Item read_capture(bool opens);
  std::optional<Item> read_special();
  Bytes read_bytes();
  Bytes read_set();
  char take(const char* missing);

  std::optional<std::size_t> match_from(std::size_t item, std::size_t at);
  std::optional<std::size_t> match_repeated(std::size_t item, std::size_t at);
  /// For an item that can match in one way only.
  std::optional<std::size_t> pass(const Item& item, std::size_t at);
  std::optional<std::size_t> pass_balanced(const Item& item, std::size_t at);
  bool fits(const Item& item, std::size_t at) const;
  void step(std::size_t count = 1) const;

  lua_State* lua_;
  std::string_view unread_;
  bool anchored_ = false;
  std::vector<Item> items_;
  /// The captures whose `)` is yet to be read.
  std::vector<std::size_t> unclosed_;
  std::vector<Capture> captures_;
  std::string_view text_;
};

}  // namespace fray::lua
