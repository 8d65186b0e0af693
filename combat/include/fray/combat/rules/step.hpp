// The one part that skills, ticks and triggers are all made of: how it gets there, whom it selects, what it does.
#pragma once

#include <fray/combat/rules/deeds.hpp>
#include <fray/combat/shape.hpp>

namespace fray {

/// It keeps the attributes that its source had at the launch, and needs nothing more of it.
struct Projectile {
  double speed = 20;
  /// A homing one follows its target, or flies to its point, over any wall. A straight one flies the way that the
  /// step faces, and lands on whom it meets.
  bool homing = true;
  /// Straight: how far it flies, how wide it is, and how many it passes through. With a shape it also lands where it
  /// ends.
  double range = 0;
  double width = 0.5;
  std::uint32_t pierce = 0;
};

/// From its target, it goes on to the nearest that it affects and has not yet reached.
struct Chain {
  std::uint32_t jumps = 1;
  double range = 10;
  /// Multiplies the amount at each jump.
  double falloff = 1;
};

/// The shape stays on the ground, as an entity, and lands after each period.
struct GroundArea {
  Millis duration{};
  Millis period{};
};

struct Step {
  /// `self` is the caster or the bearer. `target` is a cast's aim, a tick's bearer or a trigger's other party.
  enum class On : std::uint8_t { target, self };
  /// As its source sees them. `all` is everyone but the source, and `corpses` are dead allies.
  enum class Affects : std::uint8_t { enemies, allies, party, all, corpses };
  enum class Select : std::uint8_t { server, client };

  /// In a skill: from the end of the cast time, and again after each `every` while the channel lasts.
  Millis at{};
  Millis every{};
  /// With one, it runs instead each time that its skill's action comes to an event of this name.
  std::string event;

  /// Whom it lands on, or where its shape is placed.
  On on = On::target;
  std::optional<Projectile> projectile;
  std::optional<GroundArea> area;
  std::optional<Shape> shape;
  std::optional<Chain> chain;
  /// Whom a shape, a chain's jumps and a straight projectile select.
  Affects affects = Affects::enemies;
  Select select = Select::server;
  std::uint32_t max_targets = 16;

  /// On each target: the amount, and then the deeds unless the amount missed.
  std::optional<Amount> amount;
  std::vector<Deed> deeds;
  /// Done to `self` once, as the step sets out.
  std::vector<Deed> own_deeds;
  /// How long a blow that lands holds the pose of its target, and of a source who dealt it by hand.
  Millis hit_stop{};
};

}  // namespace fray
