// How much one connection may still say: a bucket that fills at the host's rate, up to its burst.
#pragma once

#include <cstddef>

#include "dismissal.hpp"

namespace fray {

class Allowance {
 public:
  /// A frame counts as its commands, and as one more for each 256 bytes. Throws a Dismissal if there was not that much
  /// left, or one of its lists is too long.
  void spend(const wire::ClientFrame& frame, std::size_t bytes, Time now, const Host::Limits& limits);

 private:
  double spent_ = 0;
  Time at_;
};

}  // namespace fray
