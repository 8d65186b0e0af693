// Where a body has lately been, so that a cast can be judged against what its client saw.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <fray/combat/units.hpp>
#include <fray/prefetch/prefetch.hpp>

namespace fray {

class Trail {
 public:
  /// The body is leaving `pose`. Of poses that follow closer than any frame could show, only the first is kept.
  void add(Pose pose, Time now, Millis memory) {
    if (!marks_.empty() && now - marks_.back().left < kFinest) return;

    marks_.erase(marks_.begin(), std::ranges::lower_bound(marks_, now - memory, {}, &Mark::left));
    marks_.push_back({pose, now});
  }

  void prefetch() const { prefetch_all<Mark>(marks_); }

  /// Nothing before now can be gone back to.
  void cut(Time now) {
    marks_.clear();
    cut_at_ = now;
  }
  Time cut_at() const { return cut_at_; }

  /// Whether `holds` is true of any pose from `oldest` to `newest`. Between two that it held, a screen may show any.
  template <class Test>
  bool any(Time oldest, Time newest, Pose present, Test holds) const {
    auto mark = std::ranges::upper_bound(marks_, oldest, {}, &Mark::left);
    // The last of these leads past `newest`, as a screen does that follows a curve between two ticks.
    for (Time held = oldest; mark != marks_.end() && held <= newest; held = mark++->left) {
      const Vec3 way = (mark + 1 != marks_.end() ? (mark + 1)->pose : present).position - mark->pose.position;
      const int steps = 1 + static_cast<int>(std::min(std::hypot(way.x, way.y, way.z) / kSpacing, kMostSteps));
      for (int step = 0; step < steps; ++step) {
        if (holds(Pose{mark->pose.position + way * (step / static_cast<double>(steps)), mark->pose.yaw})) return true;
      }
    }
    return holds(mark != marks_.end() ? mark->pose : present);
  }

  void visit_state(auto& visit) { visit(marks_, cut_at_); }

 private:
  static constexpr Millis kFinest{10};
  static constexpr double kSpacing = 0.1;
  static constexpr double kMostSteps = 32;

  struct Mark {
    Pose pose;
    Time left;
  };

  /// Oldest first.
  std::vector<Mark> marks_;
  Time cut_at_;
};

}  // namespace fray
