// Where each tick's time goes. It reads the clock once a phase.
//
// Scenes may step side by side, so the time of their phases is the time that the tick waited for them all, shared out
// by what each phase cost.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <map>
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

  void begin_tick();
  void begin(Phase phase);
  void begin(Host::Phase phase);
  /// Returns the whole of the cost.
  Seconds count_step(std::size_t scene, const Host::Cost& cost);
  void forget(std::size_t scene) { steps_.erase(scene); }
  /// Returns how long it took.
  Seconds end_tick(Time now);

  /// In this tick, by phases that have ended.
  Seconds spent(Phase phase) const { return tick_.at(static_cast<std::size_t>(phase)); }
  const ByPhase& totals() const { return totals_; }
  /// A moving mean of the scene's rules, views and frames, over its last 20 steps or so.
  Seconds mean_step(std::size_t scene) const;
  /// The whole seconds of the last two minutes that had a tick, oldest first.
  std::vector<Second> history() const;

 private:
  using Clock = std::chrono::steady_clock;

  void share_out();

  Phase phase_ = Phase::input;
  Clock::time_point phase_began_;
  ByPhase tick_{};
  /// Of the scenes that have stepped in this tick.
  Host::Cost costs_;
  ByPhase totals_{};
  /// By scene.
  std::map<std::size_t, Seconds> steps_;
  /// A ring, by number.
  std::array<Second, 121> seconds_;
  std::int64_t latest_ = 0;
};

}  // namespace fray
