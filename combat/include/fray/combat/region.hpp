// A named part of a scene, which reports who enters and leaves it. docs/blockers.md has the rules.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>

#include <fray/combat/units.hpp>

namespace fray {

/// Where a region sends whoever walks or drives into it. docs/travel.md has the rules.
struct Portal {
  /// Who shares an instance, if the scene is instanced. One with no party has its own.
  enum class Sharing : std::uint8_t { party, player, all };

  std::string scene;
  /// As in deed::Travel.
  std::optional<Pose> at;
  Sharing sharing = Sharing::party;
};

/// A box or a disc, between two heights. It holds a body whose feet are in it, edges included.
struct Region {
  std::string key;
  /// Its middle. The height plays no part.
  Vec3 at;
  /// With one it is a disc, and otherwise a box.
  std::optional<double> radius;
  /// A box's, along its own x and z.
  double width = 0;
  double depth = 0;
  double yaw = 0;
  double bottom = -std::numeric_limits<double>::infinity();
  double top = std::numeric_limits<double>::infinity();
  std::optional<Portal> portal;
};

}  // namespace fray
