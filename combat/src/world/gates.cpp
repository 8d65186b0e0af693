// What follows when a blocker opens or closes, for everyone in its way.
#include <chrono>

#include <fray/combat/curves.hpp>

#include "world/sanity.hpp"
#include "world/systems.hpp"

namespace fray {
namespace {

/// Ends a curve at the blocker that has closed across it, at about the time that it would have got there.
void cut_curve(Systems& s, EntityId entity) {
  const Motion motion = s.bodies[entity].motion;
  const Vec3 here = s.bodies.footing(entity).position;
  if (!s.context.blockers.bar(here, motion.to, s.context.archetype(entity).handling.footprint)) return;

  const Vec3 end = s.context.terrain_for(entity).sweep(here, motion.to).end;
  const double part = flat_distance(here, end) / flat_distance(here, motion.to);
  const auto time = std::chrono::ceil<Millis>((motion.start + motion.duration - s.context.now) * part);

  s.bodies.enter(entity, Motion{});
  const bool along_the_ground = motion.state == MotionState::dash || motion.state == MotionState::knockback;
  if (along_the_ground && time > Millis{0}) {
    s.bodies.enter(entity, Motion{.state = motion.state, .duration = time, .from = s.bodies.pose(entity), .to = end});
  }
}

/// A body that would now fly into the blocker drops where it is.
void cut_flight(Systems& s, EntityId entity) {
  constexpr Millis kLookEvery{10};
  const Context& context = s.context;
  const Motion& motion = s.bodies[entity].motion;

  bool meets = context.blockers.shut_in(motion.to);
  for (Time time = context.now; !meets && time < motion.start + motion.duration; time += kLookEvery) {
    meets = context.blockers.shut_in(curve_pose(motion, time, context.terrain, {}).position);
  }
  if (!meets) return;

  const Mover mover{context.terrain, context.archetype(entity), s.bodies.pose(entity)};
  if (const auto fall = lay_flight(mover, {.gravity = context.rules->jumping.gravity})) {
    s.bodies.enter(entity, *fall);
  } else {
    s.bodies.teleport(entity, {context.blockers.beside(s.bodies.footing(entity).position), mover.from.yaw});
  }
}

void make_way(Systems& s, EntityId entity) {
  Blockers& blockers = s.context.blockers;
  if (blockers.kept_by(entity) || s.areas.zone(entity) != nullptr) return;

  blockers.surprise(entity, s.steering.control(entity).epoch);
  if (s.bodies[entity].riding()) return;

  if (s.bodies[entity].motion.flight) return cut_flight(s, entity);

  const Pose foot = s.bodies.footing(entity);
  if (blockers.shut_in(foot.position)) {
    s.bodies.teleport(entity, {blockers.beside(foot.position), foot.yaw});
  } else if (s.bodies[entity].motion.curve()) {
    cut_curve(s, entity);
  }
}

}  // namespace

void Systems::switch_blocker(BlockerId blocker, bool closed) {
  if (context.terrain.closed(blocker) == closed) return;

  context.blockers.set_closed(blocker, closed);
  context.journal.events().switches.push_back({blocker, closed});

  for (const EntityId entity : context.roster.all()) {
    if (closed) make_way(*this, entity);
    if (context.archetype(entity).mind) paths.reconsider(entity, !closed);
  }
  if (closed) {
    projectiles.stop_at_blockers();
  } else {
    senses.clear_view();
  }
}

bool Systems::turn_back(EntityId entity, const Move& move) {
  const Control& control = steering.control(entity);
  const bool current =
      move.stamp && control.body && move.epoch == control.epoch && sane(move.to.position, context.terrain);
  if (!current || !context.blockers.surprised(entity, control.epoch)) return false;

  const Pose pose = bodies[control.body].pose;
  const double footprint = context.archetype(control.body).handling.footprint;
  if (!context.blockers.bar(pose.position, move.to.position, footprint)) return false;

  // Nothing of the move has been checked, so none of it is made.
  bodies.teleport(control.body, bodies.footing(control.body));
  return true;
}

}  // namespace fray
