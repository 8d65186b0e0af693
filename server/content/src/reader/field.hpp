// Typed, checked access to a tree of values.
//
// A getter returns nothing if its field is absent or wrong, and reports a wrong one. A field that cannot be read
// because of a problem already reported (its name is misspelt, or what holds it is not a table) is "spoilt": it counts
// as given, yields nothing and reports nothing. So one mistake is one problem.
//
// A sheet's cell has no type. is() gives its likeliest kind, but a getter reads it as the kind that is asked for.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <fray/combat/units.hpp>

#include "reader/names.hpp"
#include "reader/value.hpp"

namespace fray::content {

class Problems;
struct Source;

/// Both ends are allowed.
struct Range {
  double min = 0;
  double max = 0;
};

/// No duration is longer.
inline constexpr Millis kLongest = std::chrono::hours{24 * 365};
/// Clients report positions as floats, which resolve a centimetre out to here.
inline constexpr Range kCoordinates{-100'000, 100'000};

class Field {
 public:
  /// A whole file, which is absent if `root` is null. The arguments must outlive every field taken from this one.
  Field(Problems& problems, const Source& source, const Value* root);
  static Field unreadable(Problems& problems, const Source& source);

  /// Whether it is given, rightly or not.
  explicit operator bool() const { return value_ != nullptr || spoilt_; }
  bool spoilt() const { return spoilt_; }
  /// A cell such as 60,40 is both a number and a list.
  bool is(Value::Kind kind) const;
  /// Whether it is given, and written in a sheet rather than in TOML.
  bool in_sheet() const { return value_ != nullptr && value_->in_sheet(); }
  /// Its name in the table that holds it.
  const std::string& key() const { return key_; }

  bool is_false() const { return is(Value::Kind::flag) && !value_->flag; }
  bool is_percentage() const;

  /// One member of a table, with no check of the others.
  Field peek(std::string_view name) const;
  /// Null if it is absent or spoilt.
  const Value* value() const { return value_; }
  /// The same place with another value. With null it can only report, and so may outlive its value.
  Field holding(const Value* value) const;

  /// An absent field is reported on the line of what should hold it.
  void error(std::string_view message) const;
  /// Reports it if given: "has no effect " and then `when`.
  void forbid(std::string_view when) const;
  /// Reports it if absent: "is required " and then `when`.
  const Field& require(std::string_view when = {}) const;

  std::optional<bool> flag() const;
  std::optional<std::string> text() const;
  /// A short text or a whole number, fit to be a key.
  std::optional<std::string> name() const;
  std::optional<double> number(Range range) const;
  std::optional<std::uint32_t> whole(std::uint32_t min, std::uint32_t max) const;
  /// 0.2 or "20%".
  std::optional<double> fraction(Range range) const;
  /// The same, for one that may pass 1. From 5 on, a bare number is taken for a percentage without its sign.
  std::optional<double> factor(Range range) const;
  /// Radians, or "90deg".
  std::optional<double> angle(Range range) const;
  /// Milliseconds, or "1.5s". If it may pass a second, a bare 1 to 49 is taken for seconds without their unit.
  std::optional<Millis> time(Millis min = {}, Millis max = kLongest) const;
  /// The same within an animation, where a few milliseconds are usual.
  std::optional<Millis> clip_time(Millis min, Millis max) const;
  /// [x, z] or [x, y, z].
  std::optional<Vec3> point(Range range = kCoordinates) const;

  /// One of `words`, which are in the order of the enum.
  template <class Enum>
  std::optional<Enum> word(std::initializer_list<std::string_view> words) const {
    return as<Enum>(position_in(words));
  }
  template <class Enum>
  std::optional<Enum> word(std::span<const std::string_view> words) const {
    return as<Enum>(position_in(words));
  }
  /// The row that its value names.
  template <class Id>
  std::optional<Id> reference(const Names<Id>& names) const {
    return as<Id>(look_up(name(), names));
  }
  /// The row that its own key names.
  template <class Id>
  std::optional<Id> key_reference(const Names<Id>& names) const {
    return as<Id>(look_up_key(names));
  }

  std::vector<Field> list(std::size_t max_items) const;
  /// The members of a table whose keys the designer chooses, in the order of the file.
  std::vector<Field> entries() const;
  /// The same by key, for where the order of the file must change nothing.
  std::vector<Field> sorted_entries() const;

 private:
  friend class Record;
  struct Unit;

  template <class Id>
  static std::optional<Id> as(std::optional<std::uint32_t> index) {
    return index ? std::optional{static_cast<Id>(*index)} : std::nullopt;
  }

  Field member(std::string_view key, const Value* value) const;
  std::vector<Field> entries(bool sorted) const;
  bool expect(Value::Kind kind, std::string_view what) const;
  /// Whether it is a text, or a cell, which can always be read as one.
  bool has_text() const;
  /// Whether it is a table, or columns whose numbers may be keys.
  bool has_members() const;
  std::vector<Field> sheet_list() const;
  Field item(std::size_t number, const Value& value) const;
  /// A cell's number in the notation of TOML, with any unit.
  std::optional<std::string> numeral(std::string_view what) const;
  /// Reports "must be `what`, not" and then the value.
  std::nullopt_t refuse(std::string_view what) const;
  std::optional<double> quantity(std::span<const Unit> units, std::string_view what) const;
  std::optional<double> within(std::optional<double> number, Range range, std::string_view unit = {}) const;
  std::optional<std::uint32_t> position_in(std::span<const std::string_view> words) const;
  std::optional<std::uint32_t> look_up(const std::optional<std::string>& key, const Keys& keys) const;
  std::optional<std::uint32_t> look_up_key(const Keys& keys) const;

  Problems* problems_;
  const Source* source_;
  const Value* value_;
  /// From the top of the file: "fireball.shape.radius".
  std::string path_;
  std::string key_;
  int line_ = 0;
  int column_ = 0;
  bool spoilt_ = false;
};

/// A table with a fixed set of fields. Making one reports every field that is not in the set.
class Record {
 public:
  Record(Field table, std::initializer_list<std::string_view> known) : Record(std::move(table), known, {}) {}
  /// `shared` are those that a reader for several tables takes.
  Record(Field table, std::initializer_list<std::string_view> own, std::span<const std::string_view> shared);

  /// `name` must be in the set.
  const Field& operator[](std::string_view name) const;
  void error(std::string_view message) const { table_.error(message); }

 private:
  void refuse_unknown(const Field& field, std::span<const std::string_view> known);

  Field table_;
  std::vector<Field> fields_;
};

}  // namespace fray::content
