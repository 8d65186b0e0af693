// Where each entity is and which states it is in. Every change of state passes through here, so only the pairs and
// transitions of the state table ever occur: of a motion and an action that cannot go together, the newer one stays.
#pragma once

#include <optional>
#include <vector>

#include "world/actors.hpp"
#include "world/stats.hpp"
#include "world/trail.hpp"

namespace fray {

struct Body {
  /// A rider's is that of where it boarded: ask Bodies::pose().
  Pose pose;
  Motion motion;
  Action action;
  Time moved_at;
  /// When it last became able to act.
  Time able_since;
  /// Counts the times that something other than its own walking set its position.
  std::uint32_t displacements = 0;
  /// Counts the actions that it has entered.
  std::uint32_t actions = 0;

  /// On a curve that its client started and has not lost: when that ends, by the client's stamps.
  std::optional<Time> led_until;

  bool rooted = false;
  /// A rider has none, and goes by its vehicle's.
  Trail trail;
  /// When its latest epoch began. A client that has not heard of that may think itself anywhere.
  Time taken_over_at;

  bool restrained() const { return action.state == ActionState::stun || action.state == ActionState::fear; }
  bool able() const { return !restrained() && may_pair(motion.state, ActionState::cast); }
  bool on_foot() const { return motion.state == MotionState::idle || motion.state == MotionState::move; }
  bool riding() const { return motion.state == MotionState::ride; }
};

/// A forced curve, and the fall that follows if it ends at a ledge.
struct Knock {
  Motion curve;
  std::optional<Motion> fall;
};

class Bodies {
 public:
  Bodies(Context& context, const Stats& stats, Actors& actors) : context_(context), stats_(stats), actors_(actors) {}

  void add(EntityId entity, Pose pose);
  void remove(EntityId entity);

  const Body& operator[](EntityId entity) const { return bodies_[entity]; }
  void prefetch(EntityId entity) const {
    bodies_.prefetch(entity);
    bodies_[entity].trail.prefetch();
  }
  Pose pose(EntityId entity) const;
  /// The place on the ground that it would be left at if its motion ended now.
  Pose footing(EntityId entity) const;
  /// Its vehicle, or else the entity itself.
  EntityId carrier(EntityId entity) const { return bodies_[entity].riding() ? bodies_[entity].motion.vehicle : entity; }
  /// Whether it sits in a closed seat, where nothing unfriendly can select it.
  bool sheltered(EntityId entity) const;

  /// Starts a motion now, if the table allows it.
  bool enter(EntityId entity, Motion motion);
  void enter(EntityId entity, Action action);
  /// `source` is credited with any harm that a fall does.
  void force(EntityId entity, const Knock& knock, const Source& source);
  /// Starts a curve, or makes a blink.
  void set_out(EntityId entity, const Motion& curve);
  /// The same for one that its client has started already, which is no displacement.
  void lead(EntityId entity, const Motion& curve, Time until);
  /// Ends such a curve, if it is over by the stamp. Returns whether so.
  bool catch_up(EntityId entity, Time stamp);
  /// The curve goes on, but as the server's.
  void take_over(EntityId entity);

  /// Sets the pose that the entity's own walking or turning has reached.
  void walk(EntityId entity, Pose to);
  /// Sets the pose that the server has walked it to.
  void carry(EntityId entity, Pose to);
  /// Turns it where it is: a rider in its seat, as far as that allows. One that a client steers at a turn rate stays.
  void turn(EntityId entity, double yaw);
  void set_rooted(EntityId entity, bool rooted);
  void note_epoch(EntityId entity) { bodies_[entity].taken_over_at = context_.now; }
  /// Ends any curve. Not for riders.
  void teleport(EntityId entity, Pose to);

  /// Moves every body on a curve to where it is now.
  void advance_curves();
  void on_curve_end(const Timer& timer);

  void visit_state(auto& visit) { visit(bodies_, curves_, curves_begun_); }

 private:
  struct Curve {
    EntityId entity;
    /// Tells its timer from those of earlier curves.
    std::uint32_t serial = 0;
    /// The highest that it has flown since it left the ground.
    std::optional<double> peak;
    std::optional<Motion> fall;
    Source pushed_by;
  };

  Curve& curve_of(EntityId entity);
  void begin_curve(EntityId entity, const Motion& motion);
  void drop_curve(EntityId entity);
  void end_curve(EntityId entity);
  void land(const Curve& curve);
  void set_pose(EntityId entity, Pose pose);

  Context& context_;
  const Stats& stats_;
  Actors& actors_;
  PerEntity<Body> bodies_;
  std::vector<Curve> curves_;
  std::uint32_t curves_begun_ = 0;
};

}  // namespace fray
