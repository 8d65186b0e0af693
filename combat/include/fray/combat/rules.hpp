// A game's rules as plain data: what its tables say, with every name resolved. docs/content.md explains each field.
#pragma once

#include <fray/combat/clip.hpp>
#include <fray/combat/rules/archetype.hpp>
#include <fray/combat/rules/effect.hpp>
#include <fray/combat/rules/skill.hpp>

namespace fray {

struct ThreatRules {
  /// An NPC turns to someone whose threat passes its victim's times these: the first within `melee_range` of its edge.
  double melee = 1.1;
  double ranged = 1.3;
  double melee_range = 5;
  /// The threat of each point healed, shared among the NPCs that fight the one healed.
  double heal = 0.5;
  /// The source's, and multiplies its threat by `1 + bonus`.
  std::optional<AttributeId> bonus;
};

struct Jumping {
  /// Metres a second gained each second.
  double gravity = 20;
  /// Whether a knockback or a pull carries a body over a ledge, or stops there.
  bool knock_over_ledges = true;
  /// Each metre fallen beyond `safe_fall` costs the part `fall_damage` of the body's greatest health.
  double safe_fall = 5;
  double fall_damage = 0;
};

/// A scene, as a deed::Travel names it.
struct Destination {
  std::string key;
  bool instanced = false;
};

/// `max_health` and `speed`.
Table<AttributeId, Attribute> built_in_attributes();
std::vector<std::string> built_in_tags();

struct Rules {
  Table<AttributeId, Attribute> attributes = built_in_attributes();
  Table<ResourceId, Resource> resources;
  Table<SchoolId, School> schools;
  Table<DiminishingId, Diminishing> diminishing;
  Table<EffectId, Effect> effects;
  Table<SkillId, Skill> skills;
  Table<GearId, Kit> gear;
  Table<TalentId, Kit> talents;
  Table<ArchetypeId, Archetype> archetypes;
  Table<PropertyId, Property> properties;
  Table<MessageId, MessageKind> messages;
  /// By ClipId.
  std::vector<Clip> clips;
  /// Every scene of the game, by key.
  std::vector<Destination> destinations;
  /// The names, by number, but see kNamedParties. They begin with the built-in tags, and with an empty name for none.
  std::vector<std::string> tags = built_in_tags();
  std::vector<std::string> factions = std::vector<std::string>(1);
  std::vector<std::string> parties = std::vector<std::string>(1);

  /// For amounts of no school.
  DamageRules damage;
  ThreatRules threat;
  Jumping jumping;
  /// What each scene begins with.
  Diplomacy diplomacy;
  /// Above 0, a shape meant for enemies also selects its source's friends, who take this part of the damage.
  double friendly_fire = 0;
  /// Divides times by `1 + haste`.
  std::optional<AttributeId> haste;
  /// A client holds a cast that is asked for up to this long before it is ready.
  Millis input_queue{400};
  /// The row that ground areas are entities of. Nothing can select one. A game with any needs it.
  std::optional<ArchetypeId> area;
  /// Saved with each character, for the logic's `load`. The game raises it when its saved properties change shape.
  std::uint32_t data_version = 1;
  /// The name of every action of the game's animations, held or not, so that a script's slip can be told from one.
  std::vector<std::string> actions;
};

/// What a property holds until it is set.
const Value& initial_value(const Rules& rules, ArchetypeId archetype, PropertyId property);

/// Null if the game has no such scene.
const Destination* find_destination(const Rules& rules, std::string_view scene);

/// How a scene has clients check each other's walks. docs/witnesses.md explains each.
struct WitnessRules {
  /// At 0 nobody is asked.
  double sample = 0;
  std::uint32_t panel = 5;
  Millis patience{2000};
};

/// How much lag a scene forgives. docs/time-error.md explains each.
struct LagRules {
  Millis window{2000};
  Millis slow_grace{500};
  Millis max_hit_age{1000};
};

}  // namespace fray
