// The effects that each entity bears: how they land, stack, tick and end. What they do meanwhile is Influence's.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "world/influence.hpp"
#include "world/returns.hpp"
#include "world/sides.hpp"

namespace fray {

class Effects {
 public:
  Effects(Context& context, Stats& stats, const Sides& sides, Influence& influence)
      : context_(context), stats_(stats), sides_(sides), influence_(influence) {}

  void add(EntityId entity) { bearers_.add(entity); }

  /// Does nothing to the dead. A `silent` one fires no `start` trigger.
  void apply(const Source& source, EntityId target, EffectId id, std::uint32_t rank, bool silent = false);
  /// Puts back an effect from a snapshot.
  void resume(EntityId target, ActiveEffect active);
  /// Ends those whose rows are retired, and fits the others to their new rows.
  void reload(EntityId entity, const Rules& before);
  /// Makes these the entity's passives, but for those that it has used up since it was last cleared.
  void set_passives(EntityId entity, std::span<const EffectId> passives);

  /// Both leave passives.
  void remove(EntityId entity, EffectId id);
  void dispel(const Source& source, EntityId target, const deed::Dispel& dispel);
  void remove_harmful(EntityId entity);
  void clear(EntityId entity);
  /// After this, as after clear(), set_passives() gives every passive afresh.
  void drop_passives(EntityId entity);
  template <class Predicate>
  void remove_if(EntityId entity, Predicate unwanted);
  /// Removes whatever hides it.
  void reveal(EntityId entity);
  /// One of its triggers has fired, which takes a charge or, if the trigger `ends` it, all of it.
  void spend(EntityId entity, std::uint32_t serial, bool ends);

  /// In the order applied.
  std::span<const ActiveEffect> on(EntityId entity) const { return bearers_[entity].effects; }
  const Effect& row(const ActiveEffect& active) const {
    return at_rank(context_.rules->effects[active.effect], active.rank);
  }
  /// Null if it has ended.
  const ActiveEffect* find(EntityId entity, std::uint32_t serial) const;
  std::uint32_t stacks(EntityId entity, EffectId id) const;
  /// The serial of the last effect that it was given.
  std::uint32_t newest(EntityId entity) const { return bearers_[entity].serials; }

  /// How much damage with these tags its shields could take.
  double shielding(EntityId entity, const Tags& tags) const;
  /// `silent` is as in the Release of the blow.
  void drain_shields(EntityId entity, const Tags& tags, double amount, bool silent);

  /// The step that the tick runs, if any. Its place is not yet set.
  std::optional<Release> on_tick(const Timer& timer);
  void on_end(const Timer& timer);

  void visit_state(auto& visit) { visit(bearers_); }

 private:
  struct Bearer {
    std::vector<ActiveEffect> effects;
    /// The passives that it bears or has used up, so that no swap of gear gives one again.
    std::vector<EffectId> granted;
    /// A vehicle's passives whose parts are out. Its riders swap parts at will, so these come back as they were.
    std::vector<ActiveEffect> shelved;
    Returns returns;
    std::uint32_t serials = 0;
  };

  ActiveEffect make(const Source& source, EntityId target, EffectId id, std::uint32_t rank) const;
  /// Shortens it by diminishing returns. False if it does not land.
  bool admit(EntityId target, ActiveEffect& fresh);
  /// Erases the harmful effects that this one gives immunity to.
  void cleanse(EntityId target, const Effect& effect);
  /// Returns the earlier application that it has become part of; null if it stands alone.
  ActiveEffect* meet(EntityId target, const ActiveEffect& fresh);
  void renew(EntityId target, ActiveEffect& earlier, const ActiveEffect& fresh);
  /// Whether, under `strongest`, the fresh application can stand in for the earlier one and lose nothing.
  bool succeeds(ActiveEffect fresh, const ActiveEffect& earlier) const;
  void conform(ActiveEffect& active) const;
  ActiveEffect& start(EntityId target, ActiveEffect active);
  void announce(EntityId bearer, const ActiveEffect& active, Trigger::On on, bool silent = false);

  bool rivals(const ActiveEffect& a, const ActiveEffect& b) const;
  std::pair<double, double> strength(const ActiveEffect& active) const;
  bool shields(const ActiveEffect& active, const Tags& tags) const;
  ActiveEffect* find_mutable(EntityId entity, std::uint32_t serial);

  /// Returns whether it erased any. The caller must then settle().
  template <class Predicate>
  bool erase_if(EntityId entity, Predicate unwanted);
  /// Wakes the strongest of rivals, and brings Influence up to date.
  void settle(EntityId entity);

  Context& context_;
  Stats& stats_;
  const Sides& sides_;
  Influence& influence_;
  PerEntity<Bearer> bearers_;
};

template <class Predicate>
bool Effects::erase_if(EntityId entity, Predicate unwanted) {
  Bearer& bearer = bearers_[entity];
  return std::erase_if(bearer.effects, [&](const ActiveEffect& active) {
           if (!unwanted(active)) return false;
           if (const auto kind = row(active).diminishing; kind && active.harmful)
             bearer.returns.ended(*kind, context_.now);
           return true;
         }) > 0;
}

template <class Predicate>
void Effects::remove_if(EntityId entity, Predicate unwanted) {
  if (erase_if(entity, unwanted)) settle(entity);
}

}  // namespace fray
