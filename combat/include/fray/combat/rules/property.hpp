// What a game adds of its own: typed properties on entities, and the messages that its clients may send.
#pragma once

#include <fray/combat/rules/table.hpp>
#include <fray/combat/value.hpp>

namespace fray {

/// Which clients are told something about an entity. Each includes the one before, and `all` adds those who have it
/// in view. Its party gets its messages anywhere in the scene, but its properties only while it is in view.
enum class Audience : std::uint8_t { none, owner, party, all };

struct Property {
  std::string key;
  std::vector<std::string> formerly;
  Value::Type type = Value::Type::text;
  Audience visible = Audience::none;
  /// With the character.
  bool saved = false;
  /// What it holds until it is set, unless the archetype says. It may be nothing.
  Value initial;
};

/// A message that does not fit is refused before any logic sees it.
struct MessageKind {
  struct Field {
    Value::Type type = Value::Type::text;
    bool optional = false;
  };

  std::string key;
  std::vector<std::string> formerly;
  std::map<std::string, Field, std::less<>> fields;

  /// Whether the body is a sound map of these fields and no others. Nothing counts as an empty map.
  bool fits(const Value& body) const;
};

}  // namespace fray
