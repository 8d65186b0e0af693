// Places that are kept for players on their way in, so that a promise of room holds until they come.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace fray {

/// Keeps its places until it is destroyed. It may outlive those that it was made from.
using Booking = std::vector<std::shared_ptr<const void>>;

class Places {
 public:
  void keep(std::size_t count, Booking& booking) const { booking.insert(booking.end(), count, place_); }
  std::size_t kept() const { return static_cast<std::size_t>(place_.use_count()) - 1; }

 private:
  std::shared_ptr<const void> place_ = std::make_shared<char>();
};

}  // namespace fray
