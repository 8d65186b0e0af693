// Buffers grow until they have held the most that play asks of them, and random play sets a new record now and then. So
// each test plays spell after spell, and wants one in which everything happened and nothing was allocated. What
// allocates for a move, a cast, a hit, a death or a change of view leaves no such spell.
#include <filesystem>
#include <fstream>
#include <memory>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <fray/shard/shard.hpp>
#include <fray/transport/transport.hpp>

#include "counter.hpp"
#include "support/rig.hpp"
#include "support/temp_folder.hpp"

namespace fray {
namespace {

using testing::allocations_in;

/// The benchmark's game, in a pit so crowded that every view is full and chosen from a shortlist.
Game crowded_game(const std::filesystem::path& folder) {
  std::filesystem::copy(FRAY_SOURCE_DIR "/examples/bench", folder, std::filesystem::copy_options::recursive);
  std::ofstream{folder / "scenes.toml"} << R"(
    [pit]
    size = [30, 30]
    bots = { chase = false }
    interest = { cap = 8 }
  )";
  return load_game(folder);
}

TEST(SteadyTick, TheCounterSeesAnAllocation) {
  std::unique_ptr<int> kept;
  EXPECT_EQ(allocations_in([&] { kept = std::make_unique<int>(); }), 1);
}

TEST(SteadyTick, AFightAllocatesNothingFromAClientsBytesToItsObserversFrames) {
  const testing::TempFolder folder;
  testing::Rig rig{crowded_game(folder.path()), {}};
  rig.gather({.count = 30, .play = bots::Play::fight});

  std::vector<std::size_t> spells;
  while (spells.size() < 200 && (spells.empty() || spells.back() > 0)) {
    std::size_t allocations = 0;
    const std::size_t deaths_before = rig.deaths();
    while (rig.deaths() < deaths_before + 10) {
      ASSERT_LT(rig.now(), std::chrono::hours{1}) << "the bots do not fight";
      rig.play();
      allocations += allocations_in([&] { rig.serve(); });
    }
    spells.push_back(allocations);
  }
  EXPECT_THAT(spells, ::testing::Contains(0));
}

class SteadyShard : public ::testing::TestWithParam<net::Transport> {};

TEST_P(SteadyShard, WalkersOnSocketsAllocateNothing) {
  const testing::TempFolder folder;
  Shard shard{crowded_game(folder.path()), {.listen = {.port = 0}, .http = {.port = 0}}};
  const net::Address address = GetParam() == net::Transport::tcp ? shard.listen_address() : shard.http_address();

  std::unique_ptr<client::Transport> transport;
  bots::Swarm swarm{{.count = 4, .play = bots::Play::walk},
                    [&](client::Client& client) { transport->connect(client, address, GetParam()); }};
  transport = std::make_unique<client::Transport>();

  // Longer than the second between a shard's looks at its own load.
  constexpr int kTicks = 25;
  std::vector<std::size_t> spells;
  for (int spell = 0; spell < 30 && (spells.empty() || spells.back() > 0); ++spell) {
    std::size_t allocations = 0;
    swarm.start_measuring(client::local_time());
    for (int tick = 0; tick < kTicks; ++tick) {
      transport->poll();
      swarm.update(client::local_time());
      transport->flush();
      allocations += allocations_in([&] { shard.tick(); });
    }
    if (swarm.report(client::local_time()).moves_per_bot_s > 0) spells.push_back(allocations);
  }
  EXPECT_THAT(spells, ::testing::Contains(0));
  transport.reset();
}

INSTANTIATE_TEST_SUITE_P(Over, SteadyShard, ::testing::Values(net::Transport::tcp, net::Transport::websocket));

}  // namespace
}  // namespace fray
