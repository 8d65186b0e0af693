// One queue for every system's timers, so that they fire in an order that no tick rate can change.
//
// Timers are never cancelled. One that is no longer wanted finds, when it fires, that its token is out of date.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <tuple>
#include <vector>

#include <fray/combat/units.hpp>

namespace fray {

struct Timer {
  /// Timers of the same millisecond fire in this order, so an effect's last tick comes before its end.
  enum class Kind : std::uint8_t {
    effect_tick,
    effect_end,
    curve_end,
    stride,
    panic,
    walk_timeout,
    projectile,
    area,
    cast,
    next_cast,
    backlog,
    respawn,
    dismissal,
    senses,
    paths,
    act,
    think,
    logic,
    inquiry,
    replacement,
    desertion,
  };

  Time at;
  Kind kind = Kind::cast;
  /// Nobody, for a projectile, and for senses, paths, logic and a replacement.
  EntityId entity;
  std::uint32_t token = 0;
};

/// The first whole multiple of `period` after `time`.
inline Time next_multiple(Time time, Millis period) {
  return time + period - time.time_since_epoch() % period;
}

class Timers {
 public:
  void set(const Timer& timer) {
    queue_.push_back({timer, count_++, timer.at <= latest_ ? origin_ : 0});
    std::ranges::push_heap(queue_, std::greater{});
  }

  std::optional<Timer> take_due(Time now) {
    origin_ = 0;
    if (queue_.empty() || queue_.front().timer.at > now) return std::nullopt;

    std::ranges::pop_heap(queue_, std::greater{});
    const Entry entry = queue_.back();
    queue_.pop_back();
    if (entry.timer.at > latest_) origins_ = 0;
    latest_ = std::max(latest_, entry.timer.at);
    origin_ = entry.origin != 0 ? entry.origin : ++origins_;
    return entry.timer;
  }

  /// Numbers the timer in hand among those of its millisecond, from 1; 0 with none in hand. Those that it sets for
  /// that same millisecond get its number, so that Brakes can count their work together.
  std::uint32_t origin() const { return origin_; }

  void visit_state(auto& visit) { visit(queue_, count_, latest_, origins_, origin_); }

 private:
  struct Entry {
    Timer timer;
    std::uint64_t order = 0;
    std::uint32_t origin = 0;

    bool operator>(const Entry& other) const {
      return std::tie(timer.at, timer.kind, order) > std::tie(other.timer.at, other.timer.kind, other.order);
    }
  };

  /// A heap, with the first to fire in front.
  std::vector<Entry> queue_;
  std::uint64_t count_ = 0;
  Time latest_;
  std::uint32_t origins_ = 0;
  std::uint32_t origin_ = 0;
};

}  // namespace fray
