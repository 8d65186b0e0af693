// What an entity can be told to do, and why it may be refused.
//
// A command from a client carries a stamp: the client's reading of the scene's clock when it acted. One with no stamp
// is the host's own. It obeys the same rules at the time it is carried out, and never adds suspicion.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <fray/combat/units.hpp>
#include <fray/combat/value.hpp>

namespace fray {

/// Reports a straight walk from the last place reported. A driver's moves are its vehicle's.
struct Move {
  Pose to;
  /// The walk ends here.
  bool stop = false;
  std::optional<Time> stamp;
  /// With a stamp: both from the latest Control that the client had.
  std::uint32_t epoch = 0;
  std::uint32_t speed_serial = 0;
};

/// Where and when a client reckons that its own curve ends. If the server agrees, the client walks on from there.
struct CurveEnd {
  Vec3 place;
  Time time;
};

/// Leaves the ground at the last place reported.
struct Jump {
  /// Over the ground, and at most the body's speed.
  Vec3 velocity;
  /// Without it, this is a step off a ledge.
  bool lift = true;
  double yaw = 0;
  std::optional<Time> stamp;
  /// As in a Move.
  std::uint32_t epoch = 0;
  std::uint32_t speed_serial = 0;
  /// With none, the server has the body until it lands.
  std::optional<CurveEnd> end;
};

/// A client's prediction of the first dash, rush or blink of its cast.
struct Lead {
  /// From the latest Control that the client had.
  std::uint32_t epoch = 0;
  Time start;
  CurveEnd end;
  /// Where it saw the cast's target.
  std::optional<Vec3> seen;
};

struct Cast {
  SkillId skill{};
  /// For a skill aimed at an entity.
  EntityId target;
  /// For a skill aimed at a point.
  Vec3 point;
  /// For a skill aimed at the caster: which way it faces. For any other the caster turns to its aim.
  std::optional<double> yaw;
  /// For a skill whose hits the client selects.
  std::vector<EntityId> hits;
  std::optional<Time> stamp;
  /// Comes back in the Verdict.
  std::uint32_t request = 0;
  std::optional<Lead> lead;
  /// With a stamp: the time of the latest step that the client had heard of. It acknowledges every change before it.
  Time heard;
};

struct Board {
  EntityId vehicle;
  /// From 0, where content and Lua count from 1. None for the first that is free.
  std::optional<std::uint32_t> seat;
  std::uint32_t request = 0;
};

/// Gets off the vehicle that the entity rides.
struct Alight {
  std::uint32_t request = 0;
};

/// Turns a rider in its seat, as far as the seat allows. One on foot turns with a Move.
struct Aim {
  double yaw = 0;
};

/// Fills a slot of the vehicle that the entity rides, or empties it.
struct Fit {
  /// By its position among the vehicle's slots, from 0. Content's are in the order of their keys.
  std::uint32_t slot = 0;
  std::optional<GearId> part;
  std::uint32_t request = 0;
};

/// One of the game's own. It is refused as `bad_value` unless it fits a MessageKind, and as `declined` by the logic.
struct Message {
  std::string name;
  Value body;
  std::uint32_t request = 0;
};

/// Keeps an entity that is in view there, ahead of nearer ones. One that is not counts as nobody.
struct Target {
  EntityId entity;
};

/// Whether the entity's client answers questions about others' walks. At first it does not.
struct Volunteer {
  bool willing = false;
};

/// The answer to a Question.
struct Testimony {
  std::uint32_t question = 0;
  bool blocked = false;
};

/// The host's word that the entity's client has gone. What it walks stops, and the next client begins afresh: in a new
/// epoch, as no witness, and excused for casts that the last one left waiting.
struct Halt {};

using Command = std::variant<Move, Jump, Cast, Board, Alight, Aim, Fit, Message, Target, Volunteer, Testimony, Halt>;

/// The numbers are those of the wire protocol.
enum class Refusal : std::uint8_t {
  bad_value = 1,    ///< a number that is not finite or is absurd
  bad_stamp,        ///< ahead of the scene's clock, or behind the last stamp
  stale,            ///< older than the window
  time_error,       ///< it would take the accumulated time error past the window
  cooldown,         ///< the skill's own, or boarding again too soon
  global_cooldown,  ///< the one that skills share
  busy,             ///< stamped inside the previous cast, or too many wait
  interrupted,      ///< the caster moved before its turn came
  unable,           ///< dead, stunned or in a state that forbids it, at the stamp or on arrival
  unknown_skill,    ///< not one of the caster's
  cost,             ///< it cannot pay
  no_target,        ///< gone, dead, unseen or on the wrong side
  out_of_range,     ///< of the skill, or of the vehicle
  out_of_sight,     ///< a wall is between
  no_seat,          ///< taken, or no such seat
  too_fast,         ///< further than its speed allows between the two stamps
  wall,             ///< the walk meets a wall
  slowed,           ///< a slow that the client had not acknowledged ran out of grace
  bad_hit_list,     ///< repeated entries, too many, or one that the client cannot have seen there
  silenced,         ///< it is a spell, and the caster may cast none
  locked_out,       ///< its school is locked, after an interrupt
  combo,            ///< it does not follow its opener within the window
  too_close,        ///< inside the skill's least range
  not_facing,       ///< the aim is outside the skill's arc, or the seat's
  no_slot,          ///< not a slot of the rider's seat, or not a part that it takes
  handling,         ///< a vehicle gathered speed or turned faster than it can
  flying,           ///< the move's height is off its floor, or it or a jump is stamped in the air
  diverged,         ///< the server did not make the jump, dash or blink that the client predicted
  witnessed,        ///< only for suspicion: other clients say that an accepted walk went through a wall
  disabled,         ///< an operator has switched the skill off
  declined,         ///< the game's logic did not take the message
};

/// The enumerator's name.
std::string_view name(Refusal refusal);
/// The reason as a phrase for a person.
std::string_view describe(Refusal refusal);

}  // namespace fray
