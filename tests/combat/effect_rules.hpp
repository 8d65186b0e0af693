// A hero, an ally and two foes, for the tests of effects and of what bestows them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "combat/arena.hpp"

namespace fray::testing {

using Amounts = std::vector<std::int64_t>;
using Borne = std::vector<EffectId>;
using enum Effect::Stacking;

struct EffectRules : Arena {
  EffectRules() { rules.attributes[kMaxHealth].base = 1000; }

  /// Ten seconds of more attack.
  Effect boost(double flat, Effect::Stacking stacking = refresh, std::uint32_t max_stacks = 1) const {
    return {.duration = 10s, .stacking = stacking, .max_stacks = max_stacks, .modifiers = {{attack, 0, flat}}};
  }
  /// Ten seconds of its source's attack, each second.
  Effect burn(Effect::Stacking stacking = refresh) const {
    return {.duration = 10s,
            .stacking = stacking,
            .period = 1s,
            .tick = Step{.amount = Amount{.power = attack, .percent = 1}}};
  }

  void gather() {
    hero = spawn(blue);
    ally = spawn(blue, {.x = 1});
    foe = spawn(red, {.x = 2});
    other_foe = spawn(red, {.x = 3});
  }
  void order(EntityId source, EntityId target, const Deed& deed) { world().perform({source, target, deed}); }
  void wear(std::optional<GearId> gear, const std::string& slot = "chest") { order({}, hero, deed::Equip{slot, gear}); }

  double attack_at(std::int64_t time) {
    run_to(at(time));
    return world().attribute(hero, attack);
  }
  Amounts amounts_until(std::int64_t time) {
    run_to(at(time));
    Amounts amounts(log.hits.size());
    std::ranges::transform(log.hits, amounts.begin(), &Hit::amount);
    return amounts;
  }
  Borne borne(EntityId entity) {
    Borne ids(world().effects(entity).size());
    std::ranges::transform(world().effects(entity), ids.begin(), &ActiveEffect::effect);
    return ids;
  }
  /// Of a control that is applied to the hero at `time`; 0 if the hero is then free.
  std::int64_t control_length(EffectId control, std::int64_t time) {
    run_to(at(time));
    apply(foe, hero, control);
    return action(hero) == ActionState::none ? 0 : world().action(hero).duration.count();
  }
  std::string bar() { return std::to_string(health(hero)) + "/" + std::to_string(world().max_health(hero)); }

  EntityId hero;
  EntityId ally;
  EntityId foe;
  EntityId other_foe;
};

struct Effects : ::testing::Test, EffectRules {};

}  // namespace fray::testing
