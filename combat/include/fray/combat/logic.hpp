// A game's own logic around the combat: logins, levels, bags and the like. docs/extending.md is the guide.
//
// Each scene has its own Logic. Like any hook, one changes nothing itself: it reads, and gives orders that are carried
// out before the next hook runs. If it fails or throws a std::exception, none is, and the failure is an event. A logic
// that keeps its state in properties, and reads no clock or socket, is as deterministic as its scene.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <fray/combat/events.hpp>

namespace fray {

/// In bytes of UTF-8.
inline constexpr std::size_t kLongestExplanation = 256;

/// One run of one hook.
struct Turn {
  /// The entity is its own source.
  void order(EntityId entity, Deed deed) { orders.push_back({entity, entity, std::move(deed)}); }

  /// Both throw std::invalid_argument for a property that the game lacks. A read counts this turn's own writes.
  Value property(EntityId entity, std::string_view key) const;
  void set_property(EntityId entity, std::string_view key, Value value);

  const Rules& rules;
  Facts& facts;
  std::vector<Order> orders;
  /// Setting it fails the hook.
  std::optional<ScriptError> error;
  /// For a `message` that returns false: why, for its client. One past kLongestExplanation fails the hook.
  std::string explanation;
};

/// What came of a deed::Call.
struct Answer {
  /// Whom the call was about. The entity may be nobody, or gone; the character may be back as another.
  EntityId entity;
  std::string character;
  std::string service;
  Value context;
  /// As in Reply.
  Value body;
  std::string error;
};

class Logic {
 public:
  virtual ~Logic() = default;

  // ---- A character's coming and going, in this order. If one of the first four fails, the login is refused. ----

  /// Comes before anything is loaded, and before any other session of the character is ended. If it orders a
  /// deed::Call, its result does not count: it runs again with the answer, up to 8 times. `answer` is null at first.
  virtual Admission admit(Turn& /*turn*/, const Applicant& /*applicant*/, const Answer* /*answer*/) { return {}; }
  /// For a new character, whose health and resources are filled afterwards.
  virtual void create(Turn& /*turn*/, EntityId /*player*/, const Value& /*pass*/) {}
  /// For a saved one: edits its saved properties, by key, before they are put back. `version` is the
  /// Rules::data_version that they were saved under. Keys that the game lacks are kept unless it removes them.
  virtual void load(Turn& /*turn*/, EntityId /*player*/, Value::Map& /*data*/, std::uint32_t /*version*/) {}
  virtual void enter(Turn& /*turn*/, EntityId /*player*/, const Value& /*pass*/) {}
  /// Before its last save.
  virtual void leave(Turn& /*turn*/, EntityId /*player*/) {}

  // ---- In play, for any entity. ----

  /// Once for each life, if the killer still exists. The victim still has its effects and its foes.
  virtual void kill(Turn& /*turn*/, EntityId /*killer*/, EntityId /*victim*/) {}
  /// After `kill`. The killer may be nobody, or gone.
  virtual void die(Turn& /*turn*/, EntityId /*victim*/, EntityId /*killer*/) {}
  virtual void cross(Turn& /*turn*/, const Crossing& /*crossing*/) {}
  virtual void suspect(Turn& /*turn*/, const Suspicion& /*suspicion*/) {}
  /// For a deed::After, unless its entity is gone.
  virtual void timer(Turn& /*turn*/, EntityId /*entity*/, const std::string& /*name*/, const Value& /*body*/) {}

  // ---- Travel. ----

  /// For each character that a portal is about to take. Returning false, or failing, keeps it and its whole vehicle.
  virtual bool portal(Turn& /*turn*/, EntityId /*player*/, const std::string& /*key*/) { return true; }
  virtual void stay(Turn& /*turn*/, const Stay& /*stay*/) {}

  // ---- From clients and services. ----

  /// The body fits its MessageKind, whose key is `name`. Returning false declines it.
  virtual bool message(Turn& /*turn*/, EntityId /*player*/, const std::string& /*name*/, const Value& /*body*/) {
    return false;
  }
  virtual void reply(Turn& /*turn*/, const Answer& /*answer*/) {}
  /// `player` is nobody unless the notice names a character.
  virtual void notice(Turn& /*turn*/, EntityId /*player*/, const std::string& /*name*/, const Value& /*body*/) {}
  /// Runs only for a key that the character has not had. Returning false declines it, and drops the turn's orders.
  virtual bool grant(Turn& /*turn*/, EntityId /*player*/, const std::string& /*key*/, const Value& /*body*/) {
    return false;
  }
};

}  // namespace fray
