#include "world/steering.hpp"

#include <algorithm>
#include <numbers>

#include "world/sanity.hpp"

namespace fray {
namespace {

/// All that a client can ever walk beyond its stamps. It is a total, not an allowance for each move.
constexpr Millis kMaxOverdraft{10};
/// A body whose client has gone quiet without saying that it stopped is shown standing after this long.
constexpr Millis kWalkTimeout{1000};

/// How far a report's height may be from the floors that are within a short walk of it.
constexpr double kHeightLeeway = 1;
constexpr double kShortWalk = 2;

/// Lag explains a stale move and an unacknowledged slow, and the server's own doings a curve that it would not make.
bool blameworthy(Refusal refusal) {
  return refusal != Refusal::stale && refusal != Refusal::slowed && refusal != Refusal::diverged &&
         refusal != Refusal::unable;
}

/// An engine's body follows the true slope or stair, which lies somewhere between the level cells around it.
bool off_the_floor(const Terrain& terrain, Vec3 floor, double height) {
  double lowest = floor.y;
  double highest = floor.y;
  const auto within = [&] { return height >= lowest - kHeightLeeway && height <= highest + kHeightLeeway; };

  for (int eighth = 0; eighth < 8 && !within(); ++eighth) {
    const double y = terrain.sweep(floor, floor + rotate({.z = kShortWalk}, eighth * std::numbers::pi / 4)).end.y;
    lowest = std::min(lowest, y);
    highest = std::max(highest, y);
  }
  return !within();
}

/// A client that stands still reports its place rounded to floats, which is not a step.
Vec3 destination(Vec3 from, Vec3 reported) {
  const auto same = [](double a, double b) { return static_cast<float>(a) == static_cast<float>(b); };
  return same(from.x, reported.x) && same(from.z, reported.z) ? Vec3{from.x, reported.y, from.z} : reported;
}

}  // namespace

void Steering::add(EntityId entity) {
  entries_.add(entity);
  update_control(entity);
}

std::optional<Time> Steering::move(EntityId entity, const Move& move) {
  if (!sane(move.to.position, context_.terrain) || !sane_yaw(move.to.yaw) || !sane(move.stamp)) {
    refuse_value(entity, move.stamp.has_value());
    return std::nullopt;
  }

  const Control& control = entries_[entity].control;
  if (!heeds(entity, move.stamp, move.epoch)) return std::nullopt;
  const EntityId body = control.body;

  const Vec3 before = bodies_[body].pose.position;
  Time set_out;
  const auto refusal = walk(entity, move, set_out);

  if (refusal) refuse(entity, *refusal, move.stamp.has_value());
  if (!refusal && !move.stamp) begin_epoch(entity, std::nullopt);
  if (refusal || move.stop) entries_[entity].momentum.speed = 0;
  if (refusal) entries_[entity].momentum.error = {};
  return bodies_[body].pose.position == before ? std::nullopt : std::optional{set_out};
}

void Steering::halt(EntityId entity) {
  const EntityId body = control(entity).body;
  if (!body) return;

  // A curve cannot be stopped, but its client's claim to walk on from its end can.
  if (bodies_[entity].motion.curve()) return begin_epoch(entity, std::nullopt);
  move(entity, {.to = bodies_.pose(body), .stop = true});
}

bool Steering::heeds(EntityId entity, std::optional<Time> stamp, std::uint32_t epoch) const {
  const Control& control = entries_[entity].control;
  return control.body && (stamp ? epoch == control.epoch : !bodies_[entity].motion.curve());
}

void Steering::refuse_value(EntityId entity, bool stamped) {
  context_.journal.events().verdicts.push_back({.entity = entity, .refusal = Refusal::bad_value});
  if (stamped) suspects_.blame(entity, Refusal::bad_value);
}

void Steering::refuse(EntityId entity, Refusal refusal, bool stamped) {
  if (stamped && blameworthy(refusal)) suspects_.blame(entity, refusal);
  begin_epoch(entity, refusal);
}

std::optional<Refusal> Steering::walk(EntityId entity, const Move& move, Time& set_out) {
  Entry& entry = entries_[entity];
  const Control& control = entry.control;
  const Vec3 from = bodies_[control.body].pose.position;
  const Vec3 to = destination(from, move.to.position);
  const Time stamp = move.stamp.value_or(context_.now);
  if (!move.stamp) entry.slows.clear();
  if (const auto refusal = check_landed(entry, stamp)) return refusal;

  const double distance = flat_distance(from, to);
  const auto time_at = [&](double old_speed) {
    return Span{distance > 0 ? distance / std::max(control.speed, old_speed) * 1000 : 0};
  };
  const Millis on_curve = entry.led.value_or(Millis{0});
  const Span covered = stamp - entry.time.last_stamp() - on_curve;
  const Span needed = time_at(entry.slows.allowed(context_.now));

  const Handling& handling = context_.archetype(control.body).handling;
  const bool handled = handling.acceleration || handling.turn_rate;
  const Momentum::Step step{bodies_[control.body].pose,
                            {to, move.to.yaw},
                            covered.count() / 1000,
                            std::max(control.speed, entry.slows.believed())};
  const Span least = std::max(needed, Span{handled ? entry.momentum.least_time(handling, step) * 1000 : 0});

  const Millis walking = std::chrono::floor<Millis>(std::min(least, covered));
  const TimeError::Claim claim{stamp, context_.now, on_curve + walking};
  if (const auto refusal = entry.time.check(claim, context_.lag.window)) return refusal;
  if (entry.overdraft + time_at(entry.slows.believed()) - covered > kMaxOverdraft) return Refusal::too_fast;

  const Momentum momentum = handled ? entry.momentum.after(handling, step) : Momentum{};
  if (momentum.strain(to) > 1) return Refusal::handling;

  // Idle time is not banked: the walk must also have begun inside the window.
  set_out = stamp - walking;
  if (context_.now - set_out > context_.lag.window) return Refusal::stale;

  const Span overdraft = std::max(Span{0}, entry.overdraft + needed - covered);
  const bool clipped = overdraft > kMaxOverdraft;
  const Vec3 goal = clipped ? from + (to - from) * (covered / needed) : to;

  entry.time.accept(claim);
  entry.led.reset();
  entry.momentum = momentum;
  if (!clipped) entry.overdraft = overdraft;
  // Only now, since the move that acknowledges a slow may have been walked partly before the news came.
  if (move.speed_serial == control.speed_serial) entry.slows.clear();

  const double yaw = std::remainder(move.to.yaw, 2 * std::numbers::pi);
  if (const auto refusal = arrive(control.body, {goal, yaw}, move.stop || distance == 0, move.stamp && !clipped))
    return refusal;
  return clipped ? std::optional{Refusal::slowed} : std::nullopt;
}

std::optional<Refusal> Steering::arrive(EntityId body, Pose goal, bool stop, bool check_height) {
  const Footprint terrain = context_.terrain_for(body);
  const Vec3 from = bodies_[body].pose.position;
  const Sweep sweep = flat_distance(from, goal.position) > 0 ? terrain.sweep(from, goal.position) : Sweep{from};
  const bool blocked = sweep.barred();
  if (!blocked && check_height && off_the_floor(context_.terrain, sweep.end, goal.position.y)) return Refusal::flying;

  const bool slides = blocked && !context_.archetype(body).handling.turn_rate;

  place(body, {slides ? slide(terrain, from, goal.position) : sweep.end, goal.yaw}, stop);
  return blocked ? std::optional{Refusal::wall} : std::nullopt;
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
  for (auto& disturbed = context_.journal.disturbed(); !disturbed.empty();) {
    const EntityId entity = disturbed.back();
    disturbed.pop_back();
    if (!context_.roster.exists(entity)) continue;

    update_control(entity);
    if (const EntityId driver = vehicles_.driver(entity)) update_control(driver);
  }
}

EntityId Steering::walked_body(EntityId entity) const {
  const Body& body = bodies_[entity];
  if (body.led_until) return body.rooted || body.restrained() ? EntityId{} : entity;
  if (!body.able() || body.motion.curve()) return {};
  if (!body.riding()) return vehicles_.driver(entity) || body.rooted ? EntityId{} : entity;

  const EntityId vehicle = body.motion.vehicle;
  return vehicles_.driver(vehicle) == entity && bodies_[vehicle].able() && !bodies_[vehicle].rooted ? vehicle
                                                                                                    : EntityId{};
}

void Steering::update_control(EntityId entity) {
  Entry& entry = entries_[entity];
  Control& control = entry.control;

  const EntityId body = walked_body(entity);
  set_speed(entity, body ? stats_.attribute(body, kSpeed) : 0);
  if (body == control.body && bodies_[body ? body : entity].displacements == entry.displacements) return;

  // A driver that is stunned can no longer say that its vehicle has stopped.
  const EntityId vehicle = bodies_[entity].motion.vehicle;
  if (vehicle && vehicle == control.body && !body) vehicles_.halt(vehicle);

  // The client hears of the speed along with the epoch, so no move of that epoch has an excuse.
  entry.slows.clear();
  entry.momentum = {};
  control.body = body;
  begin_epoch(entity, std::nullopt);
}

void Steering::set_speed(EntityId entity, double speed) {
  Entry& entry = entries_[entity];
  Control& control = entry.control;
  if (speed == control.speed) return;

  if (speed < control.speed) entry.slows.add(control.speed, context_.now, context_.lag.slow_grace);
  control.speed = speed;
  ++control.speed_serial;
  context_.journal.changed(entity, Change::kControl);
}

void Steering::begin_epoch(EntityId entity, std::optional<Refusal> correction) {
  Entry& entry = entries_[entity];
  Control& control = entry.control;
  const EntityId body = control.body ? control.body : entity;

  // No epoch begins in the middle of a curve with the client in control. The next begins at its end.
  if (bodies_[entity].motion.curve() && (control.body || bodies_[entity].led_until)) {
    bodies_.take_over(entity);
    control.body = {};
  }

  ++control.epoch;
  bodies_.note_epoch(entity);
  control.pose = bodies_.pose(body);
  control.correction = correction;
  entry.displacements = bodies_[body].displacements;
  entry.time.restart(context_.now);
  entry.led.reset();
  context_.journal.changed(entity, Change::kControl);
}

}  // namespace fray
