// The subjects that one observer is fighting: its target, and whoever attacked it lately.
#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <vector>

#include "population.hpp"

namespace fray::aoi {

class Ties {
 public:
  struct Attacker {
    Handle who;
    /// Empty until the next update tells the time.
    std::optional<std::chrono::milliseconds> last_attack;
  };

  /// Either may have been removed since.
  Handle target() const { return target_; }
  std::span<const Attacker> attackers() const { return attackers_; }

  /// Both return whether the tie is new.
  bool set_target(Handle target);
  bool note_attacker(Handle attacker);

  /// Gives the attacks noted since the last call their time.
  void date_attacks(std::chrono::milliseconds now);
  /// Forgets those who have not attacked after `time`.
  void forget_attacks_until(std::chrono::milliseconds time);

  void visit_state(auto& visit) { visit(target_, attackers_, undated_); }

 private:
  Handle target_;
  std::vector<Attacker> attackers_;
  bool undated_ = false;
};

}  // namespace fray::aoi
