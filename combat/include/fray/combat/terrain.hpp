// The ground that entities stand on. Client and server ask it the same questions and get the same answers.
//
// A body is a point to the terrain: a map's walls are drawn with the body's width already in them. Every question
// takes whole points, so that a terrain with several floors can tell from the height which one is meant.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <fray/combat/units.hpp>

namespace fray {

/// Sight between two bodies runs this far above the ground at each end.
inline constexpr double kChestHeight = 1;

struct Sweep {
  /// `x` and `z` name the axis along which the way was barred. With `floor` nothing barred it, but it ended over or
  /// under the floor that its goal belongs to: a caller that knows only which way it is going can take that for `none`.
  enum class Stop : std::uint8_t { none, x, z, floor };

  /// The last place reached, on the ground. With no stop, its x and z are exactly those asked for.
  Vec3 end;
  Stop stop = Stop::none;

  bool barred() const { return stop == Stop::x || stop == Stop::z; }
};

/// The open space between two solids, one over the other.
struct Gap {
  /// Minus infinity over a void.
  double floor = 0;
  /// Infinity under the sky.
  double ceiling = 0;
  /// Whether a body can stand on `floor`: not on a steep slope, a closed blocker, or under too low a ceiling.
  bool standable = false;

  friend constexpr bool operator==(Gap, Gap) = default;
};

/// A position among a terrain's blockers.
enum class BlockerId : std::uint32_t {};

/// A box that is solid while it is closed, such as a gate. Nobody can stand on it.
struct Blocker {
  std::string key;
  /// The middle of its underside.
  Vec3 at;
  /// Its width, height and depth, along its own axes.
  Vec3 size;
  double yaw = 0;
  bool stops_sight = true;
  /// At first. Terrain::closed says how it is now.
  bool closed = true;

  friend bool operator==(const Blocker&, const Blocker&) = default;
};

/// What a search for a path found, and what it cost.
struct Route {
  /// The corners of a short walk, ending at its goal; each can be swept to from the one before, the first from its
  /// start. Empty if none was found.
  std::vector<Vec3> corners;
  /// How many cells were searched.
  std::uint64_t cells = 0;
  /// It ran out of cells, so a longer search may still find a way.
  bool cut_short = false;
};

/// Only set_closed changes a terrain, so a const one may serve any number of scenes and threads.
///
/// A closed blocker bars sweeps, clearance, routes, gaps and, if it says so, sight, but only within its own height.
/// Whoever is inside one may walk out of it.
class Terrain {
 public:
  virtual ~Terrain() = default;

  /// Holds every floor.
  virtual Bounds bounds() const = 0;
  /// The height of the floor that a body at `point` belongs to: the highest that is below it or within a step above
  /// it, or else the lowest. None where there is no floor to stand on, at any height. Blockers play no part.
  virtual std::optional<double> ground(Vec3 point) const = 0;
  /// The open space that holds a point; none inside a solid or a closed blocker, or off the map. A point a few
  /// millimetres under a floor counts as on it.
  virtual std::optional<Gap> gap(Vec3 point) const = 0;
  /// Walks a straight line from a place with ground, as far as walls, steps and the map's edge allow. It stops a
  /// few millimetres short, and the end keeps its ground when x and z are rounded to floats. From a place without
  /// ground, or toward one that is not finite, it stops where it is.
  virtual Sweep sweep(Vec3 from, Vec3 to) const = 0;
  /// How near a straight line comes, over the ground, to anything that would stop a sweep from `from`; `limit` if
  /// nothing is nearer, and 0 if an end has no ground.
  virtual double clearance(Vec3 from, Vec3 to, double limit) const = 0;
  /// Whether the straight line between two points, such as two chests, passes through nothing solid. A blocker that
  /// holds either end does not count.
  virtual bool sight(Vec3 from, Vec3 to) const = 0;
  /// Looks for a walk of at most `max_length` metres, which bounds the search, as `max_cells` does.
  virtual Route route(Vec3 from, Vec3 to, double max_length, std::uint64_t max_cells) const = 0;

  /// By BlockerId.
  virtual std::span<const Blocker> blockers() const { return {}; }
  /// A copy, as it is now, whose blockers switch on their own. Null if it has no blockers: share this one.
  virtual std::unique_ptr<Terrain> instance() const { return nullptr; }
  /// Both throw std::out_of_range for a blocker that it does not have.
  virtual bool closed(BlockerId blocker) const;
  virtual void set_closed(BlockerId blocker, bool closed);
  /// The first closed blocker that a body with its feet at `point` would be in.
  virtual std::optional<BlockerId> blocker_at(Vec3 /*point*/) const { return std::nullopt; }

  /// The corners of a route, however many cells it takes to find.
  std::vector<Vec3> path(Vec3 from, Vec3 to, double max_length) const {
    return route(from, to, max_length, UINT64_MAX).corners;
  }
};

/// Walks toward `to`; on meeting a wall, drops the blocked axis and goes on along the other.
Vec3 slide(const Terrain& terrain, Vec3 from, Vec3 to);

}  // namespace fray
