// Where a netcheck is run: a copy of the game with open ground, a target that stands still, and no luck.
#pragma once

#include <vector>

#include <fray/sim/netcheck.hpp>

namespace fray::sim {

struct Course {
  /// Throws std::invalid_argument for a name that is not the game's.
  Course(const Game& original, const Netcheck& settings);

  /// Its one scene has the target at 0.
  Game game;
  ArchetypeId player{};
  ArchetypeId target{};
  /// The most wanted first.
  std::vector<SkillId> rotation;
  /// Of the circle that the player runs around the target.
  double radius = 1.5;

  /// For upsets.
  ArchetypeId cart{};
  EffectId slow{};
};

}  // namespace fray::sim
