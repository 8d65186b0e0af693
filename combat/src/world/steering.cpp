#include "world/steering.hpp"

#include <numbers>

#include "world/sanity.hpp"

namespace fray {
namespace {

/// All that a client can ever walk beyond its stamps. It is a total, not an allowance for each move.
constexpr Millis kMaxOverdraft{10};
/// A body whose client has gone quiet without saying that it stopped is shown standing after this long.
constexpr Millis kWalkTimeout{1000};

/// Lag explains a stale move and an unacknowledged slow. Nothing explains the rest.
bool blameworthy(Refusal refusal) {
  return refusal != Refusal::stale && refusal != Refusal::slowed;
}

}  // namespace

void Steering::add(EntityId entity) {
  entries_.add(entity);
  update_control(entity);
}

std::optional<Time> Steering::move(EntityId entity, const Move& move) {
  if (!sane(move.to.position, context_.terrain) || !sane_yaw(move.to.yaw) || !sane(move.stamp)) {
    context_.journal.events().verdicts.push_back({.entity = entity, .refusal = Refusal::bad_value});
    if (move.stamp) suspects_.blame(entity, Refusal::bad_value);
    return std::nullopt;
  }

  update_control(entity);
  const Control& control = entries_[entity].control;
  if (!control.body || (move.stamp && move.epoch != control.epoch)) return std::nullopt;

  const Vec3 before = bodies_[control.body].pose.position;
  Time set_out;
  const auto refusal = walk(entity, move, set_out);

  if (refusal && move.stamp && blameworthy(*refusal)) suspects_.blame(entity, *refusal);
  if (refusal || !move.stamp) begin_epoch(entity, refusal);
  return bodies_[control.body].pose.position == before ? std::nullopt : std::optional{set_out};
}

std::optional<Refusal> Steering::walk(EntityId entity, const Move& move, Time& set_out) {
  Entry& entry = entries_[entity];
  const Control& control = entry.control;
  const Vec3 from = bodies_[control.body].pose.position;
  const Time stamp = move.stamp.value_or(context_.now);

  const bool knows_speed = !move.stamp || move.speed_serial == control.speed_serial;
  if (knows_speed) entry.old_speed = 0;
  const double speed = std::max(control.speed, context_.now <= entry.grace_ends ? entry.old_speed : 0);

  const double distance = flat_distance(from, move.to.position);
  const Span covered = stamp - entry.time.last_stamp();
  const Span needed{distance > 0 ? distance / speed * 1000 : 0};
  const Millis spacing = std::chrono::floor<Millis>(std::min(needed, covered));

  const TimeError::Claim claim{stamp, context_.now, spacing};
  if (const auto refusal = entry.time.check(claim, context_.lag.window)) return refusal;

  // Idle time is not banked: the walk must also have begun inside the window.
  set_out = stamp - spacing;
  const Span overdraft = std::max(Span{0}, entry.overdraft + needed - covered);
  const bool too_fast = overdraft > kMaxOverdraft;
  if (too_fast && knows_speed) return Refusal::too_fast;
  if (context_.now - set_out > context_.lag.window) return Refusal::stale;

  const double part = too_fast ? covered / needed : 1;
  const Vec3 goal = too_fast ? from + (move.to.position - from) * part : move.to.position;
  const Sweep sweep = context_.terrain.sweep(from, goal);
  const bool blocked = sweep.stop != Sweep::Stop::none;

  entry.time.accept(claim);
  if (!too_fast) entry.overdraft = overdraft;
  const double yaw = std::remainder(move.to.yaw, 2 * std::numbers::pi);
  place(control.body, {blocked ? slide(context_.terrain, from, goal) : sweep.end, yaw}, move.stop || distance == 0);

  if (blocked) return Refusal::wall;
  return too_fast ? std::optional{Refusal::slowed} : std::nullopt;
}

void Steering::place(EntityId body, Pose to, bool stop) {
  bodies_.walk(body, to);

  const Motion& motion = bodies_[body].motion;
  const double speed = stats_.attribute(body, kSpeed);
  if (stop) {
    if (motion.state != MotionState::idle) bodies_.enter(body, Motion{});
    return;
  }
  if (motion.state != MotionState::move || motion.speed != speed) {
    bodies_.enter(body, Motion{.state = MotionState::move, .speed = speed});
  }

  Entry& entry = entries_[body];
  entry.last_move = context_.now;
  if (!entry.timeout_set) context_.timers.set({context_.now + kWalkTimeout, Timer::Kind::walk_timeout, body});
  entry.timeout_set = true;
}

void Steering::on_walk_timeout(const Timer& timer) {
  Entry& entry = entries_[timer.entity];
  const Time due = entry.last_move + kWalkTimeout;

  entry.timeout_set = due > context_.now;
  if (entry.timeout_set) {
    context_.timers.set({due, timer.kind, timer.entity});
  } else if (bodies_[timer.entity].motion.state == MotionState::move) {
    bodies_.enter(timer.entity, Motion{});
  }
}

void Steering::update_controls() {
  // A driver's Control is a change too, so the array may grow on the way.
  const auto& changes = context_.journal.events().changes;
  for (std::size_t index = 0; index < changes.size(); ++index) {  // NOLINT(modernize-loop-convert)
    const Change change = changes[index];
    if (!change.has(Change::kMotion | Change::kAction | Change::kAttributes)) continue;
    if (!context_.roster.exists(change.entity)) continue;

    update_control(change.entity);
    if (const EntityId driver = vehicles_.driver(change.entity)) update_control(driver);
  }
}

EntityId Steering::walked_body(EntityId entity) const {
  const Body& body = bodies_[entity];
  if (!body.able()) return {};
  if (!body.riding()) return vehicles_.driver(entity) ? EntityId{} : entity;

  const EntityId vehicle = body.motion.vehicle;
  return vehicles_.driver(vehicle) == entity && bodies_[vehicle].able() ? vehicle : EntityId{};
}

void Steering::update_control(EntityId entity) {
  Entry& entry = entries_[entity];
  Control& control = entry.control;

  const EntityId body = walked_body(entity);
  if (body != control.body || bodies_[body ? body : entity].displacements != entry.displacements) {
    control.body = body;
    begin_epoch(entity, std::nullopt);
  }

  const double speed = body ? stats_.attribute(body, kSpeed) : 0;
  if (speed == control.speed) return;

  // Each slow has its own grace, but one that has run out is not renewed by the next.
  if (context_.now > entry.grace_ends) entry.old_speed = 0;
  if (speed < control.speed) {
    entry.old_speed = std::max(entry.old_speed, control.speed);
    entry.grace_ends = context_.now + context_.lag.slow_grace;
  }
  control.speed = speed;
  ++control.speed_serial;
  context_.journal.changed(entity, Change::kControl);
}

void Steering::begin_epoch(EntityId entity, std::optional<Refusal> correction) {
  Entry& entry = entries_[entity];
  Control& control = entry.control;
  const EntityId body = control.body ? control.body : entity;

  ++control.epoch;
  control.pose = bodies_.pose(body);
  control.correction = correction;
  entry.displacements = bodies_[body].displacements;
  entry.time.restart(context_.now);
  context_.journal.changed(entity, Change::kControl);
}

}  // namespace fray
