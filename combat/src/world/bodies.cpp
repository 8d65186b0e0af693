#include "world/bodies.hpp"

#include <algorithm>
#include <numbers>

namespace fray {

void Bodies::add(EntityId entity, Pose pose) {
  bodies_.add(entity, {.pose = pose, .motion = {.start = context_.now}, .able_since = context_.now});
  context_.space.add(entity, context_.archetype(entity), pose.position);
  context_.journal.changed(entity, Change::kPose | Change::kMotion);
}

void Bodies::remove(EntityId entity) {
  std::erase(on_curves_, entity);
  context_.space.remove(entity);
}

Pose Bodies::pose(EntityId entity) const {
  const Body& body = bodies_[entity];
  if (!body.riding()) return body.pose;

  const EntityId vehicle = body.motion.vehicle;
  return seat_pose(bodies_[vehicle].pose, context_.archetype(vehicle).seats[body.motion.seat].offset, body.motion.aim);
}

Pose Bodies::footing(EntityId entity) const {
  const Body& body = bodies_[entity];
  Pose pose = this->pose(entity);

  if (body.riding()) {
    // A seat may hang over a wall, so its rider walks out to it from the middle of the vehicle.
    pose.position = context_.terrain.sweep(footing(body.motion.vehicle).position, pose.position).end;
  } else if (const auto ground = context_.terrain.ground(pose.position)) {
    pose.position.y = *ground;
  } else {
    // Rounding has put a point of the curve on the wrong side of a corner that it grazes.
    pose.position = body.motion.to;
  }
  return pose;
}

bool Bodies::sheltered(EntityId entity) const {
  const Motion& motion = bodies_[entity].motion;
  return bodies_[entity].riding() && !context_.archetype(motion.vehicle).seats[motion.seat].exposed;
}

bool Bodies::enter(EntityId entity, Motion motion) {
  Body& body = bodies_[entity];
  if (!may_enter(body.motion.state, motion.state)) return false;

  const bool was_carried = body.motion.curve() || body.riding();
  if (was_carried || motion.curve() || motion.state == MotionState::ride) ++body.displacements;
  if (was_carried && !motion.curve()) set_pose(entity, footing(entity));

  if (body.motion.curve()) std::erase(on_curves_, entity);
  if (motion.curve()) {
    on_curves_.push_back(entity);
    context_.timers.set({context_.now + motion.duration, Timer::Kind::curve_end, entity, body.displacements});
  }

  motion.start = context_.now;
  const bool was_able = body.able();
  body.motion = motion;
  context_.journal.changed(entity, Change::kMotion);

  if (!may_pair(motion.state, body.action.state)) enter(entity, Action{});
  if (!was_able) body.able_since = context_.now;
  return true;
}

void Bodies::enter(EntityId entity, Action action) {
  Body& body = bodies_[entity];
  if (!may_pair(body.motion.state, action.state)) enter(entity, Motion{});
  if (!body.able()) body.able_since = context_.now;

  action.start = context_.now;
  body.action = action;
  ++body.actions;
  context_.journal.changed(entity, Change::kAction);
}

void Bodies::walk(EntityId entity, Pose to) {
  if (to != bodies_[entity].pose) set_pose(entity, to);
}

void Bodies::carry(EntityId entity, Pose to) {
  walk(entity, to);
  ++bodies_[entity].displacements;
  context_.journal.disturbed().push_back(entity);
}

void Bodies::turn(EntityId entity, double yaw) {
  Body& body = bodies_[entity];
  const Archetype& archetype = context_.archetype(entity);
  const bool turns_at_once = !archetype.handling.turn_rate || archetype.mind;
  if (body.on_foot() && turns_at_once) return walk(entity, {body.pose.position, yaw});
  if (!body.riding()) return;

  const Archetype::Seat& seat = context_.archetype(body.motion.vehicle).seats[body.motion.seat];
  const double wanted = std::remainder(yaw - bodies_[body.motion.vehicle].pose.yaw - seat.yaw, 2 * std::numbers::pi);
  const double half_arc = seat.arc.value_or(2 * std::numbers::pi) / 2;
  const double aim = seat.yaw + std::clamp(wanted, -half_arc, half_arc);
  if (aim == body.motion.aim) return;

  body.motion.aim = aim;
  context_.journal.changed(entity, Change::kMotion);
}

void Bodies::set_rooted(EntityId entity, bool rooted) {
  Body& body = bodies_[entity];
  if (rooted == body.rooted) return;

  body.rooted = rooted;
  if (rooted && (body.motion.state == MotionState::move || body.motion.state == MotionState::dash))
    enter(entity, Motion{});
  context_.journal.disturbed().push_back(entity);
}

void Bodies::teleport(EntityId entity, Pose to) {
  Body& body = bodies_[entity];
  if (body.motion.state != MotionState::dead) enter(entity, Motion{});

  body.pose = to;
  ++body.displacements;
  context_.space.teleport(entity, to.position);
  context_.journal.changed(entity, Change::kPose | Change::kMotion);
}

void Bodies::set_pose(EntityId entity, Pose pose) {
  Body& body = bodies_[entity];
  if (pose.position != body.pose.position) {
    body.moved_at = context_.now;
    context_.space.move(entity, pose.position);
  }
  body.pose = pose;
  context_.journal.changed(entity, Change::kPose);
}

void Bodies::advance_curves() {
  for (const EntityId entity : on_curves_) {
    set_pose(entity, curve_pose(bodies_[entity].motion, context_.now, context_.terrain, context_.rules.clips));
  }
}

void Bodies::on_curve_end(const Timer& timer) {
  if (bodies_[timer.entity].displacements == timer.token) enter(timer.entity, Motion{});
}

}  // namespace fray
