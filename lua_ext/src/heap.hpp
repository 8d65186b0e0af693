// The memory of one VM: an allocator that knows its own figures.
//
// A small block comes from a slab, a page cut into blocks of one size; a larger one takes whole pages. No block has a
// header, since Lua tells the size of what it frees. Blocks are aligned to 8 bytes, which is all that Lua asks.
//
// The limit is on the bytes asked for, so where blocks happen to lie never decides whether a script fails.
#pragma once

#include <array>
#include <cstddef>

#include <fray/lua_ext/heap.hpp>

#include "heap_pages.hpp"

namespace fray::lua {

/// Destroying it returns all its memory to the system, even blocks that were never freed.
class Heap {
 public:
  explicit Heap(std::size_t limit) : limit_(limit) {}

  /// As `realloc`, and a size of zero frees. Null if the limit or the system refuses, which leaves the block as it was.
  /// `old_size` is what was last asked for it, or zero for no block.
  void* resize(void* block, std::size_t old_size, std::size_t size);
  /// Hands empty pages back to the system. Until then they are kept for new blocks.
  void trim() { pages_.trim(); }

  std::size_t used() const { return used_; }
  /// Reads a few words for each MiB held.
  HeapFigures figures() const;
  /// Reads a few words for each page held.
  HeapMap map() const;

 private:
  static constexpr std::size_t kSizeClasses = 40;

  void* allocate(std::size_t size);
  void deallocate(void* block, std::size_t size);
  Slab* add_slab(std::size_t size_class);

  std::size_t limit_;
  std::size_t used_ = 0;
  std::size_t free_in_slabs_ = 0;
  /// For each size class, the first of the slabs that have a free block.
  std::array<Slab*, kSizeClasses> open_{};
  Pages pages_;
};

}  // namespace fray::lua
