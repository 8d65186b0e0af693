// What a map with slabs or closed blockers says about single floors and their neighbours. Sweeps, clearances and paths
// are written once, for this and for Plain, so they agree on where a body may go.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "terrain/covers.hpp"
#include "terrain/grid.hpp"
#include "terrain/level.hpp"

namespace fray::grid {

/// A floor of one cell that a body can stand on. Heights count from the map's origin.
struct Storey : Cell {
  static constexpr std::int32_t kGround = -1;

  /// Its place among the map's slabs.
  std::int32_t slab = kGround;
  float floor = 0;
  float ceiling = 0;

  friend constexpr bool operator==(Storey, Storey) = default;
};

class Storeys {
 public:
  using Spot = Storey;

  /// `covers` may be null if no blocker is closed.
  Storeys(const Level& level, const Covers* covers, const std::vector<bool>& closed)
      : level_(&level), covers_(covers), closed_(&closed) {}

  const GridMap& map() const { return level_->map; }
  double height(Storey storey) const { return map().origin.y + storey.floor; }

  /// The floor that a body at height `y` belongs to.
  std::optional<Storey> spot(Cell cell, double y) const;
  bool owns(Storey storey, double y) const { return spot(storey, y) == storey; }
  /// The floor that is level enough with `from`, over a side of its cell, whatever blockers are there.
  std::optional<Storey> beside(Storey from, Cell to) const;
  /// Whether `to` is in a closed blocker that `from` is not in.
  bool shut_out(Storey from, Storey to) const;

  /// Where a body gets by stepping over a side of its cell.
  std::optional<Storey> step(Storey from, Cell to) const;
  /// As step, for any of the eight neighbours. A diagonal needs both ways round to be open, and to meet.
  std::optional<Storey> move(Storey from, Cell to) const;
  /// Makes that move, if it can be made.
  bool advance(Storey& storey, Cell to) const {
    const auto next = move(storey, to);
    storey = next.value_or(storey);
    return next.has_value();
  }
  /// The floor of `from` from which a body can move to `to`.
  std::optional<Storey> source(Cell from, Storey to) const;

  std::optional<Gap> gap(Cell cell, double y) const;
  std::optional<BlockerId> blocker_at(Cell cell, double y) const;

  /// For a cell on the map.
  std::span<const Slab> slabs(Cell cell) const { return level_->slabs[index(map(), cell)]; }
  /// For a cell on the map. Open blockers may be among them.
  std::span<const Cover> covers(Cell cell) const {
    return covers_ == nullptr ? std::span<const Cover>{} : covers_->by_cell[index(map(), cell)];
  }
  bool closed(const Cover& cover) const { return (*closed_)[cover.blocker]; }
  bool hides(const Cover& cover) const { return closed(cover) && covers_->blockers[cover.blocker].stops_sight; }

 private:
  /// The highest floor of a cell that `wanted` accepts.
  template <typename Wanted>
  std::optional<Storey> highest(Cell cell, Wanted wanted) const;
  bool fits(double floor, double ceiling) const { return ceiling - floor >= map().headroom - kSkin; }
  bool holds_body(const Cover& cover, double feet) const {
    return closed(cover) && cover.top > feet + kSkin && !fits(feet, cover.bottom);
  }

  const Level* level_;
  const Covers* covers_;
  const std::vector<bool>* closed_;
};

}  // namespace fray::grid
