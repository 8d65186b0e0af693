// What the rules need of an animation: how long it is, where it carries the body, and when its events fall.
#pragma once

#include <string>
#include <vector>

#include <fray/combat/units.hpp>

namespace fray {

struct RootKey {
  Millis at{};
  /// From where the clip starts, in the model's own axes (+z ahead, +x to its left).
  Vec3 offset;
  /// How far the body has turned to its left since the start. It is not wrapped: a whole spin ends at 2 pi.
  double yaw = 0;

  friend bool operator==(const RootKey&, const RootKey&) = default;
};

/// A named moment, such as a hit frame. Several may have one name.
struct ClipEvent {
  std::string name;
  Millis at{};

  friend bool operator==(const ClipEvent&, const ClipEvent&) = default;
};

struct Clip {
  Millis duration{};
  /// In order of time, the first at 0 with no offset or yaw; none for a clip that stays where it is. The root moves
  /// and turns evenly from each to the next.
  std::vector<RootKey> root;
  /// In order of time.
  std::vector<ClipEvent> events;
  /// How long each frame is shown, adding up to `duration`; none for a clip that is not made of frames.
  std::vector<Millis> delays;

  friend bool operator==(const Clip&, const Clip&) = default;
};

/// The root's offset and yaw at any time; it rests at the first and last keys outside them.
Vec3 root_offset(const Clip& clip, Millis at);
double root_yaw(const Clip& clip, Millis at);

/// Whether its root ends far enough from its start to be scaled to a distance.
bool scalable(const Clip& clip);

/// The frame shown at a time, from 0. The last one stays, and a clip that is not made of frames has only frame 0.
std::uint32_t frame_at(const Clip& clip, Millis at);

}  // namespace fray
