// What glTF, FBX and BVH have in common: a tree of nodes, and takes that move them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <glm/gtc/quaternion.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>

namespace fray::anim_import {

inline constexpr std::size_t kMaxSourceKeys = 20'000'000;

enum class Interpolation : std::uint8_t { step, linear, cubic };

struct Curve {
  Interpolation interpolation = Interpolation::linear;
  /// Seconds, never falling. Empty if there is no curve.
  std::vector<double> times;
  /// A vector, or a quaternion with w last. A cubic key has three: its in-tangent, its value and its out-tangent.
  std::vector<glm::dvec4> values;

  void add(double time, glm::dvec3 vector);
  void add(double time, glm::dquat rotation);
  /// Whether it takes more than one value.
  bool varies() const;
};

/// Each curve that it has replaces that part of its node's rest.
struct Track {
  Curve translation;
  Curve rotation;
  Curve scale;
};

struct Node {
  enum class Role : std::uint8_t {
    plain,
    /// A bone of a skeleton.
    joint,
    /// A camera or a light.
    equipment,
    /// One step of the transform of the next node down that is not one.
    pivot,
  };

  std::string name;
  Role role = Role::plain;
  std::optional<std::size_t> parent;

  glm::dvec3 translation{0};
  glm::dquat rotation{1, 0, 0, 0};
  glm::dvec3 scale{1};
  /// Its rest, in place of those three, for as long as no track moves it.
  std::optional<glm::dmat4> matrix;
};

struct Take {
  std::string name;
  double seconds = 0;
  /// By node.
  std::map<std::size_t, Track> tracks;
};

struct Rig {
  /// Every parent is one of them, but they may form a cycle.
  std::vector<Node> nodes;
  std::vector<Take> takes;
  /// Metres for one unit.
  double unit = 1;
  /// From the file's axes to fray's.
  glm::dmat3 axes{1};
};

/// From the node's space to its parent's. `track` may be null.
glm::dmat4 local_transform(const Node& node, const Track* track, double seconds);

}  // namespace fray::anim_import
