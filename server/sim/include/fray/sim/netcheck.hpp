// One player who runs and casts flat out over a simulated link, through the real client, frames, sessions and scene.
// docs/lag.md is the guide. The same game and settings give the same report.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <fray/content/game.hpp>
#include <fray/link/link.hpp>

namespace fray::sim {

struct Netcheck {
  /// Gives the tick and the lag rules. Empty for the game's default.
  std::string scene;
  /// Empty for one that players may be: the first with a combo that harms, or else the first that can do harm.
  std::string archetype;
  /// In place of the scene's.
  std::optional<Millis> window;
  Millis duration{60'000};
  std::uint64_t seed = 0;

  /// From when play begins.
  link::Conditions link;
  /// How fast the player's clock runs.
  double speed = 1;
  /// The shard stands still for this long, a quarter of the way through.
  Millis server_stall{};
  /// The player is slowed, teleported and knocked back, and takes a ride, in turn.
  bool upsets = false;

  /// Is given the part done, from 0 to 1.
  std::function<void(double)> progress;
};

struct NetReport {
  /// One equal part of the run: the greatest of each time, and the counts.
  struct Slice {
    Millis age{};
    Millis cast_error{};
    Millis move_error{};
    std::uint64_t accepted = 0;
    std::uint64_t stale = 0;
    std::uint64_t refused = 0;
    std::uint64_t corrections = 0;
    std::uint64_t suspicions = 0;
  };

  /// With the archetype and the window filled in.
  Netcheck settings;
  /// The skills, the most wanted first.
  std::vector<std::string> rotation;

  std::uint64_t casts_sent = 0;
  std::uint64_t casts_accepted = 0;
  /// Of those accepted, the ones that had to follow an opener.
  std::uint64_t combos = 0;
  std::map<Refusal, std::uint64_t> refusals;
  /// Those that arrived inside the window, and were refused all the same for their stamp, a cooldown or being busy.
  std::uint64_t casts_mistimed = 0;
  std::uint64_t suspicions = 0;
  std::uint64_t corrections = 0;

  /// The times that frames came to be held up for over half the window, and the most corrections between two of them.
  std::uint64_t outages = 0;
  std::uint64_t most_corrections_an_outage = 0;
  std::uint64_t resumes = 0;
  std::uint64_t rides = 0;

  /// Against the same play by an honest client with no lag. Neither has misses or crits.
  double dps_ratio = 1;
  /// The furthest that an accepted cast's or move's stamp was ahead of the true time at which it was made.
  Millis gained{};
  double metres = 0;
  /// From a command's stamp to the step that takes it, which is what the window must hold.
  Millis age_p50{};
  Millis age_p99{};
  Millis age_max{};
  Millis time_error_max{};
  std::vector<Slice> timeline;

  std::uint64_t refused(Refusal refusal) const { return refusals.contains(refusal) ? refusals.at(refusal) : 0; }
};

/// Throws std::invalid_argument for a name that is not the game's, or a setting out of range.
NetReport netcheck(const Game& game, const Netcheck& settings);

/// Delay, time error and verdicts over time.
std::string as_svg(const NetReport& report);

}  // namespace fray::sim
