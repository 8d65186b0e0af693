// The test that every number in a command passes before any rule reads it. Each is written so that NaN fails.
#pragma once

#include <cmath>

#include <fray/combat/commands.hpp>
#include <fray/combat/terrain.hpp>

namespace fray {

/// Within 10 km of the terrain.
inline bool sane(Vec3 point, const Terrain& terrain) {
  const auto within = [](double value, double min, double max) { return value >= min - 1e4 && value <= max + 1e4; };
  const auto [min, max] = terrain.bounds();
  return within(point.x, min.x, max.x) && within(point.y, min.y, max.y) && within(point.z, min.z, max.z);
}

inline bool sane_velocity(Vec3 velocity) {
  return std::abs(velocity.x) <= 1e9 && std::abs(velocity.y) <= 1e9 && std::abs(velocity.z) <= 1e9;
}

inline bool sane_yaw(double yaw) {
  return std::abs(yaw) <= 1e6;
}

inline bool sane(std::optional<Time> stamp) {
  return !stamp || (*stamp >= Time{} && *stamp <= Time{Millis{kMaxAmount}});
}

}  // namespace fray
