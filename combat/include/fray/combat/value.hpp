// A game's own plain data: what its properties hold, and what its messages, calls and grants carry.
// It has the shapes of JSON and of a Lua table, and keeps whole numbers apart from others.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace fray {

struct Value {
  using List = std::vector<Value>;
  using Map = std::map<std::string, Value, std::less<>>;

  /// A table is a list or a map. A whole number also counts as a number.
  enum class Type : std::uint8_t { boolean, integer, number, text, table };

  /// A value counts 8 bytes, and the bytes of its text and of its key.
  static constexpr std::size_t kMaxBytes = std::size_t{256} * 1024;
  static constexpr int kMaxDepth = 16;

  /// Nothing.
  Value() = default;
  // NOLINTBEGIN(google-explicit-constructor): a value is written as what it holds.
  Value(std::same_as<bool> auto truth) : held(truth) {}
  template <std::integral Whole>
    requires(!std::same_as<Whole, bool>)
  Value(Whole whole) : held(static_cast<std::int64_t>(whole)) {}
  Value(double real) : held(real) {}
  Value(const char* words) : held(std::string{words}) {}
  Value(std::string_view words) : held(std::string{words}) {}
  Value(std::string words) : held(std::move(words)) {}
  Value(List items) : held(std::move(items)) {}
  Value(Map fields) : held(std::move(fields)) {}
  // NOLINTEND(google-explicit-constructor)

  bool nothing() const { return held.index() == 0; }
  bool is(Type type) const;

  /// Each gives false, 0 or an empty one if the value is of another type.
  bool boolean() const;
  std::int64_t integer() const;
  double number() const;
  const std::string& text() const;
  const List& list() const;
  const Map& map() const;
  /// Nothing, unless it is a map with that key.
  const Value& operator[](std::string_view key) const;

  void visit_state(auto& visit) { visit(held); }
  friend bool operator==(const Value& a, const Value& b);

  std::variant<std::monostate, bool, std::int64_t, double, std::string, List, Map> held;
};

/// The enumerator's name.
std::string_view name(Value::Type type);

/// Empty for a value that every client, script and store can hold: within the limits above, with finite numbers,
/// whole ones within 2^53, and text and keys in UTF-8.
std::string_view fault_of(const Value& value);

}  // namespace fray
