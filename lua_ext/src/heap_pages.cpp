#include "heap_pages.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <new>

#include <sys/mman.h>
#include <unistd.h>

#include "heap_poison.hpp"

namespace fray::lua {
namespace {

constexpr std::size_t kRegionPages = 64;
/// A region is aligned to its size, so a block's address leads to its header.
constexpr std::size_t kRegionBytes = kRegionPages * Pages::kBytes;
constexpr std::uint64_t kHeaderPage = 1;

std::uint64_t page_bits(std::size_t first, std::size_t count) {
  return ((std::uint64_t{1} << count) - 1) << first;
}

/// Where the first `count` set bits in a row begin, or kRegionPages.
std::size_t first_run(std::uint64_t pages, std::size_t count) {
  for (; count > 1; --count) pages &= pages >> 1;
  return std::countr_zero(pages);
}

std::size_t offset_in_region(const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) % kRegionBytes;
}

std::byte* map_memory(std::size_t bytes) {
  void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) return nullptr;

#ifdef MADV_NOHUGEPAGE
  // A huge page would keep absent pages resident.
  madvise(start, bytes, MADV_NOHUGEPAGE);
#endif
  return static_cast<std::byte*>(start);
}

void unmap_memory(void* start, std::size_t bytes) {
  unpoison(start, bytes);
  if (bytes > 0) munmap(start, bytes);
}

/// An allocator of Lua's may not throw.
template <class Item>
bool make_room_in(std::vector<Item>& items) {
  try {
    items.reserve(std::bit_ceil(items.size() + 1));
    return true;
  } catch (const std::bad_alloc&) {
    return false;
  }
}

}  // namespace

/// In the first page of its region.
struct Pages::Header {
  /// In `regions_`.
  std::size_t position = 0;
  std::array<Slab, kRegionPages> slabs;

  std::byte* page(std::size_t number) { return reinterpret_cast<std::byte*>(this) + (number * kBytes); }
};

Pages::~Pages() {
  for (const Region& region : regions_) unmap_memory(region.header, kRegionBytes);
  for (const auto& [start, count] : long_runs_) unmap_memory(start, count * kBytes);
}

std::byte* Pages::take(std::size_t count) {
  if (count > kLongestRun) return take_long(count);

  std::byte* start = take_empty(count);
  return start ? start : take_absent(count);
}

void Pages::release(std::byte* start, std::size_t count) {
  if (count > kLongestRun) {
    long_runs_.erase(std::ranges::find(long_runs_, start, &LongRun::start));
    unmap_memory(start, count * kBytes);
    held_ -= count;
    return;
  }

  const std::size_t position = header_of(start).position;
  regions_[position].busy &= ~page_bits(offset_in_region(start) / kBytes, count);
  first_with_empty_ = std::min(first_with_empty_, position);
  empty_ += count;
}

void Pages::trim() {
  for (Region& region : regions_) hand_back(region);
  std::erase_if(regions_, [](const Region& region) { return region.header == nullptr; });

  for (std::size_t position = 0; position < regions_.size(); ++position) regions_[position].header->position = position;
  first_with_empty_ = 0;
}

Slab& Pages::slab_of(void* address) {
  return header_of(address).slabs[offset_in_region(address) / kBytes];
}

std::size_t Pages::longest_empty_run() const {
  std::size_t longest = 0;
  for (const Region& region : regions_) {
    std::size_t length = 0;
    for (std::uint64_t pages = region.empty(); pages != 0; pages &= pages >> 1) ++length;
    longest = std::max(longest, length);
  }
  return longest;
}

void Pages::survey(const std::function<void(std::size_t)>& tell) const {
  for (const Region& region : regions_) {
    for (std::uint64_t left = region.held; left != 0; left &= left - 1) {
      const std::size_t page = std::countr_zero(left);
      const Slab& slab = region.header->slabs[page];
      const bool busy = (region.busy & page_bits(page, 1)) != 0;
      tell(busy ? static_cast<std::size_t>(slab.capacity - slab.used) * slab.block_bytes : kBytes);
    }
  }
  for (const LongRun& run : long_runs_) {
    for (std::size_t page = 0; page < run.count; ++page) tell(0);
  }
}

Pages::Header& Pages::header_of(void* address) {
  static_assert(sizeof(Header) <= kBytes);
  return *reinterpret_cast<Header*>(static_cast<std::byte*>(address) - offset_in_region(address));
}

std::byte* Pages::take_long(std::size_t count) {
  std::byte* start = make_room_in(long_runs_) ? map_memory(count * kBytes) : nullptr;
  if (!start) return nullptr;

  poison(start, count * kBytes);
  long_runs_.push_back({.start = start, .count = count});
  held_ += count;
  return start;
}

std::byte* Pages::take_empty(std::size_t count) {
  if (empty_ < count) return nullptr;
  while (regions_[first_with_empty_].empty() == 0) ++first_with_empty_;

  for (std::size_t position = first_with_empty_; position < regions_.size(); ++position) {
    const std::size_t first = first_run(regions_[position].empty(), count);
    if (first < kRegionPages) return occupy(regions_[position], first, count);
  }
  return nullptr;
}

std::byte* Pages::take_absent(std::size_t count) {
  // While a heap grows, the room is in its newest region.
  for (std::size_t position = regions_.size(); position-- > 0;) {
    const std::size_t first = first_run(~regions_[position].busy, count);
    if (first < kRegionPages) return occupy(regions_[position], first, count);
  }
  return add_region() ? occupy(regions_.back(), 1, count) : nullptr;
}

std::byte* Pages::occupy(Region& region, std::size_t first, std::size_t count) {
  const std::uint64_t pages = page_bits(first, count);
  const std::size_t reused = std::popcount(pages & region.held);

  empty_ -= reused;
  held_ += count - reused;
  region.busy |= pages;
  region.held |= pages;
  return region.header->page(first);
}

bool Pages::add_region() {
  // Twice the size holds an aligned region wherever it falls.
  std::byte* mapped = make_room_in(regions_) ? map_memory(2 * kRegionBytes) : nullptr;
  if (!mapped) return false;

  const std::size_t before = (kRegionBytes - offset_in_region(mapped)) % kRegionBytes;
  std::byte* start = mapped + before;
  unmap_memory(mapped, before);
  unmap_memory(start + kRegionBytes, kRegionBytes - before);
  poison(start + kBytes, kRegionBytes - kBytes);

  regions_.push_back(
      {.header = new (start) Header{.position = regions_.size()}, .busy = kHeaderPage, .held = kHeaderPage});
  ++held_;
  return true;
}

void Pages::hand_back(Region& region) {
  const std::size_t were_empty = std::popcount(region.empty());
  if (region.busy == kHeaderPage) {
    unmap_memory(region.header, kRegionBytes);
    held_ -= were_empty + 1;
    empty_ -= were_empty;
    region = {};
    return;
  }

  // Where the system's pages are larger than these, it takes back only whole ones.
  const std::size_t step = std::max<std::size_t>(1, sysconf(_SC_PAGESIZE) / kBytes);
  for (std::size_t first = 0; first < kRegionPages;) {
    const std::size_t count = std::countr_one(~region.busy >> first) / step * step;
    const std::uint64_t pages = page_bits(first, count) & region.held;
    if (pages != 0 && madvise(region.header->page(first), count * kBytes, MADV_DONTNEED) == 0) region.held &= ~pages;
    first += std::max(count, step);
  }

  const std::size_t gone = were_empty - std::popcount(region.empty());
  held_ -= gone;
  empty_ -= gone;
}

}  // namespace fray::lua
