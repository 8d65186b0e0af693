// Writes the scene's state and events as wire messages. No message that it writes for others names a hidden entity.
#pragma once

#include <fray/proto/wire.pb.h>
#include <fray/scene/scene.hpp>

#include "pose_packer.hpp"

namespace fray {

class Describer {
 public:
  /// The parts of a Change that every observer is told of in an Update, and those that only its own client is.
  static constexpr unsigned kPublicParts =
      Change::kMotion | Change::kAction | Change::kHealth | Change::kMaxHealth | Change::kEffects;
  static constexpr unsigned kOwnParts = Change::kControl | Change::kPools | Change::kAttributes;

  explicit Describer(const Scene& scene)
      : world_(scene.world()), rules_(scene.rules()), packer_(*scene.definition().terrain) {}

  /// The pose that movement records carry. For an entity on a curve, which clients compute, it is the curve's end.
  proto::PackedPose pose(EntityId entity) const;

  void state(Change change, wire::Update& out) const;
  void strike(const Strike& strike, wire::Strike& out) const;
  void hit(const Hit& hit, wire::Hit& out) const;

  /// Whether the entity is a vehicle that was moved by its driver, which its own client cannot know.
  bool driven(Change change) const;
  void own_state(Change change, wire::Own& out) const;
  void cooldowns(EntityId entity, wire::Cooldowns& out) const;
  static void verdict(const Verdict& verdict, wire::Verdict& out);

 private:
  void motion(const Motion& motion, wire::Motion& out) const;
  void action(const Action& action, wire::Action& out) const;
  /// The id, or nobody's if the entity is hidden.
  std::uint64_t mention(EntityId entity) const;

  const World& world_;
  const Rules& rules_;
  PosePacker packer_;
};

}  // namespace fray
