// What the rules need of an animation: how long it is, and where it carries the body.
#pragma once

#include <vector>

#include <fray/combat/units.hpp>

namespace fray {

struct RootKey {
  Millis at{};
  /// From where the clip starts, in the model's own axes (+z ahead, +x to its left).
  Vec3 offset;
};

struct Clip {
  Millis duration{};
  /// In order of time, the first at 0 with no offset. The root moves in a straight line from each to the next.
  std::vector<RootKey> root;
};

/// The root's offset at any time; it rests at the first and last keys outside them.
Vec3 root_offset(const Clip& clip, Millis at);

}  // namespace fray
