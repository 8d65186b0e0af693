// A kind of entity: a class of player, an NPC or a vehicle.
#pragma once

#include <fray/combat/rules/numbers.hpp>
#include <fray/combat/rules/property.hpp>

namespace fray {

/// What makes an entity fight by itself.
struct Mind {
  /// One line of its list of what to cast. It casts the first that it can.
  struct Tactic {
    /// `random` is anyone on its threat list, and `weakest_ally` the friend in range with the least part of its health.
    enum class Target : std::uint8_t { victim, random, self, weakest_ally };

    SkillId skill{};
    Target target = Target::victim;
    /// Empty for every phase.
    std::vector<std::uint32_t> phases;
    /// Only while the target has at most this part of its health.
    double below = 1;
  };

  /// It attacks enemies that come this near and are in sight. At 0 it only fights back.
  double aggro = 10;
  /// Friends with a mind this near join in when it is drawn into a fight.
  double assist = 0;
  /// Drawn further than this from where the fight found it, it walks back untouchable, and is reset.
  double leash = 40;
  /// How near it tries to get to its victim's edge.
  double reach = 2;
  /// The part of its speed at which it patrols and wanders.
  double stroll = 0.4;
  std::vector<Tactic> tactics;
  /// For the moments `engage`, `think`, `reset` and `die`.
  std::optional<ScriptId> script;
};

/// How a vehicle drives. Without these it moves as one on foot does.
struct Handling {
  /// How far its middle keeps from walls.
  double footprint = 0;
  /// Metres a second gained each second. It can stop at once.
  std::optional<double> acceleration;
  /// Radians a second. With one, it moves only along its yaw.
  std::optional<double> turn_rate;
};

struct Archetype {
  struct Seat {
    /// From the vehicle's position, in its own axes.
    Vec3 offset;
    bool driver = false;
    /// Whether enemies can aim at its rider and hit it.
    bool exposed = true;
    /// Its rider can aim within `arc`, the whole opening, around `yaw` from the vehicle's own. None for all round.
    double yaw = 0;
    std::optional<double> arc;
    /// Its rider casts these with the vehicle's attributes and cooldowns.
    std::vector<SkillId> skills;
    /// Whether its rider can also cast its own.
    bool own_skills = true;
  };

  /// Holds a part that the rider of one seat chooses, and whose skills that rider gets. It is a slot of `gear`.
  struct Slot {
    std::string key;
    /// From 0, where content and Lua count from 1.
    std::uint32_t seat = 0;
    std::vector<GearId> parts;
  };

  std::string key;
  std::vector<std::string> formerly;
  /// Whether a client may play it.
  bool player = false;
  bool boss = false;
  /// What it begins with; see Side.
  std::uint32_t faction = 0;
  std::uint32_t party = 0;
  double radius = 0.5;
  double height = 1.8;
  /// How far its feet rise in a jump. At 0 it cannot jump, but can still fall.
  double jump_height = 1.2;

  /// Base values, in place of the attributes' own.
  std::map<AttributeId, double> attributes;
  std::vector<Modifier> modifiers;
  /// What it begins at. Each level above the first adds `growth` once more.
  std::uint32_t level = 1;
  std::vector<Modifier> growth;
  /// Initial values, in place of the properties' own.
  std::map<PropertyId, Value> properties;
  Tags immune;
  std::vector<SkillId> skills;
  /// Of those skills that are not at rank 1.
  std::map<SkillId, std::uint32_t> ranks;
  std::vector<EffectId> passives;
  /// By slot.
  std::map<std::string, GearId> gear;
  std::vector<TalentId> talents;

  /// With none, the dead stay dead.
  std::optional<Millis> respawn;
  /// The clip of each action of its animation, and what root motion is multiplied by.
  std::map<std::string, ClipId, std::less<>> clips;
  double root_scale = 1;

  std::optional<Mind> mind;

  /// With any, it is a vehicle.
  std::vector<Seat> seats;
  std::vector<Slot> slots;
  Handling handling;
  /// Whether everyone is set down when the driver leaves.
  bool needs_driver = true;
};

}  // namespace fray
