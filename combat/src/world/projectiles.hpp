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

 private:
  struct Flight {
    Release release;
    /// Whose allowance it counts against.
    EntityId master;
    /// Straight: where it has got to, and how much further it can go.
    Vec3 place;
    double left = 0;
    /// Whom it left, and then each that it has met.
    std::vector<EntityId> pierced;
    /// Homing: what its target was to the source at the launch, and when it gives up.
    Step::Affects kind = Step::Affects::enemies;
    Time deadline;
  };

  /// Each returns how long until it must be looked at again; none when it is over.
  std::optional<Millis> home(Flight& flight);
  std::optional<Millis> fly_straight(Flight& flight);
  bool follows(const Flight& flight) const;
  double clear_distance(Pose from, double range) const;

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
