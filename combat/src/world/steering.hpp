// Checks the moves that clients report, for speed, handling and walls, and tells each client what it may walk and from
// where.
//
// Whenever the server takes over a position, a new epoch begins. Moves made before the client could know are dropped
// without blame, and never judged against the new position.
// A curve that a client starts itself keeps the epoch, as long as the server lays the same one.
#pragma once

#include <optional>

#include <fray/combat/curves.hpp>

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
  void prefetch(EntityId entity) const { entries_.prefetch(entity); }

  /// If the move covered ground: the latest time, by its stamp, at which it can have set out.
  std::optional<Time> move(EntityId entity, const Move& move);
  /// If it left the ground: when it lands, by its stamp.
  std::optional<Time> jump(EntityId entity, const Jump& jump);
  /// Starts a curve or a blink that the client has predicted, and corrects the client if it foresaw another.
  void follow(EntityId entity, const Motion& curve, Time start, const CurveEnd& end);
  /// Stops what it walks, and begins an epoch there.
  void halt(EntityId entity);
  /// Undoes a prediction that has come to nothing.
  void put_back(EntityId entity) { begin_epoch(entity, Refusal::diverged); }
  /// Drops the moves that are on their way, without blame, and has the client start again from rest.
  void restart(EntityId entity) {
    entries_[entity].momentum = {};
    begin_epoch(entity, std::nullopt);
  }
  /// Brings the Control of everyone who has changed since the last call up to date.
  void update_controls();
  void on_walk_timeout(const Timer& timer);

  const Control& control(EntityId entity) const { return entries_[entity].control; }
  Millis error(EntityId entity) const { return entries_[entity].time.error(); }
  void inherit_error(EntityId entity, Millis owed) {
    entries_[entity].time.inherit(owed, context_.now, context_.lag.window);
  }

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
    /// If the last stamp was the start of its own curve: how long that takes.
    std::optional<Millis> led;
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
  /// Whether a move or a jump is to be judged, rather than dropped.
  bool heeds(EntityId entity, std::optional<Time> stamp, std::uint32_t epoch) const;
  void refuse_value(EntityId entity, bool stamped);
  void refuse(EntityId entity, Refusal refusal, bool stamped);
  static std::optional<Refusal> check_landed(const Entry& entry, Time stamp);
  /// Whether a curve of its own can begin then.
  std::optional<Refusal> check_start(EntityId entity, Time stamp) const;
  std::optional<Refusal> check_jump(EntityId entity, const Jump& jump) const;
  std::optional<Refusal> walk(EntityId entity, const Move& move, Time& set_out);
  std::optional<Refusal> arrive(EntityId body, Pose goal, bool stop, bool check_height);
  void place(EntityId body, Pose to, bool stop);

  Context& context_;
  const Stats& stats_;
  Bodies& bodies_;
  Vehicles& vehicles_;
  Suspects& suspects_;
  PerEntity<Entry> entries_;
};

}  // namespace fray
