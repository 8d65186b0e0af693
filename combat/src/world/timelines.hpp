// Runs an accepted cast: its cast time, and then its steps, each at its own moment of the channel.
#pragma once

#include "world/books.hpp"
#include "world/steps.hpp"

namespace fray {

class Timelines {
 public:
  Timelines(Context& context, Actors& actors, Bodies& bodies, const Sides& sides, const Influence& influence,
            const Targeting& targeting, Steps& steps)
      : context_(context),
        actors_(actors),
        bodies_(bodies),
        sides_(sides),
        influence_(influence),
        targeting_(targeting),
        steps_(steps) {}

  void add(EntityId entity) { runs_.add(entity); }

  /// `chain` is the one that ordered the cast, if a skill or an effect did.
  void begin(EntityId caster, Cast cast, const KnownSkill& known, double haste, std::optional<std::uint64_t> chain);
  void on_timer(const Timer& timer);
  void cut_short(EntityId caster);

  /// Of a cast that began now. One that is running keeps the clips that it began with.
  Schedule schedule(EntityId caster, const Skill& skill) const { return schedule_of(skill, actors_.actor(caster)); }

  /// Null unless it is casting or channelling.
  const Skill* running(EntityId caster) const {
    return bodies_[caster].action.casting() ? runs_[caster].known.skill.get() : nullptr;
  }
  /// By their stamps: when the latest cast would be over, and the last moment of a timeline that was played.
  Time ends(EntityId caster) const { return runs_[caster].ends; }
  Time free_at(EntityId caster) const { return runs_[caster].free_at; }
  /// Whether its latest cast was of that skill, and never got past its cast time.
  bool fizzled(EntityId caster, SkillId id) const { return runs_[caster].cast.skill == id && !runs_[caster].released; }

  void visit_state(auto& visit) { visit(runs_); }

 private:
  struct Run {
    Cast cast;
    KnownSkill known;
    Schedule schedule;
    double haste = 0;
    /// The vehicle, for a mounted skill.
    EntityId powered_by;
    std::optional<std::uint64_t> chain;
    bool released = true;
    /// The moment of the timeline that its timer is set for, without haste.
    Millis beat{};
    Time ends;
    Time free_at;
  };

  void release(EntityId caster);
  void play_beat(EntityId caster);
  /// The first moment after the present beat with a step, or else the end of the channel.
  Millis following_beat(const Run& run) const;
  void enter(EntityId caster, ActionState state, Millis duration);
  bool lost_aim(EntityId caster) const;
  bool silent(const Run& run) const { return run.chain && run.chain != context_.agenda.chain(); }

  Context& context_;
  Actors& actors_;
  Bodies& bodies_;
  const Sides& sides_;
  const Influence& influence_;
  const Targeting& targeting_;
  Steps& steps_;
  PerEntity<Run> runs_;
};

}  // namespace fray
