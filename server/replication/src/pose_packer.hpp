// Packs the poses of one scene.
#pragma once

#include <algorithm>
#include <cmath>

#include <fray/combat/terrain.hpp>
#include <fray/proto/packing.hpp>

namespace fray {

class PosePacker {
 public:
  explicit PosePacker(const Terrain& terrain) : terrain_(terrain), origin_(terrain.bounds().min) {
    const Vec3 size = terrain.bounds().max - origin_;
    step_ = proto::step_for(std::max({size.x, size.y, size.z}));
  }

  Vec3 origin() const { return origin_; }
  double step() const { return step_; }

  proto::PackedPose pack(Pose pose) const {
    const proto::Axis x{origin_.x, step_};
    const proto::Axis y{origin_.y, step_};
    const proto::Axis z{origin_.z, step_};
    proto::PackedPose packed{x.pack(pose.position.x), z.pack(pose.position.z), proto::pack_yaw(pose.yaw)};

    // This is the question that a client will ask. Rounding may have moved the point into a wall, or off a ledge.
    const auto ground = terrain_.ground({x.unpack(packed.x), origin_.y, z.unpack(packed.z)});
    if (!ground || std::abs(*ground - pose.position.y) > step_ / 2) packed.y = y.pack(pose.position.y);
    return packed;
  }

 private:
  const Terrain& terrain_;
  Vec3 origin_;
  double step_ = 0;
};

}  // namespace fray
