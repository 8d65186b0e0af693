// Real clients whose connections drop, in simulated time.
#include <limits>
#include <map>

#include <gmock/gmock.h>

#include <fray/combat/logic.hpp>
#include <fray/combat/random.hpp>
#include <fray/sim/invariants.hpp>

#include "support/playground.hpp"

namespace fray::testing {
namespace {

using client::Status;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr Vec3 kHere{100, 0, 100};

class Resume : public ::testing::Test {
 protected:
  /// Until the next drop, nothing gets through.
  static void block(Link& link) {
    link.delay = [] { return 24h; };
  }
  void mend() {
    ground.drop(ann);
    ann.lag(0ms);
    ground.run(500ms);
  }
  std::uint32_t cast(std::string_view skill, EntityId target = {}) {
    const client::Attempt attempt = ann.client.cast({.skill = ground.game.skill(skill), .target = target});
    EXPECT_FALSE(attempt.refusal);
    return attempt.request;
  }
  void expect_in_step(const Player& player) {
    EXPECT_EQ(player.client.status(), Status::playing) << player.client.close_reason();
    EXPECT_THAT(sim::check_mirror(ground.scene(), player.client), IsEmpty());
    EXPECT_THAT(ground.suspicions, IsEmpty());
  }

  Playground ground{small_game("size = [200, 200]", {{"properties.toml", "[mood]\ntype = 'text'\nvisible = 'all'"}})};
  EntityId wolf = ground.scene().spawn("wolf", kHere + Vec3{.x = 3});
  Player& ann = ground.join(kHere);
  EntityId self = ann.id();
};

TEST_F(Resume, OneWhoDropsInItsOwnDashWalksOnFromWhereThatEnds) {
  cast("tumble");
  ground.run(100ms);
  ASSERT_TRUE(ground.world().motion(self).curve());
  const Vec3 end = ground.world().motion(self).to;

  ground.host.closed(ann.peer);
  ground.drop(ann);
  ground.run(2s);
  ann.client.walk({end + Vec3{.x = 2}});
  ground.run(1s);
  expect_in_step(ann);
  EXPECT_NEAR(ground.world().pose(self).position.x, end.x + 2, 0.01);
}

TEST_F(Resume, CharacterStandsAndIsHitMeanwhileAndItsClientLearnsWhatChanged) {
  const EntityId leaver = ground.scene().spawn("squire", kHere);
  cast("tumble");
  ground.run(1s);
  ann.client.walk({{150, 0, 150}});
  ground.run(500ms);
  ann.forget();

  block(ann.up);
  ground.host.closed(ann.peer);
  ground.drop(ann);
  ground.run(100ms);
  EXPECT_EQ(ann.client.status(), Status::resuming);
  EXPECT_FALSE(ann.client.walking());
  EXPECT_EQ(ground.world().motion(self).state, MotionState::idle);

  ground.cast(wolf, "jab", self);
  ground.order(wolf, deed::SetProperty{PropertyId{0}, "smug"});
  ground.world().despawn(leaver);
  const EntityId comer = ground.scene().spawn("squire", kHere);
  mend();

  expect_in_step(ann);
  EXPECT_EQ(ann.id(), self);
  EXPECT_EQ(ann.client.self().health, ann.client.self().max_health - 10);
  EXPECT_EQ(ann.client.check({.skill = ground.game.skill("tumble")}), Refusal::cooldown);
  EXPECT_THAT(ann.heard.left, ElementsAre(leaver));
  EXPECT_THAT(ann.heard.entered, ElementsAre(comer));
  EXPECT_EQ(ann.client.property(*ann.client.find(wolf), "mood").text(), "smug");
  EXPECT_EQ(ann.heard.properties.size(), 1U);

  ann.client.walk({kHere});
  ground.run(5s);
  EXPECT_LT(flat_distance(ground.world().pose(self).position, kHere), 0.01);
  EXPECT_THAT(ann.heard.corrections, IsEmpty());
}

class Miser final : public Logic {
  bool message(Turn& turn, EntityId /*player*/, const std::string& /*name*/, const Value& /*body*/) override {
    turn.explanation = "no flares left";
    return false;
  }
};

TEST(DeclinedMessage, ItsExplanationReachesTheClientEvenAcrossADrop) {
  Game game = small_game("size = [200, 200]", {{"messages.toml", "[flare]"}});
  game.logic = [](const SceneDefinition& /*scene*/) { return std::make_unique<Miser>(); };
  Playground ground{game};
  Player& ann = ground.join(kHere);

  ann.client.send("flare", Value{});
  ground.run(300ms);
  ann.down.delay = [] { return 24h; };
  ann.client.send("flare", Value{});
  ground.run(300ms);
  ground.drop(ann);
  ann.lag(0ms);
  ground.run(500ms);

  ASSERT_EQ(ann.heard.verdicts.size(), 2U);
  for (const client::Verdict& verdict : ann.heard.verdicts) {
    EXPECT_EQ(verdict.refusal, Refusal::declined);
    EXPECT_EQ(verdict.explanation, "no flares left");
  }
}

TEST_F(Resume, CastThatArrivedIsAnsweredAndOneThatDidNotIsRolledBack) {
  const std::int64_t health = ground.world().health(wolf);
  const double mana = ann.client.resource(ResourceId{0});
  block(ann.down);
  const std::uint32_t arrived = cast("jab", wolf);
  ground.run(300ms);
  block(ann.up);
  const std::uint32_t lost = cast("blast", wolf);
  ground.run(300ms);
  mend();

  std::map<std::uint32_t, client::Verdict> answers;
  for (const client::Verdict& answer : ann.heard.verdicts) answers[answer.request] = answer;
  ASSERT_EQ(ann.heard.verdicts.size(), 2U);
  EXPECT_FALSE(answers.at(arrived).refusal);
  EXPECT_EQ(answers.at(lost).refusal, Refusal::stale);
  EXPECT_TRUE(answers.at(lost).unsent);

  EXPECT_EQ(ground.world().health(wolf), health - 10);
  EXPECT_EQ(ann.client.resource(ResourceId{0}), mana);
  EXPECT_FALSE(ann.client.check({.skill = ground.game.skill("blast"), .target = wolf}));
}

TEST_F(Resume, NeitherResumingNorLoggingInAgainResetsTimeErrorOrSuspicion) {
  // A stall bunches two casts whose cooldown is 200 ms.
  ann.up.delay = [] { return 400ms; };
  cast("jab", wolf);
  ground.run(250ms);
  ann.lag(0ms);
  cast("jab", wolf);
  ground.run(300ms);
  ground.scene().submit(self, Aim{std::numeric_limits<double>::infinity()});
  ground.tick();
  ASSERT_EQ(ground.world().conduct(self).cast_error, 200ms);

  mend();
  ground.host.closed(ann.peer);
  Player& again = ground.log_in({.character = "player0"});
  ground.await(again);

  EXPECT_EQ(again.id(), self);
  EXPECT_EQ(ground.world().conduct(self).cast_error, 200ms);
  EXPECT_GT(ground.world().conduct(self).suspicion, 0.9);
  EXPECT_EQ(again.client.alight(), 3U) << "no late verdict of the earlier login can be taken for its own";
}

TEST_F(Resume, DriverKeepsItsSeatAndDrivesOnFromWhereTheWagonStopped) {
  const EntityId wagon = ground.scene().spawn("wagon", kHere);
  ground.run(500ms);
  ann.client.board(wagon, 0);
  ground.run(500ms);
  ann.client.walk({{100, 0, 190}});
  ground.run(1s);
  block(ann.up);
  ground.run(2s);
  mend();

  EXPECT_EQ(ann.client.body(), wagon);
  EXPECT_LT(flat_distance(ann.place(wagon), ground.world().pose(wagon).position), 0.001);
  ann.client.walk({kHere});
  ground.run(3s);
  EXPECT_LT(flat_distance(ground.world().pose(wagon).position, kHere), 0.01);
  EXPECT_THAT(ann.heard.corrections, IsEmpty());
  expect_in_step(ann);
}

TEST_F(Resume, QuietSceneIsNoDeadLinkButFiveSecondsOfSilenceIs) {
  ground.run(20s);
  EXPECT_FALSE(ann.client.link_dead(ground.local()));

  block(ann.down);
  ground.run(3500ms);
  EXPECT_FALSE(ann.client.link_dead(ground.local()));
  ground.run(1500ms);
  EXPECT_TRUE(ann.client.link_dead(ground.local()));
}

TEST(Grace, ClientThatComesTooLateIsToldSoAndItsRequestsAreAnswered) {
  Playground ground{small_game(), {.grace = 2s}};
  Player& ann = ground.join(kHere);
  ann.lag(3s);
  ann.client.alight();
  ground.run(10ms);
  ground.host.closed(ann.peer);
  ground.drop(ann);
  ann.client.alight();
  ground.run(7s);

  EXPECT_EQ(ground.host.player_count(0), 0U);
  EXPECT_THAT(ann.client.close_reason(), HasSubstr("the session is over"));
  ASSERT_EQ(ann.heard.verdicts.size(), 2U);
  EXPECT_TRUE(ann.heard.verdicts[0].unsent);
  EXPECT_TRUE(ann.heard.verdicts[1].lost);
}

TEST(Grace, ClientThatCannotReachTheShardTriesForTheWholeGraceAndNoLonger) {
  Playground ground{small_game(), {.grace = 5s}};
  Player& ann = ground.join(kHere);
  ann.lag(24h);
  const auto refuse_for = [&](Millis time) {
    for (Millis passed{}; passed < time; passed += 10ms) {
      ground.drop(ann);
      ground.run(10ms);
    }
  };

  refuse_for(5s);
  EXPECT_EQ(ann.client.status(), Status::resuming);
  refuse_for(2100ms);
  EXPECT_THAT(ann.client.close_reason(), HasSubstr("its grace period is over"));
}

TEST(Grace, IdleClientKeepsItsConnectionAliveAndALogoutLeavesAtOnce) {
  Playground ground{small_game(), {.grace = 1s, .idle_time = 12s}};
  Player& ann = ground.join(kHere);
  ground.run(30s);
  EXPECT_EQ(ground.host.player_count(0), 1U);

  ann.client.close("quit");
  ground.tick();
  EXPECT_EQ(ground.host.player_count(0), 0U);
}

TEST_F(Resume, ThroughRandomDropsEveryCastIsAnsweredOnceAndLandsIfAndOnlyIfAccepted) {
  Random random{11};
  ground.world().set_modifiers(wolf, 1, std::vector<Modifier>{{.attribute = kMaxHealth, .flat = 1e6}});
  ground.order(wolf, deed::Deal{.kind = Amount::Kind::heal, .amount = 1e6});
  const std::int64_t health = ground.world().health(wolf);

  std::size_t asked = 0;
  ann.up.delay = ann.down.delay = [&] { return Millis{random.below(250)}; };
  ann.act = [&] {
    if (random.below(20) == 0) ann.client.walk({kHere + Vec3{.x = static_cast<double>(random.below(20))}});
    if (random.below(10) == 0 && !ann.client.cast({.skill = ground.game.skill("jab"), .target = wolf}).refusal) ++asked;
  };
  for (int drops = 0; drops < 60; ++drops) {
    ground.run(Millis{random.below(2000)});
    if (random.below(2) == 0) ground.host.closed(ann.peer);
    ground.drop(ann);
  }
  ann.act = nullptr;
  ground.run(8s);

  std::map<std::uint32_t, int> answered;
  for (const client::Verdict& answer : ann.heard.verdicts) EXPECT_EQ(++answered[answer.request], 1);
  const auto accepted =
      std::ranges::count_if(ann.heard.verdicts, [](const client::Verdict& answer) { return !answer.refusal; });

  EXPECT_EQ(answered.size(), asked);
  EXPECT_GT(accepted, 20);
  EXPECT_GT(std::ranges::count(ann.heard.verdicts, true, &client::Verdict::unsent), 5);
  EXPECT_EQ(ground.world().health(wolf), health - 10 * accepted);
  EXPECT_THAT(ann.heard.corrections, IsEmpty());
  expect_in_step(ann);
}

}  // namespace
}  // namespace fray::testing
