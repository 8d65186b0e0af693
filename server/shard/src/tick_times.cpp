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
  if (phase == Host::Phase::scenes) step_began_ = phase_began_;
}

void TickTimes::end_step(std::size_t scene) {
  Seconds& mean = steps_.at(scene);
  mean += (Clock::now() - step_began_ - mean) / 20;
}

TickTimes::Seconds TickTimes::end_tick(Time now) {
  begin(Phase::input);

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
