// `fray anim`.
#include <algorithm>
#include <array>
#include <fstream>
#include <numbers>
#include <stdexcept>

#include <fmt/format.h>

#include <fray/anim/folder.hpp>
#include <fray/anim_import/drawing.hpp>
#include <fray/lua_ext/nearest.hpp>

#include "output.hpp"

namespace fray::cli {
namespace {

namespace fs = std::filesystem;

/// A source's clip, or one direction of an archive's action.
struct Shown {
  anim_import::SourceClip source;
  /// Empty for a source's.
  std::string raw_id;
  std::size_t direction = 0;
  /// What a person is shown of those three.
  std::string title;
};

std::vector<Shown> clips_of(const anim::Archive& archive) {
  std::vector<Shown> clips;
  for (const anim::Action& action : archive.actions) {
    for (std::size_t direction = 0; direction < action.directions.size(); ++direction) {
      const std::string which = action.directions.size() > 1 ? fmt::format(" [{}]", direction) : "";
      clips.push_back({{.name = action.name, .clip = action.directions[direction]},
                       action.raw_id,
                       direction,
                       fmt::format("{}/{}{}", action.raw_id, action.name, which)});
    }
  }
  return clips;
}

std::vector<Shown> clips_of(const std::vector<anim_import::SourceClip>& source) {
  std::vector<Shown> clips;
  clips.reserve(source.size());
  for (const auto& clip : source) clips.push_back({.source = clip, .title = clip.name});
  return clips;
}

void keep_named(std::vector<Shown>& clips, const std::string& name) {
  const auto other = [&](const Shown& each) { return each.source.name != name && each.title != name; };
  if (std::ranges::all_of(clips, other)) {
    std::vector<std::string_view> names;
    names.reserve(clips.size());
    for (const Shown& each : clips) names.emplace_back(each.source.name);
    throw std::runtime_error(fmt::format(R"(--clip: there is no clip "{}"{})", name, suggestion(name, names)));
  }
  std::erase_if(clips, other);
}

double in_seconds(Millis time) {
  return std::chrono::duration<double>{time}.count();
}

Record clip_record(const Shown& shown) {
  const Clip& clip = shown.source.clip;
  const Vec3 moved = root_offset(clip, clip.duration);
  std::vector<double> delays;
  delays.reserve(clip.delays.size());
  for (const Millis delay : clip.delays) delays.push_back(static_cast<double>(delay.count()));
  std::vector<Record> events;
  for (const ClipEvent& event : clip.events)
    events.emplace_back().add("name", event.name).add("at_s", in_seconds(event.at));

  Record record;
  record.add("name", shown.source.name)
      .add("duration_s", in_seconds(clip.duration))
      .add("root", shown.source.root)
      .add("displacement_m", std::vector{moved.x, moved.y, moved.z})
      .add("yaw_rad", root_yaw(clip, clip.duration))
      .add("keys", clip.root.size())
      .add("delays_ms", delays)
      .add("events", events);
  if (!shown.raw_id.empty()) return record.add("raw_id", shown.raw_id).add("direction", shown.direction);
  return record.add("loops", shown.source.loops).add("playback", shown.source.ping_pong ? "pingpong" : "forward");
}

std::vector<Record> descriptor_records(const anim::Archive& archive) {
  std::vector<Record> records;
  for (const anim::Descriptor& each : archive.descriptors) {
    records.emplace_back()
        .add("id", each.id)
        .add("raw_id", each.raw_id)
        .add("kind", each.kind)
        .add("scale", each.scale)
        .add("stand_m", std::vector{each.stand.x, each.stand.y, each.stand.z})
        .add("shadow_m", each.shadow);
  }
  return records;
}

std::string clip_notes(const anim_import::SourceClip& source) {
  std::vector<std::string> notes;
  if (!source.root.empty()) notes.push_back("root node \"" + source.root + '"');
  if (!source.clip.delays.empty()) notes.push_back(fmt::format("{} frames", source.clip.delays.size()));
  if (source.ping_pong) notes.emplace_back("pingpong");
  if (source.loops > 1) notes.push_back(fmt::format("{} loops", source.loops));
  for (const ClipEvent& event : source.clip.events)
    notes.push_back(fmt::format("{} at {} ms", event.name, event.at.count()));
  return fmt::format("{}", fmt::join(notes, ", "));
}

void print_clips(const std::vector<Shown>& clips, const anim::Archive& archive) {
  std::size_t width = 4;
  for (const Shown& each : clips) width = std::max(width, each.title.size());

  fmt::print("{:{}}  seconds   left m     up m  ahead m   yaw°  keys  notes\n", "clip", width);
  for (const Shown& each : clips) {
    const Clip& clip = each.source.clip;
    const Vec3 moved = root_offset(clip, clip.duration);
    fmt::print("{:{}}  {:7.3f}  {:7.3f}  {:7.3f}  {:7.3f}  {:5.0f}  {:4}  {}\n", each.title, width,
               in_seconds(clip.duration), moved.x, moved.y, moved.z,
               root_yaw(clip, clip.duration) * 180 / std::numbers::pi, clip.root.size(), clip_notes(each.source));
  }

  if (!archive.descriptors.empty()) fmt::print("\n");
  for (const anim::Descriptor& each : archive.descriptors) {
    fmt::print("{}: {}, with the actions of {} at scale {:g}\n", each.id, each.kind, each.raw_id, each.scale);
  }
}

void write_drawing(const std::vector<Shown>& clips, const std::string& file) {
  std::vector<anim_import::SourceClip> titled;
  titled.reserve(clips.size());
  for (const Shown& each : clips) titled.push_back({.name = each.title, .clip = each.source.clip});
  if (!(std::ofstream{file, std::ios::binary} << anim_import::draw_svg(titled) << std::flush)) {
    throw std::runtime_error("--svg: cannot write " + file);
  }
}

}  // namespace

int show_animations(const AnimOptions& options, Format format) {
  const fs::path path = options.file;
  const bool index = path.extension() == ".fray";
  const bool archived = index || fs::is_directory(path);
  const anim::Archive archive = archived ? anim::read_archive(index ? path.parent_path() : path) : anim::Archive{};

  std::vector<Shown> clips =
      archived ? clips_of(archive) : clips_of(anim_import::read_source(path, options.import.read));
  if (!options.clip.empty()) keep_named(clips, options.clip);
  if (!options.svg.empty()) write_drawing(clips, options.svg);
  if (format == Format::text) {
    print_clips(clips, archive);
    return 0;
  }

  std::vector<Record> records;
  std::ranges::transform(clips, std::back_inserter(records), clip_record);
  Record result;
  result.add("clips", records);
  if (archived) result.add("animations", descriptor_records(archive));
  result.print(format);
  return 0;
}

int import_animations(const AnimOptions& options, Format format) {
  constexpr std::array kWords{"added", "replaced", "unchanged", "removed"};

  std::array<std::size_t, kWords.size()> counts{};
  std::vector<Record> actions;
  for (const anim_import::Change& change : anim_import::import_into(options.out, options.import)) {
    const auto kind = static_cast<std::size_t>(change.kind);
    ++counts.at(kind);
    actions.emplace_back().add("raw_id", change.raw_id).add("name", change.action).add("change", kWords.at(kind));
    if (format == Format::text && change.kind != anim_import::Change::Kind::unchanged) {
      fmt::print("{} {}/{}\n", kWords.at(kind), change.raw_id, change.action);
    }
  }

  Record result;
  result.add("archive", options.out);
  for (std::size_t kind = 0; kind < kWords.size(); ++kind) result.add(kWords.at(kind), counts.at(kind));
  if (format == Format::json) result.add("actions", actions);
  result.print(format);
  return 0;
}

}  // namespace fray::cli
