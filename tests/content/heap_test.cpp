#include "game_folder.hpp"

namespace fray::testing {
namespace {

TEST_F(Content, HeapSettingsReachTheScripts) {
  write("game.toml", R"(
    name = "Trial"
    [scripts.heap]
    sample_every = "2s"
    min_free_mb = 4
    warn_fragmentation = "50%"
    defragment_fragmentation = 0.6
    small_block_kb = 64
    defragment_waste = "40%"
    pause = "10min")");
  const lua::HeapSettings heap = load().script_budget.heap;

  EXPECT_EQ(heap.sample_every, 2s);
  EXPECT_EQ(heap.min_free, 4 * 1024 * 1024);
  EXPECT_EQ(heap.warn_fragmentation, 0.5);
  EXPECT_EQ(heap.defragment_fragmentation, 0.6);
  EXPECT_EQ(heap.small_block, 64 * 1024);
  EXPECT_EQ(heap.defragment_waste, 0.4);
  EXPECT_EQ(heap.pause, 10min);
}

TEST_F(Content, MistakeInTheHeapsSettingsIsNamed) {
  const std::string table = "name = 'a'\n[scripts.heap]\n";
  expect_each_alone(
      "game.toml",
      {
          {table + "defragment_waste = 70", "3: scripts.heap.defragment_waste: must be from 0 to 1, not 70"},
          {table + "warn_fragmentation = '101%'", "3: scripts.heap.warn_fragmentation: must be from 0 to 1"},
          {table + "defragment_fragmentation = nan", "3: scripts.heap.defragment_fragmentation: must be from 0 to 1"},
          {table + "sample_every = 5", "3: scripts.heap.sample_every: must be from 100 to", " ms, not 5"},
          {table + "pause = 60", "3: scripts.heap.pause: must be from 100 to", " ms, not 60"},
          {table + "min_free_mb = -1", "3: scripts.heap.min_free_mb: must be from 0 to 65536, not -1"},
          {table + "small_block_kb = 0.5", "3: scripts.heap.small_block_kb: must be a whole number"},
          {table + "min_free = 16", "3: scripts.heap.min_free: unknown field", "min_free_mb"},
      });
}

}  // namespace
}  // namespace fray::testing
