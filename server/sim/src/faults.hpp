// Everything that goes wrong in a simulation with faults, drawn from one seed: to each player's link and machine, to
// the shard, and by the host's own hand to the players' characters.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <fray/bots/swarm.hpp>
#include <fray/sim/invariants.hpp>

#include "network.hpp"

namespace fray::sim {

class Faults {
 public:
  /// Short, so that a minute's play sees characters outstay both.
  static constexpr Millis kGrace{6000};
  static constexpr Millis kSilence{12'000};

  /// For bots that have all joined.
  Faults(Network& network, bots::Swarm& swarm, std::uint64_t seed);

  /// Between two steps of the scene. Reports the clients that have closed for a reason that no fault explains.
  Violations act();
  /// From now on links are perfect and nothing new goes wrong. Whoever is closed still logs in again.
  void relent();

  const std::map<std::string, std::uint64_t>& counts() const { return counts_; }

 private:
  struct Victim {
    Millis next{};
    Millis logged_in{};
    /// What the sleep that it is in will have done to its clock.
    Millis slip{};
  };

  void strike(std::size_t line);
  /// Returns how long it should last.
  Millis change_link(std::size_t line);
  Millis sleep(std::size_t line);
  void wake(std::size_t line);
  void log_in_again(std::size_t line);
  void upset(EntityId player);
  Millis up_to(Millis most) { return Millis{random_.below(static_cast<std::uint64_t>(most.count()) + 1)}; }

  Network& network_;
  bots::Swarm& swarm_;
  Random random_;
  /// By line.
  std::vector<Victim> victims_;
  Millis next_stall_{};
  bool relented_ = false;
  std::map<std::string, std::uint64_t> counts_;
};

}  // namespace fray::sim
