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
    if (!heard_at_ || time > estimate(local)) {
      heard_ = time;
      heard_at_ = local;
    }
    advance(local);
  }

  void advance(Millis local) {
    if (heard_at_) now_ = std::max(now_, estimate(local));
  }

  Time now() const { return now_; }

 private:
  Time estimate(Millis local) const {
    // Two readings in whole milliseconds can be almost one further apart than the moments that they were taken at.
    const Millis elapsed = std::max(Millis{0}, local - *heard_at_ - Millis{1});
    return heard_ + elapsed - (elapsed + Millis{4999}) / 5000;
  }

  Time heard_;
  std::optional<Millis> heard_at_;
  Time now_;
};

}  // namespace fray::client
