// Judges the casts that clients have already begun on their own screens.
//
// Cooldowns are checked between stamps, so lag that bunches two honest casts costs neither. Cast time runs from
// arrival, and a cast that arrives meanwhile waits its turn. A refused cast changes nothing.
#pragma once

#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "world/suspects.hpp"
#include "world/time_error.hpp"
#include "world/timelines.hpp"

namespace fray {

class Casts {
 public:
  Casts(Context& context, Stats& stats, const Bodies& bodies, const Influence& influence, Effects& effects,
        Books& books, const Targeting& targeting, Timelines& timelines, Suspects& suspects)
      : context_(context),
        stats_(stats),
        bodies_(bodies),
        influence_(influence),
        effects_(effects),
        books_(books),
        targeting_(targeting),
        timelines_(timelines),
        suspects_(suspects) {}

  void add(EntityId entity) { casters_.add(entity).time.restart(context_.now); }
  void prefetch(EntityId entity) const { casters_.prefetch(entity); }

  void request(EntityId caster, Cast cast) { enqueue(caster, {.cast = std::move(cast)}); }
  /// A cast that a skill or an effect orders. Like a trigger, it happens at most once in a chain, and sets off nothing
  /// once that chain is over.
  void order(EntityId caster, Cast cast);
  /// Why a cast of the host's would be refused now; none if it would begin at once.
  std::optional<Refusal> check(EntityId caster, const Cast& cast) const;

  /// The caster walked between two stamps: that ends each cast that needs it still and was not over by the first.
  void moved(EntityId caster, Time set_out, Time arrived);
  void interrupt(EntityId source, EntityId caster, Millis lockout);
  /// The skills that nobody may begin to cast.
  std::set<SkillId>& disabled() { return disabled_; }
  /// Starts the next that waits, if the caster is free.
  void on_next(const Timer& timer) { start_waiting(timer.entity); }
  /// Has on_next() called, once what the caster has just done has taken effect.
  void call_next(EntityId caster);

  /// Whether it has no cast running or waiting.
  bool idle(EntityId caster) const { return casters_[caster].queue.empty() && !bodies_[caster].action.casting(); }
  Millis error(EntityId entity) const { return casters_[entity].time.error(); }
  void inherit_error(EntityId entity, Millis owed) {
    casters_[entity].time.inherit(owed, context_.now, context_.lag.window);
  }

  void visit_state(auto& visit) { visit(casters_, chain_, ordered_, disabled_); }

 private:
  struct Waiting {
    Cast cast;
    Time arrival;
    bool interrupted = false;
    /// The chain that ordered it.
    std::optional<std::uint64_t> chain;
  };

  struct Caster {
    TimeError time;
    /// The stamp of its last step, or the end of its jump.
    Time walked_until;
    std::vector<Waiting> queue;
  };

  void enqueue(EntityId caster, Waiting waiting);
  void start_waiting(EntityId caster);
  Verdict judge(EntityId caster, const Waiting& waiting);
  std::optional<Refusal> check_timing(EntityId caster, const KnownSkill& known, Time stamp, Millis& wait) const;
  std::optional<Refusal> check_state(EntityId caster, const Cast& cast, const Skill& skill) const;
  void begin(EntityId caster, Waiting waiting);
  void report(const Cast& cast, const Verdict& verdict);
  /// Whether no honest client could have earned the refusal.
  bool blameworthy(EntityId caster, Refusal refusal, Time stamp) const;
  void check_hit_list(EntityId caster, const Cast& cast, const Skill& skill);

  bool switches_off(EntityId caster, const Skill& skill) const;
  double haste(EntityId caster) const { return stats_.attribute_or_zero(caster, context_.rules->haste); }
  /// How long the skill keeps its caster from walking; 0 if the caster does not have it.
  Millis stillness(EntityId caster, SkillId id) const;

  Context& context_;
  Stats& stats_;
  const Bodies& bodies_;
  const Influence& influence_;
  Effects& effects_;
  Books& books_;
  const Targeting& targeting_;
  Timelines& timelines_;
  Suspects& suspects_;
  PerEntity<Caster> casters_;
  /// What the latest chain to order a cast has ordered.
  std::uint64_t chain_ = 0;
  std::set<std::pair<EntityId, SkillId>> ordered_;
  std::set<SkillId> disabled_;
};

}  // namespace fray
