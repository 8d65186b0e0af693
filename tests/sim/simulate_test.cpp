#include <gmock/gmock.h>

#include <fray/sim/invariants.hpp>
#include <fray/sim/simulate.hpp>

#include "support/playground.hpp"

namespace fray::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

Game example(const std::string& name) {
  return load_game(FRAY_SOURCE_DIR "/examples/" + name);
}

void expect_clean(const sim::Result& result, std::size_t bots) {
  EXPECT_THAT(result.examples, IsEmpty());
  EXPECT_EQ(result.violations, 0U);
  EXPECT_EQ(result.bots.connected, bots);
  EXPECT_EQ(result.bots.corrections, 0U);
}

TEST(Swarm, OneRefusedLoginDoesNotStopTheRestButTenDo) {
  std::size_t tried = 0;
  bots::Swarm swarm{{.count = 50}, [&](client::Client& client) {
                      ++tried;
                      client.close("refused");
                    }};
  for (Millis now{}; swarm.gathering(); now += 10ms) swarm.update(now);

  EXPECT_EQ(tried, 10U);
  EXPECT_EQ(swarm.report(1s).failed, 10U);
}

TEST(Simulation, OneSeedGivesOneFightAndAnotherGivesAnother) {
  const Game game = example("arena");
  const auto hash = [&](std::uint64_t seed) {
    return sim::simulate(game, {.bots = {.count = 16, .seed = seed}, .duration = 20s}).hash;
  };
  EXPECT_EQ(hash(1), hash(1));
  EXPECT_NE(hash(1), hash(2));
}

TEST(Simulation, BotsInTheArenaFightDieAndRideWithNoViolation) {
  const sim::Result result = sim::simulate(example("arena"), {.bots = {.count = 40}, .duration = 60s});
  expect_clean(result, 40);
  EXPECT_EQ(result.ticks, 60U * 20);
  EXPECT_GT(result.deaths, 0U);
  EXPECT_GT(result.bots.rides, 0U);
  EXPECT_EQ(result.bots.visible_max, 24U);
}

TEST(Simulation, EverySceneOfTheBenchIsItsWorkloadWithNoViolation) {
  const Game game = example("bench");
  ASSERT_EQ(game.scenes.size(), 3U);
  for (const SceneDefinition& scene : game.scenes) {
    SCOPED_TRACE(scene.key);
    const sim::Result result = sim::simulate(game, {.bots = {.count = 200, .scene = scene.key}, .duration = 5s});
    expect_clean(result, 200);
    // Each bot casts once a second.
    EXPECT_NEAR(static_cast<double>(result.bots.casts), 200 * 5, 100);
    EXPECT_EQ(result.bots.visible_max == 128, scene.key == "siege");
  }
}

TEST(Simulation, BotsThatOnlyWalkCastNothing) {
  const sim::Result result =
      sim::simulate(example("arena"), {.bots = {.count = 20, .play = bots::Play::walk}, .duration = 10s});
  expect_clean(result, 20);
  EXPECT_EQ(result.bots.casts, 0U);
  // A record is at least a header and two differences.
  EXPECT_GE(result.bots.bytes_per_move, 3);
}

TEST(Simulation, TwoHundredBotsFightOnARealMap) {
  const std::filesystem::path map = FRAY_TEST_DATA "/maps/brc202d.map";
  if (!std::filesystem::exists(map)) GTEST_SKIP() << map << " is absent: set FRAY_TEST_DATA";

  const TempFolder folder;
  std::filesystem::copy(FRAY_SOURCE_DIR "/examples/arena", folder.path(), std::filesystem::copy_options::recursive);
  folder.write("scenes.toml", "[caves]\nmap = '" + map.string() + "'\n");

  const sim::Result result = sim::simulate(load_game(folder.path()), {.bots = {.count = 200}, .duration = 30s});
  expect_clean(result, 200);
  EXPECT_GT(result.bots.hits, 200U);
  EXPECT_GT(result.deaths, 0U);
}

TEST(Simulation, AFailingScriptIsAViolationWithItsTimeAndLine) {
  const TempFolder folder;
  std::filesystem::copy(FRAY_SOURCE_DIR "/examples/bench", folder.path(), std::filesystem::copy_options::recursive);
  folder.write("scripts/ignite.lua", "return {\n  value = function() error('planted') end,\n}\n");

  const sim::Result result =
      sim::simulate(load_game(folder.path()), {.bots = {.count = 20, .scene = "siege"}, .duration = 8s});
  EXPECT_GT(result.violations, result.examples.size());
  EXPECT_THAT(result.examples, Contains(HasSubstr(" ms: scripts/ignite.lua:2: planted")));
}

TEST(Simulation, AnUnknownSceneIsRefused) {
  EXPECT_THROW(sim::simulate(small_game(), {.bots = {.scene = "moon"}}), std::invalid_argument);
}

/// A sound scene, into which each test puts a fault.
class Invariants : public ::testing::Test {
 protected:
  Invariants() {
    ground.scene().submit(rider, Board{wagon});
    ground.run(200ms);
    EXPECT_THAT(step(), IsEmpty());
    EXPECT_THAT(view(), IsEmpty());
    EXPECT_THAT(mirror(), IsEmpty());
  }

  sim::Violations step() { return sim::check_step(ground.scene(), {.changes = {{wolf, Change::kPose}}}); }
  sim::Violations view() { return sim::check_view(ground.scene(), player.id()); }
  sim::Violations mirror() { return sim::check_mirror(ground.scene(), player.client); }

  /// The rules allow no such state, so it has to be written behind their back.
  template <class Value>
  static Value& tamper(const Value& value) {
    return const_cast<Value&>(value);
  }
  aoi::Slot& slot_of(EntityId entity) {
    return tamper(
        *std::ranges::find(ground.scene().interest().view(player.id().index()), entity.index(), &aoi::Slot::subject));
  }

  Playground ground;
  EntityId wolf = ground.scene().spawn("wolf", {.x = 20.5, .z = 0.5});
  EntityId wagon = ground.scene().spawn("wagon", {.x = 10, .z = 12});
  EntityId rider = ground.scene().spawn("squire", {.x = 11, .z = 12});
  Player& player = ground.join({.x = 10, .z = 10});
};

TEST_F(Invariants, ASuspicionIsReported) {
  EXPECT_THAT(sim::check_step(ground.scene(), {.suspicions = {{player.id(), Refusal::too_fast}}}),
              ElementsAre(HasSubstr("was suspected: too_fast")));
}

TEST_F(Invariants, ABodyInAWallIsReported) {
  std::ranges::fill(tamper(ground.scene().definition().terrain->map()).blocked, 1);
  EXPECT_THAT(step(), ElementsAre(HasSubstr("has no ground")));
}

TEST_F(Invariants, StatesThatCannotGoTogetherAreReported) {
  tamper(ground.world().motion(wolf)).state = MotionState::move;
  tamper(ground.world().action(wolf)).state = ActionState::stun;
  EXPECT_THAT(step(), ElementsAre(HasSubstr("cannot go together")));
}

TEST_F(Invariants, ACorpseWithHealthIsReported) {
  tamper(ground.world().motion(wolf)).state = MotionState::dead;
  EXPECT_THAT(step(), ElementsAre(HasSubstr("dead with health")));
}

TEST_F(Invariants, AViewOverTheCapIsReported) {
  tamper(ground.scene().definition()).interest.cap = 2;
  EXPECT_THAT(view(), ElementsAre(HasSubstr("over the cap")));
}

TEST_F(Invariants, AHiddenEntityInAViewIsReported) {
  ground.apply("stealth", wolf);
  EXPECT_THAT(view(), ElementsAre(HasSubstr("holds the hidden entity")));
}

TEST_F(Invariants, ARemovedEntityInAViewIsReported) {
  aoi::Slot& slot = slot_of(wolf);
  ground.world().despawn(wolf);
  slot.subject = wolf.index();
  EXPECT_THAT(view(), ElementsAre(HasSubstr("holds the removed entity")));
}

TEST_F(Invariants, AVehicleWithoutItsRiderIsReported) {
  slot_of(rider) = {};
  EXPECT_THAT(view(), ElementsAre(HasSubstr("lacks a rider of")));
}

TEST_F(Invariants, ARiderWithoutItsVehicleIsReported) {
  player.client.board(wagon);
  ground.run(200ms);
  slot_of(wagon) = {};
  EXPECT_THAT(view(), ElementsAre(HasSubstr("lacks its own vehicle"), HasSubstr("lacks the vehicle of")));
}

TEST_F(Invariants, EachKindOfNewsThatAClientMissesIsReported) {
  const std::vector<std::pair<const char*, std::function<void()>>> cases{
      {"wrong presence", [&] { ground.scene().spawn("ogre", {.x = 5, .z = 5}); }},
      {"wrong position", [&] { ground.world().teleport(wolf, {{.x = 20.6, .z = 0.5}}); }},
      {"wrong yaw", [&] { ground.world().teleport(wolf, {{.x = 20.6, .z = 0.5}, 0.01}); }},
      {"wrong effects", [&] { ground.apply("chill", wagon); }},
      {"wrong health", [&] { ground.cast(wolf, "jab", player.id()); }},
      {"wrong action", [&] { ground.cast(wolf, "bolt", wagon); }},
      {"wrong motion", [&] { ground.scene().submit(rider, Alight{}); }},
      {"entities, not", [&] { ground.world().despawn(wolf); }},
  };
  for (const auto& [violation, change] : cases) {
    player.lag(300ms);
    change();
    ground.run(200ms);
    EXPECT_THAT(mirror(), Contains(HasSubstr(violation)));

    ground.run(3s);
    EXPECT_THAT(mirror(), IsEmpty()) << "after " << violation;
  }
}

}  // namespace
}  // namespace fray::testing
