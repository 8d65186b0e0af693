// Flies a body through the terrain, a few milliseconds at a time. Only arithmetic that IEEE 754 fixes is used.
#include <algorithm>
#include <cmath>

#include <fray/combat/curves.hpp>

namespace fray {
namespace {

/// A hop of the flight is no longer than either.
constexpr double kLongestHop = 0.1;
constexpr double kLongestHopMillis = 10;

/// An imported map keeps bodies back from its ledges, so a fall may begin with a level run to the brink.
constexpr double kLongestRunUp = 1;
constexpr Millis kLongestRunUpTime{2000};

/// Heights nearer than this are level.
constexpr double kLevel = 0.005;

double in_seconds(Millis time) {
  return static_cast<double>(time.count()) / 1000;
}

/// One try at a flight.
class Flyer {
 public:
  Flyer(const Mover& mover, const Launch& launch, Gap gap)
      : terrain_(mover.terrain),
        from_(mover.from),
        launch_(launch),
        height_(std::min(mover.archetype.height, gap.ceiling - from_.position.y)),
        abyss_(terrain_.bounds().min.y - 1),
        hop_(std::llround(std::clamp(kLongestHop * 1000 / speed(), 1.0, kLongestHopMillis))),
        flight_{.lift = launch.lift,
                .gravity = launch.gravity,
                .top_at = Millis{std::llround(launch.lift / launch.gravity * 1000)}},
        gap_(gap) {}

  std::optional<Motion> fly() {
    note_floor();
    if (launch_.lift == 0 && !run_up()) return std::nullopt;

    do {
      hop();
    } while (time_ < landing());
    if (!gap_.standable) return std::nullopt;

    // A sweep moves the end clear of any edge that rounding to floats would take it over.
    const Vec3 end = place(flight_.drift, gap_.floor);
    return Motion{.state = launch_.lift > 0 ? MotionState::jump : MotionState::fall,
                  .duration = time_,
                  .from = from_,
                  .to = terrain_.sweep(end, end).end,
                  .flight = flight_};
  }

  /// How long it had drifted when it was last over a floor.
  std::optional<Millis> last_floor() const { return last_floor_; }

 private:
  double speed() const { return flat_distance({}, launch_.velocity); }

  Vec3 place(Millis drift, double y) const {
    const Vec3 point = from_.position + launch_.velocity * in_seconds(drift);
    return {point.x, y, point.z};
  }

  /// Whether it gets to where nothing is under its feet.
  bool run_up() {
    while (gap_.floor > from_.position.y - kLevel) {
      const bool too_far = speed() * in_seconds(time_) > kLongestRunUp || time_ > kLongestRunUpTime;
      if (too_far || flight_.drift == launch_.drift || !move_on(hop_, from_.position.y)) return false;
      time_ = flight_.top_at = flight_.drift;
    }
    return true;
  }

  /// When it would come down on what is under it now.
  Millis landing() const {
    const double top = from_.position.y + flight_.rise(flight_.top_at);
    const double drop = std::max(0.0, top - std::max(gap_.floor, abyss_));
    return flight_.top_at + Millis{std::llround(std::ceil(std::sqrt(2 * drop / flight_.gravity) * 1000 - 1e-6))};
  }

  void hop() {
    const double head = from_.position.y + flight_.rise(std::min(time_ + hop_, flight_.top_at)) + height_;
    if (time_ < flight_.top_at && head > gap_.ceiling) flight_.top_at = time_;

    const Millis span = std::clamp(landing() - time_, Millis{1}, hop_);
    const double feet = std::max(from_.position.y + flight_.rise(time_ + span), gap_.floor);
    if (flight_.drift < launch_.drift && !move_on(span, feet)) hold(span);
    time_ += span;
  }

  /// The first thing in its way holds it until it has risen or sunk past. The second stops it.
  void hold(Millis span) {
    if (flight_.held_for == Millis{0}) flight_.held_at = time_;

    if (flight_.held_at + flight_.held_for == time_) {
      flight_.held_for += span;
    } else {
      launch_.drift = flight_.drift;
    }
  }

  /// Drifts, unless something is in the way at that height.
  bool move_on(Millis span, double feet) {
    const Millis drift = std::min(flight_.drift + span, launch_.drift);
    const auto gap = terrain_.gap(place(drift, feet));
    if (!gap || feet + height_ > gap->ceiling + kLevel) return false;
    // Otherwise it could slip between two walls that meet at a corner.
    if (!terrain_.sight(place(flight_.drift, feet + kLevel), place(drift, feet + kLevel))) return false;

    flight_.drift = drift;
    gap_ = *gap;
    note_floor();
    return true;
  }

  void note_floor() {
    if (gap_.standable) last_floor_ = flight_.drift;
  }

  const Terrain& terrain_;
  Pose from_;
  Launch launch_;
  /// One that is too tall for where it stands stoops.
  double height_;
  /// Below every floor.
  double abyss_;
  Millis hop_;

  Flight flight_;
  Millis time_{};
  Gap gap_;
  std::optional<Millis> last_floor_;
};

}  // namespace

double Flight::rise(Millis elapsed) const {
  const double up = lift > 0 ? in_seconds(std::min(elapsed, top_at)) : 0;
  const double down = in_seconds(std::max(elapsed - top_at, Millis{0}));
  return lift * up - gravity * (up * up + down * down) / 2;
}

double Flight::progress(Millis elapsed) const {
  const Millis held = std::max(Millis{0}, std::min(elapsed - held_at, held_for));
  return drift > Millis{0} ? in_seconds(std::min(elapsed - held, drift)) / in_seconds(drift) : 0;
}

std::optional<Motion> lay_flight(const Mover& mover, const Launch& launch) {
  const auto gap = mover.terrain.gap(mover.from.position);
  const bool finite = std::isfinite(flat_distance({}, launch.velocity) + launch.lift + launch.gravity);
  if (!gap || !finite || launch.lift < 0 || launch.gravity <= 0) return std::nullopt;

  Flyer flyer{mover, launch, *gap};
  const auto motion = flyer.fly();
  if (motion || !flyer.last_floor()) return motion;

  Launch shorter = launch;
  shorter.drift = *flyer.last_floor();
  return Flyer{mover, shorter, *gap}.fly();
}

std::optional<Motion> lay_jump(const Mover& mover, Vec3 velocity, bool lift, double gravity) {
  const double height = lift ? mover.archetype.jump_height : 0;
  if (!on_legs(mover.archetype) || (lift && height <= 0)) return std::nullopt;
  return lay_flight(mover, {.velocity = velocity, .lift = std::sqrt(2 * gravity * height), .gravity = gravity});
}

bool on_legs(const Archetype& archetype) {
  const Handling& handling = archetype.handling;
  return archetype.seats.empty() && handling.footprint == 0 && !handling.acceleration && !handling.turn_rate;
}

}  // namespace fray
