#include "walker.hpp"

#include <algorithm>
#include <cmath>

namespace fray::client {
namespace {

constexpr Millis kReportEvery{100};
/// A report goes this much early rather than wait a whole update more.
constexpr Millis kReportSlack{25};
/// After a longer pause, such as a laptop's sleep, the rest of the time is not walked: the report would be stale.
constexpr Millis kLongestStep{250};
/// Rounding to floats can lengthen a report, and the shard makes no allowance. Walking this much of the speed does.
constexpr double kPace = 0.999;

Vec3 as_sent(Vec3 point) {
  // Without volatile, g++ 12 vectorises the two conversions away.
  const volatile auto x = static_cast<float>(point.x);
  const volatile auto z = static_cast<float>(point.z);
  return {x, point.y, z};
}

}  // namespace

bool Walker::obey(const Control& control, Time now) {
  const bool new_epoch = control.epoch != control_.epoch;
  if (new_epoch) {
    route_.clear();
    pose_ = control.pose;
    at_ = now;
    reported_ = pose_.position;
    reported_moving_ = false;
    unreported_ = false;
  } else {
    // What was walked at the old speed is reported under the old serial.
    flush();
  }
  control_ = control;
  return new_epoch;
}

void Walker::advance(Time now) {
  if (!walking() || now <= at_) return;

  const double metres_per_milli = control_.speed * kPace / 1000;
  const Time start = std::max(at_, now - kLongestStep);
  const double allowed = Span{now - start}.count() * metres_per_milli;

  for (double walked = 0; walking() && walked < allowed;) {
    const auto used = step(route_.back(), allowed - walked);
    if (!used) {
      route_.clear();
      break;
    }
    walked = *used < allowed - walked ? walked + *used : allowed;
    at_ = std::min(now, start + std::chrono::ceil<Millis>(Span{walked / metres_per_milli}));
  }

  at_ = now;
  if (!walking()) {
    stop();
  } else if (now + kReportSlack >= next_report_) {
    flush();
  }
}

std::optional<double> Walker::step(Vec3 goal, double metres) {
  const Vec3 from = pose_.position;
  const double distance = flat_distance(from, goal);
  const bool arrives = distance <= metres;
  const Vec3 aim = arrives ? goal : from + (goal - from) * (metres / distance);

  if (distance == 0) {
    route_.pop_back();
    return 0;
  }

  const Vec3 sent = unreported_ ? as_sent(from) : reported_;
  Vec3 to = slide(terrain_, from, aim);
  if (!reaches(sent, to)) to = terrain_.sweep(from, aim).end;
  if (!reaches(sent, to) || flat_distance(from, to) < std::min(distance, metres) / 100) return std::nullopt;

  if (!reaches(reported_, to)) report(false);
  pose_ = {to, yaw_toward(from, goal)};
  unreported_ = true;
  if (arrives) route_.pop_back();
  return std::min(distance, metres);
}

bool Walker::reaches(Vec3 from, Vec3 to) const {
  return terrain_.sweep(from, as_sent(to)).stop == Sweep::Stop::none;
}

void Walker::walk(std::vector<Vec3> route, Time now) {
  std::erase_if(route, [](Vec3 point) { return !std::isfinite(flat_distance({}, point)); });
  if (!body() || route.empty()) return stop();

  if (!walking()) at_ = now;
  route_.assign(route.rbegin(), route.rend());
}

void Walker::stop() {
  route_.clear();
  if (unreported_ || reported_moving_) report(true);
}

void Walker::flush() {
  if (unreported_) report(false);
}

void Walker::report(bool stop) {
  if (unreported_) reported_ = as_sent(pose_.position);
  outbox_.add(Move{{reported_, pose_.yaw}, stop, at_, control_.epoch, control_.speed_serial});

  reported_moving_ = !stop;
  unreported_ = false;
  next_report_ = std::clamp(next_report_ + kReportEvery, at_ + kReportEvery / 2, at_ + kReportEvery + kReportSlack);
}

}  // namespace fray::client
