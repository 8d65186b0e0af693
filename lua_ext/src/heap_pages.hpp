// The pages of one heap, mapped from the system a region at a time.
//
// A page is busy, empty (held for the next taker) or absent (never touched, or handed back). Which page is taken
// depends only on the calls so far, never on an address, so the same calls give the same figures in every run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

namespace fray::lua {

/// What Heap knows of a page that it has cut into blocks of one size. All zero for any other page.
struct Slab {
  std::byte* start = nullptr;
  /// The last block to be freed, which holds the address of the one before.
  std::byte* freed = nullptr;
  /// Among the slabs of its size that have a free block.
  Slab* previous = nullptr;
  Slab* next = nullptr;
  std::uint16_t block_bytes = 0;
  std::uint16_t capacity = 0;
  std::uint16_t used = 0;
};

class Pages {
 public:
  static constexpr std::size_t kBytes = std::size_t{16} * 1024;
  /// A longer run is mapped on its own, and goes back to the system as soon as it is released.
  static constexpr std::size_t kLongestRun = 16;

  Pages() = default;
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages();

  /// So many pages in a row, poisoned. Null if the system refuses.
  std::byte* take(std::size_t count);
  void release(std::byte* start, std::size_t count);
  /// Hands every empty page back to the system.
  void trim();

  /// For an address in a page that was taken alone.
  static Slab& slab_of(void* address);

  /// These count pages. Those that are held include one of bookkeeping for each region.
  std::size_t held() const { return held_; }
  std::size_t empty() const { return empty_; }
  std::size_t longest_empty_run() const;

  /// Tells the free bytes of each page that is held.
  void survey(const std::function<void(std::size_t)>& tell) const;

 private:
  struct Header;
  /// A bit for each page.
  struct Region {
    Header* header = nullptr;
    std::uint64_t busy = 0;
    std::uint64_t held = 0;

    std::uint64_t empty() const { return held & ~busy; }
  };
  struct LongRun {
    std::byte* start = nullptr;
    std::size_t count = 0;
  };

  static Header& header_of(void* address);

  std::byte* take_long(std::size_t count);
  std::byte* take_empty(std::size_t count);
  std::byte* take_absent(std::size_t count);
  std::byte* occupy(Region& region, std::size_t first, std::size_t count);
  bool add_region();
  void hand_back(Region& region);

  std::vector<Region> regions_;
  std::vector<LongRun> long_runs_;
  /// No region before this one has an empty page.
  std::size_t first_with_empty_ = 0;
  std::size_t held_ = 0;
  std::size_t empty_ = 0;
};

}  // namespace fray::lua
