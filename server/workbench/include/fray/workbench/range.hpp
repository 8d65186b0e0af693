// A trial made ready to run: its names resolved, and its caster and target added to a copy of the game.
#pragma once

#include <optional>
#include <vector>

#include <fray/workbench/dps.hpp>

namespace fray::workbench {

struct Range {
  /// One line of the rotation.
  struct Turn {
    SkillId skill{};
    /// It is cast only while this is missing.
    std::optional<EffectId> keeps_up;
  };

  /// Throws std::invalid_argument for a name that is not the game's, or a setting out of range.
  Range(const Game& original, Trial wanted);

  /// Gives the targets a maximum that no limit of the game's holds down.
  void set_target_health(double health);

  /// With the archetype and the rotation filled in.
  Trial trial;
  /// Its one scene is open ground.
  Game game;
  ArchetypeId caster{};
  ArchetypeId target{};
  std::vector<Turn> rotation;
};

}  // namespace fray::workbench
