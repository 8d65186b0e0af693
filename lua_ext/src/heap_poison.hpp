// Tells AddressSanitizer which of the heap's bytes may be touched. In any other build these do nothing.
#pragma once

#include <cstddef>

#if defined(__SANITIZE_ADDRESS__)
#define FRAY_POISONS_HEAP
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define FRAY_POISONS_HEAP
#endif
#endif

#ifdef FRAY_POISONS_HEAP
#include <sanitizer/asan_interface.h>
#endif

namespace fray::lua {

inline void poison([[maybe_unused]] const void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef FRAY_POISONS_HEAP
  __asan_poison_memory_region(start, bytes);
#endif
}

inline void unpoison([[maybe_unused]] const void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef FRAY_POISONS_HEAP
  __asan_unpoison_memory_region(start, bytes);
#endif
}

}  // namespace fray::lua
