// Counts this thread's calls of operator new. Lua's heap does not use it.
#pragma once

#include <cstddef>

namespace fray::testing {

std::size_t allocations_so_far();

template <class Work>
std::size_t allocations_in(const Work& work) {
  const std::size_t before = allocations_so_far();
  work();
  return allocations_so_far() - before;
}

}  // namespace fray::testing
