// Random maps with several floors and blockers, against the rules written again.
#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <optional>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include <fray/combat/grid_terrain.hpp>
#include <fray/combat/random.hpp>

#include "walkable.hpp"

namespace fray::testing {
namespace {

using Stop = Sweep::Stop;

/// A cell, and the height of one of its floors.
using Place = std::tuple<int, int, double>;

/// A map of metre cells from zero, with heights in quarter metres and blockers on whole cells. It answers by asking of
/// one point after another whether it is solid.
class Ruin {
 public:
  static constexpr int kSide = 8;

  explicit Ruin(Random& random) : terrain(build(random), blockers(random)) {
    for (int cell = 0; cell < kSide * kSide; ++cell) {
      const auto add = [&](double y) {
        if (roomy(cell % kSide, cell / kSide, y, y)) places.emplace_back(cell % kSide, cell / kSide, y);
      };
      if (map().blocked[cell] == GridMap::kFloor) add(map().heights[cell]);
      for (const Slab& slab : map().slabs) {
        if (slab.floor && std::cmp_equal(slab.cell, cell)) add(slab.top);
      }
    }
  }

  const GridMap& map() const { return terrain.map(); }

  bool solid(Vec3 point) const {
    const auto cell = static_cast<std::uint32_t>(std::floor(point.z) * kSide + std::floor(point.x));
    if (map().blocked[cell] == GridMap::kWall) return true;
    if (map().blocked[cell] != GridMap::kVoid && point.y < map().heights[cell]) return true;
    return std::ranges::any_of(map().slabs, [&](const Slab& slab) {
      return slab.cell == cell && point.y >= slab.bottom && point.y < slab.top;
    });
  }

  static bool within(const Blocker& box, Vec3 point) {
    return box.closed && std::abs(point.x - box.at.x) < box.size.x / 2 &&
           std::abs(point.z - box.at.z) < box.size.z / 2 && point.y >= box.at.y && point.y < box.at.y + box.size.y;
  }

  static bool holds(const Blocker& box, Place place) {
    const auto [column, row, floor] = place;
    for (int quarter = 0; quarter < 8; ++quarter) {
      if (within(box, {column + 0.5, floor + 0.125 + quarter / 4.0, row + 0.5})) return true;
    }
    return false;
  }

  std::optional<Place> step(Place from, int column, int row) const {
    for (const Place& to : places) {
      if (std::get<0>(to) != column || std::get<1>(to) != row) continue;

      const auto [low, high] = std::minmax(std::get<2>(from), std::get<2>(to));
      const auto shut = [&](const Blocker& box) { return holds(box, to) && !holds(box, from); };
      if (high - low <= 0.5 && roomy(column, row, std::get<2>(to), high) &&
          roomy(std::get<0>(from), std::get<1>(from), std::get<2>(from), high) &&
          std::ranges::none_of(terrain.blockers(), shut)) {
        return to;
      }
    }
    return std::nullopt;
  }

  std::optional<Place> move(Place from, int column, int row) const {
    const auto [old_column, old_row, floor] = from;
    if (column == old_column || row == old_row) return step(from, column, row);

    const auto by = [&](std::optional<Place> between) { return between ? step(*between, column, row) : between; };
    const auto one_way = by(step(from, column, old_row));
    return one_way == by(step(from, old_column, row)) ? one_way : std::nullopt;
  }

  /// By Dijkstra's algorithm.
  std::map<Place, double> distances(Place start) const {
    std::map<Place, double> settled;
    for (std::set<std::pair<double, Place>> open{{0, start}}; !open.empty();) {
      const auto [length, place] = open.extract(open.begin()).value();
      if (!settled.emplace(place, length).second) continue;

      for (const int way : {0, 1, 2, 3, 5, 6, 7, 8}) {
        const auto next = move(place, std::get<0>(place) + way % 3 - 1, std::get<1>(place) + way / 3 - 1);
        if (next) open.emplace(length + (way % 2 == 0 ? std::numbers::sqrt2 : 1), *next);
      }
    }
    return settled;
  }

  Place any_place(Random& random) const { return places[random.below(places.size())]; }

  GridTerrain terrain;
  std::vector<Place> places;

 private:
  /// Whether a cell is open from `floor` up to the head of a body that stands at `feet`.
  bool roomy(int column, int row, double floor, double feet) const {
    for (int quarter = 0; floor + quarter / 4.0 < feet + 2; ++quarter) {
      if (solid({column + 0.5, floor + 0.125 + quarter / 4.0, row + 0.5})) return false;
    }
    return true;
  }

  /// Rough ground, a ramp along the first row, and two rough storeys, the lower of which the ramp reaches.
  static GridTerrain build(Random& random) {
    const auto quarters = [&](unsigned most) { return static_cast<float>(random.below(most + 1)) / 4; };
    GridMap map{.width = kSide, .height = kSide};
    for (std::uint32_t cell = 0; cell < kSide * kSide; ++cell) {
      const bool ramp = cell < kSide;
      map.blocked.push_back(!ramp && random.chance(0.12) ? static_cast<std::uint8_t>(1 + random.below(3)) : 0);
      map.heights.push_back(ramp ? std::min(3.0F, static_cast<float>(cell) / 2) : quarters(random.chance(0.8) ? 1 : 4));
      if (ramp || map.blocked.back() == GridMap::kWall) continue;

      for (const float level : {2.75F, 5.5F}) {
        const float top = level + quarters(random.chance(0.8) ? 1 : 3);
        if (random.chance(0.85)) map.slabs.push_back({cell, top - 0.25F - quarters(1), top, random.chance(0.95)});
      }
    }
    return GridTerrain(map);
  }

  static std::vector<Blocker> blockers(Random& random) {
    const auto whole = [&](unsigned count) { return static_cast<double>(random.below(count)); };
    std::vector<Blocker> boxes(random.below(4));
    for (Blocker& box : boxes) {
      box.size = {1 + whole(3), 1 + whole(3), 1 + whole(2)};
      box.at = {whole(kSide) + box.size.x / 2, whole(4), whole(kSide) + box.size.z / 2};
      box.stops_sight = random.chance(0.7);
      box.closed = random.chance(0.8);
    }
    return boxes;
  }
};

Vec3 point_on(Place place, Random& random) {
  const auto [column, row, floor] = place;
  return {column + random.between(0.001, 0.999), floor, row + random.between(0.001, 0.999)};
}

template <typename Check>
void on_random_ruins(int maps, Check check) {
  for (int seed = 0; seed < maps && !::testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    check(Ruin(random), random);
  }
}

TEST(RandomStoreys, PathsAreAsShortAsAnyAndEveryLegCanBeSwept) {
  int climbs = 0;
  on_random_ruins(60, [&](const Ruin& ruin, Random& random) {
    const Place start = ruin.any_place(random);
    const std::map<Place, double> distances = ruin.distances(start);
    const Vec3 from = point_on(start, random);

    for (const Place& goal : ruin.places) {
      const Vec3 to = point_on(goal, random);
      const auto chain = ruin.terrain.cell_path({std::get<0>(start), std::get<1>(start)},
                                                {std::get<0>(goal), std::get<1>(goal)}, from.y, to.y);
      const std::vector<Vec3> corners = ruin.terrain.path(from, to, 1000);
      ASSERT_EQ(chain.has_value(), distances.contains(goal));
      ASSERT_EQ(corners.empty(), !chain);
      if (!chain) continue;

      ASSERT_NEAR(chain->length, distances.at(goal), 1e-9);
      expect_walkable(ruin.terrain, from, corners, to);
      climbs += std::abs(to.y - from.y) > 2 ? 1 : 0;
    }
  });
  EXPECT_GT(climbs, 200);
}

TEST(RandomStoreys, ASweepAlongARowGoesExactlyAsFarAsStepsAllow) {
  on_random_ruins(60, [](const Ruin& ruin, Random& random) {
    for (Place place : ruin.places) {
      const Vec3 from = point_on(place, random);
      const int way = random.chance(0.5) ? 1 : -1;
      while (const auto next = ruin.step(place, std::get<0>(place) + way, std::get<1>(place))) place = *next;

      const Vec3 end = ruin.terrain.sweep(from, from + Vec3{.x = 20.0 * way}).end;
      ASSERT_NEAR(end.x, std::get<0>(place) + (way > 0 ? 1 : 0), 0.005);
      ASSERT_EQ(end.y, std::get<2>(place));
    }
  });
}

TEST(RandomStoreys, AnEndKeepsItsFloorWhenRoundedToFloats) {
  const auto rounded = [](double value) {
    const volatile auto single = static_cast<float>(value);
    return double{single};
  };
  on_random_ruins(60, [&](const Ruin& ruin, Random& random) {
    for (int trial = 0; trial < 300; ++trial) {
      const Vec3 from = point_on(ruin.any_place(random), random);
      const auto by_a_border = [&](double at) { return std::round(at + random.between(-2, 2)) - 1e-9; };
      const Vec3 to{by_a_border(from.x), random.between(0, 7), by_a_border(from.z)};

      const Sweep sweep = ruin.terrain.sweep(from, to);
      if (!sweep.barred()) {
        ASSERT_EQ(sweep.stop == Stop::none, ruin.terrain.ground(to) == sweep.end.y);
      }

      for (const Vec3 end : {sweep.end, slide(ruin.terrain, from, to)}) {
        const Vec3 reported{rounded(end.x), rounded(end.y), rounded(end.z)};
        ASSERT_EQ(ruin.terrain.ground(end), end.y);
        ASSERT_EQ(ruin.terrain.sweep(end, reported).stop, Stop::none);
      }
    }
  });
}

TEST(RandomStoreys, SightIsMutualAndAgreesWithLookingAlongTheLine) {
  int seen = 0;
  int hidden = 0;
  int unexplained = 0;
  on_random_ruins(40, [&](const Ruin& ruin, Random& random) {
    for (int trial = 0; trial < 25; ++trial) {
      const Vec3 from = point_on(ruin.any_place(random), random) + Vec3{.y = 1.1};
      const Vec3 to = point_on(ruin.any_place(random), random) + Vec3{.y = 1.1};
      const bool sight = ruin.terrain.sight(from, to);
      ASSERT_EQ(ruin.terrain.sight(to, from), sight);

      bool met = false;
      for (int part = 0; part <= 400 && !met; ++part) {
        const Vec3 point = from + (to - from) * (part / 400.0) + Vec3{.y = 0.004};
        met =
            ruin.solid(point) || std::ranges::any_of(ruin.terrain.blockers(), [&](const Blocker& box) {
              return box.stops_sight && Ruin::within(box, point) && !Ruin::within(box, from) && !Ruin::within(box, to);
            });
      }
      ASSERT_FALSE(sight && met);
      ++(sight ? seen : hidden);
      unexplained += !sight && !met ? 1 : 0;
    }
  });
  EXPECT_GT(seen, 100);
  // Points 2 cm apart can miss a corner that the line only clips.
  EXPECT_LT(unexplained, hidden / 50);
}

TEST(RandomStoreys, NoSweepIsBarredWithinTheClearanceAndOneIsJustBeyondIt) {
  on_random_ruins(60, [](const Ruin& ruin, Random& random) {
    for (const Place& place : ruin.places) {
      const Vec3 from = point_on(place, random);
      if (ruin.terrain.blocker_at(from)) continue;

      const double room = ruin.terrain.clearance(from, from, 0.9);
      bool barred_beyond = false;
      for (int degrees = 0; degrees < 360; degrees += 10) {
        const Vec3 way = rotate({.z = 1}, degrees * std::numbers::pi / 180);
        ASSERT_FALSE(ruin.terrain.sweep(from, from + way * (room * 0.99)).barred());
        barred_beyond = barred_beyond || ruin.terrain.sweep(from, from + way * (room + 0.3)).barred();
      }
      const Vec3 inside = from - Vec3{std::floor(from.x), 0, std::floor(from.z)};
      const bool beside_own_cell = room == std::min({inside.x, inside.z, 1 - inside.x, 1 - inside.z});
      ASSERT_TRUE(barred_beyond || !beside_own_cell);
    }
  });
}

}  // namespace
}  // namespace fray::testing
