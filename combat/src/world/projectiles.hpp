// Steps in flight. Each moves on timers of its own, so its path does not depend on the tick rate.
#pragma once

#include <map>
#include <vector>

#include "world/strikes.hpp"

namespace fray {

class Projectiles {
 public:
  Projectiles(Context& context, const Bodies& bodies, const Sides& sides, Targeting& targeting, Strikes& strikes)
      : context_(context), bodies_(bodies), sides_(sides), targeting_(targeting), strikes_(strikes) {}

  /// From where `release.self` is. It does nothing if the source already has too many in the air.
  void launch(Release release);
  void on_timer(const Timer& timer);
  /// After a blocker has closed: ends each flight that it lies across.
  void stop_at_blockers();

  void visit_state(auto& visit) { visit(flights_, free_, in_the_air_); }

 private:
  struct Flight {
    Release release;
    /// Whose allowance it counts against.
    EntityId master;
    /// Where it was at `since`, and when straight, how much further it can go.
    Vec3 place;
    Time since;
    double left = 0;
    /// Straight, at another floor: the metres that it rises in each. With none it follows the ground.
    std::optional<double> climb;
    /// Whom it left, and then each that it has met.
    std::vector<EntityId> pierced;
    /// Homing: what its target was to the source at the launch, and when it gives up.
    Step::Affects kind = Step::Affects::enemies;
    Time deadline;
    bool stopped = false;
  };

  /// Each returns how long until it must be looked at again; none when it is over.
  std::optional<Millis> home(Flight& flight);
  std::optional<Millis> fly_straight(Flight& flight);
  bool follows(const Flight& flight) const;
  void aim_straight(Flight& flight, Release& release) const;
  /// How much of `range` it can fly from where it is.
  double clear_distance(const Flight& flight, double yaw, double range) const;

  Context& context_;
  const Bodies& bodies_;
  const Sides& sides_;
  Targeting& targeting_;
  Strikes& strikes_;
  /// By timer token.
  std::vector<Flight> flights_;
  std::vector<std::uint32_t> free_;
  std::map<EntityId, std::size_t> in_the_air_;
};

}  // namespace fray
