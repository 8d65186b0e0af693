// A stored character, and a Host to load it.
#pragma once

#include <limits>
#include <string>
#include <string_view>

#include "hosted.hpp"

namespace fray::testing {

inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

inline Vec3 position(const stored::Character& record) {
  return {record.x(), record.y(), record.z()};
}

/// A hero at (20, 30) in the yard, with 60 health.
inline stored::Character veteran() {
  stored::Character record;
  record.set_version(1);
  record.set_archetype("hero");
  record.set_scene("yard");
  record.set_x(20);
  record.set_z(30);
  record.set_health(60);
  return record;
}

class Saves : public Hosted {
 protected:
  /// A wolf 2 m toward -x casts at the guest. It takes one tick.
  void suffer(const Guest& guest, std::string_view skill) {
    const EntityId wolf = host->scene(0).spawn("wolf", world().pose(guest.entity).position - Vec3{.x = 2});
    world().submit(wolf, Cast{.skill = game.skill(skill), .target = guest.entity});
    tick();
  }

  Millis left_of(const Guest& guest, std::string_view skill) {
    const SkillId id = game.skill(skill);
    return world().cooldowns(guest.entity).ready_at(id, game.rules->skills[id]) - now;
  }

  void expect_refused_and_untouched(const std::string& bytes, std::string_view part) {
    disk.write("ann", bytes);
    const Guest& ann = greet(hello("ann"));
    say(ann, join());
    restart();

    EXPECT_TRUE(ann.told(wire::Goodbye::REASON_STORE, part));
    EXPECT_EQ(records().at("ann"), bytes);
  }
};

}  // namespace fray::testing
