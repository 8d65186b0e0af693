// The game of the first release, with its archive, its map and a recording of it.
#include <gmock/gmock.h>

#include <fray/anim/folder.hpp>
#include <fray/map/load.hpp>
#include <fray/recording/recording.hpp>

#include "release.hpp"

namespace fray::testing {
namespace {

using ::testing::HasSubstr;

TEST(FrozenGame, ChecksClean) {
  const Process::Outcome outcome = run({"check", kFrozenGame, "--json"});

  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr(R"("errors":[])"));
}

TEST(FrozenGame, PassesAllItsScenarios) {
  int scenarios = 0;
  for (const auto& file : std::filesystem::directory_iterator{kFrozenGame / "tests"}) {
    for (const std::string& line : lines_of(read_file(file))) scenarios += line.starts_with("test(") ? 1 : 0;
  }
  const Process::Outcome outcome = run({"test", kFrozenGame, "--json"});

  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr(R"("passed":)" + std::to_string(scenarios) + ","));
}

// The figures are those of art/roll.bvh, whose unit is a centimetre, and of art/clips.csv.
TEST(FrozenGame, ArchiveHoldsTheRollOfItsSources) {
  const anim::Archive archive = anim::read_archive(kFrozenGame / "animations");

  const anim::Descriptor* tall = archive.descriptor("tall_human");
  ASSERT_NE(tall, nullptr);
  EXPECT_EQ(tall->raw_id, "human");
  EXPECT_NEAR(tall->scale, 1.3, 1e-6);

  ASSERT_EQ(archive.actions.size(), 1U);
  EXPECT_EQ(archive.actions[0].name, "roll");
  const Clip& roll = archive.actions[0].directions.at(0);
  EXPECT_EQ(roll.duration, Millis{600});
  EXPECT_EQ(roll.events.at(0).name, "land");
  EXPECT_EQ(roll.events.at(0).at, Millis{450});

  for (const auto& [at, ahead] : {std::pair{100, 0.4}, {250, 2.4}, {450, 4.5}, {600, 5.0}}) {
    EXPECT_NEAR(root_offset(roll, Millis{at}).z, ahead, 0.01) << at;
  }
}

// The figures are those of maps/arena.obj.
TEST(FrozenGame, MapHasTheFloorsOfItsMesh) {
  const GridTerrain terrain{map::load(kFrozenGame / "maps/arena.fmap")};
  const auto floor = [&](Vec3 point) { return terrain.ground(point).value_or(-1); };

  EXPECT_EQ(terrain.map().width, 128);
  EXPECT_EQ(terrain.map().height, 96);
  EXPECT_EQ(terrain.map().cell, 1);

  EXPECT_NEAR(floor({14, 0, 48}), 0, 0.05) << "the ground";
  EXPECT_NEAR(floor({64, 9, 48}), 1.6, 0.05) << "the hill's top";
  EXPECT_NEAR(floor({64, 3, 67}), 2.8, 0.05) << "the bridge's deck";
  EXPECT_NEAR(floor({64, 0, 67}), 0, 0.05) << "under the bridge";
  EXPECT_NEAR(floor({64, 4, 76}), 4, 0.05) << "the rampart over the gateway";

  EXPECT_TRUE(terrain.sight({30, 1, 48}, {38, 1, 48}));
  EXPECT_FALSE(terrain.sight({38, 1, 48}, {44, 1, 48})) << "the west hedge";
}

TEST(FrozenGame, RecordingReplaysToItsHash) {
  const recording::Recording recorded = recording::load(kRelease / "fight.frec");
  const Game game = load_game(kFrozenGame);
  EXPECT_THAT(recording::mismatches(recorded, game), ::testing::IsEmpty());

  std::size_t hits = 0;
  const recording::Replay again = recording::replay(
      recorded, game, [&](const Scene& /*scene*/, const Events& events) { hits += events.hits.size(); });

  EXPECT_FALSE(again.diverged) << "at " << again.diverged.value_or(Time{}).time_since_epoch().count() << " ms";
  EXPECT_EQ(again.hash, std::stoull(read_file(kRelease / "fight.hash"), nullptr, 16));
  EXPECT_GT(hits, 0U);
}

}  // namespace
}  // namespace fray::testing
