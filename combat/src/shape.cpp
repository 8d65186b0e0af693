#include <algorithm>
#include <cmath>

#include <fray/combat/shape.hpp>

namespace fray {
namespace {

/// The target as seen from above, in the shape's own axes. Every shape is the same to left and right, so `aside` is
/// never negative.
struct Disc {
  double ahead = 0;
  double aside = 0;
  double radius = 0;
};

Disc seen_from(Pose at, Cylinder target) {
  const Vec3 local = rotate(target.base - at.position, -at.yaw);
  return {.ahead = local.z, .aside = std::abs(local.x), .radius = target.radius};
}

bool no_further(double a, double b, double distance) {
  return a * a + b * b <= distance * distance;
}

bool touches_rectangle(const Shape& shape, Disc disc) {
  const double nearest_ahead = std::min(std::max(disc.ahead, 0.0), shape.length);
  const double nearest_aside = std::min(disc.aside, shape.width / 2);
  return no_further(disc.ahead - nearest_ahead, disc.aside - nearest_aside, disc.radius);
}

/// For a disc that touches the sector's whole circle.
bool touches_opening(const Shape& shape, Disc disc) {
  const double half = shape.angle / 2;
  if (std::atan2(disc.aside, disc.ahead) <= half) return true;

  // From outside the opening, the sector's nearest point lies on its edge.
  const double cos = std::cos(half);
  const double sin = std::sin(half);
  const double along = std::min(std::max(disc.ahead * cos + disc.aside * sin, 0.0), shape.radius);
  return no_further(disc.ahead - along * cos, disc.aside - along * sin, disc.radius);
}

}  // namespace

bool touches(const Shape& shape, Pose at, Cylinder target) {
  const double distance = flat_distance(at.position, target.base);
  const double flat_gap = std::max(distance - target.radius, 0.0);
  const double rise = target.base.y - at.position.y;
  const double height_gap = std::max({rise, -rise - target.height, 0.0});

  const bool level = height_gap <= shape.height;
  const bool near = flat_gap <= reach(shape);

  switch (shape.kind) {
    case Shape::Kind::sphere: return no_further(flat_gap, height_gap, shape.radius);
    case Shape::Kind::rectangle: return level && near && touches_rectangle(shape, seen_from(at, target));
    case Shape::Kind::sector: return level && near && touches_opening(shape, seen_from(at, target));
    case Shape::Kind::ring: return level && near && distance + target.radius >= shape.inner_radius;
  }
  return false;
}

double reach(const Shape& shape) {
  if (shape.kind != Shape::Kind::rectangle) return shape.radius;
  return std::sqrt(shape.length * shape.length + shape.width * shape.width / 4);
}

}  // namespace fray
