// Timed effects: what they add to attributes, their periodic ticks, their shields, stuns and hiding.
//
// An entity bears an effect once. Applying it again adds a stack and renews its duration, and keeps its rhythm.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "world/bodies.hpp"
#include "world/stats.hpp"

namespace fray {

class Effects {
 public:
  Effects(Context& context, Stats& stats, Bodies& bodies) : context_(context), stats_(stats), bodies_(bodies) {}

  void add(EntityId entity) { borne_.add(entity); }

  /// Does nothing to the dead.
  void apply(EntityId source, EntityId target, EffectId effect);
  /// Puts back an effect from a snapshot.
  void resume(EntityId target, ActiveEffect active);
  void clear(EntityId entity);
  /// Removes whatever hides it.
  void reveal(EntityId entity);

  /// In the order applied.
  std::span<const ActiveEffect> on(EntityId entity) const { return borne_[entity]; }
  std::uint32_t stacks(EntityId entity, EffectId effect) const;
  bool hidden(EntityId entity) const;

  /// How much damage its shields could take.
  double shielding(EntityId entity) const;
  /// Takes `amount` from its shields, oldest first.
  void drain_shields(EntityId entity, double amount);

  /// The blow that the tick deals, if the effect is still there.
  std::optional<Blow> on_tick(const Timer& timer);
  void on_end(const Timer& timer);

 private:
  ActiveEffect* find(EntityId entity, EffectId effect);
  void start(EntityId target, const ActiveEffect& active);
  template <class Predicate>
  void remove_if(EntityId entity, Predicate unwanted);
  /// Brings attributes, stun and hiding into line after an effect came, stacked or went.
  void take_effect(EntityId entity, EffectId effect);
  void fit_stun(EntityId entity);

  Context& context_;
  Stats& stats_;
  Bodies& bodies_;
  PerEntity<std::vector<ActiveEffect>> borne_;
};

}  // namespace fray
