#include "skeletal/rig.hpp"

#include <algorithm>

namespace fray::anim_import {
namespace {

/// Files keep times as floats, in which a key at 0.1 s is just after the 100th millisecond.
constexpr double kFloatSlack = 1 + 1e-7;

glm::dquat as_rotation(glm::dvec4 value) {
  return glm::normalize(glm::dquat{value.w, value.x, value.y, value.z});
}

glm::dvec4 as_value(glm::dquat rotation) {
  return {rotation.x, rotation.y, rotation.z, rotation.w};
}

glm::dvec4 key_value(const Curve& curve, std::size_t key) {
  return curve.values[curve.interpolation == Interpolation::cubic ? 3 * key + 1 : key];
}

/// Hermite's cubic, whose tangents are rates a second.
glm::dvec4 on_spline(const Curve& curve, std::size_t key, double part, double span) {
  const double rest = 1 - part;
  const double eased = part * part * (3 - 2 * part);
  const glm::dvec4 leaving = curve.values[3 * key + 2];
  const glm::dvec4 arriving = curve.values[3 * key + 3];
  return glm::mix(key_value(curve, key), key_value(curve, key + 1), eased) +
         span * part * rest * (rest * leaving - part * arriving);
}

glm::dvec4 value_at(const Curve& curve, double seconds, bool spherical) {
  const auto after = std::ranges::upper_bound(curve.times, seconds * kFloatSlack);
  if (after == curve.times.begin()) return key_value(curve, 0);

  const auto key = static_cast<std::size_t>(after - curve.times.begin() - 1);
  if (after == curve.times.end() || curve.interpolation == Interpolation::step) return key_value(curve, key);

  const double span = *after - curve.times[key];
  const double part = std::max(0.0, seconds - curve.times[key]) / span;
  if (curve.interpolation == Interpolation::cubic) return on_spline(curve, key, part, span);
  if (!spherical) return glm::mix(curve.values[key], curve.values[key + 1], part);
  return as_value(glm::slerp(as_rotation(curve.values[key]), as_rotation(curve.values[key + 1]), part));
}

}  // namespace

void Curve::add(double time, glm::dvec3 vector) {
  times.push_back(time);
  values.emplace_back(vector, 0);
}

void Curve::add(double time, glm::dquat rotation) {
  times.push_back(time);
  values.push_back(as_value(rotation));
}

bool Curve::varies() const {
  // An exporter that bakes every node leaves rounding noise on those that stand still.
  constexpr double kNoise = 1e-4;
  for (std::size_t index = 0; times.size() > 1 && index < values.size(); ++index) {
    const bool tangent = interpolation == Interpolation::cubic && index % 3 != 1;
    if (glm::distance(values[index], tangent ? glm::dvec4{0} : key_value(*this, 0)) > kNoise) return true;
  }
  return false;
}

glm::dmat4 local_transform(const Node& node, const Track* track, double seconds) {
  if (track == nullptr && node.matrix) return *node.matrix;

  glm::dvec3 translation = node.translation;
  glm::dquat rotation = node.rotation;
  glm::dvec3 scale = node.scale;
  if (track != nullptr) {
    if (!track->translation.times.empty()) translation = value_at(track->translation, seconds, false);
    if (!track->rotation.times.empty()) rotation = as_rotation(value_at(track->rotation, seconds, true));
    if (!track->scale.times.empty()) scale = value_at(track->scale, seconds, false);
  }

  glm::dmat4 transform = glm::mat4_cast(rotation);
  for (int axis = 0; axis < 3; ++axis) transform[axis] *= scale[axis];
  transform[3] = glm::dvec4{translation, 1};
  return transform;
}

}  // namespace fray::anim_import
