#include "reader/sheet/header.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "reader/sheet/cell.hpp"
#include "reader/source.hpp"
#include "reader/spelling.hpp"
#include "reader/toml_guard.hpp"

namespace fray::content {
namespace {

constexpr std::size_t kMaxTitleBytes = 256;

bool is_key(const Cell& cell) {
  return lower_case(cell.text) == "key";
}

bool heads_comments(const Cell& cell) {
  static constexpr auto kWords =
      std::to_array<std::string_view>({"comment", "comments", "note", "notes", "remark", "remarks", "备注", "注释"});
  return is_comment(cell) || std::ranges::find(kWords, lower_case(cell.text)) != kWords.end();
}

std::vector<std::string> read_path(const Cell& cell, int row, int column) {
  const auto refuse = [&](const std::string& why) { throw SheetFault(why, row, column); };

  check_cell(cell, row, column);
  if (cell.spans_columns) refuse("a header cannot be merged: give each column its whole name, like damage.percent");
  if (cell.text.size() > kMaxTitleBytes) refuse(fmt::format("is longer than the limit of {} bytes", kMaxTitleBytes));

  const std::string dotted = replaced(replaced(replaced(cell.text, "[", "."), "]", ""), "\n", " ") + '.';
  std::vector<std::string> path;
  for (std::string_view rest = dotted; !rest.empty(); rest.remove_prefix(rest.find('.') + 1)) {
    path.emplace_back(trimmed(rest.substr(0, rest.find('.'))));
    if (path.back().empty()) refuse(fmt::format("the header \"{}\" needs a name on each side of a dot", cell.text));
  }
  if (std::ssize(path) > kMaxDepth) refuse(too_deep(row).what());
  return path;
}

/// Spells each step of a path as the first column with that step did. Returns what the path's spellings share.
std::string respell(std::vector<std::string>& path, std::map<std::string, std::string>& spellings) {
  std::string shared;
  for (std::string& step : path) {
    shared += bare_word(step) + '.';
    step = spellings.emplace(shared, step).first->second;
  }
  return shared;
}

}  // namespace

std::optional<int> find_header(const Grid& grid) {
  // A header may start with a column of comments, but a comment may also mention the key.
  std::optional<int> commented;
  std::size_t seen = 0;
  for (const auto& [number, row] : grid.rows) {
    if (++seen > kMaxTitleRows) break;

    const auto key = std::ranges::find_if(row.cells, [](const auto& each) { return is_key(each.second); });
    if (key == row.cells.end()) continue;
    if (!is_comment(row.cells.begin()->second)) return number;
    if (!commented) commented = number;
  }
  return commented;
}

Header read_header(const Grid& grid) {
  const auto row = find_header(grid);
  if (!row) {
    throw SheetFault(
        fmt::format("has no header: one of its first {} rows must name the columns, and one of those "
                    "\"key\"",
                    kMaxTitleRows));
  }

  Header header{.row = *row};
  std::map<std::string, std::string> spellings;
  std::map<std::string, int> taken;
  for (const auto& [column, cell] : grid.rows.at(*row).cells) {
    if (heads_comments(cell)) {
      header.columns[column] = {};
      continue;
    }

    auto path = read_path(cell, *row, column);
    const int first = taken.emplace(respell(path, spellings), column).first->second;
    if (first != column) {
      throw SheetFault(fmt::format("\"{}\" heads column {} already", cell.text, column_letters(first)), *row, column);
    }

    if (is_key(cell)) {
      header.key_column = column;
    } else {
      header.columns[column] = {.title = cell.text, .path = std::move(path)};
    }
  }
  return header;
}

}  // namespace fray::content
