// A running hash of all that happens in a scene.
#pragma once

#include <bit>
#include <cstdint>

#include <fray/combat/random.hpp>
#include <fray/combat/world.hpp>

namespace fray::sim {

class Digest {
 public:
  void add(const World& world, const Events& events) {
    mix(world.now().time_since_epoch().count());
    for (const Verdict& verdict : events.verdicts) mix(verdict.entity.value, verdict.refusal.value_or(Refusal{}));
    for (const Strike& strike : events.strikes)
      mix(strike.caster.value, row(strike.cause), strike.kind, strike.step, strike.target.value);
    for (const Hit& hit : events.hits) mix(hit.source.value, hit.target.value, hit.amount, hit.absorbed, hit.crit);
    for (const Death& death : events.deaths) mix(death.entity.value, death.killer.value);

    for (const auto& [entity, parts] : events.changes) {
      if (!world.exists(entity)) continue;

      const auto [position, yaw] = world.pose(entity);
      mix(entity.value, parts, bits(position.x), bits(position.y), bits(position.z), bits(yaw));
    }
  }

  std::uint64_t value() const { return value_; }

 private:
  static std::uint64_t row(const Cause& cause) {
    if (const auto* skill = std::get_if<SkillId>(&cause)) return static_cast<std::uint64_t>(*skill) * 2 + 1;
    if (const auto* effect = std::get_if<EffectId>(&cause)) return static_cast<std::uint64_t>(*effect) * 2 + 2;
    return 0;
  }
  static std::uint64_t bits(double number) { return std::bit_cast<std::uint64_t>(number); }
  void mix(auto... numbers) { ((value_ = Random{value_ ^ static_cast<std::uint64_t>(numbers)}.next()), ...); }

  std::uint64_t value_ = 0;
};

}  // namespace fray::sim
