#include "walker.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

namespace fray::client {
namespace {

constexpr Millis kReportEvery{100};
/// A report goes this much early rather than wait a whole update more.
constexpr Millis kReportSlack{25};
/// After a longer pause, such as a laptop's sleep, the rest of the time is not walked: the report would be stale.
constexpr Millis kLongestStep{250};
/// A vehicle is steered at least this often, however seldom the game updates.
constexpr Millis kLongestStride{20};
/// It does not turn round for a point that only rounding keeps it from.
constexpr double kNearEnough = 0.005;
/// The part of the shard's allowance that it will use, since the shard's Momentum is not quite its own.
constexpr double kMostStrain = 0.5;

/// A float beside `value`, which is no further from `start` if there is such a one.
double round_toward(double start, double value) {
  const float nearest = to_float(value);
  if (std::abs(nearest - start) <= std::abs(value - start)) return nearest;

  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  const float other = std::nextafter(nearest, start > nearest ? kInfinity : -kInfinity);
  return std::abs(other - start) < std::abs(nearest - start) ? other : nearest;
}

}  // namespace

bool Walker::obey(const Control& control, const Handling& handling, const Archetype* legs, Time now) {
  const bool new_epoch = control.epoch != control_.epoch;
  if (new_epoch) {
    helm_ = Helm{handling};
    legs_ = legs;
    carry(control.pose);
    at_ = now;
    reported_at_ = now;
  } else {
    // What was walked at the old speed is reported under the old serial.
    flush();
  }
  control_ = control;
  return new_epoch;
}

void Walker::carry(Pose pose) {
  curve_.reset();
  planned_ = false;
  route_.clear();
  turning_to_.reset();
  pose_ = pose;
  reported_ = pose.position;
  reported_yaw_ = pose.yaw;
  momentum_ = {};
  reported_moving_ = false;
}

void Walker::advance(Time now) {
  keep_time(now);
  if (turning_to_ && now > at_) pivot(now);
  if (!walking() || now <= at_) return;

  at_ = std::max<Moment>(at_, now - kLongestStep);
  while (walking() && control_.speed > 0 && at_ < now) {
    if (helm_.needed()) {
      drive(now);
    } else {
      step(now);
    }
  }
  at_ = std::max<Moment>(at_, now);

  if (!walking()) {
    stop();
  } else if (now + kReportSlack >= next_report_ && has_news()) {
    report(false);
  }
}

void Walker::step(Time now) {
  const Vec3 from = pose_.position;
  const Vec3 goal{route_.back().x, from.y, route_.back().z};
  const double distance = flat_distance(from, goal);
  if (distance == 0) return route_.pop_back();

  const double metres_per_milli = control_.speed * kPace / 1000;
  const double metres = std::min(distance, (now - at_).count() * metres_per_milli);
  const bool arrives = metres == distance;
  const Vec3 aim = arrives ? goal : from + (goal - from) * (metres / distance);

  if (over_ledges_ && step_off(aim, goal, now)) return;

  const auto barred = [&](Vec3 place) { return as_reported(place).stop != Sweep::Stop::none; };
  Vec3 to = slide(terrain(), from, aim);
  if (barred(to)) {
    if (has_news()) return report(false);

    to = terrain().sweep(from, aim).end;
    if (barred(to)) return route_.clear();
  }
  if (!arrives && flat_distance(from, to) < metres / 100) return route_.clear();

  pose_ = {to, yaw_toward(from, goal)};
  at_ = arrives ? std::min<Moment>(now, at_ + Span{metres / metres_per_milli}) : now;
  if (arrives) route_.pop_back();
}

void Walker::drive(Time now) {
  const Vec3 goal{route_.back().x, pose_.position.y, route_.back().z};
  if (flat_distance(pose_.position, goal) < kNearEnough) return next_leg();

  const Millis time = std::min(kLongestStride, std::chrono::ceil<Millis>(now - at_));
  const Helm::Stride stride = helm_.plan(terrain(), pose_, goal, control_.speed, time);
  const Sweep sweep = as_reported(stride.to.position);
  const Momentum momentum = momentum_at({sweep.end, stride.to.yaw}, at_ + stride.time);

  if (sweep.stop != Sweep::Stop::none || momentum.strain(sweep.end) > kMostStrain) {
    if (has_news()) return report(false);
    if (std::exchange(balked_, true)) return route_.clear();

    pose_.position = reported_;
    return helm_.brake();
  }

  helm_.take(stride);
  pose_ = stride.to;
  pose_.position.y = sweep.end.y;
  at_ += stride.time;
  if (stride.arrives) next_leg();
}

void Walker::next_leg() {
  route_.pop_back();
  helm_.end_leg();
  balked_ = false;
}

Momentum Walker::momentum_at(Pose pose, Moment time) const {
  const double seconds = (time - reported_at_).count() / 1000;
  return momentum_.after(helm_.handling(), {{reported_, reported_yaw_}, pose, seconds, control_.speed});
}

Sweep Walker::as_reported(Vec3 place) const {
  const Vec3 sent{round_toward(reported_.x, place.x), place.y, round_toward(reported_.z, place.z)};
  const bool stays = sent.x == to_float(reported_.x) && sent.z == to_float(reported_.z);
  return stays ? Sweep{reported_} : terrain().sweep(reported_, sent);
}

bool Walker::has_stepped() const {
  const double distance = flat_distance(reported_, as_reported(pose_.position).end);
  return distance > 0 && distance <= control_.speed * (at_ - reported_at_).count() / 1000;
}

void Walker::walk(std::vector<Vec3> route, bool over_ledges, Time now) {
  std::erase_if(route, [](Vec3 point) { return !std::isfinite(flat_distance({}, point)); });
  if (!body() || route.empty()) return stop();

  if (!walking()) {
    at_ = std::max<Moment>(at_, now);
    helm_.slow_to(0);
  }
  if (planned_) report(true);

  over_ledges_ = over_ledges;
  helm_.end_leg();
  balked_ = false;
  turning_to_.reset();
  route_.assign(route.rbegin(), route.rend());
}

void Walker::turn(double yaw, Time now) {
  if (curve(now) != nullptr) return;

  stop();
  if (!body()) return;

  at_ = std::max<Moment>(at_, now);
  if (helm_.handling().turn_rate) {
    turning_to_ = yaw;
    return;
  }
  face(yaw);
  report(true);
}

void Walker::pivot(Time now) {
  at_ = std::max<Moment>(at_, now - kLongestStep);
  const double most = *helm_.handling().turn_rate * kPace * (now - at_).count() / 1000;
  const double left = std::remainder(*turning_to_ - pose_.yaw, 2 * std::numbers::pi);
  pose_.yaw = std::remainder(pose_.yaw + std::clamp(left, -most, most), 2 * std::numbers::pi);
  at_ = now;

  if (std::abs(left) <= most) turning_to_.reset();
  if (!turning_to_ || now + kReportSlack >= next_report_) report(true);
}

void Walker::stop() {
  route_.clear();
  turning_to_.reset();
  if (reported_moving_ || has_news()) report(true);
  pose_.position = reported_;
}

void Walker::flush() {
  if (has_news()) report(false);
  pose_.position = reported_;
}

void Walker::report(bool stop) {
  if (std::exchange(planned_, false)) curve_.reset();

  const Vec3 place = has_stepped() ? as_reported(pose_.position).end : reported_;
  if (helm_.needed()) momentum_ = momentum_at({place, pose_.yaw}, at_);
  if (stop) momentum_.speed = 0;
  helm_.slow_to(momentum_.speed);
  if (place != reported_) balked_ = false;

  reported_ = place;
  reported_yaw_ = pose_.yaw;
  reported_at_ = std::chrono::ceil<Millis>(at_);
  reported_moving_ = !stop;
  outbox_.add(Move{{reported_, pose_.yaw}, stop, reported_at_, control_.epoch, control_.speed_serial});

  pose_.position = reported_;
  at_ = reported_at_;
  next_report_ = std::clamp(next_report_ + kReportEvery, reported_at_ + kReportEvery / 2,
                            reported_at_ + kReportEvery + kReportSlack);
}

}  // namespace fray::client
