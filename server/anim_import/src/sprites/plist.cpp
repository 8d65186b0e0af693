// cocos2d's animations, in an XML property list. In format 1 a clip's frames share one delay. In format 2 each lasts
// its own number of the clip's units, and may carry a notification.
#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/core.h>
#include <pugixml.hpp>

#include "file.hpp"
#include "sprites/readers.hpp"

namespace fray::anim_import {
namespace {

/// Null if the dictionary has none.
pugi::xml_node plist_entry(pugi::xml_node dictionary, std::string_view key) {
  for (const pugi::xml_node each : dictionary.children("key")) {
    if (key == each.child_value()) return each.next_sibling();
  }
  return {};
}

double plist_number(pugi::xml_node dictionary, std::string_view key, const std::string& owner) {
  const std::string_view text = plist_entry(dictionary, key).child_value();
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size() || !(number >= 0)) {
    throw Fault(fmt::format(R"({} needs a "{}" that is a number, 0 or more)", owner, key));
  }
  return number;
}

/// A notification is a dictionary of the game's own. It goes by the name that it gives, or else by its first key.
std::string notification_name(pugi::xml_node notification) {
  for (const std::string_view key : {"name", "event"}) {
    const pugi::xml_node name = plist_entry(notification, key);
    if (std::string_view{name.name()} == "string") return name.child_value();
  }
  return notification.child_value("key");
}

SourceClip read_plist_clip(const std::string& name, pugi::xml_node animation, bool uneven) {
  const std::string owner = "the animation " + quote(name);
  const double unit = plist_number(animation, uneven ? "delayPerUnit" : "delay", owner);

  SourceClip clip{.name = name};
  double units = 0;
  for (const pugi::xml_node frame : plist_entry(animation, "frames").children()) {
    if (clip.clip.delays.size() == anim::kMaxKeys)
      throw Fault(fmt::format("{} has over {} frames", owner, anim::kMaxKeys));

    const std::string event = notification_name(plist_entry(frame, "notification"));
    if (!event.empty()) clip.clip.events.push_back({event, clip.clip.duration});

    // Rounding each frame's end, rather than its delay, keeps the error from adding up.
    units +=
        uneven ? plist_number(frame, "delayUnits", fmt::format("frame {} of {}", clip.clip.delays.size(), owner)) : 1;
    const Millis end = clip_length(units * unit, name);
    clip.clip.delays.push_back(end - clip.clip.duration);
    clip.clip.duration = end;
  }
  if (clip.clip.delays.empty()) throw Fault(owner + " has no frames");

  if (!plist_entry(animation, "loops").empty() &&
      !std::string_view{plist_entry(animation, "loops").child_value()}.starts_with('-')) {
    clip.loops =
        static_cast<std::uint32_t>(std::clamp<double>(plist_number(animation, "loops", owner), 1, anim::kMaxKeys));
  }
  return clip;
}

}  // namespace

std::vector<SourceClip> read_plist(std::string_view bytes) {
  if (bytes.starts_with("bplist")) throw Fault("is a binary property list: convert it with `plutil -convert xml1`");
  if (bytes.size() > kMaxMarkupMebibytes << 20)
    throw Fault(fmt::format("is over the limit of {} MiB", kMaxMarkupMebibytes));

  pugi::xml_document document;
  const auto parsed = document.load_buffer(bytes.data(), bytes.size(), pugi::parse_default | pugi::parse_trim_pcdata);
  if (!parsed) {
    throw Fault(fmt::format("line {}: is cut short, or not valid XML: {}",
                            line_at(bytes, static_cast<std::size_t>(parsed.offset)), parsed.description()));
  }

  const pugi::xml_node top = document.child("plist").child("dict");
  const pugi::xml_node animations = plist_entry(top, "animations");
  if (animations.empty()) throw Fault(R"(has no "animations": a sprite sheet's own list holds no timing)");

  const pugi::xml_node properties = plist_entry(top, "properties");
  const double format =
      plist_entry(properties, "format").empty() ? 1 : plist_number(properties, "format", "properties");
  if (format != 1 && format != 2) throw Fault(fmt::format("is in format {}, and only 1 and 2 can be read", format));

  std::vector<SourceClip> clips;
  for (const pugi::xml_node key : animations.children("key")) {
    clips.push_back(read_plist_clip(key.child_value(), key.next_sibling(), format == 2));
  }
  return clips;
}

}  // namespace fray::anim_import
