// The slows that one client has not yet acknowledged. Each has its own grace, which no later one renews.
#pragma once

#include <algorithm>
#include <vector>

#include <fray/combat/units.hpp>

namespace fray {

class Slows {
 public:
  void add(double old_speed, Time now, Millis grace) {
    std::erase_if(graces_, [&](const Grace& earlier) { return earlier.ends < now; });
    graces_.push_back({old_speed, now + grace});
    believed_ = std::max(believed_, old_speed);
  }

  void clear() {
    graces_.clear();
    believed_ = 0;
  }

  /// The highest former speed that the client may still think it has; 0 for none.
  double believed() const { return believed_; }

  /// The highest former speed that it may still walk at; 0 for none.
  double allowed(Time now) const {
    double speed = 0;
    for (const Grace& grace : graces_) {
      if (now <= grace.ends) speed = std::max(speed, grace.speed);
    }
    return speed;
  }

  void visit_state(auto& visit) { visit(graces_, believed_); }

 private:
  struct Grace {
    double speed = 0;
    Time ends;
  };

  std::vector<Grace> graces_;
  double believed_ = 0;
};

}  // namespace fray
