#include "pose_packer.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

namespace fray {

proto::PackedPose PosePacker::pack(Pose pose) const {
  const Vec3 point = pose.position;
  proto::PackedPose packed{proto::Axis{origin_.x, step_}.pack(point.x), proto::Axis{origin_.z, step_}.pack(point.z),
                           proto::pack_yaw(pose.yaw)};

  // This is the question that a client will ask. Rounding may have moved the point into a wall, or off a ledge.
  const auto ground = terrain_.ground(unpack(packed));
  if (ground && std::abs(*ground - point.y) <= step_ / 2) return packed;

  packed.y = std::min<std::uint16_t>(proto::Axis{origin_.y, step_}.pack(point.y), proto::kOnTheGround - 1);
  return stacked(point) || stacked(unpack(packed)) ? kept_on_its_floor(point, packed) : packed;
}

Vec3 PosePacker::unpack(const proto::PackedPose& packed) const {
  const auto along = [&](double origin, std::uint16_t value) { return proto::Axis{origin, step_}.unpack(value); };
  return {along(origin_.x, packed.x), along(origin_.y, packed.y.value_or(0)), along(origin_.z, packed.z)};
}

bool PosePacker::stacked(Vec3 point) const {
  constexpr double kSky = std::numeric_limits<double>::infinity();
  return terrain_.ground({point.x, origin_.y, point.z}) != terrain_.ground({point.x, kSky, point.z});
}

/// Rounds the other way where the nearest value is past the edge of a deck, or too far under it.
proto::PackedPose PosePacker::kept_on_its_floor(Vec3 point, proto::PackedPose nearest) const {
  const auto floor = terrain_.ground(point);
  const Vec3 error = unpack(nearest) - point;
  const auto other = [](std::uint16_t value, double excess) {
    return static_cast<std::uint16_t>(std::clamp(value + (excess > 0 ? -1 : 1), 0, proto::kOnTheGround - 1));
  };

  for (const std::uint16_t y : {*nearest.y, other(*nearest.y, error.y)}) {
    for (const std::uint16_t z : {nearest.z, other(nearest.z, error.z)}) {
      for (const std::uint16_t x : {nearest.x, other(nearest.x, error.x)}) {
        const proto::PackedPose packed{x, z, nearest.yaw, y};
        if (terrain_.ground(unpack(packed)) == floor) return packed;
      }
    }
  }
  return nearest;
}

}  // namespace fray
