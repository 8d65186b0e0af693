// What a client can have been showing of a target when it stamped a cast. docs/skills.md gives the rules.
#pragma once

#include <algorithm>
#include <optional>

#include "world/bodies.hpp"

namespace fray {

class Hindsight {
 public:
  /// The most that packing for the wire moves a position.
  static constexpr double kPackingError = 0.1;

  /// The target must exist. For a cast of the host's, there is only the present.
  Hindsight(const Context& context, const Bodies& bodies, EntityId caster, const Cast& cast, EntityId target)
      : context_(context), bodies_(bodies), target_(target) {
    if (!cast.stamp || target == caster) return;

    // A screen is never ahead of the stamp, but a stalled link leaves it as far behind as the last frame heard.
    shown_from_ = std::min(cast.heard, *cast.stamp) - context.space.screen_age(caster, target);
    oldest_ = std::max(shown_from_, context.now - context.lag.max_hit_age);
    if (bodies[target].riding()) oldest_ = std::max(oldest_, bodies[target].motion.start);
    newest_ = std::max(*cast.stamp, oldest_);
  }

  /// Whether `holds(base, foot)` is true of any place that it was shown at: that of its feet, and the ground below.
  template <class Test>
  bool any(Test holds) const {
    const Pose present = bodies_[bodies_.carrier(target_)].pose;
    const auto test = [&](Pose pose) {
      if (pose == present) return holds(bodies_.pose(target_).position, bodies_.footing(target_).position);

      const Vec3 base = bodies_[target_].riding() ? seat_pose(pose, seat().offset).position : pose.position;
      const auto ground = context_.terrain.ground(base);
      return holds(base, ground ? Vec3{base.x, *ground, base.z} : pose.position);
    };
    return oldest_ == kNever ? test(present) : trail().any(oldest_, newest_, present, test);
  }

  /// The furthest that it was shown from where it is now.
  double drift() const {
    double furthest = 0;
    any([&, now = bodies_.pose(target_).position](Vec3 base, Vec3 /*foot*/) {
      furthest = std::max(furthest, flat_distance(base, now));
      return false;
    });
    return furthest;
  }

  /// Whether any() covers all that the client can have shown, so that it has no excuse for another place.
  bool whole() const {
    const Body& body = bodies_[bodies_.carrier(target_)];
    const Time cut = std::max(trail().cut_at(), bodies_[target_].trail.cut_at());
    return cut < shown_from_ && (oldest_ == shown_from_ || body.moved_at < shown_from_);
  }

 private:
  const Trail& trail() const { return bodies_[bodies_.carrier(target_)].trail; }
  const Archetype::Seat& seat() const {
    const Motion& ride = bodies_[target_].motion;
    return context_.archetype(ride.vehicle).seats[ride.seat];
  }

  const Context& context_;
  const Bodies& bodies_;
  EntityId target_;
  Time shown_from_ = kNever;
  Time oldest_ = kNever;
  Time newest_ = kNever;
};

}  // namespace fray
