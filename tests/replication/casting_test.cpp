// How a real client casts with each mechanic.
#include <algorithm>
#include <cstdint>
#include <numbers>
#include <optional>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include "adept.hpp"

namespace fray::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::UnorderedElementsAre;

TEST_F(Adept, GearChangesTheSkillsThatItKnows) {
  EXPECT_EQ(check("patch"), Refusal::unknown_skill);
  equip("staff");
  EXPECT_EQ(client.gear().at("hand"), gear("staff"));
  EXPECT_NE(client.skill(id("patch")), nullptr);
  EXPECT_EQ(std::ranges::find(client.skills(), id("nova"), &KnownSkill::id)->rank, 2U);

  const EntityId near = spawn("wolf", 15.5, 10);
  spawn("wolf", 16, 10);
  equip("ring");
  EXPECT_EQ(client.skill(id("patch")), nullptr);
  EXPECT_EQ(client.skill(id("fireball"))->cast_time, 600ms);

  // The ring's nova reaches both, and takes one.
  cast("nova");
  settle();
  EXPECT_THAT(struck(), ElementsAre(near));
}

TEST_F(Adept, ChargesAndGroupsCountAtOnceAndTheShardAgrees) {
  const Time stamp = client.now();
  cast("step");
  EXPECT_EQ(client.charges(id("step")), 1U);
  cast("step");
  cast("potion");

  for (int waited = 0; waited < 30; ++waited, ground.run(10ms)) {
    ASSERT_EQ(client.charges(id("step")), 0U);
    ASSERT_EQ(client.ready_at(id("step")), stamp + 1s);
    ASSERT_EQ(client.ready_at(id("elixir")), stamp + 1s);
    ASSERT_EQ(client.ready_at(id("potion")), stamp + 2s);
  }
  EXPECT_EQ(std::ranges::count(player.heard.verdicts, std::optional<Refusal>{}, &client::Verdict::refusal), 3);

  ground.order(player.id(), deed::Recharge{id("step")});
  settle();
  EXPECT_EQ(client.charges(id("step")), 2U);
}

TEST_F(Adept, HasteShortensItsCastAndItsGlobalCooldown) {
  const EntityId wolf = spawn("wolf", 20, 10);
  ground.apply("frenzy", player.id());
  settle();

  const Time stamp = client.now();
  cast("fireball", wolf);
  EXPECT_EQ(client.ready_at(id("spark")), stamp + 300ms);
  ground.run(180ms);
  EXPECT_TRUE(client.casting());
  ground.run(40ms);
  EXPECT_FALSE(client.casting());
}

TEST_F(Adept, AnInterruptIsSeenAndLocksOnlyItsSchool) {
  const EntityId brute = spawn("brute", 20, 10);
  cast("fireball", brute);
  ground.run(200ms);
  ground.cast(brute, "kick", player.id());
  ground.tick();
  const Time unlocked = ground.world().now() + 1s;
  ground.run(500ms);

  ASSERT_EQ(player.heard.interruptions.size(), 1U);
  const Interruption& cut = player.heard.interruptions[0];
  EXPECT_TRUE(cut.source == brute && cut.caster == player.id() && cut.skill == id("fireball"));
  EXPECT_EQ(check("spark", brute), Refusal::locked_out);
  EXPECT_EQ(client.ready_at(id("spark")), unlocked);
  EXPECT_EQ(check("jab", brute), std::nullopt);
}

TEST_F(Adept, SilenceStopsOnlySpellsAndARootOnlySkillsThatMove) {
  const EntityId wolf = spawn("wolf", 20, 10);
  ground.apply("hush", player.id());
  ground.apply("snare", player.id());
  settle();

  EXPECT_EQ(check("spark", wolf), Refusal::silenced);
  EXPECT_EQ(check("charge", wolf), Refusal::unable);
  EXPECT_EQ(check("jab", wolf), std::nullopt);
  ground.run(700ms);
  EXPECT_EQ(check("spark", wolf), std::nullopt);
  EXPECT_EQ(check("charge", wolf), std::nullopt);
}

TEST_F(Adept, AFollowUpIsHeldForItsWindowAndRefusedOutsideIt) {
  const EntityId wolf = spawn("wolf", 20, 10);
  EXPECT_EQ(cast("finisher", wolf).refusal, Refusal::combo);
  cast("jab", wolf);
  EXPECT_TRUE(cast("finisher", wolf).held);
  ground.run(600ms);
  EXPECT_EQ(seen(wolf).health, 950);

  cast("jab", wolf);
  ground.run(720ms);
  EXPECT_EQ(cast("finisher", wolf).refusal, Refusal::combo);
}

TEST_F(Adept, AToggleIsSwitchedOffAtNoCost) {
  cast("immolate");
  EXPECT_TRUE(client.toggled(id("immolate")));
  settle();
  EXPECT_EQ(client.self().effects.size(), 1U);

  EXPECT_EQ(cast("immolate").refusal, std::nullopt);
  EXPECT_EQ(client.resource(ResourceId{0}), 40);
  settle();
  EXPECT_FALSE(client.toggled(id("immolate")));
  EXPECT_EQ(check("immolate"), Refusal::cost);
}

TEST_F(Adept, ItTurnsOnTheSpotForASkillThatNeedsFacing) {
  const EntityId wolf = spawn("wolf", 20, 10);
  EXPECT_EQ(check("stab", wolf), Refusal::not_facing);

  client.face(std::numbers::pi / 2 - 0.7);
  EXPECT_EQ(cast("stab", wolf).refusal, std::nullopt);
  settle();
  EXPECT_EQ(seen(wolf).health, 998);
  EXPECT_EQ(ground.world().pose(player.id()).position, (Vec3{10, 0, 10}));
}

TEST_F(Adept, OnlyADeadAllyCanBeRaised) {
  const EntityId ally = spawn("fallen", 12, 10);
  const EntityId stranger = spawn("townsman", 14, 10);
  EXPECT_EQ(check("raise", ally), Refusal::no_target);
  for (const EntityId each : {ally, stranger}) ground.order(each, deed::Deal{.amount = 5000});
  settle();

  EXPECT_EQ(check("raise", stranger), Refusal::no_target);
  cast("raise", ally);
  settle();
  EXPECT_EQ(seen(ally).health, 500);
}

TEST_F(Adept, ARiderInAClosedSeatIsLeftOutOfAimsAndHitLists) {
  const EntityId tank = spawn("tank", 11, 10);
  const EntityId driver = spawn("wolf", 12, 10);
  const EntityId gunner = spawn("wolf", 12, 11);
  ground.scene().submit(driver, Board{tank, 0});
  ground.scene().submit(gunner, Board{tank, 1});
  settle();

  for (const EntityId each : {tank, driver, gunner}) EXPECT_EQ(seen(each).side, ground.world().side(each));
  EXPECT_EQ(check("jab", driver), Refusal::no_target);
  cast("nova");
  settle();
  EXPECT_THAT(struck(), UnorderedElementsAre(tank, gunner));
}

TEST_F(Adept, AGunnerAimsWithinItsArcAndFitsAPartThatOthersSee) {
  const EntityId tank = spawn("tank", 11, 10);
  const EntityId abeam = spawn("wolf", 30, 10);
  const EntityId ahead = spawn("wolf", 11, 30);
  Player& other = ground.join({.x = 20, .z = 20});
  client.board(tank, 1);
  settle();
  ASSERT_EQ(client.skills().size(), 1U);
  EXPECT_TRUE(client.skills()[0].mounted);
  EXPECT_EQ(check("shoot", ahead), Refusal::not_facing);

  client.face(0);
  EXPECT_NEAR(client.pose(client.self()).yaw, std::numbers::pi / 4, 0.001);
  client.fit(1, gear("cannon"));
  client.fit(0, gear("cannon"));
  settle();
  EXPECT_EQ(player.heard.verdicts.at(1).refusal, Refusal::no_slot);
  EXPECT_NEAR(other.client.pose(*other.client.find(player.id())).yaw, std::numbers::pi / 4, 0.001);
  EXPECT_THAT(other.client.find(tank)->parts, ElementsAre(gear("cannon")));

  cast("bombard", abeam);
  settle();
  EXPECT_EQ(seen(abeam).health, 967);

  EXPECT_EQ(check("shoot", abeam), std::nullopt);
  ground.apply("daze", tank);
  settle();
  EXPECT_EQ(check("shoot", abeam), Refusal::unable);
}

// ---- The input queue ----

TEST_F(Adept, ACastThatIsALittleEarlyIsSentWhenItIsReady) {
  const EntityId wolf = spawn("wolf", 20, 10);
  cast("spark", wolf);
  const Time ready = client.now() + 600ms;
  ground.run(280ms);
  EXPECT_EQ(cast("jab", wolf).refusal, Refusal::global_cooldown);

  ground.run(40ms);
  EXPECT_EQ(cast("jab", player.id()).refusal, Refusal::no_target);
  const auto attempt = cast("jab", wolf);
  EXPECT_TRUE(attempt.held && !attempt.refusal);
  ground.run(600ms);

  const client::Verdict answer = player.heard.verdicts.at(1);
  EXPECT_TRUE(answer.request == attempt.request && !answer.refusal && !answer.unsent);
  const Time stamp = ground.world().cooldowns(player.id()).latest.value().stamp;
  EXPECT_TRUE(stamp >= ready && stamp <= ready + 10ms);
}

TEST_F(Adept, AHeldCastIsAnsweredWhenItIsReplacedWalkedOutOfOrLosesItsTarget) {
  const EntityId wolf = spawn("wolf", 20, 10);
  const EntityId doomed = spawn("wolf", 20, 12);
  cast("jab", wolf);
  const auto replaced = cast("spark", wolf);
  const auto walked_out_of = cast("fireball", wolf);
  client.walk({{.x = 10, .z = 11}});
  const auto lost = cast("blast", doomed);
  ground.world().despawn(doomed);
  ground.run(1s);

  std::vector<std::pair<std::uint32_t, Refusal>> unsent;
  for (const client::Verdict& answer : player.heard.verdicts) {
    if (answer.unsent) unsent.emplace_back(answer.request, answer.refusal.value());
  }
  EXPECT_THAT(unsent, ElementsAre(std::pair{replaced.request, Refusal::interrupted},
                                  std::pair{walked_out_of.request, Refusal::interrupted},
                                  std::pair{lost.request, Refusal::no_target}));
  EXPECT_EQ(seen(wolf).health, 990);
}

}  // namespace
}  // namespace fray::testing
