// Visits, in order, every cell that a straight line enters. It always ends in the cell that holds the line's end (or
// just off the map), whatever rounding does on the way, and uses only arithmetic that is the same on every platform.
#pragma once

#include <algorithm>
#include <limits>

#include "terrain/grid.hpp"

namespace fray::grid {

struct Crossing {
  Cell from;
  /// A diagonal neighbour only where the line goes exactly through a corner.
  Cell to;
  /// How much of the line lies behind, from 0 to 1.
  double share = 0;
};

class LineWalk {
 public:
  /// `from` is on the map; `to` is any finite point.
  LineWalk(const GridMap& map, Vec3 from, Vec3 to)
      : map_(&map), from_(from), span_(to - from), cell_(cell_at(map, from)), last_(cell_at(map, to)) {}

  Cell cell() const { return cell_; }
  bool done() const { return cell_ == last_; }
  Vec3 point(double share) const { return from_ + span_ * share; }

  Crossing advance() {
    const double x_share = next_border(cell_.column, last_.column, map_->origin.x - from_.x, span_.x);
    const double z_share = next_border(cell_.row, last_.row, map_->origin.z - from_.z, span_.z);

    const Cell left = cell_;
    if (x_share <= z_share) cell_.column += last_.column > cell_.column ? 1 : -1;
    if (z_share <= x_share) cell_.row += last_.row > cell_.row ? 1 : -1;
    return {.from = left, .to = cell_, .share = std::clamp(std::min(x_share, z_share), 0.0, 1.0)};
  }

 private:
  double next_border(int now, int last, double to_origin, double span) const {
    if (now == last) return std::numeric_limits<double>::infinity();

    const int border = last > now ? now + 1 : now;
    return std::min((to_origin + border * map_->cell) / span, 1.0);
  }

  const GridMap* map_;
  Vec3 from_;
  Vec3 span_;
  Cell cell_;
  Cell last_;
};

}  // namespace fray::grid
