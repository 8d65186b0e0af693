// Attributes, resources, and the rules that turn them into damage.
#pragma once

#include <limits>

#include <fray/combat/rules/table.hpp>
#include <fray/combat/units.hpp>

namespace fray {

/// The two attributes that the rules themselves read. They are the first two rows of every game's table.
inline constexpr AttributeId kMaxHealth{0};
inline constexpr AttributeId kSpeed{1};

struct Attribute {
  struct Share {
    AttributeId primary{};
    double factor = 0;
  };

  std::string key;
  std::vector<std::string> formerly;
  /// The base value, for an archetype that gives none.
  double base = 0;
  double min = -std::numeric_limits<double>::infinity();
  double max = std::numeric_limits<double>::infinity();
  /// What primary attributes add to this one, on layer 0. With neither `from` nor `script`, it is itself primary.
  std::vector<Share> from;
  std::optional<ScriptId> script;

  bool primary() const { return from.empty() && !script; }
};

struct Modifier {
  AttributeId attribute{};
  std::uint32_t layer = 0;
  double flat = 0;
  /// 0.2 is +20%.
  double percent = 0;
};

/// Something that skills cost, such as mana. It starts full.
struct Resource {
  std::string key;
  std::vector<std::string> formerly;
  AttributeId max{};
  /// Gained each second.
  std::optional<AttributeId> regen;
};

struct Cost {
  ResourceId resource{};
  double amount = 0;
};

/// Damage or healing of `power * percent + flat + cause * share`. `power` is an attribute of the source, and `cause` is
/// the amount of the hit that fired a trigger.
struct Amount {
  enum class Kind : std::uint8_t { damage, heal };

  Kind kind = Kind::damage;
  std::optional<AttributeId> power;
  double percent = 0;
  double flat = 0;
  double share = 0;
  /// None for the game's own damage rules.
  std::optional<SchoolId> school;
  /// It cannot miss, be critical or be mitigated. Immunities and shields still count.
  bool pure = false;
  /// Multiplies the threat that it makes.
  double threat = 1;
};

/// The native stages of the damage pipeline. A part whose attribute is not named does nothing.
struct DamageRules {
  enum class ArmourForm : std::uint8_t {
    ratio,  ///< removes `armour / (armour + armour_constant)` of the damage
    flat,   ///< removes `armour`
  };

  /// Value: the source's, and multiplies damage by `1 + bonus`.
  std::optional<AttributeId> bonus;

  /// Hit: direct damage misses by `miss`, plus the target's `dodge`, less the source's `accuracy`.
  double miss = 0;
  std::optional<AttributeId> dodge;
  std::optional<AttributeId> accuracy;

  /// Crit: the source's chance to multiply an amount by `crit_multiplier` plus its own `crit_bonus`.
  std::optional<AttributeId> crit;
  double crit_multiplier = 2;
  std::optional<AttributeId> crit_bonus;

  /// Mitigate, in this order. The target's armour counts less the source's `penetration`, and never below 0.
  std::optional<AttributeId> armour;
  std::optional<AttributeId> penetration;
  ArmourForm armour_form = ArmourForm::ratio;
  double armour_constant = 100;
  /// The greatest part of the damage that armour removes.
  double armour_cap = 1;
  /// The target's, and removes that part of the damage, up to the cap. Below 0 it adds.
  std::optional<AttributeId> resistance;
  double resistance_cap = 1;
  /// The target's, and multiply damage or healing by `1 + value`.
  std::optional<AttributeId> damage_taken;
  std::optional<AttributeId> healing_taken;

  /// Its hooks run on every blow, before those of the skill or effect.
  std::optional<ScriptId> script;
};

/// A kind of damage with rules of its own. An interrupt locks a school.
struct School {
  std::string key;
  std::vector<std::string> formerly;
  /// Of the same name. Its skills, effects and blows have it.
  Tag tag = 0;
  DamageRules damage;
};

}  // namespace fray
