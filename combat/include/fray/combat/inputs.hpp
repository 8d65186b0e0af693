// What passes between a scene and the host's own services. A scene never waits for one: a call leaves as an event,
// and whatever comes back is an input to a later step.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include <fray/combat/units.hpp>
#include <fray/combat/value.hpp>

namespace fray {

// ---- In ----

/// Someone who asks to play. It is answered by an Admission.
struct Applicant {
  /// The host's own number for it.
  std::uint64_t request = 0;
  std::string character;
  /// These are whatever the client said, and may be empty.
  std::string archetype;
  std::string credential;
};

/// The answer to a ServiceCall. One that comes late, or a second time, is dropped.
struct Reply {
  std::uint64_t call = 0;
  Value body;
  /// Why there is no answer; empty if there is one.
  std::string error;
};

/// A message from a service.
struct Notice {
  std::string name;
  Value body;
  /// Empty if it concerns nobody. It is dropped if that character is not in the scene.
  std::string character;
};

/// Something for a character, given at most once for each key. It is answered by a Receipt.
struct Grant {
  std::string character;
  std::string key;
  Value body;
};

/// The host's word to one player that it will not travel after all. It is dropped if the entity is gone.
struct Stay {
  /// The numbers are those of the wire protocol.
  enum class Reason : std::uint8_t {
    full = 1,  ///< there is no room for it and all who ride with it
    down,      ///< no shard that has the scene answers
    unfit,     ///< its vehicle cannot be in that scene
  };

  EntityId entity;
  /// Where it was to go.
  std::string scene;
  Reason reason = Reason::full;
};

/// The enumerator's name.
std::string_view name(Stay::Reason reason);

using Input = std::variant<Applicant, Reply, Notice, Grant, Stay>;

// ---- Out ----

struct Admission {
  /// For the client to read; none if it may play.
  std::optional<std::string> refusal;
  /// What the logic has learnt of it, such as its account. The hooks `create` and `enter` are given it.
  Value pass;
  std::uint64_t request = 0;
};

struct ServiceCall {
  /// No two of a scene's are the same.
  std::uint64_t id = 0;
  std::string service;
  /// Whom it is about; may be empty.
  std::string character;
  Value body;
  /// After this long the scene answers it with an error.
  Millis timeout{};
};

/// What came of a grant. It is safe from a crash once the character has been saved.
struct Receipt {
  enum class Outcome : std::uint8_t {
    given,
    repeated,  ///< it had been given already, and nothing was done
    declined,  ///< by the logic, or the logic failed; its key is still unused
    absent,    ///< the character is not in the scene
  };

  std::string character;
  std::string key;
  Outcome outcome = Outcome::given;
};

}  // namespace fray
