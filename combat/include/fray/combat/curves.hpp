// Lays out curves against the terrain. A client that predicts its own calls the same functions as the server, and from
// the same numbers gets the same curve. The Motions come without their start times.
#pragma once

#include <optional>
#include <span>

#include <fray/combat/acting.hpp>

namespace fray {

/// Who is about to move, and from where.
struct Mover {
  const Terrain& terrain;
  const Archetype& archetype;
  Pose from;
};

/// How a body sets out through the air.
struct Launch {
  /// Metres a second over the ground, which it keeps up for at most `drift`.
  Vec3 velocity;
  Millis drift{kMaxAmount};
  /// Metres a second upward.
  double lift = 0;
  double gravity = 0;
};

/// Whether it is no vehicle. Only such a body jumps, goes over ledges, and starts its curves on its client.
bool on_legs(const Archetype& archetype);

/// A `jump`, or with no lift a `fall`, which always ends on a floor. One that would come down where nobody can stand
/// drops onto the last floor that it passed over. None if there is no such floor, or no ledge to fall from.
std::optional<Motion> lay_flight(const Mover& mover, const Launch& launch);

/// The flight of a Jump command. None if the mover cannot make it.
std::optional<Motion> lay_jump(const Mover& mover, Vec3 velocity, bool lift, double gravity);

/// A dash, a rush or a blink, for a step with that aim. A blink is `idle` and takes no time. None for any other deed,
/// and for one that has nowhere to go. The actor is the mover.
std::optional<Motion> lay_own_move(const Mover& mover, const Actor& actor, const Deed& deed, Pose aim);

}  // namespace fray
