#include <algorithm>
#include <cmath>

#include <fray/combat/floors.hpp>

namespace fray {
namespace {

/// More than packing for the wire moves a height, and less than lies between any two floors.
constexpr double kSameFloor = 0.25;

bool same_height(double a, double b) {
  return std::abs(a - b) <= kSameFloor;
}

/// Whether `upper` has a floor beneath it, which is the one that a body at `height` would be on.
bool overhangs(const Terrain& terrain, Vec3 upper, double height) {
  const auto beneath = terrain.ground({upper.x, height, upper.z});
  return beneath && !same_height(*beneath, upper.y);
}

}  // namespace

bool joined(const Terrain& terrain, Vec3 from, Vec3 to) {
  return terrain.sweep(from, to).stop == Sweep::Stop::none;
}

bool spans(const Terrain& terrain, Vec3 from, Vec3 to, double gap, double range) {
  if (!(gap <= range)) return false;
  if (same_height(from.y, to.y)) return true;

  const double across = std::max(gap, 0.0);
  const double drop = to.y - from.y;
  return across * across + drop * drop <= range * range || joined(terrain, from, to);
}

bool on_its_floor(const Terrain& terrain, const Shape& shape, Vec3 at, Vec3 foot) {
  if (shape.kind == Shape::Kind::sphere || same_height(at.y, foot.y)) return true;

  const bool stacked = foot.y > at.y ? overhangs(terrain, foot, at.y) : overhangs(terrain, at, foot.y);
  return !stacked || joined(terrain, at, foot);
}

}  // namespace fray
