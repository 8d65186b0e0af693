// Sets a step going, whether it is a skill's, a tick or a trigger's.
#pragma once

#include "world/projectiles.hpp"

namespace fray {

class Steps {
 public:
  Steps(const Bodies& bodies, Strikes& strikes, Projectiles& projectiles)
      : bodies_(bodies), strikes_(strikes), projectiles_(projectiles) {}

  /// `release.self` must exist. `listed` is the cast whose hit list it takes, if any.
  void run(Release release, const Cast* listed = nullptr) {
    const Step& step = *release.step;
    const Release aimed = step.own_deeds.empty() ? Release{} : release;

    if (step.on == Step::On::self) {
      release.target = release.self;
      release.at.position = bodies_.footing(release.self).position;
    }
    if (step.projectile) {
      projectiles_.launch(release);
    } else {
      strikes_.arrive(release, listed);
    }
    strikes_.post(aimed, step.own_deeds, release.self);
  }

  /// For a step with no cast to aim it: it faces from `release.self` to `release.target`, and both must exist.
  void run_aimed(Release release) {
    const Pose own = bodies_.footing(release.self);
    const Vec3 place = bodies_.footing(release.target).position;
    release.at = {place, flat_distance(own.position, place) > 0 ? yaw_toward(own.position, place) : own.yaw};
    run(std::move(release));
  }

  /// For a step that has nobody to land on.
  void run_own_deeds(Release release) {
    release.at = bodies_.footing(release.self);
    strikes_.post(release, release.step->own_deeds, release.self);
  }

 private:
  const Bodies& bodies_;
  Strikes& strikes_;
  Projectiles& projectiles_;
};

}  // namespace fray
