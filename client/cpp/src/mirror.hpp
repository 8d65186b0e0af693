// The visible world, as the shard's frames describe it.
#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include <fray/client/assets.hpp>
#include <fray/client/entity.hpp>
#include <fray/proto/wire.pb.h>

namespace fray::client {

class Mirror {
 public:
  /// Throws BadFrame, as apply() does.
  Mirror(const SceneInfo& scene, Vec3 origin, const wire::Enter& self);

  void prefetch() const;
  void apply(const wire::ServerFrame& frame, Events& events, Traffic& traffic);
  /// Everyone else leaves.
  void clear(Events& events);

  const Entity& self() const { return entities_.front(); }
  std::span<const Entity> visible() const { return std::span{entities_}.subspan(1); }
  const Entity* find(EntityId entity) const;
  const Diplomacy& diplomacy() const { return diplomacy_; }

  /// For an entity that rides nothing.
  Pose pose(const Entity& entity, Time time) const;
  /// Throws BadFrame if the bytes are no packed pose.
  Pose read_pose(std::string_view bytes) const;

 private:
  const Rules& rules() const { return scene_.catalog->rules; }
  void enter(const wire::Enter& enter);
  EntityId leave(std::uint32_t alias);
  std::uint32_t position_of(std::uint64_t alias) const;

  void read_state(const wire::Update& update, Entity& entity) const;
  void read_events(const wire::Update& update, Time time, Events& events) const;
  void read_side(const wire::Side& in, Entity& entity) const;
  void read_parts(const wire::Parts& in, Entity& entity) const;
  Strike read(const wire::Strike& in, EntityId witness, Time time) const;
  Hit read(const wire::Hit& in, EntityId target, Time time) const;
  Motion read(const wire::Motion& in) const;
  Action read(const wire::Action& in) const;
  Pose unpack(const proto::PackedPose& packed) const;

  const SceneInfo& scene_;
  Vec3 origin_;
  Diplomacy diplomacy_;

  /// The client's own is first, so a position of 0 in `by_alias_` means that the alias is free.
  std::vector<Entity> entities_;
  std::vector<std::uint32_t> aliases_;
  std::vector<std::uint32_t> by_alias_;
  std::unordered_map<std::uint64_t, std::uint32_t> by_id_;
};

}  // namespace fray::client
