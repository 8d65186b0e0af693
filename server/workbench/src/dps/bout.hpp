// One run of a trial, with one seed.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include <fray/workbench/range.hpp>

namespace fray::workbench {

/// What the runs so far add up to.
struct Tally {
  /// By name, and whether it is an effect.
  std::map<std::pair<std::string, bool>, Share> shares;
  /// The damage of each run, and in each slice of the fight.
  std::vector<double> runs;
  std::vector<double> timeline;
  Millis slice{};
  Millis starved{};
  /// The latest for each skill.
  std::map<SkillId, Refusal> refusals;
  std::int64_t target_health = 0;
  /// Of the first run, if the trial wants it.
  std::vector<std::string> log;
};

/// Adds a run to the tally, or returns false, having spoilt it, if a target died.
/// Throws std::runtime_error if one of the game's scripts fails.
bool fight(const Range& range, std::uint64_t seed, Tally& tally);

}  // namespace fray::workbench
