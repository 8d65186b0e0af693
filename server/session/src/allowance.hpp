// How much one connection may still say: a bucket that fills at the host's rate, up to its burst.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>

#include <fray/session/host.hpp>

namespace fray {

class Allowance {
 public:
  /// A frame counts as its commands, and as one more for each 256 bytes. Returns whether there was that much left.
  bool spend(std::size_t commands, std::size_t bytes, Time now, const Host::Limits& limits) {
    constexpr double kBytesInOne = 256;

    const std::chrono::duration<double> passed = now - at_;
    at_ = now;
    spent_ = std::max(0.0, spent_ - (passed.count() * limits.rate));
    spent_ += static_cast<double>(std::max<std::size_t>(commands, 1)) + (static_cast<double>(bytes) / kBytesInOne);
    return spent_ <= limits.burst;
  }

 private:
  double spent_ = 0;
  Time at_;
};

}  // namespace fray
