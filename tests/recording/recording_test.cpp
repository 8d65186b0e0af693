#include <memory>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <fray/checkpoint/reader.hpp>
#include <fray/checkpoint/writer.hpp>
#include <fray/recording/recording.hpp>
#include <fray/sim/simulate.hpp>

#include "support/read_file.hpp"
#include "support/small_game.hpp"

namespace fray::recording {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using testing::small_game;
using ::testing::ThrowsMessage;

/// A wolf that the host wounds a little in each step.
struct Yard {
  explicit Yard(const Recorder::Settings& settings = {}) : recorder(game, scene, settings) {}

  void run(int steps) {
    for (int step = 0; step < steps; ++step) {
      scene.world().perform(
          {{}, wolf, deed::Deal{.kind = step % 2 == 0 ? Amount::Kind::damage : Amount::Kind::heal, .amount = 1}});
      scene.step();
    }
  }

  Game game = small_game();
  Scene scene{game, {.seed = 3}};
  EntityId wolf = scene.spawn("hero", {5, 0, 5});
  Recorder recorder;
};

TEST(Recording, AnInstanceThatVehiclesComeToAndLeaveIsReplayedFromAnyCheckpoint) {
  const Game game = small_game(
      "size = [9, 9]\n[cave]\nsize = [50, 50]\ninstanced.exit = 'yard'\n"
      "spawns = [{ archetype = 'wagon', at = [9, 9], radius = 5, respawn = '20s' }]");
  for (const auto keep : {std::optional<Millis>{}, std::optional<Millis>{60s}}) {
    Scene scene{game, {.name = "cave", .seed = 5, .instance = "party:1"}};
    const Recorder recorder{game, scene, {keep}};

    const EntityId visitor = scene.bring(scene.send_off(scene.world().entities().at(0)));
    const EntityId ann = scene.join({.archetype = game.archetype("hero"), .arrival = {"ann"}}).player;
    ASSERT_TRUE(scene.seat(ann, visitor, 0));
    scene.world().perform({.target = ann, .deed = deed::Travel{"yard"}});
    scene.post(Stay{ann, "yard", Stay::Reason::down});
    for (int second = 1; second <= 90; ++second) {
      if (second == 20) scene.leave(ann);
      if (second == 85) scene.world().perform({.deed = deed::EndInstance{}});
      scene.step(Time{1s * second});
    }
    ASSERT_FALSE(scene.world().exists(visitor));

    std::string last;
    const Replay again =
        replay(recorder.recording(), game, [&](const Scene& rerun, const Events&) { last = rerun.checkpoint(); });
    EXPECT_EQ(again.diverged, std::nullopt);
    EXPECT_EQ(again.ticks < 90, keep.has_value());
    EXPECT_TRUE(last == scene.checkpoint());
  }
}

struct ExampleTest : ::testing::TestWithParam<std::string> {
  Game game = load_game(FRAY_SOURCE_DIR "/examples/" + GetParam());
  sim::Result played = sim::simulate(game, {.bots = {.count = 16, .seed = 4}, .duration = 30s, .record = true});
};

TEST_P(ExampleTest, ASavedFightIsReplayedToTheSameHash) {
  ASSERT_GT(played.bots.hits, 0);
  const testing::TempFolder folder;
  save(*played.recording, folder.path() / "fight");
  const Recording loaded = load(folder.path() / "fight");
  EXPECT_THAT(mismatches(loaded, game), IsEmpty());

  const Replay again = replay(loaded, game);
  EXPECT_EQ(again.diverged, std::nullopt);
  EXPECT_EQ(again.hash, played.hash);
  EXPECT_EQ(again.ticks, played.ticks);
}

TEST_P(ExampleTest, ASceneRebuiltFromItsCheckpointAgainAndAgainNeverDiffers) {
  const auto resume = [&](const std::string& checkpoint) {
    return std::make_unique<Scene>(game, Scene::Options{.checkpoint = checkpoint});
  };
  const auto steady = resume(played.recording->checkpoint);
  auto rebuilt = resume(played.recording->checkpoint);
  std::string_view steady_calls = played.recording->calls;
  std::string_view rebuilt_calls = steady_calls;

  for (int step = 1; steady->play(steady_calls) != nullptr; ++step) {
    rebuilt->play(rebuilt_calls);
    if (step % 7 != 0) continue;

    const std::string checkpoint = rebuilt->checkpoint();
    ASSERT_TRUE(checkpoint == steady->checkpoint()) << "after step " << step;
    rebuilt = resume(checkpoint);
  }
}

INSTANTIATE_TEST_SUITE_P(Games, ExampleTest, ::testing::Values("arena", "quest"),
                         [](const auto& game) { return game.param; });

TEST(RecordingTest, WhatTheHostDoesBetweenStepsIsRecordedUnlessItIsRefused) {
  Yard yard;
  World& world = yard.scene.world();
  const EntityId player = yard.scene.spawn_player(yard.game.archetype("hero"));
  world.enter(player, {"ann", world.snapshot(yard.wolf)});
  world.set_modifiers(player, 1, std::array{Modifier{.attribute = kMaxHealth, .flat = 50}});
  world.teleport(player, {{9, 0, 9}});
  EXPECT_THROW(yard.scene.spawn("hero", {-1e6, 0, 0}), std::invalid_argument);
  yard.scene.submit(player, Target{yard.wolf});
  world.post(Grant{"ann", "order-1"});
  yard.run(3);
  world.leave(player);
  world.despawn(player);
  yard.run(3);

  std::string last;
  const Replay again = replay(yard.recorder.recording(), yard.game,
                              [&](const Scene& scene, const Events& /*events*/) { last = scene.checkpoint(); });
  EXPECT_EQ(again.hash, yard.recorder.hash());
  EXPECT_TRUE(last == yard.scene.checkpoint());
}

TEST(RecordingTest, ARollingRecorderAlwaysHoldsItsLastStretchAndLittleMore) {
  Yard yard{{.keep = 4s}};
  yard.run(80);

  for (int round = 0; round < 30; ++round) {
    yard.run(7);
    const Replay again = replay(yard.recorder.recording(), yard.game);
    EXPECT_EQ(again.diverged, std::nullopt);
    EXPECT_GE(again.ticks, 80);
    EXPECT_LE(again.ticks, 100);
  }
}

TEST(RecordingTest, NeitherAWatcherNorASecondRecorderCutsARecorderOff) {
  Yard yard;
  int watched = 0;
  yard.scene.watch([&](const Events& /*events*/) { ++watched; });
  yard.run(3);

  const auto record_again = [&] { const Recorder second{yard.game, yard.scene, {}}; };
  EXPECT_THROW(record_again(), std::logic_error);
  yard.scene.watch({});
  yard.run(2);

  EXPECT_EQ(watched, 3);
  EXPECT_EQ(yard.recorder.recording().steps.size(), 5U);
  EXPECT_EQ(replay(yard.recorder.recording(), yard.game).diverged, std::nullopt);
}

TEST(RecordingTest, ARecorderKeepsWithinItsBytes) {
  Yard yard{{.keep = 1h, .max_bytes = 10'000}};
  yard.run(2000);

  const Recording recording = yard.recorder.recording();
  EXPECT_THAT(recording.calls.size(), ::testing::AllOf(::testing::Gt(8'000), ::testing::Lt(10'500)));
  EXPECT_EQ(replay(recording, yard.game).diverged, std::nullopt);
}

TEST(RecordingTest, AReplayStopsAtTheFirstStepThatGoesOtherwise) {
  Yard yard;
  yard.run(4);
  // As if something had changed the scene behind the recorder's back.
  yard.scene.world().facts().random();
  yard.scene.spawn_player(yard.game.archetype("hero"));
  yard.run(4);

  EXPECT_EQ(replay(yard.recorder.recording(), yard.game).diverged, Time{250ms});
}

TEST(RecordingTest, OnlyAnotherMapOrOtherSettingsStandInItsWay) {
  Yard yard;
  Recording recording = yard.recorder.recording();

  EXPECT_THAT(mismatches(recording, small_game("# A comment.\nsize = [200, 200]")), IsEmpty());
  EXPECT_THAT(mismatches(recording, small_game("size = [200, 201]")),
              ::testing::Contains(HasSubstr("the map changed")));
  EXPECT_THAT(mismatches(recording, small_game("size = [200, 200]\nlag.window = \"1s\"")),
              ElementsAre(HasSubstr("settings changed")));
  EXPECT_THAT(mismatches(recording, small_game("size = [200, 200]", {{"gear.toml", "[hat]"}})), IsEmpty());

  recording.build = "0.0.1+abc";
  EXPECT_THAT(mismatches(recording, yard.game), IsEmpty());
  EXPECT_THAT(mismatches(recording, small_game("size = [200, 201]")), ElementsAre(HasSubstr("the map changed")));
}

TEST(RecordingTest, AFileThatIsDamagedAnywhereIsRefusedOrReadsTheSame) {
  Yard yard;
  yard.run(5);
  const testing::TempFolder folder;
  const auto file = folder.path() / "fight";
  save(yard.recorder.recording(), file);
  const std::string whole = testing::read_file(file);

  const auto outcome = [&](const std::string& bytes) -> std::string {
    folder.write("fight", bytes);
    try {
      return replay(load(file), yard.game).hash == yard.recorder.hash() ? "the same" : "another fight";
    } catch (const std::runtime_error& error) {
      return error.what();
    }
  };

  for (std::size_t at = 0; at < whole.size(); at += 3) {
    std::string flipped = whole;
    flipped[at] ^= 0x10;
    EXPECT_THAT(outcome(flipped), ::testing::AnyOf(HasSubstr(file.string()), "the same"));
    EXPECT_THAT(outcome(whole.substr(0, at)), HasSubstr(file.string()));
  }
  EXPECT_THAT(outcome("FRAYREC\x02" + whole.substr(8)), HasSubstr("later fray"));
  EXPECT_THAT([&] { save({}, file / "inside"); }, ThrowsMessage<std::runtime_error>(HasSubstr("inside")));
}

TEST(CheckpointTest, FieldsAddedAtTheEndKeepTheirDefaultsAndMissingOnesAreRefused) {
  struct Before {
    int number = 0;
  };
  struct After {
    int number = 0;
    std::string word = "default";
  };

  std::string bytes;
  checkpoint::Writer{bytes}.write(std::vector<Before>{{-7}, {300}});
  std::string_view rest = bytes;
  const auto read = checkpoint::Reader{rest}.take<std::vector<After>>();
  ASSERT_EQ(read.size(), 2);
  EXPECT_EQ(read[0].number, -7);
  EXPECT_EQ(read[1].number, 300);
  EXPECT_EQ(read[1].word, "default");

  bytes.clear();
  checkpoint::Writer{bytes}.write(After{});
  rest = bytes;
  EXPECT_THROW(checkpoint::Reader{rest}.take<Before>(), std::invalid_argument);
}

}  // namespace
}  // namespace fray::recording
