// The ids, times and points that every rule speaks in.
//
// Units are metres, milliseconds and radians. Axes are glTF's: right-handed with y up. Yaw is 0 along +z and grows
// toward +x.
#pragma once

#include <chrono>
#include <cmath>
#include <cstdint>

namespace fray {

using Millis = std::chrono::milliseconds;

/// A moment on a scene's clock, which the scene's caller advances.
struct SceneClock;
using Time = std::chrono::time_point<SceneClock, Millis>;

/// Names one entity for as long as it exists, and never another. The default names nobody.
/// The value is below 2^53, and is the same number in Lua and on the wire.
struct EntityId {
  static constexpr int kIndexBits = 21;

  std::uint64_t value = 0;

  /// A small number that no other entity has at the same time.
  constexpr std::uint32_t index() const { return value & ((1U << kIndexBits) - 1); }
  constexpr explicit operator bool() const { return value != 0; }
  friend constexpr auto operator<=>(EntityId, EntityId) = default;
};

// Positions of rows in the loaded content. They last through a live reload, but only a key lasts a restart.
enum class ArchetypeId : std::uint32_t {};
enum class AttributeId : std::uint32_t {};
enum class ClipId : std::uint32_t {};
enum class DiminishingId : std::uint32_t {};
enum class EffectId : std::uint32_t {};
enum class GearId : std::uint32_t {};
enum class MessageId : std::uint32_t {};
enum class PropertyId : std::uint32_t {};
enum class RegionId : std::uint32_t {};
enum class ResourceId : std::uint32_t {};
enum class SchoolId : std::uint32_t {};
enum class ScriptId : std::uint32_t {};
enum class SkillId : std::uint32_t {};
enum class TalentId : std::uint32_t {};

/// Health, damage and healing saturate here, the last whole number that a double holds along with all below it.
inline constexpr std::int64_t kMaxAmount = std::int64_t{1} << 53;

/// The end of what has no end.
inline constexpr Time kNever{Millis{kMaxAmount}};

struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;

  friend constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend constexpr Vec3 operator*(Vec3 a, double k) { return {a.x * k, a.y * k, a.z * k}; }
  friend constexpr bool operator==(Vec3, Vec3) = default;
};

struct Pose {
  Vec3 position;
  double yaw = 0;

  friend constexpr bool operator==(Pose, Pose) = default;
};

/// A disc of ground.
struct Area {
  Vec3 centre;
  double radius = 0;
};

struct Bounds {
  Vec3 min;
  Vec3 max;
};

/// Distance over the ground: height plays no part in speed or range.
inline double flat_distance(Vec3 a, Vec3 b) {
  const Vec3 step = b - a;
  return std::sqrt(step.x * step.x + step.z * step.z);
}

inline double yaw_toward(Vec3 from, Vec3 to) {
  return std::atan2(to.x - from.x, to.z - from.z);
}

/// Turns an offset in a model's own axes (+z ahead, +x to its left) into the scene's.
inline Vec3 rotate(Vec3 offset, double yaw) {
  const double sin = std::sin(yaw);
  const double cos = std::cos(yaw);
  return {offset.x * cos + offset.z * sin, offset.y, offset.z * cos - offset.x * sin};
}

}  // namespace fray
