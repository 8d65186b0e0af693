// Groups that turned up somewhere without walking there: added, teleported, revealed or set down.
//
// They disturb only the views that have room for them and those that they left, so that respawns in a crowd, where
// every view is full, cost almost nothing.
#pragma once

#include <vector>

#include "population.hpp"
#include "selector.hpp"
#include "views.hpp"

namespace fray::aoi {

class Arrivals {
 public:
  void note(Id leader) { leaders_.push_back(leader); }

  /// Judges each by where it is now, then forgets them all.
  void disturb(Views& views, const Population& population, const Selector& selector);

  void visit_state(auto& visit) { visit(leaders_); }

 private:
  std::vector<Id> leaders_;
};

}  // namespace fray::aoi
