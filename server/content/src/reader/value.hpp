// What a content file says, whatever its format: a tree of values that remember their lines.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace fray::content {

struct Value {
  enum class Kind : std::uint8_t { flag, number, text, date, list, table };

  Kind kind = Kind::table;
  int line = 0;
  /// Its name in the table that holds it.
  std::string key;

  bool flag = false;
  double number = 0;
  /// A text, or the digits of a whole number, which may be more than `number` can hold.
  std::string text;
  /// A list's items, or a table's members in the order of the file.
  std::vector<Value> items;
};

}  // namespace fray::content
