#include "reader/sheet/table.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include <fmt/core.h>

#include "reader/sheet/cell.hpp"
#include "reader/sheet/header.hpp"
#include "reader/sheet/numeral.hpp"
#include "reader/spelling.hpp"

namespace fray::content {
namespace {

constexpr std::size_t kMaxValues = 2'000'000;

struct Filled {
  const Header::Column* heading;
  const Cell* cell;
  int column;
};

Value empty_table(int row) {
  return {.kind = Value::Kind::table, .line = row, .notation = Value::Notation::sheet};
}

/// Members numbered 1, 2, 3 are most likely a list's items. They keep their keys, in case they are not.
void list_if_numbered(Value& table) {
  if (!std::ranges::all_of(table.items, all_digits, &Value::key)) return;

  std::ranges::sort(table.items, {}, [](const Value& item) { return std::pair{item.key.size(), item.key}; });
  std::size_t number = 0;
  for (const Value& item : table.items) {
    if (item.key != std::to_string(++number)) return;
  }
  table.kind = Value::Kind::list;
}

class TableReader {
 public:
  TableReader(const Grid& grid, const Source& source, Problems& problems)
      : grid_(grid), source_(source), problems_(problems), header_(read_header(grid)) {}

  Value read() {
    const Rows rows = find_rows();
    notation_ = notation_of(rows);

    // Some programs end every row but the header with a comma.
    const auto as_first = [&](const auto& row) { return row.second->width == rows.front().second->width; };
    width_ = grid_.rows.at(header_.row).width;
    if (rows.size() > 1 && std::ranges::all_of(rows, as_first)) width_ = rows.front().second->width;

    Value table = empty_table(0);
    for (const auto& [number, row] : rows) table.items.push_back(read_row(number, *row));
    return table;
  }

 private:
  using Rows = std::vector<std::pair<int, const GridRow*>>;

  Rows find_rows() const {
    Rows rows;
    for (const auto& [number, row] : grid_.rows) {
      if (number == header_.row || is_remark(row)) continue;

      if (number > header_.row) {
        rows.emplace_back(number, &row);
      } else if (has_key(row) && std::ranges::any_of(filled(row), holds_number)) {
        source_.report(problems_, number, 0,
                       fmt::format("looks like a row of the table, but is above the header in row {}: move it down, or "
                                   "start it with # if it is a title",
                                   header_.row));
      }
    }
    return rows;
  }

  Value::Notation notation_of(const Rows& rows) const {
    if (grid_.semicolons) return Value::Notation::semicolons;

    for (const auto& [number, row] : rows) {
      if (std::ranges::any_of(filled(*row), holds_decimal_comma)) return Value::Notation::decimal_commas;
    }
    return Value::Notation::sheet;
  }

  static bool holds_number(const Filled& each) { return read_numeral(each.cell->text).has_value(); }

  /// 60,40 is as likely to be a point, so it proves nothing.
  static bool holds_decimal_comma(const Filled& each) {
    const auto numeral = read_numeral(each.cell->text);
    if (!numeral || !numeral->decimal_comma) return false;
    return !numeral->bare || std::abs(*numeral->bare) < 10;
  }

  bool has_key(const GridRow& row) const { return row.cells.contains(header_.key_column); }

  bool in_comment_column(int column) const {
    const auto found = header_.columns.find(column);
    return found != header_.columns.end() && found->second.path.empty();
  }

  /// A comment, a heading merged across the sheet, or the header again.
  bool is_remark(const GridRow& row) const {
    const auto first =
        std::ranges::find_if(row.cells, [&](const auto& each) { return !in_comment_column(each.first); });
    if (first == row.cells.end() || is_comment(first->second)) return true;
    if (!has_key(row)) return false;

    const Cell& key = row.cells.at(header_.key_column);
    const auto same = [](const auto& a, const auto& b) { return a.first == b.first && a.second.text == b.second.text; };
    const auto& titles = grid_.rows.at(header_.row).cells;
    const auto shows_key = [&](const Filled& each) { return each.cell->text == key.text; };
    const bool heading = key.spans_columns && std::ranges::all_of(filled(row), shows_key);
    return is_comment(key) || heading || std::ranges::equal(row.cells, titles, same);
  }

  /// A row's cells in the columns of fields.
  std::vector<Filled> filled(const GridRow& row) const {
    std::vector<Filled> result;
    for (const auto& [column, cell] : row.cells) {
      const auto found = header_.columns.find(column);
      if (found != header_.columns.end() && !found->second.path.empty())
        result.push_back({&found->second, &cell, column});
    }
    return result;
  }

  Value spoilt(const SheetFault& fault, std::string_view path = {}) {
    source_.report(problems_, fault.row, fault.column,
                   fmt::format("{}{}{}", path, path.empty() ? "" : ": ", fault.what()));
    return {.kind = Value::Kind::spoilt, .line = fault.row, .column = fault.column};
  }

  void check_row(int number, const GridRow& row) {
    if (row.width > width_) {
      throw SheetFault("has more cells than the header: a cell with a comma in it needs double quotes", number);
    }
    if (!has_key(row)) throw SheetFault("needs a key, or a # to make the row a comment", number, header_.key_column);

    const Cell& key = row.cells.at(header_.key_column);
    check_cell(key, number, header_.key_column);
    const int first = keys_.emplace(key.text, number).first->second;
    if (first != number) {
      throw SheetFault(fmt::format("\"{}\" is the key of row {} already", shortened(key.text), first), number,
                       header_.key_column);
    }

    for (const auto& [column, cell] : row.cells) {
      if (column == header_.key_column || header_.columns.contains(column) || is_comment(cell)) continue;
      if (!untitled_.insert(column).second) continue;
      source_.report(problems_, number, column, "is in a column with no header: name its field, or # for comments");
    }
  }

  Value read_row(int number, const GridRow& row) {
    try {
      check_row(number, row);
    } catch (const SheetFault& fault) {
      return spoilt(fault);
    }

    auto cells = filled(row);
    std::ranges::sort(cells, [](const Filled& a, const Filled& b) { return a.heading->path < b.heading->path; });

    const std::string& key = row.cells.at(header_.key_column).text;
    Value value = read_members(cells, 0, number, key);
    value.key = key;
    return value;
  }

  /// `cells` are sorted by path, and share its first `depth` steps.
  Value read_members(std::span<const Filled> cells, std::size_t depth, int row, const std::string& key) {
    Value table = empty_table(row);
    while (!cells.empty()) {
      const std::string& name = cells.front().heading->path[depth];
      const auto end =
          std::ranges::find_if(cells, [&](const Filled& each) { return each.heading->path[depth] != name; });
      const auto count = static_cast<std::size_t>(end - cells.begin());

      table.items.push_back(read_member(cells.first(count), depth + 1, row, key));
      table.items.back().key = name;
      cells = cells.subspan(count);
    }
    std::ranges::sort(table.items, {}, &Value::column);
    return table;
  }

  Value read_member(std::span<const Filled> cells, std::size_t depth, int row, const std::string& key) {
    if (++values_ > kMaxValues) {
      throw SheetFault(fmt::format("holds more values than the limit of {}", kMaxValues), row);
    }

    const Filled& first = cells.front();
    if (first.heading->path.size() > depth) {
      Value table = read_members(cells, depth, row, key);
      table.column = table.items.front().column;
      list_if_numbered(table);
      return table;
    }

    try {
      if (cells.size() > 1) {
        throw SheetFault(fmt::format("is given both whole and in parts, as \"{}\" in column {}: leave one empty",
                                     cells[1].heading->title, column_letters(cells[1].column)),
                         row, first.column);
      }
      Value value = read_cell(*first.cell, row, first.column, notation_);
      values_ += count_values(value) - 1;
      return value;
    } catch (const SheetFault& fault) {
      return spoilt(fault, shortened(key) + '.' + first.heading->title);
    }
  }

  const Grid& grid_;
  const Source& source_;
  Problems& problems_;
  Header header_;
  Value::Notation notation_ = Value::Notation::sheet;
  int width_ = 0;
  std::size_t values_ = 0;
  /// The row that each key was first seen in.
  std::map<std::string_view, int> keys_;
  std::set<int> untitled_;
};

}  // namespace

Value read_table(const Grid& grid, const Source& source, Problems& problems) {
  return grid.rows.empty() ? empty_table(0) : TableReader{grid, source, problems}.read();
}

}  // namespace fray::content
