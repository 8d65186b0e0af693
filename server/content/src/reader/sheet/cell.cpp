#include "reader/sheet/cell.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "reader/sheet/numeral.hpp"
#include "reader/source.hpp"
#include "reader/spelling.hpp"
#include "reader/toml.hpp"
#include "reader/toml_guard.hpp"
#include "reader/unicode.hpp"

namespace fray::content {
namespace {

constexpr std::size_t kMaxCellBytes = 65'536;

std::optional<bool> read_flag(std::string_view text) {
  // A spreadsheet writes TRUE and FALSE to a CSV file in its own language.
  static constexpr auto kYes = std::to_array<std::string_view>({"true", "yes", "y", "是", "wahr", "vrai", "verdadero"});
  static constexpr auto kNo = std::to_array<std::string_view>({"false", "no", "n", "否", "falsch", "faux", "falso"});

  const std::string word = lower_case(text);
  if (std::ranges::find(kYes, word) != kYes.end()) return true;
  if (std::ranges::find(kNo, word) != kNo.end()) return false;
  return std::nullopt;
}

bool between_digits(std::string_view text, std::size_t at) {
  return at > 0 && all_digits(text.substr(at - 1, 1)) && all_digits(text.substr(at + 1, 1));
}

/// The positions of the loosest kind of separator that the text has. The tightest is a comma between digits.
std::vector<std::size_t> separators(std::string_view text) {
  std::vector<std::size_t> found;
  for (const char mark : {'\n', '|', ';', ','}) {
    for (auto at = text.find(mark); at != std::string_view::npos; at = text.find(mark, at + 1)) found.push_back(at);
    if (!found.empty()) break;
  }

  const auto tight = [&](std::size_t at) { return text[at] == ',' && between_digits(text, at); };
  if (!std::ranges::all_of(found, tight)) std::erase_if(found, tight);
  return found;
}

Value read_plain(std::string_view text, const Value& blank);

std::vector<Value> read_items(std::string_view written, const Value& blank) {
  const std::string text = replaced(replaced(replaced(written, "；", "; "), "，", ", "), "、", ", ");
  auto ends = separators(text);
  if (ends.empty()) return {};

  const char mark = text[ends.front()];
  const bool tight = mark == ',' && between_digits(text, ends.front());
  ends.push_back(text.size());

  std::vector<Value> items;
  std::size_t start = 0;
  for (const std::size_t end : ends) {
    auto item = trimmed(std::string_view{text}.substr(start, end - start));
    start = end + 1;

    if (mark == '\n' && (item.ends_with(',') || item.ends_with(';'))) item = trimmed(item.substr(0, item.size() - 1));
    if (!item.empty() || (mark != '\n' && end != text.size())) items.push_back(read_plain(item, blank));
  }

  const auto padded = [](const Value& item) {
    return item.text.starts_with('0') && all_digits(item.text.substr(1, 1));
  };
  if (tight && (blank.notation == Value::Notation::semicolons || std::ranges::any_of(items, padded))) {
    items.front().doubtful_split = true;
  }
  return items;
}

Value read_plain(std::string_view text, const Value& blank) {
  Value value = blank;
  value.text = text;
  value.items = read_items(text, blank);

  if (const auto flag = read_flag(text)) {
    value.kind = Value::Kind::flag;
    value.flag = *flag;
  } else if (const auto numeral = read_numeral(text)) {
    value.kind = numeral->bare ? Value::Kind::number : Value::Kind::text;
    value.number = numeral->bare.value_or(0);
  } else if (!value.items.empty()) {
    value.kind = Value::Kind::list;
  }
  return value;
}

void move_to(Value& value, int row, int column) {
  value.line = row;
  value.column = column;
  for (Value& item : value.items) move_to(item, row, column);
}

/// The outer brackets of a list may be left out.
Value read_inline(const std::string& text, const Value& blank) {
  // TOML allows no line break in an inline table, but a cell is narrow.
  Value top = parse_toml(fmt::format("cell = [{}\n]", replaced(replaced(text, "\r", " "), "\n", " ")));
  Value& list = top.items.front();

  Value value = std::move(list.items.size() == 1 ? list.items.front() : list);
  value.key.clear();
  value.notation = blank.notation;
  move_to(value, blank.line, blank.column);
  return value;
}

bool is_unquoted_list(std::string_view text) {
  return text.starts_with('[') && text.ends_with(']') && text.find_first_of("[]{\"'", 1) == text.size() - 1;
}

}  // namespace

bool is_error(const Cell& cell) {
  const std::string& text = cell.text;
  const bool shouted = text.starts_with('#') && text.size() > 3 && (text.ends_with('!') || text.ends_with('?')) &&
                       text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ/0", 1) == text.size() - 1;
  return cell.kind == Cell::Kind::error || shouted || text == "#N/A" || text == "#NV";
}

bool is_comment(const Cell& cell) {
  const std::string& text = cell.text;
  return (text.starts_with('#') || text.starts_with("//") || text.starts_with("```")) && !is_error(cell);
}

void check_cell(const Cell& cell, int row, int column) {
  const auto refuse = [&](const std::string& why) { throw SheetFault(why, row, column); };

  if (cell.text.find(kUnreadable) != std::string::npos) refuse("is not UTF-8 text: save the file as UTF-8");
  if (is_error(cell)) refuse(fmt::format("holds the error {}: mend its formula", shortened(cell.text)));
  if (cell.kind == Cell::Kind::date) {
    refuse(
        "holds a date or a time of day, which a spreadsheet makes of 1.5, 1/2 or 1:30: format the cell as General "
        "or Text, and type it again");
  }
  if (cell.kind == Cell::Kind::uncomputed) {
    refuse("holds a formula with no saved result: recalculate the workbook in a spreadsheet program, and save it");
  }
  if (cell.text.size() > kMaxCellBytes) refuse(fmt::format("is longer than the limit of {} bytes", kMaxCellBytes));
}

Value read_cell(const Cell& cell, int row, int column, Value::Notation notation) {
  check_cell(cell, row, column);

  const Value blank{.kind = Value::Kind::text,
                    .line = row,
                    .column = column,
                    .notation = cell.kind == Cell::Kind::typed ? notation : Value::Notation::sheet};
  if (cell.text.find_first_of("[{\"") != 0) return read_plain(cell.text, blank);

  try {
    return read_inline(cell.text, blank);
  } catch (const TomlFault& fault) {
    if (!is_unquoted_list(cell.text)) throw SheetFault(fmt::format("is not valid TOML: {}", fault.what()), row, column);
    return read_plain(trimmed(std::string_view{cell.text}.substr(1, cell.text.size() - 2)), blank);
  }
}

}  // namespace fray::content
