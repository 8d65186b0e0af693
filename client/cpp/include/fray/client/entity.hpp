// What a client knows of an entity, and of what has happened.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <fray/combat/world.hpp>
#include <fray/proto/packing.hpp>

namespace fray::client {

struct Entity {
  struct Effect {
    EffectId effect{};
    std::uint32_t stacks = 1;
    Time ends = kNever;
    std::uint32_t rank = 1;
    /// Nobody if it was hidden.
    EntityId source;
    /// Outdone by a stronger one. Its time runs, but it does nothing.
    bool dormant = false;
  };

  EntityId id;
  ArchetypeId archetype{};
  /// As last sent. Client::pose() also follows curves, seats and the client's own walking.
  proto::PackedPose packed_pose;
  std::int64_t health = 0;
  std::int64_t max_health = 0;
  Motion motion;
  Action action;
  /// Client::playing() says what comes of these three.
  Acting acting;
  /// Its master, like its owner, may be given as nobody while that one is hidden.
  Side side;
  /// Who summoned it, or nobody.
  EntityId owner;
  std::uint32_t phase = 1;
  std::uint32_t level = 1;
  /// Those that hold something and that this client may know. Client::property() finds one by its key.
  std::map<PropertyId, Value> properties;
  std::vector<Effect> effects;
  /// Null unless it is a ground area.
  std::shared_ptr<const Zone> zone;
  /// By a vehicle's slot.
  std::vector<std::optional<GearId>> parts;
};

/// What became of a cast, a boarding, an alighting, a fitting or a message.
struct Verdict {
  std::uint32_t request = 0;
  /// None if it was accepted.
  std::optional<Refusal> refusal;
  /// For a cast that was sent: how long the shard's verdict took.
  std::optional<Millis> delay;
  /// The client gave it up without sending it. A held cast that was replaced or walked out of is `interrupted`.
  /// One that a dropped connection kept from the shard is `stale`.
  bool unsent = false;
  /// The session ended or the character travelled first. It is given as `stale`, but may have been carried out.
  bool lost = false;
  /// For a message: the game's own words if it was declined, or which field of it is wrong.
  std::string explanation;
};

/// One of the game's own messages.
struct Received {
  /// Whom it is about, who may be out of view; nobody for one to the whole scene.
  EntityId entity;
  std::string name;
  Value body;
};

/// The client's character was to go to another scene, and stays where it is.
struct Stay {
  /// There is no room, no shard that has the scene answers, or the character's vehicle cannot be there.
  enum class Reason : std::uint8_t { unknown, full, down, unfit };

  std::string scene;
  Reason reason = Reason::unknown;
};

/// Times in these are those of the frames that brought them.
struct Events {
  std::vector<EntityId> left;
  std::vector<EntityId> entered;
  std::vector<Strike> strikes;
  std::vector<Hit> hits;
  std::vector<Interruption> interruptions;
  std::vector<Verdict> verdicts;
  /// After the entity has entered. It may have left since.
  std::vector<PropertyChange> properties;
  std::vector<Received> messages;
  /// How blockers stand on joining is not among these.
  std::vector<Switch> switches;
  /// Of the client's own entity.
  std::vector<Crossing> crossings;
  /// Why, for each time that the shard refused a move and put the client back.
  std::vector<Refusal> corrections;
  /// The shard has reloaded its content, and Client::rules() has changed. Every id still names the same row.
  bool reloaded = false;

  std::vector<Stay> stays;
  /// The scene that the character has left for, which is empty if the shard did not say. Everyone in view has `left`.
  std::optional<std::string> departed;
  /// The client has joined a scene, its first or another. Its ids, clock, map and rules are now that scene's, as is all
  /// above but `left`, `verdicts` and `messages`.
  bool arrived = false;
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
