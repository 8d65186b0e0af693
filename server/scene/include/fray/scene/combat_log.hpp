// Explains a fight in words: each stage's number for a hit, the reason for a refusal, and each layer and source of an
// attribute. docs/testing.md shows the lines.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <fray/combat/world.hpp>

namespace fray {

class CombatLog {
 public:
  /// Is asked about any entity but nobody, even one that no longer exists.
  using NameOf = std::function<std::string(EntityId)>;

  /// The rules must outlive it.
  CombatLog(const Rules& rules, NameOf name_of);
  /// Names an entity by its archetype and id, as in "wolf#7". The world must outlive it too.
  CombatLog(const Rules& rules, const World& world);

  /// For the events of a step that ended at `now`, in order of time.
  std::vector<std::string> lines(Time now, const Events& events) const;
  std::vector<std::string> lines(AttributeId attribute, const Account& account) const;

 private:
  std::string who(EntityId entity) const;
  std::string what(const Cause& cause) const;
  std::string line(const Verdict& verdict) const;
  std::string line(const Hit& hit) const;

  const Rules& rules_;
  NameOf name_of_;
};

}  // namespace fray
