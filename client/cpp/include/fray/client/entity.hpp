// What a client knows of an entity, and of what has happened.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <fray/combat/events.hpp>
#include <fray/combat/motion.hpp>
#include <fray/proto/packing.hpp>

namespace fray::client {

struct Entity {
  struct Effect {
    EffectId effect{};
    std::uint32_t stacks = 1;
    Time ends;
  };

  EntityId id;
  ArchetypeId archetype{};
  /// As last sent. Client::pose() also follows curves, seats and the client's own walking.
  proto::PackedPose packed_pose;
  std::int64_t health = 0;
  std::int64_t max_health = 0;
  Motion motion;
  Action action;
  std::vector<Effect> effects;
};

/// The shard's answer to a cast, a boarding or a leaving.
struct Answer {
  std::uint32_t request = 0;
  /// None if it was accepted.
  std::optional<Refusal> refusal;
  /// For a cast: how long the answer took.
  std::optional<Millis> delay;
};

/// Times in these are those of the frames that brought them.
struct Events {
  std::vector<EntityId> left;
  std::vector<EntityId> entered;
  std::vector<Strike> strikes;
  std::vector<Hit> hits;
  std::vector<Answer> answers;
  /// Why, for each time that the shard refused a move and put the client back.
  std::vector<Refusal> corrections;
};

/// Totals of what has been received since joining.
struct Traffic {
  std::uint64_t frames = 0;
  /// With the length that goes before each frame on TCP.
  std::uint64_t bytes = 0;
  std::uint64_t moves = 0;
  std::uint64_t move_bytes = 0;
};

}  // namespace fray::client
