// A game's rules as plain data: what its tables say, with every name resolved. docs/content.md explains each field.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fray/combat/clip.hpp>
#include <fray/combat/shape.hpp>
#include <fray/combat/units.hpp>

namespace fray {

/// Rows found by id, or by their permanent key or one that they formerly had.
template <class Id, class Row>
class Table {
 public:
  Id add(Row row) {
    const auto id = static_cast<Id>(rows_.size());
    ids_[row.key] = id;
    for (const auto& key : row.formerly) ids_.emplace(key, id);
    rows_.push_back(std::move(row));
    return id;
  }

  std::optional<Id> find(std::string_view key) const {
    const auto found = ids_.find(key);
    return found == ids_.end() ? std::nullopt : std::optional{found->second};
  }

  bool contains(Id id) const { return static_cast<std::size_t>(id) < rows_.size(); }
  const Row& operator[](Id id) const { return rows_[static_cast<std::size_t>(id)]; }
  Row& operator[](Id id) { return rows_[static_cast<std::size_t>(id)]; }
  std::size_t size() const { return rows_.size(); }
  auto begin() const { return rows_.begin(); }
  auto end() const { return rows_.end(); }

 private:
  std::vector<Row> rows_;
  std::map<std::string, Id, std::less<>> ids_;
};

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

/// Damage or healing of `power * percent + flat`, where `power` is an attribute of the source.
struct Amount {
  enum class Kind : std::uint8_t { damage, heal };

  Kind kind = Kind::damage;
  std::optional<AttributeId> power;
  double percent = 0;
  double flat = 0;
};

struct Effect {
  std::string key;
  std::vector<std::string> formerly;
  Millis duration{};
  /// Modifiers and the periodic amount count once for each stack.
  std::uint32_t max_stacks = 1;
  std::vector<Modifier> modifiers;
  /// Dealt every `period`, which is then above zero.
  std::optional<Amount> amount;
  Millis period{};
  /// Damage that it takes in its bearer's place before it ends.
  double absorb = 0;
  bool stun = false;
  bool hidden = false;
  std::optional<ScriptId> script;
};

struct Skill {
  /// What a cast must name. The skill lands there, or its shape is placed there.
  enum class Aim : std::uint8_t { self, enemy, ally, point };
  enum class Affects : std::uint8_t { enemies, allies, all };
  enum class Select : std::uint8_t { server, client };

  struct Cost {
    ResourceId resource{};
    double amount = 0;
  };
  /// A knockback has a distance, a knock-up a height.
  struct Knock {
    double metres = 0;
    Millis duration{};
  };

  std::string key;
  std::vector<std::string> formerly;

  Millis cooldown{};
  /// The global cooldown that it starts. At zero it neither starts nor waits for one.
  Millis global_cooldown{};
  Millis cast_time{};
  /// A channel follows the cast time, and lands once every `channel_period` while it lasts.
  Millis channel_time{};
  Millis channel_period{};
  bool moving_ends = true;
  std::vector<Cost> costs;

  Aim aim = Aim::self;
  double range = 0;
  std::optional<Shape> shape;
  Affects affects = Affects::enemies;
  Select select = Select::server;
  std::uint32_t max_targets = 16;

  std::optional<Amount> amount;
  std::vector<EffectId> effects;
  std::optional<Knock> knockback;
  std::optional<Knock> knock_up;
  /// The action of the caster's animation whose root motion carries it; empty for none.
  std::string dash;
  std::optional<ScriptId> script;

  bool targeted() const { return aim == Aim::enemy || aim == Aim::ally; }
};

struct Archetype {
  struct Seat {
    /// From the vehicle's position, in its own axes.
    Vec3 offset;
    bool driver = false;
  };

  std::string key;
  std::vector<std::string> formerly;
  /// Whether a client may play it.
  bool player = false;
  bool boss = false;
  /// Numbered from 1. An entity of faction 0 is everyone's enemy, and one of party 0 is in no party.
  std::uint32_t faction = 0;
  std::uint32_t party = 0;
  double radius = 0.5;
  double height = 1.8;
  /// Base values, in place of the attributes' own.
  std::map<AttributeId, double> attributes;
  std::vector<Modifier> modifiers;
  std::vector<SkillId> skills;
  /// With any, it is a vehicle.
  std::vector<Seat> seats;
  /// With none, the dead stay dead.
  std::optional<Millis> respawn;
  /// The clip for each of its skills that dashes, and what its root motion is multiplied by.
  std::map<SkillId, ClipId> dashes;
  double root_scale = 1;
};

/// Whether two different entities fight each other.
inline bool hostile(const Archetype& a, const Archetype& b) {
  return a.faction == 0 || a.faction != b.faction;
}

/// The native stages of the damage pipeline. A stage whose attribute is not named does nothing.
struct DamageRules {
  /// The target's chance to be missed by a skill's damage.
  std::optional<AttributeId> dodge;
  /// The source's chance to multiply an amount by `crit_multiplier`.
  std::optional<AttributeId> crit;
  double crit_multiplier = 2;
  /// The target's; it removes `armour / (armour + armour_constant)` of damage.
  std::optional<AttributeId> armour;
  double armour_constant = 100;
};

struct Rules {
  /// Starts with the rows `max_health` and `speed`.
  Rules();

  Table<AttributeId, Attribute> attributes;
  Table<ResourceId, Resource> resources;
  Table<EffectId, Effect> effects;
  Table<SkillId, Skill> skills;
  Table<ArchetypeId, Archetype> archetypes;
  /// By ClipId.
  std::vector<Clip> clips;
  DamageRules damage;
};

/// How much lag a scene forgives. docs/time-error.md explains each.
struct LagRules {
  Millis window{2000};
  Millis slow_grace{500};
  Millis max_hit_age{1000};
};

/// A disc of ground.
struct Area {
  Vec3 centre;
  double radius = 0;
};

}  // namespace fray
