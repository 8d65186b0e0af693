#include "skeletal/root_motion.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/core.h>

#include "file.hpp"
#include "skeletal/thin.hpp"
#include "skeletal/tree.hpp"

namespace fray::anim_import {
namespace {

constexpr double kFarthest = 4096;
/// The length of a file's clips, each counted once for every moving node from its root up.
constexpr std::chrono::hours kMaxFollowed{4};

/// Where a node is in the world during one take, with whatever stands still multiplied out beforehand.
class Chain {
 public:
  Chain(const Rig& rig, const Take& take, const std::vector<std::size_t>& lineage, const glm::dmat4& world)
      : tail_(world) {
    for (const std::size_t node : lineage) {
      const auto found = take.tracks.find(node);
      const Track* track = found == take.tracks.end() ? nullptr : &found->second;
      if (track != nullptr && (track->translation.varies() || track->rotation.varies() || track->scale.varies())) {
        links_.push_back({tail_, &rig.nodes[node], track});
        tail_ = glm::dmat4{1};
      } else {
        tail_ *= local_transform(rig.nodes[node], track, 0);
      }
    }
  }

  std::int64_t moving() const { return std::ssize(links_); }

  glm::dmat4 at(double seconds) const {
    glm::dmat4 transform{1};
    for (const Link& link : links_) transform *= link.before * local_transform(*link.node, link.track, seconds);
    return transform * tail_;
  }

 private:
  struct Link {
    glm::dmat4 before;
    const Node* node;
    const Track* track;
  };

  std::vector<Link> links_;
  glm::dmat4 tail_;
};

/// None where it is scaled to nothing.
std::optional<glm::dquat> attitude(const glm::dmat4& transform) {
  const glm::dmat3 basis{transform};
  const double volume = glm::determinant(basis);
  if (!std::isnormal(volume)) return std::nullopt;

  const glm::dmat3 unit{glm::normalize(basis[0]), glm::normalize(basis[1]), glm::normalize(basis[2])};
  return glm::normalize(glm::quat_cast(volume < 0 ? -unit : unit));
}

/// The part of a rotation that is about the vertical, within half a turn.
double twist(glm::dquat rotation) {
  return std::remainder(2 * std::atan2(rotation.y, rotation.w), 2 * std::numbers::pi);
}

/// Turns attitudes into a yaw that starts at 0 and counts whole turns.
///
/// A body that is upside down has no twist to speak of, and a flip would read as a spin. So there each step's own turn
/// is added up, and what that sum is off by once the body is upright again is spread over the flip.
void add_yaw(std::vector<RootKey>& samples, const std::vector<glm::dquat>& attitudes) {
  // Of a tilt of 120 degrees.
  constexpr double kCosineOfHalf = 0.5;

  const glm::dquat undo_start = glm::conjugate(attitudes.front());
  std::size_t upright = 0;
  for (std::size_t now = 1; now < samples.size(); ++now) {
    samples[now].yaw = samples[now - 1].yaw + twist(attitudes[now] * glm::conjugate(attitudes[now - 1]));

    const glm::dquat turned = attitudes[now] * undo_start;
    if (std::hypot(turned.w, turned.y) < kCosineOfHalf) continue;

    const double off = std::remainder(twist(turned) - samples[now].yaw, 2 * std::numbers::pi);
    for (std::size_t each = upright + 1; each <= now; ++each) {
      samples[each].yaw += off * static_cast<double>(each - upright) / static_cast<double>(now - upright);
    }
    upright = now;
  }
}

std::vector<RootKey> sample(const Chain& chain, const Take& take, Millis duration) {
  const glm::dvec3 start{chain.at(0)[3]};
  std::vector<RootKey> samples;
  std::vector<glm::dquat> attitudes;
  for (Millis at{}; at <= duration; ++at) {
    // The length was rounded, but the end must be exact.
    const glm::dmat4 transform = chain.at(at == duration ? take.seconds : static_cast<double>(at.count()) / 1000);
    const glm::dvec3 offset = glm::dvec3{transform[3]} - start;
    if (std::isnan(glm::length(offset))) {
      throw Fault(
          fmt::format("in the clip {}, the root's place at {} ms is not a number", quote(take.name), at.count()));
    }
    if (glm::length(offset) > kFarthest) {
      throw Fault(fmt::format("in the clip {}, the root goes past the limit of {} m: check the unit", quote(take.name),
                              kFarthest));
    }
    samples.push_back({.at = at, .offset = {offset.x, offset.y, offset.z}});

    // While it has no attitude it keeps the last that it had, or takes the first that it will have.
    const auto facing = attitude(transform);
    if (facing || !attitudes.empty()) attitudes.resize(samples.size(), facing ? *facing : glm::dquat{attitudes.back()});
  }

  if (!attitudes.empty()) add_yaw(samples, attitudes);
  return samples;
}

glm::dmat4 world_transform(const Rig& rig, const ReadOptions& options) {
  glm::dmat3 axes = rig.axes;
  // With z up, a model faces -y, as in Blender and 3ds Max.
  if (options.up) axes = *options.up == Up::y ? glm::dmat3{1} : glm::dmat3{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}};
  return glm::dmat4{axes * options.unit.value_or(rig.unit)};
}

}  // namespace

std::vector<SourceClip> root_motion(const Rig& rig, const ReadOptions& options) {
  const Tree tree{rig.nodes};
  const auto usual = options.root.empty() ? tree.find_root(rig.takes) : tree.named(options.root);

  std::vector<SourceClip> clips;
  Millis followed{};
  for (const Take& take : rig.takes) {
    const Millis duration = clip_length(take.seconds, take.name);
    clips.push_back({.name = take.name, .clip = {.duration = duration}});

    const bool another_body = options.root.empty() && usual && !tree.concerns(take, *usual);
    const auto root = another_body ? tree.find_root({&take, 1}) : usual;
    if (!root) continue;

    clips.back().root = rig.nodes[*root].name;
    const Chain chain{rig, take, tree.lineage(*root), world_transform(rig, options)};
    followed += duration * chain.moving();
    if (followed > kMaxFollowed) {
      throw Fault(fmt::format("holds more root motion than the limit of {} hours: split it", kMaxFollowed.count()));
    }
    if (chain.moving() > 0 && duration > Millis{}) clips.back().clip.root = thin(sample(chain, take, duration));
  }
  return clips;
}

}  // namespace fray::anim_import
