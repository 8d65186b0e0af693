// Where each tick's time goes. It reads the clock once a phase, and allocates nothing.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <string_view>
#include <vector>

#include <fray/session/host.hpp>

namespace fray {

class TickTimes {
 public:
  using Seconds = std::chrono::duration<double>;

  enum class Phase : std::uint8_t { input, rules, views, frames, saves, logins, admin };
  static constexpr std::array<std::string_view, 7> kPhases{"input", "rules",  "views", "frames",
                                                           "saves", "logins", "admin"};
  using ByPhase = std::array<Seconds, kPhases.size()>;

  /// The ticks that ended in one second of the shard's time.
  struct Second {
    std::int64_t number = -1;
    std::uint32_t ticks = 0;
    Seconds longest{};
    ByPhase spent{};
  };

  /// Counts its own lifetime as another phase, in the middle of the present one.
  class Aside {
   public:
    Aside(TickTimes& times, Phase phase) : times_(times), interrupted_(times.phase_) { times.begin(phase); }
    Aside(const Aside&) = delete;
    Aside& operator=(const Aside&) = delete;
    ~Aside() { times_.begin(interrupted_); }

   private:
    TickTimes& times_;
    Phase interrupted_;
  };

  explicit TickTimes(std::size_t scenes) : steps_(scenes) {}

  void begin_tick();
  void begin(Phase phase);
  void begin(Host::Phase phase);
  /// The scene's step began with the latest `rules`.
  void end_step(std::size_t scene);
  /// Returns how long it took.
  Seconds end_tick(Time now);

  /// In this tick, by phases that have ended.
  Seconds spent(Phase phase) const { return tick_.at(static_cast<std::size_t>(phase)); }
  const ByPhase& totals() const { return totals_; }
  /// A moving mean of the scene's rules, views and frames, over its last 20 steps or so.
  Seconds mean_step(std::size_t scene) const { return steps_.at(scene); }
  /// The whole seconds of the last two minutes that had a tick, oldest first.
  std::vector<Second> history() const;

 private:
  using Clock = std::chrono::steady_clock;

  Phase phase_ = Phase::input;
  Clock::time_point phase_began_;
  Clock::time_point step_began_;
  ByPhase tick_{};
  ByPhase totals_{};
  /// By scene.
  std::vector<Seconds> steps_;
  /// A ring, by number.
  std::array<Second, 121> seconds_;
  std::int64_t latest_ = 0;
};

}  // namespace fray
