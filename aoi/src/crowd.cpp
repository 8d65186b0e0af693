#include "crowd.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace fray::aoi {

void Tiles::assign(std::span<const Group> groups) {
  groups_.resize(groups.size());
  if (groups.empty()) return;

  min_ = max_ = groups.front().at;
  for (const Group& group : groups) {
    min_ = {std::min(min_.x, group.at.x), std::min(min_.z, group.at.z)};
    max_ = {std::max(max_.x, group.at.x), std::max(max_.z, group.at.z)};
  }
  per_metre_ = {kSide / std::max(max_.x - min_.x, 1.0F), kSide / std::max(max_.z - min_.z, 1.0F)};

  // A counting sort: each tile's start begins at its end, and falls as the tile fills.
  starts_.fill(0);
  for (const Group& group : groups) ++starts_[offset(tile_at(group.at))];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (const Group& group : groups) groups_[--starts_[offset(tile_at(group.at))]] = group;
}

Cell Tiles::tile_at(Point at) const {
  return {.row = nearest_index((at.z - min_.z) * per_metre_.z, kSide),
          .column = nearest_index((at.x - min_.x) * per_metre_.x, kSide)};
}

void Crowd::assign(std::span<const Group> groups) {
  notable_.clear();
  unsorted_.clear();
  by_party_.clear();
  for (const Group& group : groups) {
    if (group.hidden || !std::isfinite(group.at.x) || !std::isfinite(group.at.z)) continue;

    (group.notable ? notable_ : unsorted_).push_back(group);
    if (!group.notable && group.leaders_party != 0) by_party_.push_back(group);
  }

  const auto npcs = std::ranges::partition(unsorted_, [](const Group& group) { return group.heads.players > 0; });
  players_.assign({unsorted_.begin(), npcs.begin()});
  npcs_.assign({npcs.begin(), npcs.end()});
  std::ranges::sort(by_party_, {}, [](const Group& group) { return std::tie(group.leaders_party, group.leader); });
}

std::span<const Group> Crowd::lone_of_party(std::uint32_t party) const {
  const auto found = std::ranges::equal_range(by_party_, party, {}, &Group::leaders_party);
  return {found.begin(), found.end()};
}

}  // namespace fray::aoi
