// What an entity's effects come to together: modifiers, the greatest slow, restraints, immunities and hiding.
//
// It is worked out afresh from the whole list after every change. So a restraint lasts until the last of its sources
// has ended, and nothing is ever undone by subtraction.
#pragma once

#include <span>
#include <vector>

#include "world/legs.hpp"

namespace fray {

class Influence {
 public:
  Influence(Context& context, Stats& stats, Actors& actors, Bodies& bodies, Legs& legs)
      : context_(context), stats_(stats), actors_(actors), bodies_(bodies), legs_(legs) {}

  void add(EntityId entity) { entries_.add(entity).immune = context_.archetype(entity).immune; }
  void update(EntityId entity, std::span<const ActiveEffect> effects);
  /// Takes away all that effects give its attributes, so that the next update() gives it afresh.
  void forget(EntityId entity) {
    parts_.clear();
    update_attributes(entity, nullptr);
  }

  /// Of the effects that are awake.
  const Tags& tags(EntityId entity) const { return entries_[entity].tags; }
  bool immune(EntityId entity, const Tags& tags) const {
    return untouchable(entity) || (entries_[entity].immune & tags).any();
  }
  /// An NPC on its way back from a fight is immune to everything.
  bool untouchable(EntityId entity) const { return entries_[entity].untouchable; }
  void set_untouchable(EntityId entity, bool untouchable) { entries_[entity].untouchable = untouchable; }
  bool hidden(EntityId entity) const { return entries_[entity].hidden; }
  bool awaits(EntityId entity, Trigger::On on) const {
    return (entries_[entity].awaited >> static_cast<unsigned>(on) & 1U) != 0;
  }
  /// Whether it has been silenced at any time since `time`.
  bool silenced_since(EntityId entity, Time time) const {
    return tags(entity)[kSilence] || time < entries_[entity].spoke_from;
  }
  /// The effect behind one of its attribute sources of Stats::Origin::effect.
  const Effect& contributor(EntityId entity, std::uint32_t source) const;

  void on_panic(const Timer& timer);

  void visit_state(auto& visit) { visit(entries_); }

 private:
  struct Part {
    const Effect* effect = nullptr;
    std::uint32_t stacks = 0;

    friend bool operator==(Part, Part) = default;
  };

  struct Entry {
    /// What its attributes were last given.
    std::vector<Part> parts;
    const Effect* slowest = nullptr;
    Tags tags;
    Tags immune;
    unsigned awaited = 0;
    bool hidden = false;
    bool untouchable = false;
    Time spoke_from;
    EntityId feared;
    /// Counts the times that it has taken fright.
    std::uint32_t panics = 0;
  };

  void update_attributes(EntityId entity, const Effect* slowest);
  void restrain(EntityId entity, std::span<const ActiveEffect> effects);

  Context& context_;
  Stats& stats_;
  Actors& actors_;
  Bodies& bodies_;
  Legs& legs_;
  PerEntity<Entry> entries_;
  std::vector<Part> parts_;
  std::vector<Stats::Contribution> contributions_;
};

}  // namespace fray
