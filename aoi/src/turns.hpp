// Spreads refreshes over time: each view has a fixed moment of the refresh period, and so one turn in every period.
#pragma once

#include <chrono>
#include <cstdint>

namespace fray::aoi {

class Turns {
 public:
  /// A moment of the period, in milliseconds from its start.
  using Phase = std::int64_t;

  explicit Turns(std::chrono::milliseconds period) : period_{period.count()} {}

  /// Steps round the period by the golden ratio, which leaves any run of views evenly spread, whatever the tick rate.
  Phase next_phase() {
    constexpr std::uint32_t kGoldenStep = 0x9E3779B9;
    fraction_ += kGoldenStep;
    return static_cast<Phase>(fraction_ * 0x1p-32 * static_cast<double>(period_));
  }

  void advance(std::chrono::milliseconds now) {
    elapsed_ = now.count() - now_;
    now_ = now.count();
    if (period_ > 0) phase_now_ = ((now_ % period_) + period_) % period_;
  }

  /// Whether the last advance() reached or passed this moment. After a step back in time, all have their turn.
  bool came(Phase phase) const {
    const std::int64_t ago = phase <= phase_now_ ? phase_now_ - phase : phase_now_ - phase + period_;
    return ago < elapsed_ || elapsed_ < 0 || period_ == 0;
  }

  void visit_state(auto& visit) { visit(now_, elapsed_, phase_now_, fraction_); }

 private:
  std::int64_t period_;
  std::int64_t now_ = 0;
  std::int64_t elapsed_ = 0;
  Phase phase_now_ = 0;
  std::uint32_t fraction_ = 0;
};

}  // namespace fray::aoi
