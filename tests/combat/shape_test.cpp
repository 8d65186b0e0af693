#include <algorithm>
#include <cmath>
#include <vector>

#include <gtest/gtest.h>

#include <fray/combat/random.hpp>
#include <fray/combat/shape.hpp>

#include "numbers.hpp"

namespace fray::testing {
namespace {

using Kind = Shape::Kind;
using Outline = std::vector<Vec3>;

Vec3 heading(double yaw) {
  return {.x = std::sin(yaw), .z = std::cos(yaw)};
}

Outline arc(Pose at, double radius, double angle) {
  constexpr int kPieces = 180;
  Outline points;
  for (int piece = 0; piece <= kPieces; ++piece) {
    points.push_back(at.position + heading(at.yaw - angle / 2 + angle * piece / kPieces) * radius);
  }
  return points;
}

/// The polygons that bound a level slice through the shape, `rise` above or below its place.
std::vector<Outline> slice(const Shape& shape, Pose at, double rise) {
  if (shape.kind == Kind::sphere) {
    if (rise > shape.radius) return {};
    return {arc(at, std::sqrt(shape.radius * shape.radius - rise * rise), 2 * kPi)};
  }
  if (rise > shape.height) return {};
  if (shape.kind == Kind::ring) return {arc(at, shape.radius, 2 * kPi), arc(at, shape.inner_radius, 2 * kPi)};
  if (shape.kind == Kind::sector) {
    Outline fan = arc(at, shape.radius, shape.angle);
    fan.push_back(at.position);
    return {fan};
  }
  const Vec3 ahead = heading(at.yaw) * shape.length;
  const Vec3 aside = heading(at.yaw + kPi / 2) * (shape.width / 2);
  return {{at.position + aside, at.position + aside + ahead, at.position - aside + ahead, at.position - aside}};
}

double distance_to_edge(Vec3 point, Vec3 a, Vec3 b) {
  const Vec3 edge = b - a;
  const double along = (point.x - a.x) * edge.x + (point.z - a.z) * edge.z;
  const double squared = std::max(edge.x * edge.x + edge.z * edge.z, 1e-30);
  return flat_distance(point, a + edge * std::clamp(along / squared, 0.0, 1.0));
}

/// Negative inside, which a ray that crosses an odd number of edges shows.
double signed_distance(Vec3 point, const std::vector<Outline>& outlines) {
  double nearest = kInfinity;
  bool inside = false;
  for (const Outline& outline : outlines) {
    for (Vec3 a = outline.back(); const Vec3 b : outline) {
      nearest = std::min(nearest, distance_to_edge(point, a, b));
      const bool straddles = (a.z > point.z) != (b.z > point.z);
      if (straddles && a.x + (point.z - a.z) / (b.z - a.z) * (b.x - a.x) > point.x) inside = !inside;
      a = b;
    }
  }
  return inside ? -nearest : nearest;
}

/// No shape widens away from its own level, so the target's slice nearest to that level decides.
double brute_force_gap(const Shape& shape, Pose at, Cylinder target) {
  constexpr int kSlices = 200;
  double rise = kInfinity;
  for (int level = 0; level <= kSlices; ++level) {
    rise = std::min(rise, std::abs(target.base.y + target.height * level / kSlices - at.position.y));
  }
  return signed_distance(target.base, slice(shape, at, rise)) - target.radius;
}

Shape random_shape(Random& random, Kind kind) {
  const double radius = random.between(0.5, 8);
  return {.kind = kind,
          .radius = radius,
          .inner_radius = random.between(0, radius),
          .angle = random.between(0.05, 2 * kPi),
          .length = random.between(0.5, 10),
          .width = random.between(0.2, 10),
          .height = random.between(0.2, 4)};
}

void compare_with_brute_force(Kind kind) {
  Random random(11);
  int hits = 0;
  int misses = 0;
  for (int trial = 0; trial < 10'000; ++trial) {
    const Shape shape = random_shape(random, kind);
    const Pose at{{random.between(-2000, 2000), random.between(-50, 50), random.between(-2000, 2000)},
                  random.between(-10, 10)};
    const Cylinder target{at.position + Vec3{random.between(-8, 8), random.between(-6, 4), random.between(-8, 8)},
                          random.chance(0.2) ? 0 : random.between(0, 3), random.chance(0.2) ? 0 : random.between(0, 4)};

    // Polygons only come close to a curve.
    const double gap = brute_force_gap(shape, at, target);
    if (std::abs(gap) < 0.002) continue;

    ASSERT_EQ(touches(shape, at, target), gap < 0) << "trial " << trial << ", gap " << gap;
    ++(gap < 0 ? hits : misses);
  }
  EXPECT_GT(hits, 500);
  EXPECT_GT(misses, 500);
}

TEST(Shape, SphereHitsWhatBruteForceHits) {
  compare_with_brute_force(Kind::sphere);
}

TEST(Shape, RectangleHitsWhatBruteForceHits) {
  compare_with_brute_force(Kind::rectangle);
}

TEST(Shape, SectorHitsWhatBruteForceHits) {
  compare_with_brute_force(Kind::sector);
}

TEST(Shape, RingHitsWhatBruteForceHits) {
  compare_with_brute_force(Kind::ring);
}

TEST(Shape, ReachIsTheDistanceToTheFarthestPointOfTheShape) {
  Random random(12);
  for (const Kind kind : {Kind::sphere, Kind::rectangle, Kind::sector, Kind::ring}) {
    for (int trial = 0; trial < 50; ++trial) {
      const Shape shape = random_shape(random, kind);
      double farthest = 0;
      for (const Outline& outline : slice(shape, {}, 0)) {
        for (const Vec3 point : outline) farthest = std::max(farthest, flat_distance({}, point));
      }
      EXPECT_NEAR(reach(shape), farthest, 1e-9);
    }
  }
}

TEST(Shape, ThrustAtAQuarterTurnRunsAlongX) {
  const Shape thrust{.kind = Kind::rectangle, .length = 5, .width = 1};
  const Pose at{.yaw = kPi / 2};

  EXPECT_TRUE(touches(thrust, at, {.base = {.x = 4}}));
  EXPECT_FALSE(touches(thrust, at, {.base = {.x = -4}}));
  EXPECT_FALSE(touches(thrust, at, {.base = {.z = 4}}));
}

TEST(Shape, TargetThatJustTouchesTheEdgeIsHit) {
  const Shape blast{.kind = Kind::sphere, .radius = 5};

  EXPECT_TRUE(touches(blast, {}, {.base = {.x = 3.5, .y = 4}, .radius = 0.5, .height = 2}));
  EXPECT_FALSE(touches(blast, {}, {.base = {.x = 3.501, .y = 4}, .radius = 0.5, .height = 2}));
}

TEST(Shape, HoleOfARingSheltersOnlyWhatFitsInIt) {
  const Shape ring{.kind = Kind::ring, .radius = 6, .inner_radius = 2};

  EXPECT_FALSE(touches(ring, {}, {.radius = 1.9}));
  EXPECT_TRUE(touches(ring, {}, {.radius = 2}));
}

TEST(Shape, CleaveHitsATargetOnTheCastersOwnSpotWhicheverWayItFaces) {
  const Shape cleave{.kind = Kind::sector, .radius = 3, .angle = 0.5};
  for (int yaw = -7; yaw <= 7; ++yaw) EXPECT_TRUE(touches(cleave, {.yaw = yaw * 1.0}, {})) << yaw;
}

TEST(Shape, TargetAtNoFinitePlaceIsNeverHit) {
  for (const Kind kind : {Kind::sphere, Kind::rectangle, Kind::sector, Kind::ring}) {
    const Shape shape{.kind = kind, .radius = 5, .angle = 2 * kPi, .length = 5, .width = 5};
    for (const double bad : {std::nan(""), kInfinity, -kInfinity}) {
      for (const Vec3 base : {Vec3{.x = bad}, Vec3{.y = bad}, Vec3{.z = bad}}) {
        EXPECT_FALSE(touches(shape, {}, {.base = base, .radius = 1, .height = 2}));
      }
    }
  }
}

}  // namespace
}  // namespace fray::testing
