#include "tick_times.hpp"

#include <algorithm>
#include <utility>

namespace fray {

void TickTimes::begin_tick() {
  tick_ = {};
  phase_ = Phase::input;
  phase_began_ = Clock::now();
}

void TickTimes::begin(Phase phase) {
  const Clock::time_point now = Clock::now();
  tick_.at(static_cast<std::size_t>(phase_)) += now - std::exchange(phase_began_, now);
  phase_ = phase;
}

void TickTimes::begin(Host::Phase phase) {
  constexpr std::array kSame{Phase::rules, Phase::frames, Phase::saves, Phase::logins};
  begin(kSame.at(static_cast<std::size_t>(phase)));
}

TickTimes::Seconds TickTimes::count_step(std::size_t scene, const Host::Cost& cost) {
  costs_.rules += cost.rules;
  costs_.views += cost.views;
  costs_.frames += cost.frames;

  const Seconds whole = cost.rules + cost.views + cost.frames + cost.sending;
  Seconds& mean = steps_[scene];
  mean += (whole - mean) / 20;
  return whole;
}

TickTimes::Seconds TickTimes::mean_step(std::size_t scene) const {
  const auto found = steps_.find(scene);
  return found == steps_.end() ? Seconds{} : found->second;
}

/// So far, all the time of the scenes has gone down as rules.
void TickTimes::share_out() {
  const Host::Cost costs = std::exchange(costs_, {});
  const Seconds whole = costs.rules + costs.views + costs.frames;
  if (whole <= Seconds{}) return;

  const auto of = [this](Phase phase) -> Seconds& { return tick_.at(static_cast<std::size_t>(phase)); };
  const double scale = of(Phase::rules) / whole;
  of(Phase::rules) = costs.rules * scale;
  of(Phase::views) = costs.views * scale;
  of(Phase::frames) += costs.frames * scale;
}

TickTimes::Seconds TickTimes::end_tick(Time now) {
  begin(Phase::input);
  share_out();

  latest_ = std::chrono::floor<std::chrono::seconds>(now.time_since_epoch()).count();
  Second& second = seconds_.at(latest_ % seconds_.size());
  if (second.number != latest_) second = {.number = latest_};

  Seconds took{};
  for (std::size_t phase = 0; phase < tick_.size(); ++phase) {
    took += tick_.at(phase);
    totals_.at(phase) += tick_.at(phase);
    second.spent.at(phase) += tick_.at(phase);
  }
  ++second.ticks;
  second.longest = std::max(second.longest, took);
  return took;
}

std::vector<TickTimes::Second> TickTimes::history() const {
  std::vector<Second> whole;
  for (auto number = std::max<std::int64_t>(0, latest_ + 1 - std::ssize(seconds_)); number < latest_; ++number) {
    if (const Second& second = seconds_.at(number % seconds_.size()); second.number == number) whole.push_back(second);
  }
  return whole;
}

}  // namespace fray
