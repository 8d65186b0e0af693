// Hit lists made from what real clients show, over slow links.
#include <algorithm>
#include <numbers>
#include <string>

#include <gmock/gmock.h>

#include <fray/combat/random.hpp>

#include "support/playground.hpp"

namespace fray::testing {
namespace {

using ::testing::IsEmpty;

/// Its `cleave` is a narrow beam, so that a runner is in it for about a fifth of a second.
Game game_with_a_beam(const std::string& scene = "size = [200, 200]") {
  Game game = small_game(scene);
  auto rules = std::make_shared<Rules>(*game.rules);
  Skill& beam = rules->skills[game.skill("cleave")];
  beam.cooldown = 100ms;
  beam.steps[0].shape = Shape{.kind = Shape::Kind::rectangle, .length = 60, .width = 0.02};
  beam.steps[0].affects = Step::Affects::all;
  beam.steps[0].amount = Amount{.kind = Amount::Kind::heal};
  game.rules = rules;
  return game;
}

struct RewindTest : ::testing::TestWithParam<double> {};

TEST_P(RewindTest, AHitOnTheEdgeOfWhatTheClientShowedCountsAtTwoHundredMilliseconds) {
  Playground ground{game_with_a_beam()};
  Player& hunter = ground.join({66, 0, 80});
  Player& runner = ground.join({66 + GetParam(), 0, 80});
  Random random{9};
  for (Link* link : {&hunter.up, &hunter.down, &runner.up, &runner.down}) {
    link->delay = [&] { return Millis{75 + random.below(51)}; };
  }

  runner.act = [&] {
    if (!runner.client.walking())
      runner.client.walk({{66 + GetParam() + random.between(-2, 2), 0, random.between(70, 90)}});
  };
  int listed = 0;
  hunter.act = [&] {
    const Vec3 from = hunter.place(hunter.id());
    const Vec3 shown = hunter.place(runner.id());
    const double edge = std::asin(0.49 / flat_distance(from, shown)) * (random.chance(0.5) ? 1 : -1);
    const Cast cast{.skill = ground.game.skill("cleave"), .yaw = yaw_toward(from, shown) + edge, .hits = {runner.id()}};
    if (!hunter.client.check(cast) && !hunter.client.cast(cast).refusal) ++listed;
  };
  ground.run(40s);
  hunter.act = nullptr;
  ground.run(1s);

  const auto accepted = std::ranges::count(hunter.heard.hits, runner.id(), &Hit::target);
  RecordProperty("accepted", std::to_string(accepted) + " of " + std::to_string(listed));
  EXPECT_GT(listed, 300);
  EXPECT_GE(accepted * 100, listed * 99);
  EXPECT_THAT(ground.suspicions, IsEmpty());
}

// One distance in each tier.
INSTANTIATE_TEST_SUITE_P(Metres, RewindTest, ::testing::Values(6, 25, 50));

TEST(HitListTest, OneWhoHasJustLeftTheViewIsLostButOneNeverShownIsBlamed) {
  Playground ground{game_with_a_beam("size = [400, 400]")};
  Player& hunter = ground.join({10, 0, 10});
  const EntityId leaver = ground.scene().spawn("hero", {10, 0, 12});
  const EntityId stranger = ground.scene().spawn("hero", {390, 0, 390});
  const auto list = [&](EntityId target) {
    hunter.client.cast({.skill = ground.game.skill("cleave"), .yaw = 0, .hits = {target}});
    ground.run(1s);
  };
  hunter.lag(200ms);
  ground.run(5s);

  ground.world().teleport(leaver, {{390, 0, 10}});
  ground.run(100ms);
  list(leaver);
  EXPECT_THAT(hunter.heard.hits, IsEmpty());
  EXPECT_THAT(ground.suspicions, IsEmpty());

  list(stranger);
  ASSERT_EQ(ground.suspicions.size(), 1);
  EXPECT_EQ(ground.suspicions[0].reason, Refusal::bad_hit_list);
}

}  // namespace
}  // namespace fray::testing
