// A hero and a foe, for the tests of damage and of what it sets off.
#pragma once

#include <cstdint>
#include <vector>

#include "combat/arena.hpp"

namespace fray::testing {

using Orders = std::vector<Order>;
using On = Trigger::On;

inline Step dealing(double amount) {
  return {.amount = Amount{.flat = amount}};
}

inline Step doing(const Deed& deed) {
  return {.on = Step::On::self, .deeds = {deed}};
}

/// Everyone has 1,000 health, and knows `strike`, which deals 100.
struct BlowRules : Arena {
  BlowRules() { rules.attributes[kMaxHealth].base = 1000; }

  AttributeId stat(double base = 0) { return rules.attributes.add({.base = base}); }
  EffectId proc(const Trigger& trigger, std::uint32_t charges = 0) {
    return add(Effect{.triggers = {trigger}, .charges = charges});
  }
  EffectId shield(double amount, std::int32_t order = 0, Tags tags = {}) {
    return add(Effect{.shield = Effect::Shield{{.flat = amount}, order, tags}});
  }
  Step& step_of(SkillId skill) { return rules.skills[skill].steps.at(0); }

  void face_off() {
    hero = spawn(blue);
    foe = spawn(red, {.x = 2});
  }
  /// The hero's blow on the foe.
  Hit hit(SkillId skill) {
    run_to(world().now());
    const std::size_t first = log.hits.size();
    send(hero, Cast{.skill = skill, .target = foe});
    return first < log.hits.size() ? log.hits[first] : Hit{};
  }
  void hurt(EntityId source, EntityId target, double amount) {
    world().perform({source, target, deed::Deal{.amount = amount}});
  }
  std::uint32_t stacks(EntityId entity, EffectId effect) { return world().facts().stacks(entity, effect); }

  SkillId strike = add_damage(100);
  EntityId hero;
  EntityId foe;
};

struct Blows : ::testing::Test, BlowRules {};
struct Procs : Blows {};

}  // namespace fray::testing
