// From a file's axes to fray's, as the table in docs/architecture.md has them.
#pragma once

#include <fray/map_import/import.hpp>

namespace fray::map_import {

/// Of a point or a direction, with no change of unit.
inline Vec3 turned(Vec3 point, const Axes& axes) {
  if (axes.z_up) {
    point = axes.left_handed ? Vec3{-point.y, point.z, point.x} : Vec3{point.x, point.z, -point.y};
  } else if (axes.left_handed) {
    point.x = -point.x;
  }

  for (int left = (axes.turn_degrees % 360 + 360) % 360; left > 0; left -= 90) point = {point.z, point.y, -point.x};
  return point;
}

inline Vec3 placed(Vec3 point, const Axes& axes) {
  return turned(point + axes.position, axes) * axes.unit;
}

}  // namespace fray::map_import
