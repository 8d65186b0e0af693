#include <algorithm>
#include <cmath>
#include <numbers>

#include <fray/combat/handling.hpp>

namespace fray {
namespace {

/// All that a report can ever be off the lawful pose, in metres and radians.
constexpr double kPlaceError = 0.01;
constexpr double kYawError = 0.01;

double wrapped(double angle) {
  return std::remainder(angle, 2 * std::numbers::pi);
}

/// Gathering speed as fast as it can.
struct Run {
  Run(const Handling& handling, double speed, double top_speed)
      : start(handling.acceleration ? std::min(speed, top_speed) : top_speed),
        top(top_speed),
        gain(handling.acceleration.value_or(1)) {}

  double speed_after(double seconds) const { return std::min(top, start + gain * seconds); }

  double metres_in(double seconds) const {
    const double gaining = std::min(seconds, (top - start) / gain);
    return (start + speed_after(gaining)) / 2 * gaining + top * (seconds - gaining);
  }

  double seconds_for(double metres) const {
    if (top <= 0) return 0;

    const double gaining = std::min(metres, (top * top - start * start) / (2 * gain));
    return (std::sqrt(start * start + 2 * gain * gaining) - start) / gain + (metres - gaining) / top;
  }

  double start;
  double top;
  double gain;
};

/// The fastest that one can be going after covering only `metres`: it braked at once, and has gained ever since.
double speed_shown(double metres, double seconds, double gain) {
  const double from_rest = std::sqrt(2 * gain * metres);
  return from_rest <= gain * seconds ? from_rest : metres / seconds + gain * seconds / 2;
}

/// The progress along a line that is lost in turning onto it from `angle` away, in radians' worth of time.
double lost_in_turning(double angle) {
  return angle - std::sin(std::min(angle, std::numbers::pi / 2));
}

/// How a step turns: from its first yaw to the way that it goes, and from that to its last.
struct Course {
  double heading = 0;
  double turn = 0;
  double seconds_lost = 0;
};

Course lawful_course(double yaw, double heading, double last_yaw, double rate, double seconds) {
  const double most = rate * seconds;
  const double turn = std::clamp(wrapped(last_yaw - yaw), -most, most);
  const auto onto = [&] { return std::abs(wrapped(heading - yaw)); };
  const auto off = [&] { return std::abs(wrapped(yaw + turn - heading)); };

  if (onto() + off() > most) {
    const double middle = yaw + turn / 2;
    heading = middle + std::clamp(wrapped(heading - middle), -most / 2, most / 2);
  }
  return {heading, turn, std::min(seconds, (lost_in_turning(onto()) + lost_in_turning(off())) / rate)};
}

}  // namespace

Momentum Momentum::after(const Handling& handling, const Step& step) const {
  Vec3 way = step.to.position - step.from.position + error.position;
  way.y = 0;
  const double yaw = step.from.yaw - error.yaw;
  const double heading = yaw_toward({}, way);

  const Course course = handling.turn_rate ? lawful_course(yaw, heading, step.to.yaw, *handling.turn_rate, step.seconds)
                                           : Course{.heading = heading};
  const Run run{handling, speed, step.top_speed};
  const double ahead = std::max(0.0, flat_distance({}, way) * std::cos(heading - course.heading));
  const double metres = std::min(ahead, run.metres_in(step.seconds) - run.metres_in(course.seconds_lost));

  // A report is the chord of the bend that was driven.
  const double half_turn = std::abs(course.turn) / 2;
  const double driven = half_turn > 0 ? metres * half_turn / std::sin(half_turn) : metres;
  const double shown = step.seconds > 0 ? speed_shown(driven, step.seconds, run.gain) : speed;

  return {.speed = std::min(run.speed_after(step.seconds), shown),
          .error = {way - rotate({.z = metres}, course.heading),
                    handling.turn_rate ? wrapped(step.to.yaw - yaw - course.turn) : 0}};
}

double Momentum::strain(Vec3 place) const {
  // Very far from zero, floats themselves are coarser than the allowance.
  const double float_gap = std::max(std::abs(place.x), std::abs(place.z)) * 0x1p-23;
  return std::max(flat_distance({}, error.position) / std::max(kPlaceError, 4 * float_gap),
                  std::abs(error.yaw) / kYawError);
}

double Momentum::least_time(const Handling& handling, const Step& step) const {
  const double turn = std::abs(wrapped(step.to.yaw - step.from.yaw));
  return std::max(Run{handling, speed, step.top_speed}.seconds_for(flat_distance(step.from.position, step.to.position)),
                  handling.turn_rate ? turn / *handling.turn_rate : 0);
}

}  // namespace fray
