// Steering's part in the curves that clients start themselves: their time is taken from the same stamps as a walk's.
#include <algorithm>
#include <numbers>

#include "world/sanity.hpp"
#include "world/steering.hpp"

namespace fray {
namespace {

/// What rounding a velocity to floats can add to it.
constexpr double kFloatExcess = 1 + 2e-7;
/// Two libraries' sines differ by far less, and no use can be made of so little.
constexpr double kSameEnd = 1e-6;

bool foresees(const CurveEnd& end, const Motion& curve, Time start) {
  // The height need only name the floor.
  return end.time == start + curve.duration && flat_distance(end.place, curve.to) <= kSameEnd &&
         std::abs(end.place.y - curve.to.y) <= 0.01;
}

}  // namespace

std::optional<Time> Steering::jump(EntityId entity, const Jump& jump) {
  if (!sane_velocity(jump.velocity) || !sane_yaw(jump.yaw) || !sane(jump.stamp)) {
    refuse_value(entity, jump.stamp.has_value());
    return std::nullopt;
  }
  if (!heeds(entity, jump.stamp, jump.epoch)) return std::nullopt;

  const Time stamp = jump.stamp.value_or(context_.now);
  auto refusal = check_jump(entity, jump);
  const Pose from{bodies_[entity].pose.position, std::remainder(jump.yaw, 2 * std::numbers::pi)};
  const auto flight = refusal ? std::nullopt
                              : lay_jump({context_.terrain, context_.archetype(entity), from}, jump.velocity, jump.lift,
                                         context_.rules->jumping.gravity);
  if (!flight) {
    refuse(entity, refusal.value_or(Refusal::unable), jump.stamp.has_value());
    return std::nullopt;
  }

  if (jump.speed_serial == control(entity).speed_serial) entries_[entity].slows.clear();
  if (jump.stamp && jump.end) {
    follow(entity, *flight, stamp, *jump.end);
  } else {
    bodies_.enter(entity, *flight);
  }
  return stamp + flight->duration;
}

std::optional<Refusal> Steering::check_jump(EntityId entity, const Jump& jump) const {
  const Entry& entry = entries_[entity];
  if (entry.control.body != entity) return Refusal::unable;
  if (const auto refusal = check_start(entity, jump.stamp.value_or(context_.now))) return refusal;

  const double speed = flat_distance({}, jump.velocity) / kFloatExcess;
  if (speed <= entry.control.speed) return std::nullopt;
  if (!jump.stamp || speed > entry.slows.believed()) return Refusal::too_fast;
  return speed > entry.slows.allowed(context_.now) ? std::optional{Refusal::slowed} : std::nullopt;
}

std::optional<Refusal> Steering::check_landed(const Entry& entry, Time stamp) {
  if (!entry.led || stamp >= entry.time.last_stamp() + *entry.led) return std::nullopt;

  // A client may walk out of a cast whose dash the server has begun by the time that it hears.
  return stamp < entry.time.last_stamp() ? Refusal::diverged : Refusal::flying;
}

std::optional<Refusal> Steering::check_start(EntityId entity, Time stamp) const {
  const Entry& entry = entries_[entity];
  if (const auto refusal = check_landed(entry, stamp)) return refusal;
  return entry.time.check({stamp, context_.now, entry.led.value_or(Millis{0})}, context_.lag.window);
}

void Steering::follow(EntityId entity, const Motion& curve, Time start, const CurveEnd& end) {
  Entry& entry = entries_[entity];
  const bool agreed = entry.control.body == entity && on_legs(context_.archetype(entity)) &&
                      !check_start(entity, start) && foresees(end, curve, start);
  if (!agreed) {
    bodies_.set_out(entity, curve);
    return begin_epoch(entity, Refusal::diverged);
  }

  entry.time.accept({start, context_.now, entry.led.value_or(Millis{0})});
  entry.led = curve.duration;
  bodies_.lead(entity, curve, end.time);
}

}  // namespace fray
