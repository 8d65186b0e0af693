// Judges the casts that clients have already begun on their own screens, and runs their cast times and channels.
//
// Cooldowns are checked between stamps, so lag that bunches two honest casts costs neither. Cast time runs from
// arrival, and a cast that arrives meanwhile waits its turn. A refused cast changes nothing.
#pragma once

#include <optional>
#include <vector>

#include "world/strikes.hpp"
#include "world/time_error.hpp"

namespace fray {

class Casts {
 public:
  Casts(Context& context, Stats& stats, Bodies& bodies, const Targeting& targeting, Strikes& strikes,
        Suspects& suspects)
      : context_(context),
        stats_(stats),
        bodies_(bodies),
        targeting_(targeting),
        strikes_(strikes),
        suspects_(suspects) {}

  void add(EntityId entity) { casters_.add(entity).time.restart(context_.now); }

  void request(EntityId caster, Cast cast);
  /// The caster walked between two stamps: that ends each cast that needs it still and was not over by the first.
  void moved(EntityId caster, Time set_out, Time arrived);
  void on_timer(const Timer& timer);

  Cooldowns& cooldowns(EntityId entity) { return casters_[entity].cooldowns; }
  Millis error(EntityId entity) const { return casters_[entity].time.error(); }

 private:
  struct Waiting {
    Cast cast;
    Time arrival;
    bool interrupted = false;
  };

  struct Caster {
    Cooldowns cooldowns;
    TimeError time;
    /// The cast being run, and when it is over by its stamp.
    Cast running;
    Time running_ends;
    /// When the last cast that ran its whole length was over, by its stamp.
    Time free_at;
    /// The host's casts start cooldowns that the client cannot know of. It is not blamed until they are over.
    Time excused_until;
    /// The stamp of its last step.
    Time walked_until;
    std::vector<Waiting> queue;
  };

  void start_waiting(EntityId caster);
  Verdict judge(EntityId caster, const Waiting& waiting);
  void begin(EntityId caster, Cast cast);
  void release(EntityId caster);
  void enter(EntityId caster, ActionState state, Millis duration, Millis first_timer);
  void finish(EntityId caster);
  void report(const Cast& cast, const Verdict& verdict);

  Context& context_;
  Stats& stats_;
  Bodies& bodies_;
  const Targeting& targeting_;
  Strikes& strikes_;
  Suspects& suspects_;
  PerEntity<Caster> casters_;
};

}  // namespace fray
