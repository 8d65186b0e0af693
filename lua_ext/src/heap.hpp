// The memory of one VM. It never holds more than its limit.
#pragma once

#include <cstddef>
#include <cstdlib>

namespace fray::lua {

class Heap {
 public:
  explicit Heap(std::size_t limit) : limit_(limit) {}

  /// As `realloc`, and a size of zero frees. Null if the block cannot grow, which leaves it as it was.
  void* resize(void* block, std::size_t old_size, std::size_t size) {
    if (size == 0) {
      std::free(block);
      used_ -= old_size;
      return nullptr;
    }
    if (size > old_size && size - old_size > limit_ - used_) return nullptr;

    void* moved = std::realloc(block, size);
    if (moved) used_ = used_ - old_size + size;
    return moved;
  }

  std::size_t used() const { return used_; }

 private:
  std::size_t limit_;
  std::size_t used_ = 0;
};

}  // namespace fray::lua
