// The rules of docs/interest.md, followed the slow and obvious way: no grid, no histogram, one full sort a view.
#pragma once

#include <map>
#include <set>

#include <fray/aoi/interest.hpp>

namespace fray::testing {

struct BruteForce {
  using Ids = std::set<aoi::Id>;

  struct Body {
    aoi::Subject subject;
    int column = 0;
    int row = 0;
    bool hidden = false;
    aoi::Id vehicle = aoi::kNobody;
    std::optional<float> radius;
    aoi::Id target = aoi::kNobody;
    std::map<aoi::Id, std::chrono::milliseconds> attacked_at;
  };

  /// Puts it in the cell that it stands in.
  void place(aoi::Id id, aoi::Point at);
  /// Changes its cell only once it is a margin outside.
  void walk(aoi::Id id, aoi::Point to);

  aoi::Id leader(aoi::Id id) const;
  Ids group(aoi::Id id) const;
  float distance(aoi::Point from, aoi::Id id) const;

  /// What a view that holds `before` should hold after a refresh.
  Ids choose(aoi::Id observer, const Ids& before, std::chrono::milliseconds now) const;

  aoi::Settings settings;
  /// The ground reaches this far from the origin each way. A whole number of cells.
  float half_side = 0;
  std::map<aoi::Id, Body> bodies;
};

}  // namespace fray::testing
