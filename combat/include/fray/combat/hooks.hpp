// How a game's own code takes part in the rules. fray::lua_ext implements it with Lua.
//
// A hook changes nothing itself. It reads through `Facts`, edits the blow it is given, and asks for follow-ups, so
// one that fails leaves nothing half done.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include <fray/combat/rules.hpp>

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

/// The skill or effect that an amount comes from.
using Cause = std::variant<SkillId, EffectId>;

/// Damage or healing on its way through the pipeline.
struct Blow {
  EntityId source;
  EntityId target;
  Cause cause;
  Amount::Kind kind = Amount::Kind::damage;
  double amount = 0;
  double absorbed = 0;
  bool landed = true;
  bool crit = false;
  bool killed = false;
};

/// Something that a hook wants done once its blow is over.
struct FollowUp {
  struct Deal {
    Amount::Kind kind = Amount::Kind::damage;
    double amount = 0;
  };

  EntityId source;
  EntityId target;
  std::variant<Deal, EffectId> action;
};

struct ScriptError {
  /// From the game's folder.
  std::string file;
  /// 0 if unknown.
  int line = 0;
  std::string message;
};

/// What a hook may read. All but `exists` need an entity that exists.
class Facts {
 public:
  virtual ~Facts() = default;

  virtual bool exists(EntityId entity) const = 0;
  virtual double attribute(EntityId entity, AttributeId attribute) const = 0;
  virtual std::int64_t health(EntityId entity) const = 0;
  virtual Pose pose(EntityId entity) const = 0;
  virtual std::uint32_t stacks(EntityId entity, EffectId effect) const = 0;
  virtual Time now() const = 0;
  /// In [0, 1), from the scene's seed.
  virtual double random() = 0;
};

class Hooks {
 public:
  virtual ~Hooks() = default;

  /// Runs the script's hook for a stage, if it has one. The numbers that it leaves in `blow` are finite.
  /// After an error, `blow` and `follow_ups` are as they were.
  virtual std::optional<ScriptError> run(ScriptId script, Stage stage, Blow& blow, Facts& facts,
                                         std::vector<FollowUp>& follow_ups) = 0;

  /// The finite number that a script adds to a secondary attribute. `values` goes by AttributeId, and only the
  /// primary attributes in it mean anything.
  virtual std::variant<double, ScriptError> derive(ScriptId script, std::span<const double> values) = 0;
};

}  // namespace fray
