// Maps with several floors, and blockers: named cases, then random maps against the rules written again.
#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numbers>
#include <optional>
#include <set>
#include <stdexcept>
#include <tuple>
#include <utility>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fray/combat/grid_terrain.hpp>
#include <fray/combat/handling.hpp>
#include <fray/combat/random.hpp>

namespace fray::testing {
namespace {

using Stop = Sweep::Stop;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr double kSky = std::numeric_limits<double>::infinity();
constexpr BlockerId kGate{0};

/// A yard of 40 by 20 m. Between z = 8 and 12, stairs rise from x = 4 to a deck at y = 4, which runs from x = 12 to 30
/// and is half a metre thick. The stairs hang in the air, so that the top two can be walked under.
GridMap bridge_map() {
  GridMap map{.width = 40, .height = 20, .blocked = std::vector<std::uint8_t>(800)};
  for (std::uint32_t row = 8; row < 12; ++row) {
    for (std::uint32_t column = 4; column < 30; ++column) {
      const float top = std::min(4.0F, static_cast<float>(column - 3) / 2);
      map.slabs.push_back({row * 40 + column, top - 0.5F, top});
    }
  }
  return map;
}

/// The gate crosses the whole yard at x = 20, up to the deck.
GridTerrain gated_bridge(bool stops_sight = true) {
  return {GridTerrain(bridge_map()), {{"gate", {20.5, 0, 10}, {1, 4, 20}, 0, stops_sight}}};
}

void expect_walkable(const Terrain& terrain, Vec3 from, const std::vector<Vec3>& corners, Vec3 to) {
  ASSERT_FALSE(corners.empty());
  for (const Vec3 corner : corners) {
    const Sweep leg = terrain.sweep(from, corner);
    ASSERT_EQ(leg.stop, Stop::none);
    ASSERT_EQ(leg.end, corner);
    from = corner;
  }
  EXPECT_EQ(from, to);
}

TEST(Storeys, APointBelongsToTheHighestFloorWithinAStepAboveIt) {
  const GridTerrain yard(bridge_map());
  for (const double y : {-9.0, 0.0, 3.4}) EXPECT_EQ(yard.ground({20, y, 10}), 0) << y;
  for (const double y : {3.5, 4.0, 90.0}) EXPECT_EQ(yard.ground({20, y, 10}), 4) << y;
  EXPECT_EQ(yard.ground({7.5, 0, 10}), 2) << "there is no headroom under this stair";
  EXPECT_EQ(yard.bounds().max.y, 4);
}

TEST(Storeys, AGapRunsFromTheSolidBelowToTheSolidAbove) {
  const GridTerrain yard(bridge_map());
  EXPECT_EQ(yard.gap({20, 1, 10}), (Gap{0, 3.5, true}));
  EXPECT_EQ(yard.gap({20, 3.7, 10}), std::nullopt);
  EXPECT_EQ(yard.gap({20, 3.999, 10}), (Gap{4, kSky, true}));
  EXPECT_EQ(yard.gap({7.5, 0, 10}), (Gap{0, 1.5, false}));
  EXPECT_EQ(yard.gap({20, -1, 10}), std::nullopt);
  EXPECT_EQ(yard.gap({-1, 1, 10}), std::nullopt);
}

TEST(Storeys, SteepGroundAndVoidsAreSeenOverButNotWalkedOn) {
  const GridTerrain strip({.width = 5,
                           .height = 1,
                           .blocked = {0, GridMap::kSteep, GridMap::kVoid, 0, GridMap::kWall},
                           .heights = {0, 0.5, 9, 0, 0}});
  EXPECT_EQ(strip.sweep({0.5, 0, 0.5}, {3.5, 0, 0.5}).stop, Stop::x);
  EXPECT_TRUE(strip.sight({0.5, 1, 0.5}, {3.5, 1, 0.5}));
  EXPECT_FALSE(strip.sight({0.5, 0.2, 0.5}, {3.5, 0.2, 0.5}));
  EXPECT_EQ(strip.gap({1.5, 1, 0.5}), (Gap{0.5, kSky, false}));
  EXPECT_EQ(strip.gap({2.5, -50, 0.5}), (Gap{-kSky, kSky, false}));
  EXPECT_EQ(strip.gap({4.5, 900, 0.5}), std::nullopt);
}

TEST(Storeys, ABridgeIsWalkedOnAndUnder) {
  const GridTerrain yard(bridge_map());
  EXPECT_EQ(yard.sweep({20, 0, 2}, {20, 0, 18}).stop, Stop::none);
  EXPECT_EQ(yard.sweep({1, 0, 10}, {25, 4, 10}).stop, Stop::none);
  EXPECT_EQ(yard.sweep({15, 0, 10}, {1, 0, 10}).stop, Stop::x) << "the stairs come down on one's head";

  const Vec3 along_the_edge = slide(yard, {20, 4, 10}, {24, 4, 18});
  EXPECT_EQ(along_the_edge.x, 24);
  EXPECT_EQ(along_the_edge.y, 4);
  EXPECT_NEAR(along_the_edge.z, 12, 0.01);
}

TEST(Storeys, ASweepThatEndsUnderItsGoalHasNotArrived) {
  const Sweep sweep = GridTerrain(bridge_map()).sweep({20, 0, 2}, {20, 4, 10});
  EXPECT_EQ(sweep.stop, Stop::floor);
  EXPECT_FALSE(sweep.barred());
  EXPECT_EQ(sweep.end, (Vec3{20, 0, 10}));
}

TEST(Storeys, TheWayFromUnderABridgeToItsDeckGoesRoundByTheStairs) {
  const GridTerrain yard(bridge_map());
  const Vec3 under{25, 0, 10};
  const Vec3 over{25, 4, 10};
  for (const double radius : {0.0, 1.0}) {
    SCOPED_TRACE(radius);
    const Footprint body(yard, radius);
    const std::vector<Vec3> up = body.path(under, over, 100);
    expect_walkable(body, under, up, over);
    EXPECT_TRUE(std::ranges::any_of(up, [](Vec3 corner) { return corner.x < 5; }));
    expect_walkable(body, over, body.path(over, under, 100), under);
    EXPECT_TRUE(body.path(under, over, 30).empty());
  }
  EXPECT_TRUE(yard.route(under, over, 100, 10).cut_short);
  EXPECT_TRUE(Footprint(yard, 2.1).path(under, over, 100).empty());
}

TEST(Storeys, ADecksEdgeHemsInOnlyThoseOnIt) {
  const GridTerrain yard(bridge_map());
  EXPECT_EQ(yard.clearance({18, 4, 11}, {22, 4, 11}, 5), 1);
  EXPECT_EQ(yard.clearance({18, 0, 11}, {22, 0, 11}, 5), 5);

  const Footprint wagon(yard, 1);
  EXPECT_EQ(wagon.sweep({20, 0, 10}, {20, 0, 16}).stop, Stop::none);
  const Vec3 end = wagon.sweep({1.5, 0, 10}, {35, 0, 10}).end;
  EXPECT_NEAR(end.x, 29, 0.01);
  EXPECT_EQ(end.y, 4);
}

TEST(Storeys, SightPassesUnderAndOverADeckButNotThroughIt) {
  const GridTerrain yard(bridge_map());
  EXPECT_TRUE(yard.sight({20, 1, 2}, {20, 1, 18}));
  EXPECT_TRUE(yard.sight({20, 5, 11.5}, {20, 1, 18}));
  EXPECT_FALSE(yard.sight({20, 5, 10}, {22, 1, 10}));
  EXPECT_FALSE(yard.sight({20, 5, 10}, {20, 1, 10}));
}

TEST(Storeys, ADeckWithNoThicknessHasNoCracksAtTheBordersOfCells) {
  const GridTerrain sheet({.width = 2, .height = 1, .blocked = {0, 0}, .slabs = {{0, 3, 3}, {1, 3, 3}}});
  for (int millimetres = -10; millimetres <= 10; ++millimetres) {
    const double y = 3 + millimetres / 1000.0;
    EXPECT_FALSE(sheet.sight({0.5, y + 1, 0.5}, {1.5, y - 1, 0.5})) << y;
  }
}

TEST(Storeys, SlabsThatMakeNoSenseAreRefused) {
  const std::vector<std::vector<Slab>> faults{{{2, 3, 4}},
                                              {{1, 3, 4}},
                                              {{0, 4, 3}},
                                              {{0, -1, 3}},
                                              {{0, 3, NAN}},
                                              {{0, 3, 5}, {0, 4, 6}},
                                              std::vector<Slab>(65, {0, 3, 3})};
  for (const auto& slabs : faults) {
    EXPECT_THROW(GridTerrain({.width = 2, .height = 1, .blocked = {0, 1}, .slabs = slabs}), std::invalid_argument);
  }
  EXPECT_THROW(GridTerrain({.width = 1, .height = 1, .max_step = 2, .blocked = {0}, .slabs = {{0, 3, 4}}}),
               std::invalid_argument);
}

TEST(BlockedGround, AClosedGateBarsThoseBelowButNotThoseOnTheDeck) {
  GridTerrain yard = gated_bridge();
  EXPECT_NEAR(yard.sweep({15, 0, 3}, {25, 0, 3}).end.x, 20, 0.01);
  EXPECT_EQ(yard.clearance({19, 0, 10}, {19, 0, 10}, 2), 1);
  EXPECT_TRUE(yard.path({15, 0, 3}, {25, 0, 3}, 500).empty());
  EXPECT_EQ(yard.gap({20.5, 1, 3}), std::nullopt);
  EXPECT_EQ(yard.gap({20.5, 5, 3}), (Gap{4, kSky, false}));
  EXPECT_EQ(yard.blocker_at({20.5, 0, 10}), kGate);
  EXPECT_EQ(yard.ground({20.5, 0, 10}), 0);

  EXPECT_EQ(yard.sweep({15, 4, 10}, {25, 4, 10}).stop, Stop::none);
  EXPECT_EQ(yard.gap({20.5, 5, 10}), (Gap{4, kSky, true}));
  EXPECT_EQ(yard.blocker_at({20.5, 4, 10}), std::nullopt);

  yard.set_closed(kGate, false);
  EXPECT_EQ(yard.path({15, 0, 3}, {25, 0, 3}, 500).size(), 1);
  EXPECT_EQ(yard.gap({20.5, 1, 3}), (Gap{0, kSky, true}));
  EXPECT_EQ(yard.blocker_at({20.5, 0, 10}), std::nullopt);
}

TEST(BlockedGround, OneWhoIsCaughtInAGateWalksOutButNotBackIn) {
  const GridTerrain yard = gated_bridge();
  for (const double radius : {0.0, 1.0}) {
    const Footprint body(yard, radius);
    EXPECT_EQ(body.sweep({20.5, 0, 3}, {25, 0, 3}).stop, Stop::none);
    expect_walkable(body, {20.5, 0, 3}, body.path({20.5, 0, 3}, {25, 4, 10}, 100), {25, 4, 10});
    EXPECT_EQ(body.sweep({25, 0, 3}, {20.5, 0, 3}).stop, Stop::x);
  }
  EXPECT_EQ(yard.route({25, 0, 3}, {20.5, 0, 3}, 100, 1000).cells, 0);
}

TEST(BlockedGround, AGateHidesWhatIsBehindItButNotWhatIsInIt) {
  const GridTerrain yard = gated_bridge();
  EXPECT_FALSE(yard.sight({15, 1, 3}, {25, 1, 3}));
  EXPECT_TRUE(yard.sight({15, 5, 3}, {25, 5, 3}));
  EXPECT_TRUE(yard.sight({15, 1, 1}, {20.5, 1, 6}));
  EXPECT_TRUE(yard.sight({20.5, 1, 6}, {22, 1, 1}));
  EXPECT_TRUE(gated_bridge(false).sight({15, 1, 3}, {25, 1, 3}));
}

TEST(BlockedGround, AThinTurnedBlockerLetsNobodyThrough) {
  const GridTerrain field({.width = 20, .height = 20, .blocked = std::vector<std::uint8_t>(400)});
  for (int degrees = 0; degrees < 180; degrees += 5) {
    const double yaw = degrees * std::numbers::pi / 180;
    const Vec3 middle{10, 0, 10};
    const GridTerrain fenced(field, {{"fence", middle, {40, 3, 0.01}, yaw}});
    const Vec3 ahead = rotate({.z = 3}, yaw);
    EXPECT_TRUE(fenced.path(middle - ahead, middle + ahead, 100).empty()) << degrees;
    EXPECT_EQ(fenced.sweep(middle + ahead, middle + ahead + rotate({.x = 5}, yaw)).stop, Stop::none) << degrees;
  }
}

TEST(BlockedGround, InstancesShareTheirMapAndSwitchAlone) {
  const GridTerrain yard = gated_bridge();
  const auto instance = yard.instance();
  instance->set_closed(kGate, false);
  EXPECT_FALSE(instance->closed(kGate));
  EXPECT_TRUE(yard.closed(kGate));
  EXPECT_EQ(&dynamic_cast<const GridTerrain&>(*instance).map(), &yard.map());
  EXPECT_THROW(instance->set_closed(BlockerId{1}, true), std::out_of_range);

  const GridTerrain bare(yard, {});
  EXPECT_EQ(&bare.map(), &yard.map());
  EXPECT_EQ(bare.instance(), nullptr);
}

TEST(BlockedGround, ABlockerThatMakesNoSenseIsRefusedByName) {
  const GridTerrain yard(bridge_map());
  const Blocker sound{"odd", {5, 0, 5}, {1, 1, 1}};
  const std::vector<std::vector<Blocker>> faults{{{"odd", {5, 0, 5}, {1, 0, 1}}},
                                                 {{"odd", {-5, 0, 5}, {1, 1, 1}}},
                                                 {{"odd", {kSky, 0, 5}, {1, 1, 1}}},
                                                 std::vector(17, sound),
                                                 std::vector(GridTerrain::kMostBlockers + 1, sound)};
  for (const auto& blockers : faults) {
    EXPECT_THAT([&] { return GridTerrain(yard, blockers); }, ThrowsMessage<std::invalid_argument>(HasSubstr("`odd`")));
  }
}

// ---- Random maps ----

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
