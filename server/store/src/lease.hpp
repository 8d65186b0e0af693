// How long a shard can be sure that its characters are nobody else's. It asks no store and waits for no thread, so the
// answer is right in the first instant after a pause.
#pragma once

#include <chrono>
#include <ctime>
#include <optional>

namespace fray {

class Lease {
 public:
  using Time = std::chrono::nanoseconds;

  /// Unlike the steady clock, this runs on while the machine is suspended, as the database's does.
  static Time now() {
    timespec time{};
    clock_gettime(CLOCK_BOOTTIME, &time);
    return std::chrono::seconds{time.tv_sec} + Time{time.tv_nsec};
  }

  /// `term` is as from Store::renew(). Its last fifth is left for the step under way, and for clocks that disagree.
  void extend(Time asked, std::optional<std::chrono::milliseconds> term) {
    sure_until_ = term ? asked + *term * 4 / 5 : Time::max();
  }

  void end() { sure_until_.reset(); }
  bool held() const { return sure_until_.has_value(); }
  /// Whether it is held, and should no longer be.
  bool overdue() const { return sure_until_ && now() >= *sure_until_; }

 private:
  std::optional<Time> sure_until_;
};

}  // namespace fray
