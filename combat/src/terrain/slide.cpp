#include <cmath>

#include <fray/combat/terrain.hpp>

namespace fray {

Vec3 slide(const Terrain& terrain, Vec3 from, Vec3 to) {
  const Sweep first = terrain.sweep(from, to);
  if (first.stop == Sweep::Stop::none || !std::isfinite(to.x) || !std::isfinite(to.z)) return first.end;

  Vec3 along_wall = first.end;
  if (first.stop == Sweep::Stop::x) {
    along_wall.z = to.z;
  } else {
    along_wall.x = to.x;
  }
  return terrain.sweep(first.end, along_wall).end;
}

}  // namespace fray
