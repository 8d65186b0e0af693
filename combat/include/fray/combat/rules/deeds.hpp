// Everything that can be done to an entity. A skill's step, a trigger, a script and the host all ask with these.
//
// A deed is done to its target, by a source, from a place: where the step was aimed, or else where the source is.
// One that cannot be done, as to the dead or the immune, does nothing.
#pragma once

#include <cstdint>
#include <string>
#include <variant>

#include <fray/combat/rules/numbers.hpp>
#include <fray/combat/rules/property.hpp>
#include <fray/combat/sides.hpp>

namespace fray {
namespace deed {

/// What a deed is done to. One with no `kScope` is done to its target.
enum class Scope : std::uint8_t {
  target,  ///< it does nothing unless the target exists
  scene,   ///< it needs no target
  either,  ///< the target if it names one, and otherwise the scene
};

// ---- Health, resources and effects ----

/// It passes the native stages, and runs no script.
struct Deal {
  Amount::Kind kind = Amount::Kind::damage;
  double amount = 0;
  std::optional<SchoolId> school;
  bool pure = false;
};

struct Revive {
  /// The part of its health and resources that it gets back.
  double health = 1;
};

/// Below 0 it drains.
struct Restore {
  ResourceId resource{};
  double amount = 0;
};

struct Apply {
  EffectId effect{};
  /// None for the rank of what applies it.
  std::optional<std::uint32_t> rank;
};

/// Whoever applied it.
struct Remove {
  EffectId effect{};
};

/// Takes harmful effects from a friend and helpful ones from anyone else, newest first. Passives stay.
struct Dispel {
  /// Any of these.
  Tags tags;
  std::uint32_t count = 1;
};

// ---- Casting ----

struct Interrupt {
  /// How long the school of the interrupted skill stays locked.
  Millis lockout{};
};

/// Shortens a skill's own cooldown.
struct Recharge {
  SkillId skill{};
  /// None for all of it.
  std::optional<Millis> by;
};

/// The target casts, by the usual rules.
struct Cast {
  SkillId skill{};
  /// Whom it aims at, or at whose feet.
  EntityId aim;
};

// ---- Movement. All but Teleport stop at walls. ----

/// Away from the place.
struct Knockback {
  double metres = 0;
  Millis duration{};
};

struct KnockUp {
  double metres = 0;
  Millis duration{};
};

/// Toward the place, or toward the source if the target is the place.
struct Pull {
  /// How far short it stops.
  double gap = 1;
  Millis duration{};
};

/// By the root motion of an action of its animation, the way that the step faces.
struct Dash {
  std::string action;
  /// It is scaled to end this far from where it starts.
  std::optional<double> distance;
  /// With one, it is scaled to end this far short of the place, or after `distance` if that comes first.
  std::optional<double> gap;
  /// How many times as fast it plays. A cast's haste multiplies it.
  double pace = 1;
};

/// A straight dash to the place.
struct Rush {
  double speed = 20;
  double gap = 1.5;
};

/// At once: toward the place and no further than it, or the way that the step faces. Below 0 it goes backward.
struct Blink {
  double metres = 0;
};

struct Teleport {
  Pose to;
};

// ---- The level ----

/// It does nothing in a scene that has no such blocker.
struct SetBlocker {
  static constexpr Scope kScope = Scope::scene;

  std::string key;
  bool closed = true;
};

// ---- NPCs ----

/// Around the place. They take the target's side, go when it dies or leaves, and cannot summon in turn.
struct Summon {
  ArchetypeId archetype{};
  std::uint32_t count = 1;
  /// None for as long as they live.
  std::optional<Millis> duration;
  /// The most of this archetype that the target has at once. The oldest make way.
  std::uint32_t limit = 1;
};

/// The source's threat on the target becomes `(threat + flat) * (1 + percent)`.
struct Threaten {
  double flat = 0;
  double percent = 0;
};

/// The source gets the highest threat on the target, and is its victim for a time whatever others do.
struct Taunt {
  Millis duration{};
};

/// Clients are told an entity's phase. It is 1 at first, and again after a respawn or an NPC's reset.
struct SetPhase {
  std::uint32_t phase = 1;
};

/// A number for scripts to recall, forgotten when the phase goes back to 1 in those ways.
struct Remember {
  std::string key;
  /// None to forget it.
  std::optional<double> value;
};

// ---- A character's build ----

/// A slot has any name, and holds one piece.
struct Equip {
  std::string slot;
  std::optional<GearId> gear;
};

struct SetTalent {
  TalentId talent{};
  bool taken = true;
};

struct Learn {
  SkillId skill{};
  /// 0 to forget it.
  std::uint32_t rank = 1;
};

struct SetLevel {
  std::uint32_t level = 1;
};

// ---- Sides ----

/// What is not given stays as it is.
struct SetSide {
  std::optional<std::uint32_t> faction;
  std::optional<std::uint32_t> party;
  std::optional<std::uint32_t> guild;
};

/// Ends any duel that either is in. It lasts until one dies or leaves.
struct Duel {
  /// Nobody, to only end one.
  EntityId opponent;
};

struct SetWar {
  static constexpr Scope kScope = Scope::scene;

  std::uint32_t guild = 0;
  std::uint32_t other = 0;
  bool at_war = true;
};

struct SetStance {
  static constexpr Scope kScope = Scope::scene;

  std::uint32_t faction = 0;
  std::uint32_t other = 0;
  Stance stance = Stance::hostile;
};

// ---- The game's own logic. ----

struct SetProperty {
  PropertyId property{};
  /// Nothing, to put back its initial value.
  Value value;
};

/// A message for clients: about the target, or with no target for everyone in the scene.
struct Send {
  static constexpr Scope kScope = Scope::either;

  std::string name;
  Value body;
  Audience to = Audience::owner;
};

/// Asks one of the host's services, about the target. The logic's `reply` runs once, with the answer or an error.
struct Call {
  static constexpr Scope kScope = Scope::either;

  std::string service;
  Value body;
  /// Stays in the scene, and is given back with the answer.
  Value context;
  Millis timeout{10'000};
};

/// Runs the logic's `grant`, unless the character has had this key.
struct Grant {
  std::string key;
  Value body;
};

/// Runs the logic's `timer`. It is not saved with a character.
struct After {
  static constexpr Scope kScope = Scope::either;

  Millis delay{};
  std::string name;
  Value body;
};

/// Ends the session of the target's client.
struct Kick {
  std::string reason;
};

// ---- Other scenes ----

/// Asks the host to take a character elsewhere, or a vehicle with the characters that ride it. For a rider, the whole
/// vehicle goes. Of those that one step orders for a character or its vehicle, only the first counts.
struct Travel {
  std::string scene;
  /// Only for an instanced scene, where all who give one name meet. Empty for the party's, or else the character's own.
  std::string instance;
  /// None, or a place with no ground, for the scene's own start.
  std::optional<Pose> at;
};

/// It does nothing in a scene that is no instance.
struct EndInstance {
  static constexpr Scope kScope = Scope::scene;
};

}  // namespace deed

/// Append only: recordings store a deed by its place in this list.
using AnyDeed =
    std::variant<deed::Deal, deed::Revive, deed::Restore, deed::Apply, deed::Remove, deed::Dispel, deed::Interrupt,
                 deed::Recharge, deed::Cast, deed::Knockback, deed::KnockUp, deed::Pull, deed::Dash, deed::Rush,
                 deed::Blink, deed::Teleport, deed::SetBlocker, deed::Summon, deed::Threaten, deed::Taunt,
                 deed::SetPhase, deed::Remember, deed::Equip, deed::SetTalent, deed::Learn, deed::SetLevel,
                 deed::SetSide, deed::Duel, deed::SetWar, deed::SetStance, deed::SetProperty, deed::Send, deed::Call,
                 deed::Grant, deed::After, deed::Kick, deed::Travel, deed::EndInstance>;

/// A std::variant like any other. Its copies and moves are compiled once, which spares a second in each file.
struct Deed : AnyDeed {
  using AnyDeed::AnyDeed;

  Deed();
  Deed(const Deed& other);
  Deed(Deed&& other) noexcept;
  Deed& operator=(const Deed& other);
  Deed& operator=(Deed&& other) noexcept;
  ~Deed();

  void visit_state(auto& visit) { visit(static_cast<AnyDeed&>(*this)); }
};

/// A deed that a script or the host asks for.
struct Order {
  /// May be nobody.
  EntityId source;
  EntityId target;
  Deed deed;
};

}  // namespace fray
