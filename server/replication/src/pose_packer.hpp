// Packs the poses of one scene.
#pragma once

#include <algorithm>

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

  /// A client that asks for the ground at what it unpacks gets the floor that the pose is on.
  proto::PackedPose pack(Pose pose) const;

 private:
  Vec3 unpack(const proto::PackedPose& packed) const;
  bool stacked(Vec3 point) const;
  proto::PackedPose kept_on_its_floor(Vec3 point, proto::PackedPose nearest) const;

  const Terrain& terrain_;
  Vec3 origin_;
  double step_ = 0;
};

}  // namespace fray
