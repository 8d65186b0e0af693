#include <cmath>
#include <stdexcept>

#include <fray/combat/terrain.hpp>

namespace fray {

bool Terrain::closed(BlockerId /*blocker*/) const {
  throw std::out_of_range("the terrain has no such blocker");
}

void Terrain::set_closed(BlockerId /*blocker*/, bool /*closed*/) {
  throw std::out_of_range("the terrain has no such blocker to switch");
}

Vec3 slide(const Terrain& terrain, Vec3 from, Vec3 to) {
  const Sweep first = terrain.sweep(from, to);
  if (!first.barred() || !std::isfinite(to.x) || !std::isfinite(to.z)) return first.end;

  Vec3 along_wall = first.end;
  if (first.stop == Sweep::Stop::x) {
    along_wall.z = to.z;
  } else {
    along_wall.x = to.x;
  }
  return terrain.sweep(first.end, along_wall).end;
}

}  // namespace fray
