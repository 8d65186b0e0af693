// The JSON that Aseprite writes beside a sprite sheet.
#include <algorithm>
#include <charconv>
#include <cmath>

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "file.hpp"
#include "sprites/readers.hpp"

namespace fray::anim_import {
namespace {

namespace json = boost::json;

/// Over all of a sheet's tags, which may overlap.
constexpr std::size_t kMaxTagged = 1'000'000;

/// Aseprite writes some numbers in quotes.
std::size_t json_whole(const json::value& object, std::string_view key, std::size_t most, const std::string& owner) {
  const json::value* value = json_member(&object, key);
  const std::string text = json_text(value);
  double number = value != nullptr && value->is_number() ? value->to_number<double>() : -1;
  std::from_chars(text.data(), text.data() + text.size(), number);
  if (!(number >= 0 && number <= static_cast<double>(most)) || number != std::floor(number)) {
    throw Fault(fmt::format(R"({} needs a "{}" that is a whole number from 0 to {})", owner, key, most));
  }
  return static_cast<std::size_t>(number);
}

struct Frame {
  Millis delay;
  /// The user data of its cels.
  std::vector<std::string> events;
};

std::vector<Frame> read_sheet_frames(const json::value& sheet) {
  std::vector<Frame> frames;
  const auto add = [&](const json::value& frame) {
    if (frames.size() == anim::kMaxKeys)
      throw Fault(fmt::format("has more frames than the limit of {}", anim::kMaxKeys));
    frames.push_back(
        {Millis{json_whole(frame, "duration", anim::kLongestClip.count(), fmt::format("frame {}", frames.size()))}});
  };

  const json::value* listed = json_member(&sheet, "frames");
  for (const json::value& frame : json_items(listed)) add(frame);
  if (listed != nullptr && listed->is_object()) {
    for (const auto& frame : listed->get_object()) add(frame.value());
  }
  if (frames.empty()) throw Fault(R"(is not an Aseprite sprite sheet: it has no "frames")");

  for (const json::value& layer : json_items(json_member(json_member(&sheet, "meta"), "layers"))) {
    for (const json::value& cel : json_items(json_member(&layer, "cels"))) {
      const std::string data = json_text(json_member(&cel, "data"));
      if (!data.empty())
        frames[json_whole(cel, "frame", frames.size() - 1, "a cel")].events.push_back(data.substr(0, 256));
    }
  }
  return frames;
}

SourceClip play_frames(std::string name, const std::vector<Frame>& frames) {
  SourceClip clip{.name = std::move(name)};
  for (const Frame& frame : frames) {
    for (const std::string& event : frame.events) clip.clip.events.push_back({event, clip.clip.duration});
    clip.clip.delays.push_back(frame.delay);
    clip.clip.duration += frame.delay;
  }
  clip_length(std::chrono::duration<double>{clip.clip.duration}.count(), clip.name);
  return clip;
}

SourceClip read_tag(const json::value& tag, const std::vector<Frame>& all) {
  const std::string name = json_text(json_member(&tag, "name"));
  const std::string owner = "the tag " + quote(name);
  const std::size_t to = json_whole(tag, "to", all.size() - 1, owner);
  const std::size_t from = json_whole(tag, "from", to, owner);
  std::vector<Frame> frames(all.begin() + static_cast<std::ptrdiff_t>(from),
                            all.begin() + static_cast<std::ptrdiff_t>(to + 1));

  const std::string direction = lowered(json_text(json_member(&tag, "direction")));
  if (direction == "reverse" || direction == "pingpong_reverse") {
    std::ranges::reverse(frames);
  } else if (!direction.empty() && direction != "forward" && direction != "pingpong") {
    throw Fault(fmt::format("{} has the direction {}, which is none of forward, reverse, pingpong and pingpong_reverse",
                            owner, quote(direction)));
  }

  SourceClip clip = play_frames(name, frames);
  clip.ping_pong = direction.starts_with("pingpong");
  if (json_member(&tag, "repeat") != nullptr) {
    clip.loops = std::max(1U, static_cast<std::uint32_t>(json_whole(tag, "repeat", anim::kMaxKeys, owner)));
  }
  return clip;
}

}  // namespace

std::vector<SourceClip> read_aseprite(std::string_view text) {
  const json::value sheet = parse_json(text);
  const std::vector<Frame> frames = read_sheet_frames(sheet);

  std::vector<SourceClip> clips;
  std::size_t tagged = 0;
  for (const json::value& tag : json_items(json_member(json_member(&sheet, "meta"), "frameTags"))) {
    clips.push_back(read_tag(tag, frames));
    tagged += clips.back().clip.delays.size() + clips.back().clip.events.size();
    if (tagged > kMaxTagged) throw Fault(fmt::format("its tags hold more frames than the limit of {}", kMaxTagged));
  }
  if (clips.empty()) clips.push_back(play_frames("", frames));
  return clips;
}

}  // namespace fray::anim_import
