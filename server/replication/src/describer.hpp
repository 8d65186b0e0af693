// Writes the scene's state and events as wire messages. No message that it writes for others names a hidden entity.
#pragma once

#include <fray/proto/wire.pb.h>
#include <fray/scene/scene.hpp>

#include "pose_packer.hpp"

namespace fray {

class Describer {
 public:
  /// The parts of a Change that only the entity's own client is told of.
  static constexpr unsigned kOwnParts =
      Change::kControl | Change::kPools | Change::kAttributes | Change::kCooldowns | Change::kBuild;

  explicit Describer(const Scene& scene) : scene_(scene), world_(scene.world()), packer_(*scene.definition().terrain) {}

  /// The pose that movement records carry. For an entity on a curve, which clients compute, it is the curve's end.
  proto::PackedPose pose(EntityId entity) const;

  /// Whether observers are told of any of it in an Update.
  bool is_public(Change change) const;
  /// `reader` may be named although it is hidden, in an Update that only it is sent.
  void state(Change change, wire::Update& out, EntityId reader = {}) const;
  /// For one who knows nothing of the entity.
  void whole_state(EntityId entity, wire::Update& out) const;
  void property(EntityId entity, PropertyId id, wire::Update& out) const;
  /// Whether its Side leaves out its master or its owner, who is hidden.
  bool veiled(EntityId entity) const;

  /// `previous` is the target of the strike before, which is where a jump comes from.
  void strike(const Strike& strike, EntityId previous, wire::Strike& out) const;
  /// Whether a hit of the same skill, source and target would tell all of it.
  bool plain(const Strike& strike) const;
  void hit(const Hit& hit, wire::Hit& out) const;
  void interruption(const Interruption& interruption, wire::Interruption& out) const;
  void diplomacy(wire::Diplomacy& out) const;

  /// Whether the entity was moved by its driver or its fear, which its own client cannot know.
  bool driven(Change change) const;
  void own_state(Change change, wire::Own& out) const;
  static void verdict(const Verdict& verdict, wire::Verdict& out);

 private:
  void motion(const Motion& motion, wire::Motion& out) const;
  void action(const Action& action, wire::Action& out) const;
  void effects(EntityId bearer, wire::Effects& out) const;
  void side(EntityId entity, EntityId reader, wire::Side& out) const;
  void parts(EntityId vehicle, wire::Parts& out) const;
  void build(EntityId entity, wire::Build& out) const;

  const Archetype& archetype(EntityId entity) const { return scene_.rules().archetypes[world_.archetype(entity)]; }
  bool hidden(EntityId entity) const { return world_.exists(entity) && world_.hidden(entity); }
  /// The id, or nobody's if the entity is hidden.
  std::uint64_t mention(EntityId entity) const { return hidden(entity) ? 0 : entity.value; }

  const Scene& scene_;
  const World& world_;
  PosePacker packer_;
};

}  // namespace fray
