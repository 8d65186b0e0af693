// A level as loose triangles.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

#include <fray/combat/terrain.hpp>

namespace fray::map_import {

inline constexpr std::size_t kMaxTriangles = std::size_t{1} << 24;
inline constexpr std::size_t kMaxLevelMebibytes = 1024;

/// Anticlockwise from the front.
using Triangle = std::array<Vec3, 3>;
using Mesh = std::vector<Triangle>;

/// Out of the front, and as long as twice the area.
inline Vec3 normal_of(const Triangle& triangle) {
  const Vec3 a = triangle[1] - triangle[0];
  const Vec3 b = triangle[2] - triangle[0];
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// Rise over run, whichever way the face looks. Infinite for an upright one.
inline double gradient_of(Vec3 normal) {
  return std::sqrt(normal.x * normal.x + normal.z * normal.z) / std::abs(normal.y);
}

inline Bounds joined(Bounds a, Bounds b) {
  return {{std::min(a.min.x, b.min.x), std::min(a.min.y, b.min.y), std::min(a.min.z, b.min.z)},
          {std::max(a.max.x, b.max.x), std::max(a.max.y, b.max.y), std::max(a.max.z, b.max.z)}};
}

inline Bounds bounds_of(const Triangle& triangle) {
  const auto& [a, b, c] = triangle;
  return joined(joined({a, a}, {b, b}), {c, c});
}

}  // namespace fray::map_import
