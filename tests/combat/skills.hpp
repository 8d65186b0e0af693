// A hero and a foe, for the tests of what skills are made of.
#pragma once

#include <algorithm>

#include "combat/arena.hpp"

namespace fray::testing {

using enum Skill::Aim;
using Field = Tweak::Field;
using Ids = std::vector<EntityId>;
using Numbers = std::vector<std::int64_t>;
using Reasons = std::vector<std::string_view>;

inline constexpr Tag kPotion = 21;
inline constexpr Amount kTen{.flat = 10};
inline constexpr Shape kBall{.radius = 3};

/// Everyone has 500 health. The hero is blue, and the foe is red.
struct Skills : ArenaTest {
  Skills() {
    rules.attributes[kMaxHealth].base = 500;
    rules.haste = haste;
  }

  /// An instant skill of one step, with a range of 40 m.
  SkillId add_step(Skill::Aim aim, const Step& step) { return add(Skill{.aim = aim, .range = 40, .steps = {step}}); }

  void face_off(double hero_x = 0, double foe_x = 10) {
    hero = spawn(blue, {.x = hero_x});
    foe = spawn(red, {.x = foe_x});
  }

  void order(EntityId target, const Deed& deed) { world().perform({{}, target, deed}); }
  /// The hero casts at the foe, or eastward, at once and with no lag.
  std::string_view cast(SkillId skill) { return cast_stamped(skill, world().now()); }
  std::string_view cast_stamped(SkillId skill, Time stamp) {
    return send(hero, Cast{.skill = skill, .target = foe, .yaw = kEast, .stamp = stamp});
  }
  std::string_view cast_at(std::int64_t time, SkillId skill) {
    run_to(at(time));
    return cast(skill);
  }
  std::string_view cast_toward(double x, SkillId skill) { return send(hero, Cast{.skill = skill, .point = {.x = x}}); }
  Millis wait() const { return log.verdicts.back().wait; }

  template <class Item = std::int64_t, class Part>
  std::vector<Item> of_hits(Part part) const {
    std::vector<Item> items(log.hits.size());
    std::ranges::transform(log.hits, items.begin(), part);
    return items;
  }
  Numbers times() const {
    return of_hits([](const Hit& hit) { return hit.time.time_since_epoch().count(); });
  }
  Numbers amounts() const { return of_hits(&Hit::amount); }
  Ids targets() const { return of_hits<EntityId>(&Hit::target); }

  AttributeId haste = rules.attributes.add({.key = "haste"});
  SchoolId fire = rules.schools.add({.key = "fire", .tag = kFire});
  EffectId stealth = add(Effect{.duration = 60s, .hidden = true});
  EntityId hero;
  EntityId foe;
};

}  // namespace fray::testing
