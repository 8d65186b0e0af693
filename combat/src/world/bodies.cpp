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
  drop_curve(entity);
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
  } else if (body.motion.flight) {
    const auto gap = context_.terrain.gap(pose.position);
    const bool over_a_floor = gap && gap->standable && pose.position != body.motion.to;
    pose.position = over_a_floor ? Vec3{pose.position.x, gap->floor, pose.position.z} : body.motion.to;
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
  if (body.riding() || motion.state == MotionState::ride || motion.state == MotionState::dead)
    body.trail.cut(context_.now);

  if (motion.curve()) {
    begin_curve(entity, motion);
  } else if (body.motion.curve()) {
    drop_curve(entity);
  }

  const bool thrown = motion.state == MotionState::knockback || motion.state == MotionState::knock_up;
  if (thrown || motion.state == MotionState::dead) actors_.end_gesture(entity);

  body.led_until.reset();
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
  if (body.motion.state == MotionState::jump && !may_pair(body.motion.state, action.state)) {
    // Nothing stops in the air: it goes on along the same curve, helpless.
    body.motion.state = MotionState::fall;
    context_.journal.changed(entity, Change::kMotion);
  }
  if (!may_pair(body.motion.state, action.state)) enter(entity, Motion{});
  if (body.restrained() || (!body.able() && !body.led_until)) body.able_since = context_.now;

  const bool cut_short = body.action.casting() && context_.now < body.action.start + body.action.duration;
  action.start = context_.now;
  body.action = action;
  if (cut_short || body.restrained()) actors_.end_gesture(entity);
  ++body.actions;
  context_.journal.changed(entity, Change::kAction);
}

void Bodies::force(EntityId entity, const Knock& knock, const Source& source) {
  if (!enter(entity, knock.curve)) return;

  curve_of(entity).fall = knock.fall;
  curve_of(entity).pushed_by = source;
}

void Bodies::set_out(EntityId entity, const Motion& curve) {
  if (curve.curve()) {
    enter(entity, curve);
  } else {
    teleport(entity, {curve.to, curve.from.yaw});
  }
}

void Bodies::lead(EntityId entity, const Motion& curve, Time until) {
  Body& body = bodies_[entity];
  const std::uint32_t displacements = body.displacements;
  set_out(entity, curve);
  body.displacements = displacements;
  if (body.motion.curve()) body.led_until = until;
}

bool Bodies::catch_up(EntityId entity, Time stamp) {
  const auto until = bodies_[entity].led_until;
  if (!until || stamp < *until || stamp > context_.now) return false;

  end_curve(entity);
  return true;
}

void Bodies::take_over(EntityId entity) {
  bodies_[entity].led_until.reset();
  context_.journal.disturbed().push_back(entity);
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
  body.trail.cut(context_.now);
  ++body.displacements;
  context_.space.teleport(entity, to.position);
  context_.journal.changed(entity, Change::kPose | Change::kMotion);
}

void Bodies::set_pose(EntityId entity, Pose pose) {
  Body& body = bodies_[entity];
  if (pose != body.pose) body.trail.add(body.pose, context_.now, context_.lag.max_hit_age);
  if (pose.position != body.pose.position) {
    body.moved_at = context_.now;
    context_.space.move(entity, pose.position);
  }
  body.pose = pose;
  context_.journal.changed(entity, Change::kPose);
}

void Bodies::advance_curves() {
  for (Curve& curve : curves_) {
    const Motion& motion = bodies_[curve.entity].motion;
    set_pose(curve.entity, curve_pose(motion, context_.now, context_.terrain, context_.rules->clips));
    if (!motion.flight) continue;

    const double top = motion.flight->rise(std::min(context_.now - motion.start, motion.flight->top_at));
    curve.peak = std::max(*curve.peak, motion.from.position.y + top);
  }
}

void Bodies::on_curve_end(const Timer& timer) {
  if (bodies_[timer.entity].motion.curve() && curve_of(timer.entity).serial == timer.token) end_curve(timer.entity);
}

Bodies::Curve& Bodies::curve_of(EntityId entity) {
  return *std::ranges::find(curves_, entity, &Curve::entity);
}

void Bodies::begin_curve(EntityId entity, const Motion& motion) {
  Curve& curve = bodies_[entity].motion.curve() ? curve_of(entity) : curves_.emplace_back(Curve{entity});
  curve.serial = ++curves_begun_;
  curve.peak = motion.flight ? std::optional{curve.peak.value_or(motion.from.position.y)} : std::nullopt;
  curve.fall.reset();
  context_.timers.set({context_.now + motion.duration, Timer::Kind::curve_end, entity, curve.serial});
}

void Bodies::drop_curve(EntityId entity) {
  std::erase_if(curves_, [&](const Curve& curve) { return curve.entity == entity; });
}

void Bodies::end_curve(EntityId entity) {
  Body& body = bodies_[entity];
  const Curve curve = curve_of(entity);
  set_pose(entity, body.motion.end());
  if (body.motion.flight) land(curve);

  const Body before = body;
  enter(entity, curve.fall.value_or(Motion{}));
  if (!before.led_until) return;

  body.displacements = before.displacements;
  if (!before.able()) body.able_since = std::max(before.able_since, *before.led_until);
}

void Bodies::land(const Curve& curve) {
  const Motion& motion = bodies_[curve.entity].motion;
  const double peak = std::max(*curve.peak, motion.from.position.y + motion.flight->rise(motion.flight->top_at));
  const double fallen = std::max(0.0, peak - motion.to.y);
  context_.journal.events().landings.push_back({context_.now, curve.entity, motion.to, fallen});

  const Jumping& rules = context_.rules->jumping;
  const double part = (fallen - rules.safe_fall) * rules.fall_damage;
  if (fallen <= rules.safe_fall || part <= 0) return;

  const double amount = part * static_cast<double>(stats_.max_health(curve.entity));
  context_.agenda.post(Errand{curve.pushed_by, curve.entity, deed::Deal{.amount = amount, .pure = true}});
}

}  // namespace fray
