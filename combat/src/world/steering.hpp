// Checks the moves that clients report, for speed, handling and walls, and tells each client what it may walk and from
// where.
//
// Whenever the server takes over a position, a new epoch begins. Moves made before the client could know are dropped
// without blame, and never judged against the new position.
#pragma once

#include <optional>

#include "world/slows.hpp"
#include "world/suspects.hpp"
#include "world/time_error.hpp"
#include "world/vehicles.hpp"

namespace fray {

class Steering {
 public:
  Steering(Context& context, const Stats& stats, Bodies& bodies, Vehicles& vehicles, Suspects& suspects)
      : context_(context), stats_(stats), bodies_(bodies), vehicles_(vehicles), suspects_(suspects) {}

  void add(EntityId entity);

  /// If the move covered ground: the latest time, by its stamp, at which it can have set out.
  std::optional<Time> move(EntityId entity, const Move& move);
  /// Brings the Control of everyone who has changed since the last call up to date.
  void update_controls();
  void on_walk_timeout(const Timer& timer);

  const Control& control(EntityId entity) const { return entries_[entity].control; }
  Millis error(EntityId entity) const { return entries_[entity].time.error(); }

  void visit_state(auto& visit) { visit(entries_); }

 private:
  using Span = std::chrono::duration<double, std::milli>;

  struct Entry {
    Control control;
    /// The body's count when the epoch began.
    std::uint32_t displacements = 0;
    TimeError time;
    /// Time walked beyond what the stamps cover: the rounding of positions to floats, carried so it cannot add up.
    Span overdraft{};
    Slows slows;
    Momentum momentum;
    /// For the body being walked.
    Time last_move;
    bool timeout_set = false;
  };

  EntityId walked_body(EntityId entity) const;
  void update_control(EntityId entity);
  void set_speed(EntityId entity, double speed);
  void begin_epoch(EntityId entity, std::optional<Refusal> correction);
  std::optional<Refusal> walk(EntityId entity, const Move& move, Time& set_out);
  std::optional<Refusal> arrive(EntityId body, Pose goal, bool stop);
  void place(EntityId body, Pose to, bool stop);

  Context& context_;
  const Stats& stats_;
  Bodies& bodies_;
  Vehicles& vehicles_;
  Suspects& suspects_;
  PerEntity<Entry> entries_;
};

}  // namespace fray
