#include "moving_ai.hpp"

#include <cmath>
#include <optional>
#include <span>

#include <fmt/core.h>

#include <fray/map/load.hpp>
#include <fray/map/text.hpp>

namespace fray::map {
namespace {

int whole_number(const Lines& line, std::string_view field, std::string_view text) {
  const auto number = parse<int>(text);
  if (!number) line.fail(fmt::format("the {} must be a whole number, not {}", field, quote(text)));
  return *number;
}

void read_header(const Source& source, Lines& line, GridMap& map) {
  std::optional<int> width;
  std::optional<int> height;
  Offset size_at;
  while (line.next() && !same_name(line.text(), "map")) {
    const std::string_view key = words(line.text()).front();
    const std::string_view value = trim(line.text().substr(key.size()));
    if (same_name(key, "width")) {
      width = whole_number(line, "width", value);
      size_at = line.offset();
    } else if (same_name(key, "height")) {
      height = whole_number(line, "height", value);
      size_at = line.offset();
    } else if (!same_name(key, "type")) {
      line.fail(fmt::format("expected `height`, `width` or `map`, not {}", quote(line.text())));
    } else if (!same_name(value, "octile")) {
      line.fail(fmt::format("the type must be `octile`, not {}", quote(value)));
    }
  }
  if (!width || !height) line.fail("the header needs a `height` line and a `width` line before `map`");

  source.check_size(*width, *height, size_at);
  map.width = *width;
  map.height = *height;
}

Cell read_cell(const Lines& line, std::string_view which, std::span<const std::string_view> fields,
               const GridMap& map) {
  const Cell cell{whole_number(line, fmt::format("{} x", which), fields[0]),
                  whole_number(line, fmt::format("{} y", which), fields[1])};
  if (cell.column < 0 || cell.column >= map.width || cell.row < 0 || cell.row >= map.height) {
    line.fail(fmt::format("the {} ({}, {}) is off the map", which, cell.column, cell.row));
  }
  return cell;
}

Scenario read_scenario(const Lines& line, const GridMap& map) {
  const auto all = words(line.text());
  if (all.size() < 9) {
    line.fail(
        fmt::format("expected 9 fields between tabs or spaces (bucket, map, width, height, start x, start y, "
                    "goal x, goal y, length), found {}",
                    all.size()));
  }

  // Counting from the end lets the map's name hold spaces.
  const auto fields = std::span(all).last(7);
  const int width = whole_number(line, "map width", fields[0]);
  const int height = whole_number(line, "map height", fields[1]);
  if (width != map.width || height != map.height) {
    line.fail(fmt::format("the scenario is for a map of {} x {}, but this one is {} x {}", width, height, map.width,
                          map.height));
  }

  const auto length = parse<double>(fields[6]);
  if (!length || !std::isfinite(*length) || *length < 0) {
    line.fail(fmt::format("the length must be a number such as 12.5, not {}", quote(fields[6])));
  }
  return {.from = read_cell(line, "start", fields.subspan(2), map),
          .to = read_cell(line, "goal", fields.subspan(4), map),
          .length = *length,
          .line = line.number()};
}

}  // namespace

void read_moving_ai(const Source& source, GridMap& map) {
  Lines line(source);
  read_header(source, line, map);

  for (int row = 0; row < map.height; ++row) {
    if (!line.next()) line.fail(fmt::format("the file ends after {} rows, but the height is {}", row, map.height));
    if (std::ssize(line.text()) != map.width) {
      line.fail(fmt::format("the row has {} cells, but the width is {}", line.text().size(), map.width));
    }
    for (const char cell : line.text()) map.blocked.push_back(cell == '.' || cell == 'G' || cell == 'S' ? 0 : 1);
  }
  if (line.next()) line.fail(fmt::format("there are more rows than the height of {}", map.height));
}

std::vector<Scenario> load_scenarios(const std::filesystem::path& file, const GridMap& map) {
  const Source source(file);
  Lines line(source);
  if (!line.next() || !same_name(words(line.text()).front(), "version")) {
    line.fail("a MovingAI scenario file starts with `version 1`");
  }

  std::vector<Scenario> scenarios;
  while (line.next()) scenarios.push_back(read_scenario(line, map));
  return scenarios;
}

}  // namespace fray::map
