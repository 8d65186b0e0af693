#include "allowance.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

namespace fray {

void Allowance::spend(const wire::ClientFrame& frame, std::size_t bytes, Time now, const Host::Limits& limits) {
  constexpr double kBytesInOne = 256;

  const std::chrono::duration<double> passed = now - std::exchange(at_, now);
  spent_ = std::max(0.0, spent_ - (passed.count() * limits.rate));
  spent_ += std::max(frame.commands_size(), 1) + (static_cast<double>(bytes) / kBytesInOne);
  if (spent_ > limits.burst) {
    throw Dismissal(wire::Goodbye::REASON_FLOOD,
                    "more than " + std::to_string(std::lround(limits.rate)) + " commands a second");
  }

  int longest = std::max(frame.hello().versions_size(), frame.hello().codecs_size());
  for (const wire::Command& command : frame.commands()) longest = std::max(longest, command.cast().hits_size());
  if (std::cmp_greater(longest, limits.list)) {
    throw Dismissal(wire::Goodbye::REASON_BAD_FRAME, "a list of more than " + std::to_string(limits.list) + " entries");
  }
}

}  // namespace fray
