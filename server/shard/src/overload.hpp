// Decides how much each scene sheds, from how busy the shard has been. docs/overload.md has the rules.
//
// It reads no clock. A level rises quickly and falls slowly, and between the two marks it stays, so that the relief
// which shedding brings does not by itself end it.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include <fray/combat/units.hpp>
#include <fray/replication/shedding.hpp>

namespace fray {

class Overload {
 public:
  using Seconds = std::chrono::duration<double>;

  struct Load {
    std::size_t scene = 0;
    /// What a step costs, as a share of the scene's tick.
    double share = 0;
  };

  struct Change {
    Load load;
    Shedding from = Shedding::none;
    Shedding to = Shedding::none;
    double busy = 0;
  };

  /// For the end of each tick. Once a second it asks for each scene's share, and judges.
  std::vector<Change> count_tick(Time now, Seconds took, std::span<const std::size_t> scenes,
                                 const std::function<double(std::size_t scene)>& share_of);
  /// For once a second. `busy` is the share of that second which ticks took, and `loads` has every scene.
  std::vector<Change> judge(double busy, std::span<const Load> loads);
  Shedding level(std::size_t scene) const;
  void forget(std::size_t scene) { scenes_.erase(scene); }

 private:
  struct OfScene {
    Shedding level = Shedding::none;
    /// Seconds in a row, since the level last changed.
    int strained = 0;
    int calm = 0;
  };

  std::map<std::size_t, OfScene> scenes_;
  /// When it last judged, and how long the ticks since then have taken.
  Time judged_;
  Seconds ticking_{};
  /// Kept, so that a steady tick allocates nothing.
  std::vector<Load> loads_;
};

}  // namespace fray
