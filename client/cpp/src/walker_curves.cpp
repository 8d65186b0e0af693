// The Walker's jumps, falls and predicted dashes. Once one begins, the walker stands at its end and waits for its time.
#include <algorithm>
#include <cmath>

#include "walker.hpp"

namespace fray::client {

const Motion* Walker::curve(Time time) const {
  return curve_ && !planned_ && time < curve_->start + curve_->duration ? &*curve_ : nullptr;
}

void Walker::lead(const Motion& curve, Time now) {
  curve_ = curve;
  planned_ = true;
  keep_time(now);
}

void Walker::keep_time(Time now) {
  if (!planned_ || now < curve_->start) return;

  planned_ = false;
  pose_ = curve_->end();
  reported_ = pose_.position;
  reported_yaw_ = pose_.yaw;
  reported_at_ = curve_->start + curve_->duration;
  reported_moving_ = false;
  at_ = reported_at_;
}

bool Walker::jump(std::optional<Vec3> velocity, Time now) {
  if (!legs_ || curve(now) != nullptr) return false;

  advance(now);
  if (curve(now) != nullptr) return false;

  const double most = control_.speed * kPace;
  Vec3 way = velocity.value_or(walking() ? rotate({.z = most}, yaw_toward(pose_.position, route_.back())) : Vec3{});
  const double speed = flat_distance({}, way);
  if (!std::isfinite(speed)) return false;
  if (speed > most) way = way * (most / speed);

  flush();
  return leap(way, true, now);
}

bool Walker::step_off(Vec3 aim, Vec3 goal, Time now) {
  const Vec3 from = pose_.position;
  const Sweep brink = terrain_.sweep(from, aim);
  if (!legs_ || !brink.barred()) return false;

  const double speed = control_.speed * kPace;
  const double yaw = yaw_toward(from, goal);
  const auto fall_at = [&](double pace) { return lay({brink.end, yaw}, rotate({.z = pace}, yaw), false); };
  const auto fall = fall_at(speed);
  if (!fall) return false;

  // It would rather land short of its goal than have to turn back.
  const double gentle = speed * flat_distance(brink.end, goal) / flat_distance(brink.end, fall->to);
  const double pace = gentle < speed && fall_at(gentle) ? gentle : speed;

  if (as_reported(brink.end).stop != Sweep::Stop::none && has_news()) report(false);
  pose_ = {brink.end, yaw};
  at_ = std::min<Moment>(now, at_ + Span{flat_distance(from, brink.end) / speed * 1000});
  flush();
  if (!leap(rotate({.z = pace}, yaw), false, std::chrono::ceil<Millis>(at_))) route_.clear();
  return true;
}

std::optional<Motion> Walker::lay(Pose from, Vec3 velocity, bool lift) const {
  return lay_jump({terrain_, *legs_, from}, {.x = to_float(velocity.x), .z = to_float(velocity.z)}, lift, gravity_);
}

bool Walker::leap(Vec3 velocity, bool lift, Time stamp) {
  auto flight = lay(pose_, velocity, lift);
  if (!flight) return false;

  flight->start = stamp;
  outbox_.add(Jump{.velocity = velocity,
                   .lift = lift,
                   .yaw = pose_.yaw,
                   .stamp = stamp,
                   .epoch = control_.epoch,
                   .speed_serial = control_.speed_serial,
                   .end = CurveEnd{flight->to, stamp + flight->duration}});
  lead(*flight, stamp);
  return true;
}

}  // namespace fray::client
