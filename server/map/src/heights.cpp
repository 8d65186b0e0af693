#include "heights.hpp"

#include <algorithm>
#include <cstddef>
#include <string>

#include <fmt/core.h>

#include <fray/map/limits.hpp>
#include <fray/map/text.hpp>

namespace fray::map {
namespace {

struct Row {
  char separator = ',';
  /// Without quotes, and without the empty ones that a spreadsheet pads a row with.
  std::vector<std::string_view> fields;
};

std::string_view unquote(std::string_view field) {
  field = trim(field);
  if (field.size() < 2 || !field.starts_with('"') || !field.ends_with('"')) return field;
  return trim(field.substr(1, field.size() - 2));
}

Row split(std::string_view text) {
  // The comma comes last because beside another separator it is a decimal mark.
  constexpr std::string_view kSeparators = ";\t,";
  const auto* separator = std::ranges::find_first_of(kSeparators, text);
  if (separator == kSeparators.end()) {
    Row row{.separator = ' ', .fields = words(text)};
    std::ranges::transform(row.fields, row.fields.begin(), unquote);
    return row;
  }

  Row row{.separator = *separator};
  bool in_quotes = false;
  std::size_t start = 0;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    if (at == text.size() || (text[at] == row.separator && !in_quotes)) {
      row.fields.push_back(unquote(text.substr(start, at - start)));
      start = at + 1;
    } else if (text[at] == '"') {
      in_quotes = !in_quotes;
    }
  }
  while (!row.fields.empty() && row.fields.back().empty()) row.fields.pop_back();
  return row;
}

std::string with_decimal_point(std::string_view field) {
  std::string text(field);
  std::ranges::replace(text, ',', '.');
  return text;
}

/// A title or column names, as against a first row of heights with a mistake in it.
bool is_heading(const Row& row, int width) {
  const auto is_number = [](std::string_view field) { return parse<double>(with_decimal_point(field)).has_value(); };
  if (std::ssize(row.fields) != width) return !row.fields.front().empty() && !is_number(row.fields.front());
  return std::ranges::none_of(row.fields, is_number);
}

float read_height(const Lines& line, const Row& row, std::size_t column) {
  const std::string_view field = row.fields[column];
  if (const auto height = parse_height(field)) return *height;

  const auto height = parse_height(with_decimal_point(field));
  if (!height) {
    line.fail(fmt::format("column {}: expected metres as a plain number such as -1250.5, within {} of zero, not {}",
                          column + 1, kMaxHeight, quote(field)));
  }
  if (row.separator != ';' && field.size() - field.find(',') == 4) {
    line.fail(
        fmt::format("column {}: the comma in {} may mark decimals or thousands: write a decimal point, or no mark",
                    column + 1, quote(field)));
  }
  return *height;
}

}  // namespace

std::vector<float> read_heights(const Source& source, int width, int height) {
  std::vector<float> heights;
  int rows = 0;
  for (Lines line(source); line.next();) {
    const Row row = split(line.text());
    if (row.fields.empty() || (rows == 0 && is_heading(row, width))) continue;

    if (++rows > height) line.fail(fmt::format("there are more rows of heights than the map's {}", height));
    if (std::ssize(row.fields) != width) {
      line.fail(fmt::format("the row has {} heights, but the map is {} cells wide", row.fields.size(), width));
    }
    for (std::size_t column = 0; column < row.fields.size(); ++column) {
      heights.push_back(read_height(line, row, column));
    }
  }
  if (rows < height) source.fail(fmt::format("there are {} rows of heights, but the map has {}", rows, height));
  return heights;
}

}  // namespace fray::map
