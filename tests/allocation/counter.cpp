#include "counter.hpp"

#include <algorithm>
#include <cstdlib>
#include <new>

namespace {

std::size_t& calls_of_new() {
  thread_local std::size_t count = 0;
  return count;
}

void* counted(std::size_t size, std::align_val_t alignment = {}) {
  ++calls_of_new();
  const std::size_t unit = std::max(static_cast<std::size_t>(alignment), alignof(std::max_align_t));
  return std::aligned_alloc(unit, ((size / unit) + 1) * unit);
}

void* or_throw(void* memory) {
  if (memory == nullptr) throw std::bad_alloc{};
  return memory;
}

}  // namespace

std::size_t fray::testing::allocations_so_far() {
  return calls_of_new();
}

// A sanitizer has its own of each form, so none can be left to call another.
void* operator new(std::size_t size) {
  return or_throw(counted(size));
}
void* operator new[](std::size_t size) {
  return or_throw(counted(size));
}
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return counted(size);
}
void* operator new[](std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return counted(size);
}
void* operator new(std::size_t size, std::align_val_t alignment) {
  return or_throw(counted(size, alignment));
}
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
  std::free(memory);
}
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  std::free(memory);
}
void operator delete(void* memory) noexcept {
  std::free(memory);
}
void operator delete[](void* memory) noexcept {
  std::free(memory);
}
void operator delete(void* memory, std::size_t /*size*/) noexcept {
  std::free(memory);
}
void operator delete[](void* memory, std::size_t /*size*/) noexcept {
  std::free(memory);
}
