#include "floors/plumb.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace fray::map_import {
namespace {

/// Corners this close are one corner, and faces this close lie in one plane.
constexpr double kWeld = 0.001;
/// The thickness given to a face that has no other side.
constexpr float kSheet = 1.0F / 64;
/// Lines fall this far from a cell's very middle, through which the edges of tidy meshes like to run.
constexpr Vec3 kAside{.x = 1.37e-5, .z = 0.59e-5};

struct Crossing {
  std::uint32_t shell = 0;
  double y = 0;
  bool up = false;
  bool gentle = false;
};

/// Adds where a triangle crosses each line.
void cross(const Triangle& triangle, std::uint32_t shell, const Grid& grid, double limit,
           std::vector<std::vector<Crossing>>& lines) {
  const Vec3 normal = normal_of(triangle);
  if (normal.y == 0) return;

  const Vec3 first = grid.origin + Vec3{0.5, 0, 0.5} * grid.cell + kAside;
  const Bounds box = bounds_of(triangle);
  const auto from = [&](double metres) { return static_cast<int>(std::max(std::ceil(metres / grid.cell), 0.0)); };
  const auto to = [&](double metres, int count) {
    return std::min(static_cast<int>(std::floor(metres / grid.cell)), count - 1);
  };
  const Cell low{from(box.min.x - first.x), from(box.min.z - first.z)};
  const Cell high{to(box.max.x - first.x, grid.width), to(box.max.z - first.z, grid.height)};
  const bool gentle = gradient_of(normal) <= limit;

  for (int row = low.row; row <= high.row; ++row) {
    for (int column = low.column; column <= high.column; ++column) {
      const double x = first.x + column * grid.cell;
      const double z = first.z + row * grid.cell;
      // Two triangles get exactly opposite values for the edge that they share, so no line slips between them.
      const auto weight = [&](const Vec3& p, const Vec3& q) {
        return ((p.z - z) * (q.x - x) - (p.x - x) * (q.z - z)) / normal.y;
      };
      const double a = weight(triangle[1], triangle[2]);
      const double b = weight(triangle[2], triangle[0]);
      const double c = weight(triangle[0], triangle[1]);
      if (a < 0 || b < 0 || c < 0 || a + b + c == 0) continue;

      const double y = (a * triangle[0].y + b * triangle[1].y + c * triangle[2].y) / (a + b + c);
      lines[grid.index({column, row})].push_back({.shell = shell, .y = y, .up = normal.y > 0, .gentle = gentle});
    }
  }
}

/// Going down through one shell, a face that looks down closes the nearest open one that looks up. A face that finds
/// no partner is a sheet.
void pair_faces(std::span<const Crossing> crossings, std::vector<Solid>& column) {
  std::vector<std::size_t> open;
  const Crossing* ceiling = nullptr;
  for (const Crossing& crossing : crossings) {
    const float y = snapped(crossing.y);
    if (crossing.up) {
      const bool two_sided = ceiling != nullptr && ceiling->y - crossing.y <= kWeld;
      const bool repeated = !open.empty() && column[open.back()].top == y;
      if (!two_sided && !repeated) open.push_back(column.size());
      column.push_back({.bottom = y - kSheet, .top = y, .floor = crossing.gentle, .bottomless = true});
    } else if (open.empty()) {
      ceiling = &crossing;
      column.push_back({.bottom = y - kSheet, .top = y});
    } else {
      Solid& solid = column[open.back()];
      solid.bottom = std::min(solid.bottom, y);
      solid.bottomless = false;
      open.pop_back();
    }
  }
}

void solids_along(std::vector<Crossing>& line, std::vector<Solid>& column) {
  // Where one box stands on another, the upper must close before the lower opens.
  const auto order = [](const Crossing& each) {
    return std::tuple{each.shell, -each.y - (each.up ? 0 : kWeld), each.up, each.gentle};
  };
  std::ranges::sort(line, {}, order);

  column.clear();
  for (auto first = line.begin(); first != line.end();) {
    const auto last = std::find_if(first, line.end(), [&](const Crossing& each) { return each.shell != first->shell; });
    pair_faces({first, last}, column);
    first = last;
  }
  fuse(column);
}

}  // namespace

std::vector<std::uint32_t> find_shells(const Mesh& mesh) {
  struct Corner {
    std::array<std::int32_t, 3> place;
    std::uint32_t triangle;
  };

  // A level lies within 2,000 km of zero, so millimetres fit.
  const auto welded = [](double metres) { return static_cast<std::int32_t>(std::llround(metres / kWeld)); };
  std::vector<Corner> corners;
  corners.reserve(mesh.size() * 3);
  for (std::uint32_t triangle = 0; triangle < mesh.size(); ++triangle) {
    for (const Vec3 at : mesh[triangle]) corners.push_back({{welded(at.x), welded(at.y), welded(at.z)}, triangle});
  }
  std::ranges::sort(corners, {}, &Corner::place);

  std::vector<std::uint32_t> shells(mesh.size());
  std::iota(shells.begin(), shells.end(), 0U);
  const auto root = [&](std::uint32_t triangle) {
    while (shells[triangle] != triangle) {
      shells[triangle] = shells[shells[triangle]];
      triangle = shells[triangle];
    }
    return triangle;
  };
  for (std::size_t at = 1; at < corners.size(); ++at) {
    if (corners[at].place != corners[at - 1].place) continue;

    const std::uint32_t one = root(corners[at].triangle);
    const std::uint32_t other = root(corners[at - 1].triangle);
    shells[std::max(one, other)] = std::min(one, other);
  }

  for (std::uint32_t& shell : shells) shell = root(shell);
  return shells;
}

void fuse(std::vector<Solid>& column) {
  if (column.size() < 2) return;
  std::ranges::sort(column, {}, [](const Solid& each) { return std::pair{each.bottom, each.bottomless}; });

  std::size_t kept = 0;
  for (const Solid& next : std::span{column}.subspan(1)) {
    Solid& last = column[kept];
    if (next.bottom > last.top) {
      column[++kept] = next;
    } else if (next.top >= last.top) {
      last.floor = next.floor || (last.floor && next.top == last.top);
      last.top = next.top;
    }
  }
  column.resize(kept + 1);
}

Columns plumb(const Mesh& mesh, std::span<const std::uint32_t> shells, std::span<const std::uint32_t> chosen,
              const Grid& grid, const Agent& agent) {
  std::vector<std::vector<Crossing>> lines(grid.size());
  const double limit = steepest(agent);
  for (const std::uint32_t triangle : chosen) cross(mesh[triangle], shells[triangle], grid, limit, lines);

  Columns columns;
  std::vector<Solid> column;
  for (auto& line : lines) {
    solids_along(line, column);
    columns.add(column);
  }
  return columns;
}

}  // namespace fray::map_import
