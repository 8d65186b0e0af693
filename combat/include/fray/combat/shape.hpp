// The four shapes of an area hit. A client uses the same test to make its hit list as the server does to check it.
#pragma once

#include <cstdint>

#include <fray/combat/units.hpp>

namespace fray {

/// A shape is placed at a pose on the ground. All but the sphere reach `height` above and below that place.
struct Shape {
  enum class Kind : std::uint8_t { sphere, rectangle, sector, ring };

  Kind kind = Kind::sphere;
  /// Sphere, sector and ring.
  double radius = 0;
  /// Ring: the radius of its hole.
  double inner_radius = 0;
  /// Sector: the whole opening, half to each side of the yaw.
  double angle = 0;
  /// Rectangle: it runs `length` ahead, and half of `width` to each side.
  double length = 0;
  double width = 0;
  double height = 3;

  friend constexpr bool operator==(const Shape&, const Shape&) = default;
};

/// A target: an upright cylinder.
struct Cylinder {
  Vec3 base;
  double radius = 0;
  double height = 0;
};

/// Whether the shape and the target share a point.
bool touches(const Shape& shape, Pose at, Cylinder target);

/// How far the shape extends over the ground from where it is placed.
double reach(const Shape& shape);

}  // namespace fray
