// The table of `fray anim import`. A row describes an animation id if it has a field of one, and otherwise a clip.
#include <algorithm>
#include <array>

#include <fmt/core.h>

#include <fray/content/clip_table.hpp>

#include "reader/field.hpp"
#include "reader/sheet/csv.hpp"
#include "reader/sheet/header.hpp"
#include "reader/sheet/table.hpp"
#include "reader/source.hpp"
#include "reader/spelling.hpp"
#include "reader/text_file.hpp"

namespace fray {
namespace content {
namespace {

constexpr auto kClipColumns = std::to_array<std::string_view>(
    {"clip", "id", "action", "direction", "skip", "delays", "events", "frames", "passes"});
constexpr std::uint32_t kMaxPasses = 1000;

class ClipTableReader {
 public:
  ClipTableReader(const Source& source, int key_column) : source_(source), key_column_(key_column) {}

  void read_row(const Field& field) {
    const Record row{field, {"raw", "kind", "scale", "stand", "shadow"}, kClipColumns};
    if (row["raw"] || row["kind"] || row["scale"] || row["stand"] || row["shadow"]) {
      read_descriptor(row, field);
    } else {
      read_clip(row, field);
    }
  }

  ClipTable table;

 private:
  Problem place(const Field& field, const std::string& path) const {
    const Value* value = field.value();
    if (value == nullptr) return {};
    const std::string column = column_letters(value->column > 0 ? value->column : key_column_);
    return {printable(source_.file), value->line, fmt::format("cell {}{}: {}: ", column, value->line, path)};
  }

  void read_descriptor(const Record& row, const Field& field) {
    for (const std::string_view column : kClipColumns) {
      row[column].forbid("in a row that describes an animation id: give the clip a row of its own");
    }

    anim::Descriptor descriptor{.id = field.key(), .raw_id = field.key()};
    if (row["raw"]) descriptor.raw_id = row["raw"].name().value_or("");
    if (row["kind"]) descriptor.kind = row["kind"].name().value_or("");
    descriptor.scale = row["scale"].fraction({0.001, 1000}).value_or(1);
    descriptor.stand = row["stand"].point().value_or(Vec3{});
    descriptor.shadow = row["shadow"].number({0, 1000}).value_or(0);
    table.descriptors.push_back({descriptor, place(row["raw"] ? row["raw"] : field, field.key())});
  }

  void read_clip(const Record& row, const Field& field) {
    const std::string& key = field.key();
    ClipTable::ClipRow& clip = table.clips.emplace_back();
    clip.clip = {row["clip"] ? row["clip"].name().value_or("") : key, place(row["clip"] ? row["clip"] : field, key)};
    if (row["id"]) clip.id = row["id"].name();
    if (row["action"]) clip.action = row["action"].name();
    clip.direction = row["direction"].whole(0, anim::kMaxDirections - 1).value_or(0);
    clip.skip = row["skip"].flag().value_or(false);
    if (const auto passes = row["passes"].whole(1, kMaxPasses))
      clip.passes = {*passes, place(row["passes"], key + ".passes")};

    if (row["delays"]) {
      clip.delays.emplace().place = place(row["delays"], key + ".delays");
      for (const Field& delay : row["delays"].list(anim::kMaxKeys)) {
        clip.delays->value.push_back(delay.clip_time({}, anim::kLongestClip).value_or(Millis{}));
      }
    }
    for (const std::string_view column : {"events", "frames"}) {
      for (const Field& event : row[column].sorted_entries()) {
        clip.events.push_back(
            {read_event(event, column == "frames"), place(event, fmt::format("{}.{}.{}", key, column, event.key()))});
      }
    }
  }

  static ClipTable::Event read_event(const Field& field, bool by_frame) {
    ClipTable::Event event{.name = field.key(), .by_frame = by_frame};
    if (field.value() != nullptr && lower_case(field.value()->text) == "none") return event;

    for (const Field& moment : field.list(anim::kMaxKeys)) {
      event.moments.push_back(by_frame ? moment.whole(0, anim::kMaxKeys).value_or(0)
                                       : moment.clip_time({}, anim::kLongestClip).value_or(Millis{}).count());
    }
    return event;
  }

  const Source& source_;
  int key_column_;
};

ClipTable read_clip_grid(const Grid& grid, const Source& source, Problems& problems) {
  if (grid.rows.empty()) return {};

  const Value root = read_table(grid, source, problems);
  ClipTableReader reader{source, read_header(grid).key_column};
  for (const Field& row : Field{problems, source, &root}.entries()) reader.read_row(row);
  return std::move(reader.table);
}

}  // namespace
}  // namespace content

ClipTable read_clip_table(const std::filesystem::path& file) {
  const content::Source source{file.string()};
  content::Problems problems;
  ClipTable table;
  try {
    const auto text = content::read_text({}, source.file, problems, content::Encodings::spreadsheet);
    if (text) table = content::read_clip_grid(content::read_csv(*text), source, problems);
  } catch (const content::SheetFault& fault) {
    source.report(problems, fault.row, fault.column, fault.what());
  }
  problems.raise();
  return table;
}

std::string plain_text(std::string_view text) {
  return content::printable(text);
}

}  // namespace fray
