// How a game's own code takes part in the rules. fray::lua_ext implements it with Lua.
//
// A hook changes nothing itself. It reads through `Facts`, edits the blow it is given, and gives orders that are
// carried out afterwards, so one that fails leaves nothing half done.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include <fray/combat/region.hpp>
#include <fray/combat/rules.hpp>
#include <fray/combat/terrain.hpp>

namespace fray {

/// The stages of the damage pipeline, in order. Each runs natively first, and then its hook may overrule the result.
enum class Stage : std::uint8_t {
  value,     ///< sets `amount`
  hit,       ///< sets `landed`; a miss goes straight to `after`
  crit,      ///< sets `crit`, which then multiplies `amount`
  mitigate,  ///< sets `amount`
  absorb,    ///< sets `absorbed`, which is then taken off `amount`
  apply,     ///< sets `amount` for the last time; it is then rounded and changes health
  after,     ///< sets nothing; `amount` is what was dealt or healed
};

/// The hooks that are told of something, with the entity concerned and another, who may be nobody.
enum class Moment : std::uint8_t {
  land,    ///< of a skill or effect: a step's source, and each target that it did not miss
  engage,  ///< of a mind: the NPC, and who drew it into a fight
  think,   ///< the NPC and its victim, several times a second while it fights
  reset,   ///< the NPC, home again after a fight
  die,     ///< the NPC and its killer
};

/// The skill or effect that something comes from; neither, for an order of the host or of a mind's script.
using Cause = std::variant<std::monostate, SkillId, EffectId>;

/// Damage or healing on its way through the pipeline.
struct Blow {
  EntityId source;
  EntityId target;
  Cause cause;
  std::uint32_t rank = 1;
  Amount::Kind kind = Amount::Kind::damage;
  std::optional<SchoolId> school;
  /// A tick of an effect or a ground area.
  bool periodic = false;
  double amount = 0;
  double absorbed = 0;
  bool landed = true;
  bool crit = false;
  bool killed = false;
};

struct ScriptError {
  /// From the game's folder.
  std::string file;
  /// 0 if unknown.
  int line = 0;
  std::string message;
};

/// What a hook may read. All but `exists` and `attribute` need entities that exist.
class Facts {
 public:
  struct Ride {
    /// Nobody, for one on foot.
    EntityId vehicle;
    /// From 0, where content and Lua count from 1.
    std::uint32_t seat = 0;
  };

  virtual ~Facts() = default;

  virtual bool exists(EntityId entity) const = 0;
  /// For the source of the step in hand, it is the value that the step carries, even if the source is gone.
  /// None for any other entity that does not exist.
  virtual std::optional<double> attribute(EntityId entity, AttributeId attribute) const = 0;
  virtual ArchetypeId archetype(EntityId entity) const = 0;
  virtual std::int64_t health(EntityId entity) const = 0;
  virtual double resource(EntityId entity, ResourceId resource) const = 0;
  virtual Pose pose(EntityId entity) const = 0;
  /// From all sources together.
  virtual std::uint32_t stacks(EntityId entity, EffectId effect) const = 0;
  /// Of the application that ends last: 0 if there is none, and none if it has no end.
  virtual std::optional<Millis> remaining(EntityId entity, EffectId effect) const = 0;
  /// What is left of its shields that are awake, whatever damage they take; with an effect, of those alone.
  virtual double absorb(EntityId entity, std::optional<EffectId> effect) const = 0;
  /// Whether an effect that it bears has the tag.
  virtual bool tagged(EntityId entity, Tag tag) const = 0;
  virtual Side side(EntityId entity) const = 0;
  virtual Stance stance(EntityId entity, EntityId other) const = 0;
  /// Those on an NPC's threat list, highest first.
  virtual std::vector<EntityId> foes(EntityId entity) const = 0;
  /// Whom an NPC fights, or nobody.
  virtual EntityId victim(EntityId entity) const = 0;
  /// The source's, on the target's list. The source need not exist.
  virtual double threat(EntityId source, EntityId target) const = 0;
  virtual Ride ride(EntityId entity) const = 0;
  virtual std::uint32_t phase(EntityId entity) const = 0;
  virtual std::optional<double> recall(EntityId entity, std::string_view key) const = 0;
  virtual std::uint32_t level(EntityId entity) const = 0;
  /// 0 for a skill that it does not have.
  virtual std::uint32_t rank(EntityId entity, SkillId skill) const = 0;
  /// The time until it is ready, by its own cooldown and its group's.
  virtual Millis cooldown(EntityId entity, SkillId skill) const = 0;
  virtual std::optional<GearId> gear(EntityId entity, const std::string& slot) const = 0;
  virtual const Value& property(EntityId entity, PropertyId property) const = 0;
  /// Empty for an entity that is no player's.
  virtual std::string_view character(EntityId entity) const = 0;
  /// Nobody, if it is not in the scene.
  virtual EntityId player(std::string_view character) const = 0;
  /// By character.
  virtual std::vector<EntityId> players() const = 0;
  /// With the scene's blockers as they are now.
  virtual const Terrain& terrain() const = 0;
  /// Nobody, for a blocker without one.
  virtual EntityId keeper(BlockerId blocker) const = 0;
  /// The scene's, by RegionId, and those that an entity is in.
  virtual std::span<const Region> regions() const = 0;
  virtual std::span<const RegionId> regions_of(EntityId entity) const = 0;
  /// The scene's key, and the name of this instance of it, which is empty in a plain scene.
  virtual std::string_view scene() const = 0;
  virtual std::string_view instance() const = 0;
  virtual Time now() const = 0;
  /// In [0, 1), from the scene's seed.
  virtual double random() = 0;
};

class Hooks {
 public:
  virtual ~Hooks() = default;

  /// Runs the script's hook for a stage, if it has one. The numbers that it leaves in `blow` are finite.
  /// After an error, `blow` and `orders` are as they were.
  virtual std::optional<ScriptError> run(ScriptId script, Stage stage, Blow& blow, Facts& facts,
                                         std::vector<Order>& orders) = 0;
  /// Likewise, for a moment.
  virtual std::optional<ScriptError> tell(ScriptId script, Moment moment, EntityId entity, EntityId other, Facts& facts,
                                          std::vector<Order>& orders) = 0;

  /// The finite number that a script adds to a secondary attribute. `values` goes by AttributeId, and only the
  /// primary attributes in it mean anything.
  virtual std::variant<double, ScriptError> derive(ScriptId script, std::span<const double> values) = 0;
};

/// What is wrong with a deed under these rules, such as a row that is not there or a number out of range; empty if
/// nothing is. The World refuses an order with such a deed.
std::string_view fault_of(const Deed& deed, const Rules& rules);

}  // namespace fray
