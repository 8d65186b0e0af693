// Waits for another thread, for as long as a busy machine needs.
#pragma once

#include <chrono>
#include <functional>
#include <thread>

namespace fray::testing {

inline void await(const std::function<bool()>& done) {
  while (!done()) std::this_thread::sleep_for(std::chrono::microseconds{50});
}

}  // namespace fray::testing
