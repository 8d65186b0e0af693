// How height enters into range, hits and arriving, as client and server both judge it. Every place is on the ground.
//
// A slope or a stair costs nothing: height counts only between places that a straight walk does not join.
#pragma once

#include <fray/combat/shape.hpp>
#include <fray/combat/terrain.hpp>

namespace fray {

/// Whether a straight walk from one place ends at the other, and not above or below it.
bool joined(const Terrain& terrain, Vec3 from, Vec3 to);

/// Whether `range` spans two places that are `gap` apart over the ground, counting any drop between them.
bool spans(const Terrain& terrain, Vec3 from, Vec3 to, double gap, double range);

/// Whether a shape placed at `at` can touch one who stands at `foot`. All but the sphere keep to their own floor,
/// however tall they are: they pass under a bridge, and over what is beneath it.
bool on_its_floor(const Terrain& terrain, const Shape& shape, Vec3 at, Vec3 foot);

}  // namespace fray
