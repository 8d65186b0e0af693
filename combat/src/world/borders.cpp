#include "world/borders.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <tuple>

namespace fray {
namespace {

constexpr int kSquaresAcross = 64;
constexpr double kLeastSquare = 8;

/// The part of a line that is in a region, where 0 is the line's start and 1 its end.
struct Overlap {
  double first = 0;
  double last = 1;

  bool empty() const { return first > last; }

  /// Keeps the part where a coordinate that runs from `start` to `end` is between two limits.
  void clip(double start, double end, double low, double high) {
    if (start == end) {
      if (start < low || start > high) last = -1;
      return;
    }
    const double at_low = (low - start) / (end - start);
    const double at_high = (high - start) / (end - start);
    first = std::max(first, std::min(at_low, at_high));
    last = std::min(last, std::max(at_low, at_high));
  }
};

Overlap overlap_of(const Region& region, Vec3 from, Vec3 to) {
  Overlap overlap;
  overlap.clip(from.y, to.y, region.bottom, region.top);

  // A disc is turned so that the line runs along its z, where it is as deep as its chord.
  const double yaw = region.radius ? yaw_toward(from, to) : region.yaw;
  const Vec3 start = rotate(from - region.at, -yaw);
  const Vec3 end = rotate(to - region.at, -yaw);
  double half_depth = region.depth / 2;
  if (region.radius) {
    overlap.clip(start.x, start.x, -*region.radius, *region.radius);
    half_depth = std::sqrt(std::max(0.0, *region.radius * *region.radius - start.x * start.x));
  } else {
    overlap.clip(start.x, end.x, -region.width / 2, region.width / 2);
  }
  overlap.clip(start.z, end.z, -half_depth, half_depth);
  return overlap;
}

/// How far it reaches from its middle along the scene's x and z.
Vec3 extent_of(const Region& region) {
  if (region.radius) return {.x = *region.radius, .z = *region.radius};

  const Vec3 across = rotate({.x = region.width / 2}, region.yaw);
  const Vec3 along = rotate({.z = region.depth / 2}, region.yaw);
  return {.x = std::abs(across.x) + std::abs(along.x), .z = std::abs(across.z) + std::abs(along.z)};
}

void check_region(const Region& region) {
  const double least = region.radius.value_or(std::min(region.width, region.depth));
  const double sum = region.at.x + region.at.z + region.radius.value_or(0) + region.width + region.depth + region.yaw;
  if (least > 0 && std::isfinite(sum) && region.bottom <= region.top) return;

  throw std::invalid_argument("region \"" + region.key +
                              "\" needs a finite place and size, and a top above its bottom");
}

}  // namespace

template <class Visit>
void Borders::for_each_square(Vec3 low, Vec3 high, Visit visit) {
  const auto square = [&](double metres) {
    return static_cast<int>(std::clamp(metres / side_, 0.0, kSquaresAcross - 1.0));
  };

  for (int row = square(low.z - corner_.z); row <= square(high.z - corner_.z); ++row) {
    for (int column = square(low.x - corner_.x); column <= square(high.x - corner_.x); ++column) {
      visit(squares_[row * kSquaresAcross + column]);
    }
  }
}

Borders::Borders(const World::Definition& definition, const Roster& roster, Journal& journal)
    : space_(definition.space),
      regions_(definition.regions),
      area_(definition.rules.area),
      roster_(roster),
      journal_(journal) {
  if (regions_.empty()) return;

  const auto [min, max] = definition.terrain.bounds();
  corner_ = min;
  side_ = std::max(kLeastSquare, std::max(max.x - min.x, max.z - min.z) / kSquaresAcross);
  squares_.resize(std::size_t{kSquaresAcross} * kSquaresAcross);

  for (std::uint32_t id = 0; const Region& region : regions_) {
    check_region(region);
    for_each_square(region.at - extent_of(region), region.at + extent_of(region),
                    [&](auto& square) { square.push_back(RegionId{id}); });
    ++id;
  }
}

std::span<const RegionId> Borders::of(EntityId entity) const {
  return regions_.empty() ? std::span<const RegionId>{} : entries_[entity].inside;
}

std::optional<Crossing> Borders::take_entrance() {
  if (entrances_.empty()) return std::nullopt;

  const Crossing entrance = entrances_.front();
  entrances_.pop_front();
  return entrance;
}

void Borders::forget_entrances(EntityId entity) {
  std::erase_if(entrances_, [&](const Crossing& entrance) { return entrance.entity == entity; });
}

void Borders::add(EntityId entity, const Archetype& archetype, Vec3 at) {
  space_.add(entity, archetype, at);
  entries_.add(entity);
  if (roster_.archetype(entity) != area_) follow(entity, at, at);
}

void Borders::remove(EntityId entity) {
  space_.remove(entity);
  while (!of(entity).empty()) report(entity, of(entity).front(), false);
}

void Borders::move(EntityId entity, Vec3 to) {
  space_.move(entity, to);
  if (!entries_[entity].vehicle) advance(entity, entries_[entity].place, to);
}

void Borders::teleport(EntityId entity, Vec3 to) {
  space_.teleport(entity, to);
  advance(entity, to, to);
}

void Borders::board(EntityId rider, EntityId vehicle) {
  space_.board(rider, vehicle);
  entries_[rider].vehicle = vehicle;
  entries_[vehicle].riders.push_back(rider);
  follow(rider, entries_[rider].place, entries_[vehicle].place);
}

void Borders::alight(EntityId rider, Vec3 at) {
  space_.alight(rider, at);
  std::erase(entries_[std::exchange(entries_[rider].vehicle, {})].riders, rider);
  follow(rider, entries_[rider].place, at);
}

void Borders::follow(EntityId entity, Vec3 from, Vec3 to) {
  Entry& entry = entries_[entity];
  entry.place = to;

  list_passages(entry, from, to);
  for (const Passage& passage : passages_) report(entity, passage.region, passage.entered);
  for (const EntityId rider : entry.riders) follow(rider, from, to);
}

void Borders::advance(EntityId entity, Vec3 from, Vec3 to) {
  const std::vector<Crossing>& crossings = journal_.events().crossings;
  const std::size_t before = crossings.size();
  follow(entity, from, to);

  for (const Crossing& crossing : std::span{crossings}.subspan(before)) {
    const bool into_portal = crossing.entered && regions_[static_cast<std::size_t>(crossing.region)].portal;
    if (into_portal && crossing.entity == entity) entrances_.push_back(crossing);
  }
}

void Borders::list_passages(const Entry& entry, Vec3 from, Vec3 to) {
  candidates_ = entry.inside;
  for_each_square({.x = std::min(from.x, to.x), .z = std::min(from.z, to.z)},
                  {.x = std::max(from.x, to.x), .z = std::max(from.z, to.z)},
                  [&](const auto& square) { candidates_.insert(candidates_.end(), square.begin(), square.end()); });
  std::ranges::sort(candidates_);
  candidates_.erase(std::ranges::unique(candidates_).begin(), candidates_.end());

  passages_.clear();
  for (const RegionId id : candidates_) {
    const Region& region = regions_[static_cast<std::size_t>(id)];
    const bool was_in = std::ranges::binary_search(entry.inside, id);
    const bool is_in = !overlap_of(region, to, to).empty();
    if (was_in && is_in) continue;

    const Overlap overlap = overlap_of(region, from, to);
    const bool passes = !was_in && !is_in && overlap.first < overlap.last;
    if (is_in || passes) passages_.push_back({std::min(overlap.first, 1.0), true, id});
    if (was_in || passes) passages_.push_back({overlap.empty() ? 0 : overlap.last, false, id});
  }
  std::ranges::sort(passages_, {},
                    [](const Passage& each) { return std::tuple{each.part, each.entered, each.region}; });
}

void Borders::report(EntityId entity, RegionId region, bool entered) {
  std::vector<RegionId>& inside = entries_[entity].inside;
  if (entered) {
    inside.insert(std::ranges::lower_bound(inside, region), region);
  } else {
    std::erase(inside, region);
  }
  journal_.events().crossings.push_back({entity, region, entered});
}

}  // namespace fray
