#include <cstddef>
#include <vector>

#include "floors/floors.hpp"

namespace fray::map_import {
namespace {

struct Place {
  Cell cell;
  std::size_t solid = 0;
};

/// Whether a solid is a floor, and sees only the back of a face above it.
bool is_lidded(std::span<const Solid> column, std::size_t solid) {
  return column[solid].floor && solid + 1 < column.size() && column[solid + 1].bottomless;
}

/// Finds the lidded floors that are joined to a first one, and whether there is a way out of them.
class Flood {
 public:
  explicit Flood(const Level& level) : level_(level), seen_(level.columns.all().size()) {}

  /// Empty if there is a way out, or the place was part of an earlier flood.
  std::vector<Place> sealed_with(Place first) {
    room_.clear();
    leaks_ = false;
    enter(first);
    // The room grows meanwhile.
    std::size_t next = 0;
    while (next < room_.size()) {
      const Place place = room_[next++];
      for (const Cell side : kSides) look(place, moved(place.cell, side));
    }
    return leaks_ ? std::vector<Place>{} : room_;
  }

  std::size_t number(Place place) const { return level_.columns.start(level_.grid.index(place.cell)) + place.solid; }

 private:
  void enter(Place place) {
    if (seen_[number(place)]) return;

    seen_[number(place)] = true;
    room_.push_back(place);
  }

  void look(Place from, Cell toward) {
    const float feet = level_.columns.all()[number(from)].top;
    const auto column =
        level_.grid.holds(toward) ? level_.columns[level_.grid.index(toward)] : std::span<const Solid>{};
    if (column.empty()) {
      leaks_ = true;
      return;
    }

    // What is underfoot there: the highest solid that does not start above the step.
    std::size_t solid = 0;
    while (solid + 1 < column.size() && column[solid + 1].bottom <= feet + level_.max_step) ++solid;
    if (!column[solid].floor || column[solid].top > feet + level_.max_step) return;

    if (is_lidded(column, solid) && column[solid].top >= feet - level_.max_step) {
      enter({toward, solid});
    } else {
      leaks_ = true;
    }
  }

  const Level& level_;
  std::vector<bool> seen_;
  std::vector<Place> room_;
  bool leaks_ = false;
};

}  // namespace

std::size_t close_sealed_floors(Level& level) {
  std::size_t closed = 0;
  Flood flood{level};
  for (int row = 0; row < level.grid.height; ++row) {
    for (int column = 0; column < level.grid.width; ++column) {
      const auto solids = level.columns[level.grid.index({column, row})];
      for (std::size_t solid = 0; solid < solids.size(); ++solid) {
        if (!is_lidded(solids, solid)) continue;

        for (const Place place : flood.sealed_with({{column, row}, solid})) {
          level.columns.all()[flood.number(place)].floor = false;
          ++closed;
        }
      }
    }
  }
  return closed;
}

}  // namespace fray::map_import
