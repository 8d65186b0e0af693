// What each entity shows beyond its two states, and the effects that replace its actions.
// One whose archetype has no clips shows nothing, and is never news.
#pragma once

#include <span>
#include <vector>

#include <fray/combat/acting.hpp>

#include "world/context.hpp"

namespace fray {

class Actors {
 public:
  explicit Actors(Context& context) : context_(context) {}

  void add(EntityId entity) { entries_.add(entity); }

  const Acting& acting(EntityId entity) const { return entries_[entity].acting; }
  Actor actor(EntityId entity) const {
    return {*context_.rules, context_.archetype(entity), entries_[entity].replacements};
  }
  std::optional<Cue> cue(EntityId entity, const Motion& motion, const Action& action) const {
    return cue_at(actor(entity), entity, motion, action, acting(entity), context_.now);
  }

  void begin_gesture(EntityId entity, const Gesture& gesture);
  void end_gesture(EntityId entity);
  /// It does nothing to one who has yet to catch up after another.
  void hit_stop(EntityId entity, Millis duration);
  /// Takes their stop frames and replacements. It comes before they change the entity's states.
  void bear(EntityId entity, std::span<const ActiveEffect> effects, const Motion& motion, const Action& action);

  void visit_state(auto& visit) { visit(entries_); }

 private:
  struct Entry {
    Acting acting;
    std::vector<const Effect*> replacements;
  };

  bool animated(EntityId entity) const { return !context_.archetype(entity).clips.empty(); }
  Acting& edit(EntityId entity);

  Context& context_;
  PerEntity<Entry> entries_;
};

}  // namespace fray
