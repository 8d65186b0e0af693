#include "shortlist.hpp"

#include <algorithm>
#include <cmath>

namespace fray::aoi {
namespace {

/// Far more than rounding can change a distance by.
constexpr float kSlack = 1.001F;

}  // namespace

Shortlist::Shortlist(const Settings& settings, const Population& population)
    : settings_{&settings}, population_{&population}, empty_room_{Room::of_empty_view(settings)} {}

bool Shortlist::pays(const Sight& sight) const {
  std::size_t count = 0;
  population_->grid().for_each_cell(sight.cells, [&](std::span<const Group> groups) { count += groups.size(); });
  return count > std::size_t{3} * empty_room_.total;
}

std::span<const Group> Shortlist::make(const View& view, const Sight& sight, Circles& circles) {
  list_.resize(population_->id_limit() + 1);
  size_ = 0;
  find_crowds(sight.cells);

  const Circles listed{list_nearest(sight, true, circles.players), list_nearest(sight, false, circles.npcs)};
  list_favoured(view, sight, listed);
  return std::span{list_}.first(size_);
}

void Shortlist::find_crowds(Block cells) {
  const Grid& grid = population_->grid();
  positions_.resize(grid.size());
  around_.clear();

  cells.for_each([&](Cell cell) {
    if (grid.groups(cell).empty()) return;

    std::uint32_t& position = positions_[grid.offset(cell)];
    if (position >= arranged_ || crowds_[position].cell != cell) {
      if (arranged_ == crowds_.size()) crowds_.emplace_back();
      position = static_cast<std::uint32_t>(arranged_++);
      crowds_[position].cell = cell;
      crowds_[position].crowd.assign(grid.groups(cell));
    }
    around_.push_back(position);
  });
}

float Shortlist::list_nearest(const Sight& sight, bool players, float& circle) {
  constexpr float kWidening = 1.25F;
  constexpr float kSpare = 1.15F;

  // One more, since the observer may be among them.
  const std::size_t enough = 1 + std::min(empty_room_.total, players ? empty_room_.players : empty_room_.npcs);
  std::size_t all = 0;
  for (const std::uint32_t position : around_) all += crowds_[position].crowd.lone(players).all().size();

  const std::size_t before = size_;
  const float widest = all > enough ? std::min(sight.entering_radius, 2 * settings_->cell) : 0;
  for (circle = std::max(circle, settings_->cell / 64); circle < widest; circle *= kWidening) {
    const float distance = (circle + settings_->margin) * kSlack;
    const std::size_t inside = list_within(sight.from, players, circle, distance);
    if (inside >= enough) {
      circle *= std::sqrt(kSpare * static_cast<float>(enough) / static_cast<float>(inside));
      return distance;
    }
    size_ = before;
  }

  // Next time it tries the widest once more.
  circle = std::min(circle, widest) / kWidening;
  const float distance = sight.staying_radius * kSlack;
  list_within(sight.from, players, 0, distance);
  return distance;
}

std::size_t Shortlist::list_within(Point from, bool players, float circle, float distance) {
  std::size_t inside = 0;
  Group* next = list_.data() + size_;
  const auto list = [&](std::span<const Group> groups) {
    // Each is written first and kept or not after, since there is no predicting which.
    for (const Group& group : groups) {
      const float squared = squared_distance(group.at, from);
      *next = group;
      next += squared <= distance * distance ? 1 : 0;
      inside += squared <= circle * circle ? 1 : 0;
    }
  };

  for (const std::uint32_t position : around_) {
    crowds_[position].crowd.lone(players).for_each_row(from, distance * kSlack, list);
  }
  size_ = next - list_.data();
  return inside;
}

void Shortlist::list_favoured(const View& view, const Sight& sight, Circles listed) {
  const std::uint32_t party = (*population_)[view.observer].party;
  const auto list_if_missing = [&](const Group& group) {
    const float bound = group.heads.players > 0 ? listed.players : listed.npcs;
    if (squared_distance(group.at, sight.from) > bound * bound) list_[size_++] = group;
  };
  const auto list_tie = [&](Handle subject) {
    if (!population_->contains(subject) || !sight.cells.contains(population_->cell_of(subject.id))) return;

    const Group& group = population_->group_of(subject.id);
    if (!group.notable && (party == 0 || group.leaders_party != party)) list_if_missing(group);
  };

  for (const std::uint32_t position : around_) {
    const Crowd& crowd = crowds_[position].crowd;
    for (const Group& group : crowd.notable()) list_[size_++] = group;
    for (const Group& group : crowd.lone_of_party(party)) list_if_missing(group);
  }

  list_tie(view.ties.target());
  for (const Ties::Attacker& attacker : view.ties.attackers()) {
    if (attacker.who != view.ties.target()) list_tie(attacker.who);
  }
}

}  // namespace fray::aoi
