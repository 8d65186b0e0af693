// A lower bound on the scene's clock: the highest time received, plus the local time since, less 200 ppm for drift.
// No half round trip is added. An estimate that could run ahead would get an honest player blamed.
#pragma once

#include <algorithm>
#include <optional>

#include <fray/combat/units.hpp>

namespace fray::client {

class Clock {
 public:
  void hear(Time time, Millis local) {
    advance(local);
    if (!latest_ || time > estimate()) {
      anchor_ = time;
      since_anchor_ = {};
    }
    latest_ = std::max(time, latest_.value_or(time));
    now_ = std::max(now_, estimate());
  }

  void advance(Millis local) {
    const Millis gap = local - local_;
    local_ = local;
    if (!latest_ || gap > kLongestGap) return;

    since_anchor_ += gap;
    now_ = std::max(now_, estimate());
  }

  /// Counts from the latest frame. If the estimate had run ahead, now() stands still until the scene has caught up.
  void restart() {
    anchor_ = heard();
    since_anchor_ = {};
  }

  Time now() const { return now_; }
  /// The time of the latest frame.
  Time heard() const { return latest_.value_or(Time{}); }

 private:
  /// A longer gap between two readings may be a sleep, which a machine times coarsely. It counts for nothing, and the
  /// next frame makes it up.
  static constexpr Millis kLongestGap{2000};

  Time estimate() const {
    // Two readings in whole milliseconds can be almost one further apart than the moments that they were taken at.
    const Millis elapsed = std::max(Millis{0}, since_anchor_ - Millis{1});
    return anchor_ + elapsed - (elapsed + Millis{4999}) / 5000;
  }

  Time anchor_;
  Millis since_anchor_{};
  std::optional<Time> latest_;
  Millis local_{};
  Time now_;
};

}  // namespace fray::client
