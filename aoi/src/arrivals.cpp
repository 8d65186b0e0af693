#include "arrivals.hpp"

#include <algorithm>
#include <cmath>

namespace fray::aoi {
namespace {

bool within(float radius, const Sight& sight, const Group& group) {
  return std::sqrt(squared_distance(group.at, sight.from)) <= radius;
}

void disturb_views_left(Id leader, Views& views, const Population& population, const Selector& selector) {
  for (const Id observer : views.watchers(leader)) {
    const Sight sight = selector.sight_of(observer);
    const bool stays = sight.cells.contains(population.cell_of(leader)) &&
                       within(sight.staying_radius, sight, population.group_of(leader));
    if (!stays) views.disturb(observer);
  }
}

/// The leaders are all in one cell.
void disturb_views_with_room(std::span<const Id> leaders, Views& views, const Population& population,
                             const Selector& selector) {
  const auto offer = [&](Id observer) {
    View* view = views.find(observer);
    if (view == nullptr || view->disturbed || view->room.total == 0) return;

    const Sight sight = selector.sight_of(observer);
    view->disturbed = std::ranges::any_of(leaders, [&](Id leader) {
      const Group& group = population.group_of(leader);
      return view->room.fits(group.heads) && within(sight.entering_radius, sight, group);
    });
  };

  const Grid& grid = population.grid();
  grid.for_each_cell(grid.around(grid.cell_of(leaders.front())), [&](std::span<const Group> groups) {
    for (const Group& group : groups) population.for_each_member(group, offer);
  });
}

}  // namespace

void Arrivals::disturb(Views& views, const Population& population, const Selector& selector) {
  // Whatever removed, seated or hid one of them since has disturbed its watchers.
  std::erase_if(leaders_, [&](Id id) { return !population.leads(id) || population.group_of(id).hidden; });
  for (const Id leader : leaders_) disturb_views_left(leader, views, population, selector);

  // A wave of spawns visits its neighbours once a cell, not once each.
  const auto cell_of = [&](Id leader) { return population.cell_of(leader); };
  std::ranges::sort(leaders_, {}, cell_of);
  for (auto first = leaders_.begin(); first != leaders_.end();) {
    const auto last = std::ranges::upper_bound(first, leaders_.end(), cell_of(*first), {}, cell_of);
    disturb_views_with_room({first, last}, views, population, selector);
    first = last;
  }

  leaders_.clear();
}

}  // namespace fray::aoi
