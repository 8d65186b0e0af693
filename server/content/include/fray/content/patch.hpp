// What replacing one version of a game with another would break. docs/content/patches.md lists each case.
#pragma once

#include <vector>

#include <fray/content/game.hpp>

namespace fray {

/// Each problem points into the new version. Both lists go by file, then line.
struct Breakage {
  /// Saved data that would be lost or stranded.
  std::vector<Problem> saves;
  /// What a client may rely on, and must change or fetch again.
  std::vector<Problem> clients;
};

/// Both games come from load_game().
Breakage breakage(const Game& before, const Game& after);

}  // namespace fray
