// The ground that entities stand on. Client and server ask it the same questions and get the same answers.
//
// A body is a point to the terrain: a map's walls are drawn with the body's width already in them. Every question
// takes whole points, so that a terrain with several floors can tell from the height which one is meant.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <fray/combat/units.hpp>

namespace fray {

/// Sight between two bodies runs this far above the ground at each end.
inline constexpr double kChestHeight = 1;

struct Sweep {
  enum class Stop : std::uint8_t { none, x, z };

  /// The last place reached, on the ground. With no stop, its x and z are exactly those asked for.
  Vec3 end;
  /// The axis along which the way was barred.
  Stop stop = Stop::none;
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

/// Immutable, so one terrain may serve any number of scenes and threads.
class Terrain {
 public:
  virtual ~Terrain() = default;

  /// Holds every floor.
  virtual Bounds bounds() const = 0;
  /// The height of the floor that a body at `point` belongs to; none in a wall or off the map.
  virtual std::optional<double> ground(Vec3 point) const = 0;
  /// Walks a straight line from a place with ground, as far as walls, steps and the map's edge allow. It stops a
  /// few millimetres short, and the end keeps its ground when x and z are rounded to floats. From a place without
  /// ground, or toward one that is not finite, it stops where it is.
  virtual Sweep sweep(Vec3 from, Vec3 to) const = 0;
  /// How near a straight line comes, over the ground, to anything that would stop a sweep; `limit` if nothing is
  /// nearer, and 0 if an end has no ground.
  virtual double clearance(Vec3 from, Vec3 to, double limit) const = 0;
  /// Whether the straight line between two points, such as two chests, passes no wall and stays above the ground.
  virtual bool sight(Vec3 from, Vec3 to) const = 0;
  /// Looks for a walk of at most `max_length` metres, which bounds the search, as `max_cells` does.
  virtual Route route(Vec3 from, Vec3 to, double max_length, std::uint64_t max_cells) const = 0;

  /// The corners of a route, however many cells it takes to find.
  std::vector<Vec3> path(Vec3 from, Vec3 to, double max_length) const {
    return route(from, to, max_length, UINT64_MAX).corners;
  }
};

/// Walks toward `to`; on meeting a wall, drops the blocked axis and goes on along the other.
Vec3 slide(const Terrain& terrain, Vec3 from, Vec3 to);

}  // namespace fray
