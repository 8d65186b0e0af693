#include "reader/sheet/csv.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "reader/sheet/header.hpp"
#include "reader/source.hpp"
#include "reader/spelling.hpp"

namespace fray::content {
namespace {

class CsvReader {
 public:
  CsvReader(std::string_view text, char separator) : rest_(text), ends_{separator, '\n'} {}

  /// Fills `grid` up to `max_rows`; what was read before a fault stays in it.
  void read(Grid& grid, std::size_t max_rows) {
    grid.semicolons = ends_[0] == ';';
    while (!rest_.empty() && grid.rows.size() < max_rows) {
      if (++row_ > kMaxSheetRows) throw SheetFault(fmt::format("has more rows than the limit of {}", kMaxSheetRows));

      GridRow row = read_row();
      if (!row.cells.empty()) grid.rows.emplace_hint(grid.rows.end(), row_, std::move(row));
    }
  }

 private:
  GridRow read_row() {
    GridRow row;
    column_ = 0;
    for (bool more = true; more;) {
      if (++column_ > kMaxSheetColumns) {
        throw SheetFault(fmt::format("has more columns than the limit of {}", kMaxSheetColumns), row_);
      }

      const std::string text{trimmed(read_field())};
      if (!text.empty()) {
        if (++cells_ > kMaxCells) throw SheetFault(fmt::format("has more cells than the limit of {}", kMaxCells), row_);
        row.cells.emplace_hint(row.cells.end(), column_, Cell{text});
      }

      more = rest_.starts_with(ends_[0]);
      if (!rest_.empty()) rest_.remove_prefix(1);
    }
    row.width = ends_[0] == ',' ? column_ : 0;
    return row;
  }

  std::string_view take_to_end(std::size_t from) {
    const auto taken = rest_.substr(0, rest_.find_first_of(ends_.data(), from, ends_.size()));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string read_field() {
    const std::size_t open = rest_.find_first_not_of(' ');
    if (open == std::string_view::npos || rest_[open] != '"') return std::string{take_to_end(0)};

    std::size_t close = rest_.find('"', open + 1);
    while (close != std::string_view::npos && rest_.substr(close).starts_with("\"\""))
      close = rest_.find('"', close + 2);
    if (close == std::string_view::npos) throw unclosed();

    const auto field = take_to_end(close);
    const auto inside = field.substr(open + 1, close - open - 1);
    if (trimmed(field.substr(close + 1)).empty()) return replaced(inside, "\"\"", "\"");

    // The quotes are part of the text, unless a stray one has swallowed the rows up to the next.
    if (inside.find('\n') != std::string_view::npos) throw unclosed();
    return std::string{field};
  }

  SheetFault unclosed() const { return SheetFault("opens a double quote that is never closed", row_, column_); }

  std::string_view rest_;
  std::array<char, 2> ends_;
  int row_ = 0;
  int column_ = 0;
  std::size_t cells_ = 0;
};

/// Takes Excel's first line "sep=;" off the text.
std::optional<char> take_declared_separator(std::string_view& text) {
  const auto line = text.substr(0, text.find('\n'));
  const auto declaration = line.substr(line.starts_with('"') ? 1 : 0);
  if (declaration.size() < 5 || lower_case(declaration.substr(0, 4)) != "sep=") return std::nullopt;

  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return declaration[4];
}

/// The separator that gives the widest header. Counting marks would be misled by titles, lists and decimal commas.
char find_separator(std::string_view text) {
  char best = ',';
  std::size_t widest = 0;
  for (const char separator : {',', ';', '\t', '|'}) {
    Grid top;
    try {
      CsvReader{text, separator}.read(top, kMaxTitleRows);
    } catch (const SheetFault&) {
      // If this is the right separator, the fault comes up again when the whole file is read.
      if (top.rows.empty()) continue;
    }

    const auto header = find_header(top);
    if (header && top.rows.at(*header).cells.size() > widest) {
      widest = top.rows.at(*header).cells.size();
      best = separator;
    }
  }
  return best;
}

}  // namespace

Grid read_csv(std::string_view text) {
  const std::string lines = replaced(replaced(text, "\r\n", "\n"), "\r", "\n");
  std::string_view rest = lines;
  const auto declared = take_declared_separator(rest);

  Grid grid;
  CsvReader{rest, declared ? *declared : find_separator(rest)}.read(grid, std::string_view::npos);
  return grid;
}

}  // namespace fray::content
