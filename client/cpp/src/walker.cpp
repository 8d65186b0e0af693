#include "walker.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace fray::client {
namespace {

constexpr Millis kReportEvery{100};
/// A report goes this much early rather than wait a whole update more.
constexpr Millis kReportSlack{25};
/// After a longer pause, such as a laptop's sleep, the rest of the time is not walked: the report would be stale.
constexpr Millis kLongestStep{250};
/// An epoch may begin between two floats, so its first report can be a little longer than the walk. This pays for it.
constexpr double kPace = 0.999;

float to_float(double value) {
  // Without volatile, g++ 12 vectorises a pair of such conversions away.
  const volatile auto rounded = static_cast<float>(value);
  return rounded;
}

/// A float beside `value`, which is no further from `start` if there is such a one.
double round_toward(double start, double value) {
  const float nearest = to_float(value);
  if (std::abs(nearest - start) <= std::abs(value - start)) return nearest;

  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  const float other = std::nextafter(nearest, start > nearest ? kInfinity : -kInfinity);
  return std::abs(other - start) < std::abs(nearest - start) ? other : nearest;
}

}  // namespace

bool Walker::obey(const Control& control, Time now) {
  const bool new_epoch = control.epoch != control_.epoch;
  if (new_epoch) {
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
  route_.clear();
  pose_ = pose;
  reported_ = pose.position;
  reported_moving_ = false;
}

void Walker::advance(Time now) {
  if (!walking() || now <= at_) return;

  at_ = std::max<Moment>(at_, now - kLongestStep);
  while (walking() && control_.speed > 0 && at_ < now) step(now);
  at_ = now;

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

  const auto barred = [&](Vec3 place) { return as_reported(place).stop != Sweep::Stop::none; };
  Vec3 to = slide(terrain_, from, aim);
  if (barred(to)) {
    if (has_news()) return report(false);

    to = terrain_.sweep(from, aim).end;
    if (barred(to)) return route_.clear();
  }
  if (!arrives && flat_distance(from, to) < metres / 100) return route_.clear();

  pose_ = {to, yaw_toward(from, goal)};
  at_ = arrives ? std::min<Moment>(now, at_ + Span{metres / metres_per_milli}) : now;
  if (arrives) route_.pop_back();
}

Sweep Walker::as_reported(Vec3 place) const {
  const Vec3 sent{round_toward(reported_.x, place.x), place.y, round_toward(reported_.z, place.z)};
  const bool stays = sent.x == to_float(reported_.x) && sent.z == to_float(reported_.z);
  return stays ? Sweep{reported_} : terrain_.sweep(reported_, sent);
}

bool Walker::has_news() const {
  const double distance = flat_distance(reported_, as_reported(pose_.position).end);
  return distance > 0 && distance <= control_.speed * (at_ - reported_at_).count() / 1000;
}

void Walker::walk(std::vector<Vec3> route, Time now) {
  std::erase_if(route, [](Vec3 point) { return !std::isfinite(flat_distance({}, point)); });
  if (!body() || route.empty()) return stop();

  if (!walking()) at_ = now;
  route_.assign(route.rbegin(), route.rend());
}

void Walker::turn(double yaw, Time now) {
  stop();
  if (!body()) return;

  face(yaw);
  at_ = std::max<Moment>(at_, now);
  report(true);
}

void Walker::stop() {
  route_.clear();
  if (reported_moving_ || has_news()) report(true);
  pose_.position = reported_;
}

void Walker::flush() {
  if (has_news()) report(false);
  pose_.position = reported_;
}

void Walker::report(bool stop) {
  if (has_news()) reported_ = as_reported(pose_.position).end;
  reported_at_ = std::chrono::ceil<Millis>(at_);
  reported_moving_ = !stop;
  outbox_.add(Move{{reported_, pose_.yaw}, stop, reported_at_, control_.epoch, control_.speed_serial});

  pose_.position = reported_;
  at_ = reported_at_;
  next_report_ = std::clamp(next_report_ + kReportEvery, reported_at_ + kReportEvery / 2,
                            reported_at_ + kReportEvery + kReportSlack);
}

}  // namespace fray::client
