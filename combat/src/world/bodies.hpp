// Where each entity is and which states it is in. Every change of state passes through here, so only the pairs and
// transitions of the state table ever occur: of a motion and an action that cannot go together, the newer one stays.
#pragma once

#include <vector>

#include "world/context.hpp"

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

  bool rooted = false;

  bool restrained() const { return action.state == ActionState::stun || action.state == ActionState::fear; }
  bool able() const { return !restrained() && may_pair(motion.state, ActionState::cast); }
  bool on_foot() const { return motion.state == MotionState::idle || motion.state == MotionState::move; }
  bool riding() const { return motion.state == MotionState::ride; }
};

class Bodies {
 public:
  explicit Bodies(Context& context) : context_(context) {}

  void add(EntityId entity, Pose pose);
  void remove(EntityId entity);

  const Body& operator[](EntityId entity) const { return bodies_[entity]; }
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

  /// Sets the pose that the entity's own walking or turning has reached.
  void walk(EntityId entity, Pose to);
  /// Sets the pose that the server has walked it to.
  void carry(EntityId entity, Pose to);
  /// Turns it where it is: a rider in its seat, as far as that allows. One that a client steers at a turn rate stays.
  void turn(EntityId entity, double yaw);
  void set_rooted(EntityId entity, bool rooted);
  /// Ends any curve. Not for riders.
  void teleport(EntityId entity, Pose to);

  /// Moves every body on a curve to where it is now.
  void advance_curves();
  void on_curve_end(const Timer& timer);

  void visit_state(auto& visit) { visit(bodies_, on_curves_); }

 private:
  void set_pose(EntityId entity, Pose pose);

  Context& context_;
  PerEntity<Body> bodies_;
  std::vector<EntityId> on_curves_;
};

}  // namespace fray
