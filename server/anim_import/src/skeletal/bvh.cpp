// BVH: a tree of joints, then a line of their channels' values for each frame.
#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/core.h>

#include "file.hpp"
#include "skeletal/readers.hpp"

namespace fray::anim_import {
namespace {

constexpr std::string_view kSpaces = " \t\r\n";
constexpr std::size_t kMaxBvhChannels = 9;

class BvhReader {
 public:
  explicit BvhReader(std::string_view text) : text_(text) {}

  Rig read() {
    expect("HIERARCHY");
    read_hierarchy();
    read_motion();
    return std::move(rig_);
  }

 private:
  struct Channel {
    enum class Kind : std::uint8_t { position, rotation, scale };
    Kind kind;
    int axis;
  };

  [[noreturn]] void fail(const std::string& cause) const {
    throw Fault(fmt::format("line {}: {}", line_at(text_, at_), cause));
  }

  bool ended() const { return text_.find_first_not_of(kSpaces, at_) == std::string_view::npos; }

  bool line_ended() const {
    const std::size_t next = text_.find_first_not_of(" \t", at_);
    return next == std::string_view::npos || text_[next] == '\r' || text_[next] == '\n';
  }

  /// A colon ends a word, as in "Frames:12".
  std::string_view word() {
    if (ended()) fail("the file is cut short");
    const std::size_t start = text_.find_first_not_of(kSpaces, at_);
    at_ = std::min(text_.find_first_of(" \t\r\n:", start + 1), text_.size());
    const std::string_view found = text_.substr(start, at_ - start);
    if (text_.substr(at_).starts_with(':')) ++at_;
    return found;
  }

  void expect(std::string_view wanted) {
    const std::string_view found = word();
    if (lowered(found) != lowered(wanted)) fail(fmt::format("BVH has {} here, not {}", wanted, quote(found)));
  }

  double number() {
    const std::string_view found = word();
    const std::string_view digits = found.substr(found.starts_with('+') ? 1 : 0);
    double value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error != std::errc{} || end != digits.data() + digits.size() || !std::isfinite(value)) {
      fail(quote(found) + " is not a number");
    }
    return value;
  }

  std::size_t count(std::size_t most, std::string_view what) {
    const double value = number();
    if (value < 0 || value > static_cast<double>(most) || value != std::floor(value)) {
      fail(fmt::format("the number of {} must be whole and at most {}, not {}", what, most, value));
    }
    return static_cast<std::size_t>(value);
  }

  /// The rest of the line, since a name may hold spaces and colons.
  std::string name() {
    const std::size_t start = std::min(text_.find_first_not_of(" \t", at_), text_.size());
    at_ = std::min(text_.find_first_of("\r\n{", start), text_.size());
    const std::string_view rest = text_.substr(start, at_ - start);
    return std::string{rest.substr(0, rest.find_last_not_of(kSpaces) + 1)};
  }

  Channel channel() {
    const std::string_view found = word();
    const std::string lower = lowered(found);
    const int axis = lower.front() - 'x';
    if (axis >= 0 && axis < 3) {
      if (lower.substr(1) == "position") return {Channel::Kind::position, axis};
      if (lower.substr(1) == "rotation") return {Channel::Kind::rotation, axis};
      if (lower.substr(1) == "scale") return {Channel::Kind::scale, axis};
    }
    fail(quote(found) + " is not a channel");
  }

  void read_hierarchy() {
    std::optional<std::size_t> open;
    for (;;) {
      const std::string_view found = word();
      const std::string keyword = lowered(found);
      if (!open && keyword == "motion") return;

      if (open ? keyword == "joint" || keyword == "end" : keyword == "root") {
        rig_.nodes.push_back({.name = name(), .role = Node::Role::joint, .parent = open});
        open = rig_.nodes.size() - 1;
        expect("{");
      } else if (!open) {
        fail(quote(found) + " stands where ROOT or MOTION should");
      } else if (keyword == "offset") {
        for (int axis = 0; axis < 3; ++axis) rig_.nodes[*open].translation[axis] = number();
      } else if (keyword == "channels") {
        read_channels(*open);
      } else if (keyword == "}") {
        open = rig_.nodes[*open].parent;
      } else {
        fail(quote(found) + " cannot stand in a joint");
      }
    }
  }

  void read_channels(std::size_t joint) {
    std::vector<Channel> channels(count(kMaxBvhChannels, "channels"));
    for (Channel& each : channels) each = channel();
    if (!channels.empty()) channels_.emplace_back(joint, std::move(channels));
  }

  void read_motion() {
    if (channels_.empty()) fail("no joint has a channel");
    expect("Frames");
    const std::size_t frames = count(kMaxSourceKeys / 2 / channels_.size(), "frames");
    if (frames == 0) fail("it has no frame");

    expect("Frame");
    expect("Time");
    const double frame_time = number();
    if (frame_time <= 0) fail("the frame time must be more than 0");

    Take& take = rig_.takes.emplace_back(Take{.seconds = static_cast<double>(frames - 1) * frame_time});
    for (std::size_t frame = 0; frame < frames; ++frame) {
      if (ended()) fail(fmt::format("the file is cut short: it has {} of its {} frames", frame, frames));
      read_frame(take, static_cast<double>(frame) * frame_time);
    }
  }

  /// A position replaces the joint's offset, and each rotation is about an axis that those before it have turned.
  void read_frame(Take& take, double time) {
    bool begun = false;
    for (const auto& [node, channels] : channels_) {
      glm::dvec3 position = rig_.nodes[node].translation;
      glm::dquat rotation{1, 0, 0, 0};
      for (const Channel& each : channels) {
        if (begun && line_ended()) fail("the frame is cut short: it has fewer values than there are channels");
        begun = true;

        const double value = number();
        if (each.kind == Channel::Kind::position) position[each.axis] = value;
        if (each.kind == Channel::Kind::rotation)
          rotation *= glm::angleAxis(glm::radians(value), glm::dmat3{1}[each.axis]);
      }

      Track& track = take.tracks[node];
      track.rotation.add(time, rotation);
      if (std::ranges::count(channels, Channel::Kind::position, &Channel::kind) > 0)
        track.translation.add(time, position);
    }
    if (!line_ended()) fail("the frame has more values than there are channels");
  }

  std::string_view text_;
  std::size_t at_ = 0;
  Rig rig_{.unit = 0.01};
  /// With their nodes, in the order of a frame's values.
  std::vector<std::pair<std::size_t, std::vector<Channel>>> channels_;
};

}  // namespace

Rig read_bvh(std::string_view text) {
  return BvhReader{text}.read();
}

}  // namespace fray::anim_import
