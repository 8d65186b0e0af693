// A small World for tests: rules built in C++, a brute-force Space, and hooks that are C++ functions.
//
// The ground runs from x -20 to 520 and z -20 to 40, and is level at y 0 but for three features:
// a wall over x 30 to 31, z -10 to 10; a 0.4 m step up, west of x -5; and a 3 m cliff, west of x -10.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include <gtest/gtest.h>

#include <fray/combat/grid_terrain.hpp>
#include <fray/combat/world.hpp>

#include "numbers.hpp"

namespace fray::testing {

using namespace std::chrono_literals;

/// A tag of the tests' own.
inline constexpr Tag kFire = 20;

constexpr Time at(std::int64_t milliseconds) {
  return Time{Millis{milliseconds}};
}

::testing::AssertionResult close_to(Vec3 actual, Vec3 expected, double tolerance = 1e-9);

/// Throws when it is told about an entity that it does not hold.
struct BruteSpace final : Space {
  struct Entry {
    Vec3 place;
    EntityId vehicle;
    bool hidden = false;
  };

  void add(EntityId entity, const Archetype& /*archetype*/, Vec3 place) override { entries[entity] = {place}; }
  void remove(EntityId entity) override { entries.erase(entity); }
  void move(EntityId entity, Vec3 to) override { entries.at(entity).place = to; }
  void teleport(EntityId entity, Vec3 to) override { move(entity, to); }
  void board(EntityId rider, EntityId vehicle) override { entries.at(rider).vehicle = vehicle; }
  void alight(EntityId rider, Vec3 place) override { entries.at(rider) = {place}; }
  void set_hidden(EntityId entity, bool hidden) override { entries.at(entity).hidden = hidden; }
  void near(Vec3 centre, double radius, std::vector<EntityId>& found) override;
  void set_party(EntityId /*entity*/, std::uint32_t /*party*/) override {}
  bool sees(EntityId /*observer*/, EntityId subject) const override { return !carrier(subject).hidden; }

  /// The entity's own entry, or its vehicle's.
  const Entry& carrier(EntityId entity) const;

  std::map<EntityId, Entry> entries;
};

/// Every script is the same three functions. One that returns false, or nothing, has failed.
/// `on_stage` and `on_moment` may be left unset.
struct FakeHooks final : Hooks {
  std::optional<ScriptError> run(ScriptId script, Stage stage, Blow& blow, Facts& facts,
                                 std::vector<Order>& orders) override;
  std::optional<ScriptError> tell(ScriptId script, Moment moment, EntityId entity, EntityId other, Facts& facts,
                                  std::vector<Order>& orders) override;
  std::variant<double, ScriptError> derive(ScriptId script, std::span<const double> values) override;

  std::function<bool(Stage, Blow&, Facts&, std::vector<Order>&)> on_stage;
  std::function<bool(Moment, EntityId, EntityId, Facts&, std::vector<Order>&)> on_moment;
  std::function<std::optional<double>(std::span<const double>)> on_derive;
};

/// Change `rules` and `lag` before the first spawn.
class Arena {
 public:
  /// Everyone has 100 health, 100 mana and a speed of 5, and respawns where it was spawned after 5 s.
  /// A wagon has a radius of 1.5 and a speed of 10, a driver's seat at (0, 1, 1) and another at (2, 1, 0).
  Arena();

  /// Blue and red both know it.
  SkillId add(const Skill& skill);
  EffectId add(const Effect& effect) { return rules.effects.add(effect); }
  /// A skill that dashes along the clip.
  SkillId add(const Clip& clip);
  /// An instant skill with a range of 100 m.
  SkillId add_damage(double amount);
  SkillId add_heal(double amount);

  World& world();
  EntityId spawn(ArchetypeId archetype, Vec3 place = {});
  /// Adds to an attribute, as one more of the host's sources.
  void give(EntityId entity, AttributeId attribute, double flat);
  /// Has the host apply an effect. `source` may be nobody.
  void apply(EntityId source, EntityId target, EffectId effect) {
    world().perform({source, target, deed::Apply{effect}});
  }

  /// One step, whose events join `log`.
  void run_to(Time time);
  /// Carries out a command now. Returns "accepted", the name of the refusal, or "unanswered".
  std::string_view send(EntityId entity, const Command& command);
  /// Sends a move that names the current Control. Returns "accepted", "dropped" or the name of the correction.
  std::string_view walk(EntityId entity, Vec3 to, Time stamp);
  Move move_of(EntityId entity, Vec3 to, Time stamp);

  Vec3 position(EntityId entity) { return world().pose(entity).position; }
  MotionState motion(EntityId entity) { return world().motion(entity).state; }
  ActionState action(EntityId entity) { return world().action(entity).state; }
  std::int64_t health(EntityId entity) { return world().health(entity); }
  double mana_of(EntityId entity) { return world().pools(entity)[0].value_at(world().now()); }
  /// The reasons of every suspicion so far.
  std::vector<std::string_view> blames() const;

  Rules rules;
  LagRules lag;
  GridTerrain terrain;
  std::vector<Region> regions;
  BruteSpace space;
  FakeHooks hooks;
  Logic* logic = nullptr;
  /// Every event so far, but only the last step's changes.
  Events log;

  AttributeId attack = rules.attributes.add({.key = "attack"});
  AttributeId max_mana = rules.attributes.add({.key = "max_mana", .base = 100});
  AttributeId mana_regen = rules.attributes.add({.key = "mana_regen"});
  ResourceId mana = rules.resources.add({.key = "mana", .max = max_mana, .regen = mana_regen});
  ArchetypeId blue = rules.archetypes.add({.key = "blue", .faction = 1, .respawn = 5s});
  ArchetypeId red = rules.archetypes.add({.key = "red", .faction = 2, .respawn = 5s});
  ArchetypeId wagon = rules.archetypes.add({.key = "wagon", .faction = 1, .radius = 1.5, .respawn = 5s});

 private:
  std::optional<World> world_;
  std::uint32_t sources_ = 1000;
};

struct ArenaTest : ::testing::Test, Arena {};

}  // namespace fray::testing
