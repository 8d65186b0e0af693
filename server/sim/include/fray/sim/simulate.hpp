// Plays a scene with bots in simulated time, through the real sessions, frames and clients, and checks invariants.
// The same game and settings give the same hash.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <fray/bots/swarm.hpp>
#include <fray/content/game.hpp>
#include <fray/recording/recording.hpp>

namespace fray::sim {

struct Settings {
  bots::Swarm::Settings bots;
  /// From when every bot has joined.
  Millis duration{60'000};
  /// Is given the part done, from 0 to 1, after each tick.
  std::function<void(double)> progress;
  /// By service, what every call to it is answered with. A call to any other fails.
  std::map<std::string, Value> answers;
  /// Is given each line of the explained combat log.
  std::function<void(const std::string&)> log;
  bool record = false;
  /// Links, machines and the shard go wrong as the seed decides. A quiet spell follows `duration`.
  bool faults = false;
  /// How often the scripts move to a fresh VM, at most once a tick; 0 for never. A refusal is a violation.
  Millis swap_vm_every{};
  /// Runs between each step and its checks, and may break a rule to show that they catch it.
  std::function<void(Scene&, Events&)> meddle;
};

struct Result {
  /// Of every event and every change of position in those ticks.
  std::uint64_t hash = 0;
  std::uint64_t ticks = 0;
  std::uint64_t deaths = 0;
  std::uint64_t violations = 0;
  /// The first few, each with its time.
  std::vector<std::string> examples;
  std::uint64_t view_checks = 0;
  std::uint64_t mirror_checks = 0;
  /// Those that `swap_vm_every` asked for, and that were done.
  std::uint64_t vm_swaps = 0;
  /// How many of each kind.
  std::map<std::string, std::uint64_t> faults;
  bots::Report bots;
  /// Of those ticks, if it was asked for.
  std::optional<recording::Recording> recording;
  anim::Cache::Stats animations;
  /// The first few of the animation cache's.
  std::vector<std::string> warnings;
};

/// Throws std::invalid_argument if there is no such scene.
Result simulate(const Game& game, const Settings& settings);

}  // namespace fray::sim
