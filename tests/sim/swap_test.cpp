// Moving a scene's scripts to a fresh VM changes nothing that a player could see.
#include <gmock/gmock.h>

#include <fray/sim/simulate.hpp>

#include "support/temp_folder.hpp"

namespace fray::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// The bench, with another script for the spell that every bot casts.
Game bench_with(const std::string& script) {
  const TempFolder folder;
  std::filesystem::copy(FRAY_SOURCE_DIR "/examples/bench", folder.path(), std::filesystem::copy_options::recursive);
  std::filesystem::copy_file(FRAY_SOURCE_DIR "/tests/sim/scripts/" + script, folder.path() / "scripts/ignite.lua",
                             std::filesystem::copy_options::overwrite_existing);
  return load_game(folder.path());
}

sim::Settings siege(Millis swap_vm_every) {
  return {.bots = {.count = 12, .scene = "siege"}, .duration = 15s, .swap_vm_every = swap_vm_every};
}

TEST(Swapping, ArenaPlaysTheSameWithAFreshVmEverySecond) {
  const Game game = load_game(FRAY_SOURCE_DIR "/examples/arena");
  const sim::Result plain = sim::simulate(game, {.bots = {.count = 16}, .duration = 20s});
  const sim::Result swapped = sim::simulate(game, {.bots = {.count = 16}, .duration = 20s, .swap_vm_every = 1s});

  EXPECT_EQ(plain.vm_swaps, 0U);
  EXPECT_EQ(swapped.vm_swaps, 20U);
  EXPECT_THAT(swapped.examples, IsEmpty());
  EXPECT_EQ(swapped.hash, plain.hash);
}

TEST(Swapping, GameWhoseDamageComesFromGameStatePlaysTheSameHoweverOftenItMoves) {
  const Game game = bench_with("feuds.lua");
  sim::Settings watched = siege(0ms);
  watched.meddle = [](Scene& /*scene*/, Events& events) { EXPECT_TRUE(events.script_failures.empty()); };
  const std::uint64_t plain = sim::simulate(game, watched).hash;

  // A tick is 50 ms, and has at most one swap.
  for (const auto& [every, swaps] : {std::pair{1000ms, 15U}, {120ms, 125U}, {1ms, 300U}}) {
    const sim::Result swapped = sim::simulate(game, siege(every));
    EXPECT_EQ(swapped.vm_swaps, swaps);
    EXPECT_THAT(swapped.examples, IsEmpty());
    EXPECT_EQ(swapped.hash, plain);
  }
}

TEST(Swapping, LosingGameStateWouldChangeTheHash) {
  const Game game = bench_with("feuds.lua");
  const std::string at_first = Scene{game, {}}.scripts().save_state().bytes;

  sim::Settings forgetful = siege(0ms);
  forgetful.meddle = [&](Scene& scene, Events& /*events*/) {
    if (scene.world().now() == Time{10s}) scene.scripts().restore_state(at_first);
  };
  EXPECT_NE(sim::simulate(game, forgetful).hash, sim::simulate(game, siege(0ms)).hash);
}

TEST(Swapping, ValueThatCannotMoveIsAViolationThatNamesItAndPlayGoesOn) {
  const Game game = bench_with("holes.lua");
  const sim::Result swapped = sim::simulate(game, siege(1s));

  EXPECT_THAT(swapped.examples, Contains(HasSubstr("GameState.ranks")));
  EXPECT_GT(swapped.violations, 0U);
  EXPECT_EQ(swapped.violations + swapped.vm_swaps, 15U);
  EXPECT_EQ(swapped.hash, sim::simulate(game, siege(0ms)).hash);
}

}  // namespace
}  // namespace fray::testing
