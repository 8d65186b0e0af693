#include "terrain/storeys.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace fray::grid {

template <typename Wanted>
std::optional<Storey> Storeys::highest(Cell cell, Wanted wanted) const {
  if (!on_map(map(), cell)) return std::nullopt;

  float ceiling = kSky;
  const std::span<const Slab> stack = slabs(cell);
  for (std::size_t left = stack.size(); left > 0; --left) {
    const Slab& slab = stack[left - 1];
    const Storey storey{cell, static_cast<std::int32_t>(&slab - map().slabs.data()), slab.top, ceiling};
    if (slab.floor && fits(slab.top, ceiling) && wanted(storey)) return storey;
    ceiling = slab.bottom;
  }

  const std::size_t at = index(map(), cell);
  const Storey storey{cell, Storey::kGround, ground_top(map(), at), ceiling};
  if (map().blocked[at] == GridMap::kFloor && fits(storey.floor, ceiling) && wanted(storey)) return storey;
  return std::nullopt;
}

std::optional<Storey> Storeys::spot(Cell cell, double y) const {
  const double reach = y - map().origin.y + map().max_step + kSkin;
  std::optional<Storey> last;
  highest(cell, [&](Storey storey) {
    last = storey;
    return storey.floor <= reach;
  });
  return last;
}

std::optional<Storey> Storeys::beside(Storey from, Cell to) const {
  return highest(to, [&](Storey storey) {
    return within_step(map(), from.floor, storey.floor) &&
           fits(std::max(from.floor, storey.floor), std::min(from.ceiling, storey.ceiling));
  });
}

bool Storeys::shut_out(Storey from, Storey to) const {
  for (const Cover& cover : covers(to)) {
    if (!holds_body(cover, to.floor)) continue;

    const auto same = [&](const Cover& other) { return other.blocker == cover.blocker; };
    if (!holds_body(cover, from.floor) || std::ranges::none_of(covers(from), same)) return true;
  }
  return false;
}

std::optional<Storey> Storeys::step(Storey from, Cell to) const {
  const auto there = beside(from, to);
  return there && !shut_out(from, *there) ? there : std::nullopt;
}

std::optional<Storey> Storeys::move(Storey from, Cell to) const {
  if (from.column == to.column || from.row == to.row) return step(from, to);

  const auto by_x = step(from, {to.column, from.row});
  const auto by_z = by_x ? step(from, {from.column, to.row}) : std::nullopt;
  const auto there = by_z ? step(*by_x, to) : std::nullopt;
  return there && there == step(*by_z, to) ? there : std::nullopt;
}

std::optional<Storey> Storeys::source(Cell from, Storey to) const {
  return highest(from, [&](Storey storey) { return move(storey, to) == to; });
}

std::optional<Gap> Storeys::gap(Cell cell, double y) const {
  if (!on_map(map(), cell) || !std::isfinite(y)) return std::nullopt;

  const std::size_t at = index(map(), cell);
  const double height = y - map().origin.y;
  Gap gap{.floor = ground_top(map(), at), .ceiling = kSky, .standable = map().blocked[at] == GridMap::kFloor};
  if (gap.floor > height + kSkin) return std::nullopt;

  for (const Slab& slab : slabs(cell)) {
    if (slab.top > height + kSkin) {
      gap.ceiling = slab.bottom;
      break;
    }
    gap.floor = slab.top;
    gap.standable = slab.floor;
  }
  for (const Cover& cover : covers(cell)) {
    if (!closed(cover) || cover.top <= gap.floor + kSkin) continue;

    if (cover.top > height + kSkin) {
      gap.ceiling = std::min<double>(gap.ceiling, cover.bottom);
    } else {
      gap.floor = cover.top;
      gap.standable = false;
    }
  }

  if (gap.ceiling <= std::max(height, gap.floor)) return std::nullopt;
  return Gap{map().origin.y + gap.floor, map().origin.y + gap.ceiling, gap.standable && fits(gap.floor, gap.ceiling)};
}

std::optional<BlockerId> Storeys::blocker_at(Cell cell, double y) const {
  if (!on_map(map(), cell)) return std::nullopt;

  for (const Cover& cover : covers(cell)) {
    if (holds_body(cover, y - map().origin.y)) return BlockerId{cover.blocker};
  }
  return std::nullopt;
}

}  // namespace fray::grid
