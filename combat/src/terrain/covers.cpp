#include "terrain/covers.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>

#include "terrain/grid.hpp"

namespace fray::grid {
namespace {

/// Over all blockers, counting the rectangle of cells around each.
constexpr std::size_t kMostCellsCovered = std::size_t{1} << 22;
constexpr std::size_t kMostCoversOfACell = 16;

[[noreturn]] void refuse_blocker(const Blocker& blocker, const std::string& fault) {
  throw std::invalid_argument("blocker `" + blocker.key + "` " + fault);
}

/// A blocker's box, seen from above.
class Outline {
 public:
  explicit Outline(const Blocker& blocker)
      : middle_(blocker.at), sin_(coarse(std::sin(blocker.yaw))), cos_(coarse(std::cos(blocker.yaw))) {
    // A box drawn along the borders of cells does not spill into their neighbours.
    const auto shrunk = [](double side) { return side / 2 - std::min(kSkin / 4, side / 4); };
    half_ = {.x = shrunk(blocker.size.x), .z = shrunk(blocker.size.z)};
  }

  /// Half the size of the upright rectangle around it.
  Vec3 reach() const {
    return {.x = half_.x * std::abs(cos_) + half_.z * std::abs(sin_),
            .z = half_.x * std::abs(sin_) + half_.z * std::abs(cos_)};
  }

  /// For a cell that meets that rectangle.
  bool meets(const GridMap& map, Cell cell) const {
    const Vec3 offset = corner(map, cell) + Vec3{.x = map.cell / 2, .z = map.cell / 2} - middle_;
    const double spread = (std::abs(sin_) + std::abs(cos_)) * map.cell / 2;
    return std::abs(offset.x * cos_ - offset.z * sin_) <= half_.x + spread &&
           std::abs(offset.x * sin_ + offset.z * cos_) <= half_.z + spread;
  }

 private:
  /// Platforms differ in the last bits of a sine.
  static double coarse(double value) { return std::round(value * 0x1p24) * 0x1p-24; }

  Vec3 middle_;
  double sin_;
  double cos_;
  Vec3 half_;
};

/// Returns how many cells it tried, which may be at most `budget`.
std::size_t add_covers(const GridMap& map, const Blocker& blocker, std::uint32_t id, std::size_t budget,
                       std::vector<Cover>& covers) {
  if (!in_range(blocker.at) || !std::isfinite(blocker.yaw)) refuse_blocker(blocker, "needs a finite place and yaw");
  if (!in_range(blocker.size) || std::min({blocker.size.x, blocker.size.y, blocker.size.z}) <= 0) {
    refuse_blocker(blocker, "needs a width, a height and a depth above 0");
  }

  const Outline outline(blocker);
  const Cell first = cell_at(map, blocker.at - outline.reach());
  const Cell last = cell_at(map, blocker.at + outline.reach());
  const auto tried = static_cast<std::size_t>(last.column - first.column + 1) * (last.row - first.row + 1);
  if (tried > budget)
    refuse_blocker(blocker, "takes the blockers past " + std::to_string(kMostCellsCovered) + " cells");

  const std::size_t before = covers.size();
  const auto bottom = static_cast<float>(blocker.at.y - map.origin.y);
  const auto top = static_cast<float>(blocker.at.y + blocker.size.y - map.origin.y);
  for (int row = first.row; row <= last.row; ++row) {
    for (Cell cell{first.column, row}; cell.column <= last.column; ++cell.column) {
      if (!on_map(map, cell) || !outline.meets(map, cell)) continue;
      covers.push_back({static_cast<std::uint32_t>(index(map, cell)), id, bottom, top});
    }
  }
  if (covers.size() == before) refuse_blocker(blocker, "lies off the map");
  return tried;
}

}  // namespace

Covers::Covers(const GridMap& map, std::vector<Blocker> unchecked) : blockers(std::move(unchecked)) {
  if (blockers.size() > GridTerrain::kMostBlockers) {
    refuse_blocker(blockers[GridTerrain::kMostBlockers],
                   "is past the limit of " + std::to_string(GridTerrain::kMostBlockers) + " blockers");
  }

  std::size_t budget = kMostCellsCovered;
  for (std::uint32_t id = 0; id < blockers.size(); ++id) budget -= add_covers(map, blockers[id], id, budget, all);
  std::ranges::sort(all, {}, [](const Cover& cover) { return std::tuple(cover.cell, cover.blocker); });

  for (std::size_t at = kMostCoversOfACell; at < all.size(); ++at) {
    if (all[at].cell != all[at - kMostCoversOfACell].cell) continue;
    refuse_blocker(blockers[all[at].blocker], "shares a cell with " + std::to_string(kMostCoversOfACell) + " others");
  }
  by_cell = CellIndex<Cover>(all, map.blocked.size());
}

}  // namespace fray::grid
