// Sweeps and paths for a wide body, made of any terrain's own sweeps and clearances.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <queue>
#include <unordered_map>
#include <utility>
#include <vector>

#include <fray/combat/handling.hpp>

namespace fray {
namespace {

/// How far short of its limit a body stops, so that rounding its place to floats does not take it past.
constexpr double kFootprintSkin = 0.004;
/// Lets a body that is too near a wall run along it, though two ways to one distance differ in their last bits.
constexpr double kLastBits = 1e-9;
constexpr int kHalvings = 24;

/// A path runs between places this far apart, and leaves this much room for a driver's errors.
constexpr double kSpacing = 0.5;
constexpr double kMargin = 0.05;
constexpr std::size_t kMostPlaces = 20'000;

bool passes(const Terrain& terrain, Vec3 from, Vec3 to, double room) {
  return terrain.sweep(from, to).stop == Sweep::Stop::none && terrain.clearance(from, to, room) >= room - kLastBits;
}

/// A* over a lattice, of which it makes only the places that it comes to.
class WideSearch {
 public:
  WideSearch(const Terrain& terrain, double radius, Vec3 goal, double max_length)
      : terrain_(terrain), radius_(radius), goal_(goal), max_length_(max_length) {}

  /// The places of a way, the goal first and without the start. Empty if it finds none.
  std::vector<Vec3> run(Vec3 start, std::uint64_t max_cells, Route& route) {
    places_.push_back({.at = start, .room = room_at(start), .length = 0});
    open_.emplace(0, 0);

    while (!open_.empty() && places_.size() < kMostPlaces) {
      const std::size_t index = open_.top().second;
      open_.pop();
      if (std::exchange(places_[index].closed, true)) continue;

      const Place& place = places_[index];
      const bool beside_goal = flat_distance(place.at, goal_) <= 2 * kSpacing;
      if (beside_goal && passes(terrain_, place.at, goal_, std::min(radius_, place.room))) return trace_back(index);
      route.cut_short = route.cells == max_cells;
      if (route.cut_short) break;
      ++route.cells;
      expand(index);
    }
    return {};
  }

 private:
  struct Place {
    Vec3 at;
    double room = 0;
    double length = std::numeric_limits<double>::infinity();
    std::size_t previous = 0;
    bool closed = false;
    /// There are several floors at its x and z.
    bool stacked = false;
    /// The next place made there; 0 for none.
    std::size_t sibling = 0;
  };
  using Candidate = std::pair<double, std::size_t>;

  double room_at(Vec3 point) const { return terrain_.clearance(point, point, radius_ + kMargin + kSpacing); }

  /// From too near a wall it gets clear if it can, rather than creep along the wall and through a gap.
  void expand(std::size_t index) {
    find_neighbours(places_[index].at);
    const Place& from = places_[index];
    const auto roomier = [&](std::size_t next) {
      return places_[next].room > from.room + kLastBits && passes(terrain_, from.at, places_[next].at, from.room);
    };

    const bool backs_off = from.room < radius_ + kMargin && std::ranges::any_of(neighbours_, roomier);
    for (const std::size_t next : neighbours_) {
      if (!backs_off || roomier(next)) relax(index, next);
    }
  }

  void find_neighbours(Vec3 at) {
    neighbours_.clear();
    const Vec3 origin = terrain_.bounds().min;
    const std::int64_t column = std::llround((at.x - origin.x) / kSpacing);
    const std::int64_t row = std::llround((at.z - origin.z) / kSpacing);

    for (std::int64_t x = column - 1; x <= column + 1; ++x) {
      for (std::int64_t z = row - 1; z <= row + 1; ++z) {
        const auto [known, is_new] = indexes_.try_emplace(x * (std::int64_t{1} << 32) + z, places_.size());
        if (is_new) add_lowest(origin + Vec3{.x = static_cast<double>(x), .z = static_cast<double>(z)} * kSpacing);
        neighbours_.push_back(places_[known->second].stacked ? walked_to(at, known->second) : known->second);
      }
    }
  }

  void add_lowest(Vec3 point) {
    constexpr double kFar = std::numeric_limits<double>::infinity();
    const auto lowest = terrain_.ground({point.x, -kFar, point.z});
    const bool stacked = lowest != terrain_.ground({point.x, kFar, point.z});
    point.y = lowest.value_or(point.y);
    places_.push_back({.at = point, .room = room_at(point), .stacked = stacked});
  }

  /// The place at or over `index` that a walk from `at` comes to. If it is barred, any will do: relax() refuses it.
  std::size_t walked_to(Vec3 at, std::size_t index) {
    const Sweep walk = terrain_.sweep(at, places_[index].at);
    if (walk.barred()) return index;

    for (; places_[index].at.y != walk.end.y; index = places_[index].sibling) {
      if (places_[index].sibling != 0) continue;
      places_[index].sibling = places_.size();
      places_.push_back({.at = walk.end, .room = room_at(walk.end), .stacked = true});
    }
    return index;
  }

  void relax(std::size_t from_index, std::size_t to_index) {
    const Place& from = places_[from_index];
    Place& to = places_[to_index];
    const double length = from.length + flat_distance(from.at, to.at);
    const double estimate = length + flat_distance(to.at, goal_);
    const double room = std::min(radius_ + kMargin, from.room);
    if (to.closed || length >= to.length || estimate > max_length_) return;

    // The way out of a closed blocker leads through places that are right beside it.
    if (to.room < room - kLastBits && !terrain_.blocker_at(from.at)) return;

    const bool in_the_open =
        from_index != 0 && std::min(from.room, to.room) >= room + kSpacing && from.room > flat_distance(from.at, to.at);
    if (!in_the_open && !passes(terrain_, from.at, to.at, room)) return;

    to.length = length;
    to.previous = from_index;
    open_.emplace(estimate, to_index);
  }

  std::vector<Vec3> trace_back(std::size_t index) const {
    std::vector<Vec3> way{goal_};
    for (; index != 0; index = places_[index].previous) way.push_back(places_[index].at);
    return way;
  }

  const Terrain& terrain_;
  double radius_;
  Vec3 goal_;
  double max_length_;
  /// The start is first.
  std::vector<Place> places_;
  std::vector<std::size_t> neighbours_;
  std::unordered_map<std::int64_t, std::size_t> indexes_;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> open_;
};

}  // namespace

Sweep Footprint::sweep(Vec3 from, Vec3 to) const {
  const Sweep middle = terrain_->sweep(from, to);
  if (radius_ <= 0) return middle;

  const double held = terrain_->clearance(from, from, radius_ + kFootprintSkin);
  const double room = std::min(radius_, held);
  if (terrain_->clearance(from, middle.end, room) >= room - kLastBits) return middle;

  Vec3 reached = from;
  Vec3 barred = middle.end;
  for (int halving = 0; halving < kHalvings; ++halving) {
    Vec3 half = (reached + barred) * 0.5;
    half.y = terrain_->sweep(reached, half).end.y;
    (terrain_->clearance(reached, half, held) >= held - kLastBits / kHalvings ? reached : barred) = half;
  }

  const Vec3 end = terrain_->sweep(from, reached).end;
  const auto room_toward = [&](Vec3 step) { return terrain_->clearance(end, end + step, held); };
  const Vec3 way = (middle.end - from) * (kFootprintSkin / flat_distance(from, middle.end));
  return {end, room_toward({.x = way.x}) < room_toward({.z = way.z}) ? Sweep::Stop::x : Sweep::Stop::z};
}

double Footprint::clearance(Vec3 from, Vec3 to, double limit) const {
  return std::clamp(terrain_->clearance(from, to, radius_ + limit) - radius_, 0.0, limit);
}

Route Footprint::route(Vec3 from, Vec3 to, double max_length, std::uint64_t max_cells) const {
  if (radius_ <= 0) return terrain_->route(from, to, max_length, max_cells);

  const auto [goal, stop] = terrain_->sweep(to, to);
  const bool fits = stop == Sweep::Stop::none && terrain_->clearance(goal, goal, radius_) >= radius_;
  if (!fits || !ground(from) || flat_distance(from, goal) > max_length) return {};

  const double room = radius_ + kMargin;
  if (passes(*terrain_, from, goal, room)) return {.corners = {goal}};

  Route route;
  for (auto way = WideSearch{*terrain_, radius_, goal, max_length}.run(from, max_cells, route); !way.empty();
       way.pop_back()) {
    if (way.size() > 1 && passes(*terrain_, from, way[way.size() - 2], room)) continue;
    from = route.corners.emplace_back(way.back());
  }
  return route;
}

}  // namespace fray
