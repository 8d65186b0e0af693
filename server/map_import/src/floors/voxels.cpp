#include "floors/voxels.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <new>
#include <vector>

#include <recastnavigation/Recast.h>

#include "floors/plumb.hpp"

namespace fray::map_import {
namespace {

/// Recast counts a span's ends in 13 bits, so a taller tile is cut into bands.
constexpr double kBand = 160;
static_assert(kBand / kVoxelHeight < RC_SPAN_MAX_HEIGHT);

/// Recast heaps whatever lies before a field's first row and column into them, so those are spare.
constexpr int kSpare = 1;
/// In voxels: a floor and the upper edge of the wall that holds it up count as a floor.
constexpr int kSameTop = 2;

/// Levels are built on round numbers, where cells have their sides. Drawn 2 mm into the shape that it bounds, a face
/// does not fill the voxels that it only touches.
Triangle drawn_in(Triangle triangle) {
  constexpr double kInset = 0.002;
  const Vec3 normal = normal_of(triangle);
  const Bounds box = bounds_of(triangle);
  for (const auto axis : {&Vec3::x, &Vec3::z}) {
    const bool wide = box.max.*axis - box.min.*axis > 2 * kInset;
    for (Vec3& corner : triangle) {
      corner.*axis = wide ? std::clamp(corner.*axis, box.min.*axis + kInset, box.max.*axis - kInset)
                          : corner.*axis - std::copysign(kInset, normal.*axis);
    }
  }
  return triangle;
}

void rasterise(const Mesh& mesh, std::span<const std::uint32_t> chosen, const Grid& fine, double base, double limit,
               rcHeightfield& field) {
  rcContext context{false};
  const auto side = static_cast<float>(fine.cell);
  const int width = fine.width + kSpare;
  const int height = fine.height + kSpare;
  const std::array<float, 3> low{};
  const std::array<float, 3> high{side * static_cast<float>(width), kBand, side * static_cast<float>(height)};
  if (!rcCreateHeightfield(&context, field, width, height, low.data(), high.data(), side,
                           static_cast<float>(kVoxelHeight))) {
    throw std::bad_alloc();
  }

  // Recast works in floats, which are finest near zero.
  const Vec3 zero = fine.origin + Vec3{-kSpare * fine.cell, base, -kSpare * fine.cell};
  const auto local = [&](Vec3 point) {
    const Vec3 at = point - zero;
    return std::array{static_cast<float>(at.x), static_cast<float>(at.y), static_cast<float>(at.z)};
  };

  // Floors go first: one that is added to a taller span would make that span's top a floor.
  for (const bool floors : {true, false}) {
    for (const std::uint32_t index : chosen) {
      const Vec3 normal = normal_of(mesh[index]);
      if ((normal.y > 0 && gradient_of(normal) <= limit) != floors) continue;

      const Triangle triangle = drawn_in(mesh[index]);
      if (!rcRasterizeTriangle(&context, local(triangle[0]).data(), local(triangle[1]).data(),
                               local(triangle[2]).data(), floors ? RC_WALKABLE_AREA : RC_NULL_AREA, field, kSameTop)) {
        throw std::bad_alloc();
      }
    }
  }
}

}  // namespace

Columns voxelise(const Mesh& mesh, std::span<const std::uint32_t> chosen, const Grid& fine, const Agent& agent) {
  Bounds box = chosen.empty() ? Bounds{} : bounds_of(mesh[chosen.front()]);
  for (const std::uint32_t index : chosen) box = joined(box, bounds_of(mesh[index]));

  const double lowest = std::floor(box.min.y) - 1;
  const auto base = [&](std::size_t band) { return lowest + static_cast<double>(band) * kBand; };
  std::deque<rcHeightfield> bands;
  for (std::size_t band = 0; base(band) <= box.max.y; ++band) {
    rasterise(mesh, chosen, fine, base(band), steepest(agent), bands.emplace_back());
  }

  Columns columns;
  std::vector<Solid> column;
  for (int row = 0; row < fine.height; ++row) {
    for (int across = 0; across < fine.width; ++across) {
      column.clear();
      std::size_t band = 0;
      for (const rcHeightfield& field : bands) {
        const double from = base(band++);
        for (const rcSpan* span = field.spans[(row + kSpare) * field.width + across + kSpare]; span;
             span = span->next) {
          column.push_back({.bottom = static_cast<float>(from + span->smin * kVoxelHeight),
                            .top = static_cast<float>(from + span->smax * kVoxelHeight),
                            .floor = span->area != RC_NULL_AREA});
        }
      }
      if (band > 1) fuse(column);
      columns.add(column);
    }
  }
  return columns;
}

}  // namespace fray::map_import
