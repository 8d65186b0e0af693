#include "heap.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "heap_poison.hpp"

namespace fray::lua {
namespace {

constexpr std::size_t kGrain = 8;

/// Every size up to 128 bytes, where Lua's tables, closures and short strings are, and then four to each doubling.
/// The largest are those that fill a page.
constexpr auto kBlockSizes = std::to_array<std::uint16_t>(
    {8,   16,  24,  32,  40,  48,  56,  64,   72,   80,   88,   96,   104,  112,  120,  128,  160,  192,  224,  256,
     320, 384, 448, 512, 640, 768, 896, 1024, 1256, 1536, 1816, 2048, 2336, 2728, 3072, 3272, 4096, 5456, 6144, 8192});
constexpr std::size_t kLargestSmall = kBlockSizes.back();

/// By size in grains.
constexpr auto kSizeClassOf = [] {
  std::array<std::uint8_t, (kLargestSmall / kGrain) + 1> classes{};
  std::uint8_t size_class = 0;
  for (std::size_t grains = 0; grains < classes.size(); ++grains) {
    if (grains * kGrain > kBlockSizes[size_class]) ++size_class;
    classes[grains] = size_class;
  }
  return classes;
}();

/// For a size that is not zero.
constexpr std::size_t units_for(std::size_t size, std::size_t unit) {
  return ((size - 1) / unit) + 1;
}

std::size_t size_class_of(std::size_t size) {
  return kSizeClassOf[units_for(size, kGrain)];
}

/// The bytes that a block of this size takes up.
std::size_t room_for(std::size_t size) {
  return size <= kLargestSmall ? kBlockSizes[size_class_of(size)] : units_for(size, Pages::kBytes) * Pages::kBytes;
}

void link_slab(Slab*& first, Slab& slab) {
  slab.previous = nullptr;
  slab.next = first;
  if (first) first->previous = &slab;
  first = &slab;
}

void unlink_slab(Slab*& first, const Slab& slab) {
  (slab.previous ? slab.previous->next : first) = slab.next;
  if (slab.next) slab.next->previous = slab.previous;
}

std::byte* pop_block(Slab& slab) {
  std::byte* block = slab.freed;
  if (block) {
    unpoison(block, sizeof slab.freed);
    std::memcpy(static_cast<void*>(&slab.freed), block, sizeof slab.freed);
    poison(block, sizeof slab.freed);
  } else {
    // With none freed, the blocks in use are the first ones.
    block = slab.start + (std::size_t{slab.used} * slab.block_bytes);
  }
  ++slab.used;
  return block;
}

void push_block(Slab& slab, void* block) {
  unpoison(block, sizeof slab.freed);
  std::memcpy(block, static_cast<const void*>(&slab.freed), sizeof slab.freed);
  poison(block, sizeof slab.freed);
  slab.freed = static_cast<std::byte*>(block);
  --slab.used;
}

std::uint8_t percent_taken(std::size_t free, std::size_t bytes) {
  if (free == 0) return 100;
  if (free == bytes) return 0;
  return static_cast<std::uint8_t>(std::clamp<std::size_t>((((bytes - free) * 100) + (bytes / 2)) / bytes, 1, 99));
}

}  // namespace

void* Heap::resize(void* block, std::size_t old_size, std::size_t size) {
  if (size == 0) {
    if (block) deallocate(block, old_size);
    used_ -= old_size;
    return nullptr;
  }
  if (size > old_size && size - old_size > limit_ - used_) return nullptr;

  const bool stays = block != nullptr && room_for(size) == room_for(old_size);
  void* resized = stays ? block : allocate(size);
  if (!resized) return nullptr;

  if (stays) poison(block, old_size);
  unpoison(resized, size);
  if (block && !stays) {
    std::memcpy(resized, block, std::min(size, old_size));
    deallocate(block, old_size);
  }
  used_ = used_ - old_size + size;
  return resized;
}

HeapFigures Heap::figures() const {
  static_assert(kBlockSizes.size() == kSizeClasses);

  std::size_t largest = pages_.longest_empty_run() * Pages::kBytes;
  for (const Slab* slab : open_) {
    if (slab) largest = std::max<std::size_t>(largest, slab->block_bytes);
  }
  return {.held = pages_.held() * Pages::kBytes,
          .in_use = used_,
          .free = free_in_slabs_ + (pages_.empty() * Pages::kBytes),
          .largest_free = largest};
}

HeapMap Heap::map() const {
  if (pages_.held() == 0) return {.cell_bytes = Pages::kBytes};

  HeapMap map{.cell_bytes = units_for(pages_.held(), HeapMap::kMaxCells) * Pages::kBytes};
  std::size_t bytes = 0;
  std::size_t free = 0;
  const auto end_cell = [&] {
    map.cells.push_back(percent_taken(free, bytes));
    bytes = free = 0;
  };

  pages_.survey([&](std::size_t free_in_page) {
    bytes += Pages::kBytes;
    free += free_in_page;
    if (bytes == map.cell_bytes) end_cell();
  });
  if (bytes > 0) end_cell();
  return map;
}

void* Heap::allocate(std::size_t size) {
  if (size > kLargestSmall) return pages_.take(units_for(size, Pages::kBytes));

  const std::size_t size_class = size_class_of(size);
  Slab* slab = open_[size_class] ? open_[size_class] : add_slab(size_class);
  if (!slab) return nullptr;

  std::byte* block = pop_block(*slab);
  free_in_slabs_ -= slab->block_bytes;
  if (slab->used == slab->capacity) unlink_slab(open_[size_class], *slab);
  return block;
}

void Heap::deallocate(void* block, std::size_t size) {
  poison(block, size);
  if (size > kLargestSmall) {
    pages_.release(static_cast<std::byte*>(block), units_for(size, Pages::kBytes));
    return;
  }

  Slab& slab = Pages::slab_of(block);
  Slab*& open = open_[size_class_of(size)];
  if (slab.used == slab.capacity) link_slab(open, slab);
  push_block(slab, block);
  free_in_slabs_ += slab.block_bytes;
  if (slab.used > 0) return;

  unlink_slab(open, slab);
  free_in_slabs_ -= std::size_t{slab.capacity} * slab.block_bytes;
  pages_.release(slab.start, 1);
  slab = {};
}

Slab* Heap::add_slab(std::size_t size_class) {
  std::byte* page = pages_.take(1);
  if (!page) return nullptr;

  const std::uint16_t block_bytes = kBlockSizes[size_class];
  Slab& slab = Pages::slab_of(page);
  slab = {
      .start = page, .block_bytes = block_bytes, .capacity = static_cast<std::uint16_t>(Pages::kBytes / block_bytes)};
  free_in_slabs_ += std::size_t{slab.capacity} * block_bytes;
  link_slab(open_[size_class], slab);
  return &slab;
}

}  // namespace fray::lua
