// The accumulated time error of one stream of stamped commands. docs/time-error.md gives the reasoning.
//
// The rules say how far apart two commands must be. When they arrive closer than that, the time swallowed is added
// to the error; when they arrive further apart, it is paid back, never below zero.
#pragma once

#include <algorithm>
#include <optional>

#include <fray/combat/commands.hpp>

namespace fray {

class TimeError {
 public:
  struct Claim {
    Time stamp;
    Time arrival;
    /// How long after the last accepted command the rules allow this one.
    Millis spacing{};
  };

  /// No stamp before `time` will do from now on.
  void restart(Time time) { last_stamp_ = std::max(last_stamp_, time); }

  /// Takes up an error from another scene, to be paid back from `now` on.
  void inherit(Millis error, Time now, Millis window) {
    if (error <= Millis{0}) return;

    restart(now);
    error_ = std::min(error, window);
    last_arrival_ = now;
  }

  /// Whether the timing is possible. That the stamps are `spacing` apart is for the caller to check.
  std::optional<Refusal> check(const Claim& claim, Millis window) const {
    if (claim.stamp < last_stamp_) return Refusal::bad_stamp;
    if (claim.arrival - claim.stamp > window) return Refusal::stale;
    if (error_after(claim) > window) return Refusal::time_error;
    if (claim.stamp > claim.arrival) return Refusal::bad_stamp;
    return std::nullopt;
  }

  void accept(const Claim& claim) {
    error_ = error_after(claim);
    last_stamp_ = claim.stamp;
    last_arrival_ = claim.arrival;
  }

  Time last_stamp() const { return last_stamp_; }
  Millis error() const { return error_; }

  void visit_state(auto& visit) { visit(last_stamp_, last_arrival_, error_); }

 private:
  Millis error_after(const Claim& claim) const {
    if (!last_arrival_) return {};

    const Millis spacing = std::clamp(claim.spacing, Millis{0}, claim.stamp - last_stamp_);
    return std::max(Millis{0}, error_ + spacing - (claim.arrival - *last_arrival_));
  }

  Time last_stamp_;
  std::optional<Time> last_arrival_;
  Millis error_{};
};

}  // namespace fray
