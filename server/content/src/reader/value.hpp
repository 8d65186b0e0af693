// What a content file says, whatever its format: a tree of values that remember their lines.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace fray::content {

struct Value {
  /// A spoilt value stands where a problem has been reported already.
  enum class Kind : std::uint8_t { flag, number, text, date, list, table, spoilt };
  /// In a sheet, `kind` is only the likeliest reading: "7" may be a name, and "burn" a list of one.
  enum class Notation : std::uint8_t {
    toml,
    sheet,
    /// A sheet in which some number seems to have a decimal comma.
    decimal_commas,
    /// A sheet that semicolons separate, which is how they are saved where the comma is the decimal mark.
    semicolons,
  };

  Kind kind = Kind::table;
  /// In a sheet, its row.
  int line = 0;
  /// In a sheet, from 1; otherwise 0.
  int column = 0;
  Notation notation = Notation::toml;
  /// It was cut from a list at a comma that might instead be part of a number.
  bool doubtful_split = false;
  /// Its name in the table that holds it.
  std::string key;

  bool flag = false;
  double number = 0;
  /// A text, or the digits of a whole number, which may be more than `number` can hold. For a cell, what was typed.
  std::string text;
  /// A list's items, or a table's members in the order of the file.
  std::vector<Value> items;

  bool in_sheet() const { return notation != Notation::toml; }
  bool decimal_commas() const { return notation == Notation::decimal_commas || notation == Notation::semicolons; }
};

/// With itself, and all that it holds at any depth.
inline std::size_t count_values(const Value& value) {
  std::size_t count = 1;
  for (const Value& item : value.items) count += count_values(item);
  return count;
}

}  // namespace fray::content
