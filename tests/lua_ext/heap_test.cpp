// The allocator, against a model that knows only which blocks it was given, and against what the system says.
#include "../../lua_ext/src/heap.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <random>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../../lua_ext/src/heap_poison.hpp"
#include "sizes.hpp"

namespace fray::lua {
namespace {

using ::testing::IsEmpty;

constexpr std::size_t kPage = 16 * kKiB;

/// Uses a heap at random, and holds it to what any allocator owes.
class Churner {
 public:
  Churner(std::size_t limit, unsigned seed) : heap(limit), limit_(limit), random_(seed) {}

  /// Grows for a while and then shrinks, so that pages fill and empty.
  void play(int steps) {
    for (int step = 0; step < steps && !::testing::Test::HasFailure(); ++step) {
      const std::size_t roll = below(100);
      const std::size_t growth = step / 1500 % 2 == 0 ? 65 : 20;
      if (blocks_.empty() || roll < growth) {
        resize(blocks_.emplace_back(), any_size());
      } else {
        std::swap(blocks_[below(blocks_.size())], blocks_.back());
        resize(blocks_.back(), roll < growth + 15 ? any_size() : 0);
      }
      if (!blocks_.back().start) blocks_.pop_back();
      if (below(400) == 0) heap.trim();
      check_figures();
    }
  }

  void free_all() {
    for (Block& block : blocks_) resize(block, 0);
    blocks_.clear();
  }

  Heap heap;
  int refusals = 0;

 private:
  struct Block {
    char* start = nullptr;
    std::string contents;
  };

  std::size_t below(std::size_t end) { return random_() % end; }

  std::size_t any_size() {
    const std::size_t roll = below(200);
    if (roll == 0) return 1 + below(600 * kKiB);
    if (roll < 6) return 1 + below(64 * kKiB);
    return 1 + below(roll < 40 ? 9000 : 130);
  }

  void resize(Block& block, std::size_t size) {
    const std::size_t old_size = block.contents.size();
    ASSERT_TRUE(std::string_view(block.start, old_size) == block.contents);

    auto* start = static_cast<char*>(heap.resize(block.start, old_size, size));
    if (asked_ - old_size + size > limit_) {
      ASSERT_EQ(start, nullptr);
      ++refusals;
      return;
    }
    asked_ = asked_ - old_size + size;
    ends_.erase(block.start);
    block.start = start;
    ASSERT_EQ(start == nullptr, size == 0);
    if (size == 0) return;

    const std::size_t kept = std::min(size, old_size);
    ASSERT_EQ(std::memcmp(start, block.contents.data(), kept), 0);
    ASSERT_EQ(reinterpret_cast<std::uintptr_t>(start) % 8, 0);

    const auto placed = ends_.emplace(start, start + size);
    ASSERT_TRUE(placed.second);
    ASSERT_TRUE(placed.first == ends_.begin() || std::prev(placed.first)->second <= start);
    ASSERT_TRUE(std::next(placed.first) == ends_.end() || std::next(placed.first)->first >= start + size);

    block.contents.assign(size, static_cast<char>(1 + below(255)));
    std::memcpy(start, block.contents.data(), size);
  }

  void check_figures() const {
    const HeapFigures figures = heap.figures();
    ASSERT_EQ(figures.in_use, asked_);
    ASSERT_LE(figures.free, figures.held);
    ASSERT_LE(figures.in_use + figures.free, figures.held);
    ASSERT_LE(figures.largest_free, figures.free);
    ASSERT_EQ(figures.largest_free == 0, figures.free == 0);
  }

  std::size_t limit_;
  std::mt19937 random_;
  std::size_t asked_ = 0;
  std::vector<Block> blocks_;
  std::map<char*, char*> ends_;
};

std::vector<void*> fill(Heap& heap, std::size_t count, std::size_t size) {
  std::vector<void*> blocks(count);
  for (void*& block : blocks) block = std::memset(heap.resize(nullptr, 0, size), 1, size);
  return blocks;
}

/// How many of the blocks start in memory that the system says is resident.
std::size_t resident(const std::vector<void*>& blocks) {
  return std::ranges::count_if(blocks, [](void* block) {
    char* page = static_cast<char*>(block) - (reinterpret_cast<std::uintptr_t>(block) % sysconf(_SC_PAGESIZE));
    unsigned char state = 0;
    return mincore(page, 1, &state) == 0 && (state & 1) != 0;
  });
}

TEST(HeapTest, BlocksKeepTheirBytesAndNeverOverlapAndAllMemoryGoesBack) {
  for (unsigned seed = 1; seed <= 6; ++seed) {
    SCOPED_TRACE(seed);
    Churner churner{64 * kMiB, seed};
    churner.play(5000);

    churner.free_all();
    churner.heap.trim();
    EXPECT_EQ(churner.heap.figures(), HeapFigures{});
    EXPECT_THAT(churner.heap.map().cells, IsEmpty());
  }
}

TEST(HeapTest, RequestIsRefusedExactlyWhenWhatWasAskedForWouldPassTheLimit) {
  Churner churner{200 * kKiB, 7};
  churner.play(5000);
  EXPECT_GT(churner.refusals, 100);

  Heap heap{1000};
  void* block = heap.resize(nullptr, 0, 1000);
  ASSERT_NE(block, nullptr);
  EXPECT_EQ(heap.resize(nullptr, 0, 1), nullptr);
  EXPECT_EQ(heap.resize(block, 1000, SIZE_MAX), nullptr);
  EXPECT_NE(heap.resize(block, 1000, 10), nullptr);
  EXPECT_EQ(heap.used(), 10);
}

TEST(HeapTest, RequestThatTheSystemRefusesLeavesTheBlockAsItWas) {
  Heap heap{SIZE_MAX};
  void* block = heap.resize(nullptr, 0, 100);
  const HeapFigures before = heap.figures();

  EXPECT_EQ(heap.resize(block, 100, std::size_t{1} << 62), nullptr);
  EXPECT_EQ(heap.figures(), before);
}

TEST(HeapTest, SameRequestsGiveTheSameFiguresWhereverThePagesLie) {
  Churner one{64 * kMiB, 8};
  Churner other{64 * kMiB, 8};
  for (int round = 0; round < 4; ++round) {
    one.play(1000);
    other.play(1000);
    EXPECT_EQ(one.heap.figures(), other.heap.figures());
    EXPECT_EQ(one.heap.map().cells, other.heap.map().cells);
  }
}

TEST(HeapTest, LargestFreeBlockIsTheMostThatCanBeHadWithoutTheSystem) {
  for (unsigned seed = 1; seed <= 12; ++seed) {
    SCOPED_TRACE(seed);
    Churner churner{64 * kMiB, seed};
    churner.play(1500 + (50 * static_cast<int>(seed)));
    Heap& heap = churner.heap;
    if (seed % 2 == 0) heap.trim();

    // A block of more than 256 KiB always comes from the system.
    const HeapFigures before = heap.figures();
    heap.resize(nullptr, 0, std::min(before.largest_free, 256 * kKiB));
    EXPECT_EQ(heap.figures().held, before.held);

    heap.resize(nullptr, 0, before.largest_free + 1);
    EXPECT_GT(heap.figures().held, before.held);
  }
}

TEST(HeapTest, EveryFreeByteCanBeUsedBeforeMoreIsTaken) {
  Heap heap{64 * kMiB};
  std::vector<void*> blocks = fill(heap, 20'000, 64);
  std::ranges::shuffle(blocks, std::mt19937{1});
  for (std::size_t each = 0; each < 19'900; ++each) heap.resize(blocks[each], 64, 0);

  const HeapFigures before = heap.figures();
  fill(heap, before.free / 64, 64);
  EXPECT_EQ(heap.figures().held, before.held);
  EXPECT_EQ(heap.figures().free, 0);

  fill(heap, 1, 64);
  EXPECT_GT(heap.figures().held, before.held);
}

TEST(HeapTest, SurvivorInEachPageKeepsItHeldAndShowsAsWaste) {
  // 256 blocks fill a page, and one more page keeps the books.
  Heap heap{64 * kMiB};
  const std::vector<void*> blocks = fill(heap, std::size_t{256} * 40, 64);
  for (std::size_t each = 0; each < blocks.size(); ++each) {
    if (each % 256 != 0) heap.resize(blocks[each], 64, 0);
  }
  heap.trim();

  const HeapFigures expected{
      .held = 41 * kPage, .in_use = std::size_t{40} * 64, .free = 40 * (kPage - 64), .largest_free = 64};
  EXPECT_EQ(heap.figures(), expected);
}

TEST(HeapTest, TrimmingTakesEmptyPagesOutOfResidentMemoryAndLeavesTheRest) {
  Heap heap{64 * kMiB};
  const std::vector<void*> blocks = fill(heap, 200, kPage);
  std::vector<void*> kept;
  std::vector<void*> freed;
  for (std::size_t each = 0; each < blocks.size(); ++each)
    (each % 10 == 0 && each < 100 ? kept : freed).push_back(blocks[each]);

  for (void* block : freed) heap.resize(block, kPage, 0);
  EXPECT_EQ(heap.figures().free, 190 * kPage);
  EXPECT_EQ(resident(freed), 190);

  heap.trim();
  for (void* block : kept) EXPECT_EQ(std::string_view(static_cast<char*>(block), kPage), std::string(kPage, 1));
  if (sysconf(_SC_PAGESIZE) > static_cast<long>(kPage)) GTEST_SKIP() << "the system's pages are larger than the heap's";
  EXPECT_EQ(heap.figures().free, 0);
  EXPECT_EQ(resident(freed), 0);
}

TEST(HeapTest, DestroyingAHeapReturnsBlocksThatWereNeverFreed) {
  std::vector<void*> blocks;
  {
    Heap heap{64 * kMiB};
    blocks = {fill(heap, 1, 40)[0], fill(heap, 1, 40'000)[0], fill(heap, 1, 400'000)[0]};
    EXPECT_EQ(resident(blocks), 3);
  }
  EXPECT_EQ(resident(blocks), 0);
}

TEST(HeapTest, MapShowsWhereTheFreeBlocksAre) {
  Heap heap{64 * kMiB};
  const std::vector<void*> blocks = fill(heap, std::size_t{4} * 256, 64);
  const auto free_in_page = [&](std::size_t page, std::size_t count) {
    for (std::size_t each = 0; each < count; ++each) heap.resize(blocks[(page * 256) + each], 64, 0);
  };
  free_in_page(0, 1);
  free_in_page(1, 256);
  free_in_page(2, 192);
  free_in_page(3, 255);

  EXPECT_EQ(heap.map().cell_bytes, kPage);
  EXPECT_THAT(heap.map().cells, ::testing::ElementsAre(100, 99, 0, 25, 1));
}

TEST(HeapTest, MapOfALargeHeapIsBoundedAndAgreesWithTheFigures) {
  Churner churner{1024 * kMiB, 9};
  churner.play(2500);
  for (int each = 0; each < 300; ++each) churner.heap.resize(nullptr, 0, 200 * kKiB);
  churner.heap.resize(churner.heap.resize(nullptr, 0, 200 * kKiB), 200 * kKiB, 0);

  const HeapFigures figures = churner.heap.figures();
  const auto [cell_bytes, cells] = churner.heap.map();
  EXPECT_LE(cells.size(), HeapMap::kMaxCells);
  EXPECT_GT(cells.size(), HeapMap::kMaxCells / 2);
  EXPECT_GE(cells.size() * cell_bytes, figures.held);
  EXPECT_LT((cells.size() - 1) * cell_bytes, figures.held);

  std::size_t free = 0;
  std::size_t rounding = 0;
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    free += std::min(cell_bytes, figures.held - (cell * cell_bytes)) * (100 - cells[cell]) / 100;
    if (cells[cell] % 100 != 0) rounding += cell_bytes / 100;
  }
  EXPECT_NEAR(static_cast<double>(free), static_cast<double>(figures.free), static_cast<double>(rounding));
}

#ifdef FRAY_POISONS_HEAP
TEST(HeapTest, AddressSanitizerSeesFreedBlocksAndTheBytesPastAnEnd) {
  Heap heap{64 * kMiB};
  for (const std::size_t size : {5, 130, 9000, 300'000}) {
    auto* block = static_cast<char*>(heap.resize(nullptr, 0, size));
    EXPECT_EQ(__asan_region_is_poisoned(block, size + 1), block + size);

    ASSERT_EQ(heap.resize(block, size, size - 1), block);
    EXPECT_EQ(__asan_region_is_poisoned(block, size), block + size - 1);

    heap.resize(block, size - 1, 0);
    if (size < 256 * kKiB) {
      EXPECT_EQ(__asan_region_is_poisoned(block, size), block);
    }
  }
}
#endif

}  // namespace
}  // namespace fray::lua
