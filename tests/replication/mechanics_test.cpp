// What a real client sees of each mechanic.
#include <algorithm>
#include <cstdint>
#include <numbers>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include <gmock/gmock.h>

#include <fray/proto/encoding.hpp>

#include "adept.hpp"

namespace fray::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::UnorderedElementsAre;

TEST_F(Adept, TheCatalogHoldsWhatAClientNeedsAndNoAmounts) {
  const Rules& rules = client.rules();
  EXPECT_EQ(rules.attributes[rules.haste.value()].key, "haste");
  EXPECT_EQ(rules.input_queue, 300ms);
  EXPECT_EQ(rules.factions[rules.archetypes[client.self().archetype].faction], "blue");
  EXPECT_TRUE(rules.effects[ground.game.effect("hush")].tags[kSilence]);
  EXPECT_EQ(rules.effects[ground.game.effect("flames")].duration, std::nullopt);

  const Skill& fireball = rules.skills[id("fireball")];
  EXPECT_EQ(rules.tags[rules.schools[fireball.school.value()].tag], "fire");
  EXPECT_EQ(fireball.steps.at(0).projectile.value().speed, 20);
  EXPECT_FALSE(fireball.steps[0].amount);
  EXPECT_EQ(rules.skills[id("patch")].steps.at(0).area.value().period, 1s);
  EXPECT_EQ(at_rank(rules.skills[id("nova")], 2).steps.at(0).shape.value().radius, 5);
  EXPECT_TRUE(rules.skills[id("charge")].moves_caster());

  const Archetype& tank = rules.archetypes[rules.archetypes.find("tank").value()];
  EXPECT_FALSE(tank.seats.at(0).exposed);
  EXPECT_DOUBLE_EQ(tank.seats.at(1).arc.value(), std::numbers::pi / 2);
  EXPECT_EQ(rules.gear[tank.slots.at(0).parts.at(0)].key, "cannon");
}

TEST_F(Adept, StancesDuelsAndWarsChangeWhomItCanAimAt) {
  const EntityId townsman = spawn("townsman", 12, 10);
  const EntityId squire = spawn("squire", 14, 10);
  EXPECT_EQ(client.stance(seen(townsman)), Stance::neutral);
  EXPECT_EQ(check("jab", townsman), Refusal::no_target);
  EXPECT_EQ(check("jab", squire), Refusal::no_target);

  ground.order(player.id(), deed::Duel{squire});
  ground.order(player.id(), deed::SetSide{.guild = 7});
  ground.order(townsman, deed::SetSide{.guild = 8});
  ground.order({}, deed::SetWar{7, 8});
  settle();
  EXPECT_EQ(check("jab", townsman), std::nullopt);
  EXPECT_EQ(check("jab", squire), std::nullopt);
  EXPECT_THAT(ground.join({}).client.diplomacy().wars, ElementsAre(Diplomacy::pair(7, 8)));

  ground.order({}, deed::SetWar{7, 8, false});
  ground.order(squire, deed::Duel{});
  settle();
  EXPECT_EQ(client.stance(seen(townsman)), Stance::neutral);
  EXPECT_EQ(client.stance(seen(squire)), Stance::friendly);
}

TEST_F(Adept, AnEnterLeavesOutWhatIsAsItsArchetypeHasIt) {
  const EntityId wolf = spawn("wolf", 12, 10);
  const auto frame = std::ranges::find(player.frames, 1, &wire::ServerFrame::enters_size);
  ASSERT_NE(frame, player.frames.end());
  const wire::Update& state = frame->enters(0).state();
  EXPECT_FALSE(state.has_side() || state.has_phase() || state.has_motion() || state.has_effects());
  EXPECT_EQ(seen(wolf).side, ground.world().side(wolf));
  EXPECT_EQ(seen(wolf).phase, 1U);

  ground.order(wolf, deed::SetPhase{2});
  settle();
  EXPECT_EQ(seen(wolf).phase, 2U);
  EXPECT_EQ(ground.join({}).client.find(wolf)->phase, 2U);
}

TEST_F(Adept, AGroundAreaIsSeenWithItsShapeAndCannotBeAimedAt) {
  const EntityId wolf = spawn("wolf", 20, 10);
  equip("staff");
  player.forget();
  const Time stamp = client.now();
  client.cast({.skill = id("patch"), .point = {.x = 21, .z = 10}});
  settle();

  ASSERT_EQ(player.heard.entered.size(), 1U);
  const client::Entity& area = seen(player.heard.entered[0]);
  ASSERT_NE(area.zone, nullptr);
  EXPECT_EQ(area.zone->cause, Cause{id("patch")});
  EXPECT_EQ(area.zone->shape.radius, 4);
  EXPECT_TRUE(area.zone->ends > stamp + 3s && area.zone->ends < stamp + 3300ms);
  EXPECT_NEAR(client.pose(area).position.x, 21, kPoseRounding);
  EXPECT_FALSE(client.affects(Step::Affects::all, area));

  ground.run(3200ms);
  EXPECT_EQ(player.heard.left, player.heard.entered);
  EXPECT_EQ(seen(wolf).health, 1000 - 3 * 7);
}

TEST_F(Adept, EffectsComeWithRankAndSourceAndSayIfTheySleepOrNeverEnd) {
  const EntityId squire = spawn("squire", 12, 10);
  const EffectId blessing = ground.game.effect("blessing");
  ground.order(squire, deed::Apply{blessing, 1}, player.id());
  ground.order(squire, deed::Apply{blessing, 2}, squire);
  ground.apply("flames", squire);
  const Time ends = ground.world().now() + 2s;
  settle();

  std::vector<std::tuple<std::uint32_t, EntityId, bool, Time>> effects;
  for (const auto& effect : seen(squire).effects)
    effects.emplace_back(effect.rank, effect.source, effect.dormant, effect.ends);
  EXPECT_THAT(effects,
              UnorderedElementsAre(std::tuple{1U, player.id(), true, ends}, std::tuple{2U, squire, false, ends},
                                   std::tuple{1U, EntityId{}, false, kNever}));
}

TEST_F(Adept, AProjectileIsSeenToLeaveAndOneWhoSeesOnlyItsTargetSeesItLand) {
  const EntityId wolf = spawn("wolf", 50, 10);
  Player& distant = ground.join({.x = 95, .z = 10});
  ASSERT_TRUE(distant.client.find(wolf) && !distant.client.find(player.id()));
  cast("fireball", wolf);
  ground.run(1s);

  ASSERT_EQ(player.heard.strikes.size(), 1U);
  const Strike launch = player.heard.strikes[0];
  EXPECT_EQ(launch.kind, Strike::Kind::launch);
  EXPECT_EQ(launch.target, wolf);
  EXPECT_EQ(launch.flight, 2s);
  EXPECT_NEAR(launch.from.x, 10, kPoseRounding);
  EXPECT_NEAR(launch.at.position.x, 50, kPoseRounding);

  ground.run(2s);
  ASSERT_EQ(distant.heard.strikes.size(), 1U);
  EXPECT_EQ(distant.heard.strikes[0].kind, Strike::Kind::land);
  EXPECT_EQ(distant.heard.strikes[0].caster, player.id());
  EXPECT_EQ(distant.heard.hits.at(0).school, client.rules().schools.find("fire"));
}

TEST_F(Adept, AChainsJumpSaysWhereItCameFrom) {
  const EntityId first = spawn("wolf", 20, 10);
  const EntityId second = spawn("wolf", 25, 10);
  cast("spark", first);
  settle();

  ASSERT_EQ(player.heard.strikes.size(), 2U);
  const auto jump = std::ranges::find(player.heard.strikes, Strike::Kind::chain, &Strike::kind);
  ASSERT_NE(jump, player.heard.strikes.end());
  EXPECT_EQ(jump->caster, player.id());
  EXPECT_EQ(jump->target, second);
  EXPECT_NEAR(jump->from.x, 20, kPoseRounding);
}

TEST_F(Adept, APlainStrikeTravelsInItsHit) {
  const EntityId wolf = spawn("wolf", 20, 10);
  cast("jab", wolf);
  settle();

  for (const auto& frame : player.frames) {
    for (const auto& update : frame.updates()) EXPECT_EQ(update.strikes_size(), 0);
  }
  ASSERT_EQ(player.heard.strikes.size(), 1U);
  const Strike& strike = player.heard.strikes[0];
  EXPECT_TRUE(strike.caster == player.id() && strike.target == wolf && strike.cause == Cause{id("jab")});
}

TEST_F(Adept, AStrikeHasTheShapeOfItsRankItsTweaksOrItsTrigger) {
  Player& other = ground.join({.x = 30, .z = 10});
  const auto radius_of_nova = [&] {
    cast("nova");
    ground.run(600ms);
    return other.heard.strikes.back().shape.value().radius;
  };
  EXPECT_EQ(radius_of_nova(), 3);
  equip("staff");
  EXPECT_EQ(radius_of_nova(), 5);
  equip("ring");
  EXPECT_EQ(radius_of_nova(), 6);

  ground.apply("thorns", player.id());
  ground.cast(spawn("wolf", 12, 10), "jab", player.id());
  other.forget();
  settle();
  const auto thorns = std::ranges::find(other.heard.strikes, Cause{ground.game.effect("thorns")}, &Strike::cause);
  ASSERT_NE(thorns, other.heard.strikes.end());
  EXPECT_EQ(thorns->shape.value().radius, 6);
}

TEST_F(Adept, AHitCanMeetAnImmunityOrHaveNoCause) {
  const EntityId wolf = spawn("wolf", 20, 10);
  ground.apply("fireproof", wolf);
  cast("spark", wolf);
  settle();
  ground.order(wolf, deed::Deal{.amount = 12});
  settle();

  ASSERT_EQ(player.heard.hits.size(), 2U);
  EXPECT_TRUE(player.heard.hits[0].immune && player.heard.hits[0].missed);
  EXPECT_EQ(player.heard.hits[1].cause, Cause{});
  EXPECT_EQ(player.heard.hits[1].amount, 12);
}

TEST_F(Adept, ARushIsADashWithNoClip) {
  const EntityId wolf = spawn("wolf", 32, 10);
  EXPECT_EQ(check("charge", spawn("wolf", 13, 10)), Refusal::too_close);
  cast("charge", wolf);
  ground.run(500ms);

  const Motion dash = client.motion(client.self());
  ASSERT_EQ(dash.state, MotionState::dash);
  EXPECT_EQ(dash.clip, std::nullopt);
  EXPECT_EQ(client.self().motion.state, MotionState::dash);
  EXPECT_EQ(client.self().motion.clip, std::nullopt);
  const double seconds = std::chrono::duration<double>{client.now() - dash.start}.count();
  EXPECT_NEAR(player.place(player.id()).x, 10 + 20 * seconds, 0.05);
}

TEST_F(Adept, OneWhoIsAfraidIsToldWhereItRuns) {
  ground.world().teleport(player.id(), {{.x = 50, .z = 50}});
  ground.apply("terror", player.id());
  ground.run(700ms);

  EXPECT_EQ(client.self().action.state, ActionState::fear);
  EXPECT_EQ(check("shout"), Refusal::unable);
  EXPECT_GT(flat_distance(player.place(player.id()), {.x = 50, .z = 50}), 2);
  EXPECT_LT(flat_distance(player.place(player.id()), ground.world().pose(player.id()).position), 0.8);
}

TEST_F(Adept, ASummonNamesItsHiddenOwnerOnlyToThatOwner) {
  // An id of many generations is long enough to search raw bytes for.
  for (int life = 0; life < 300; ++life) ground.world().despawn(ground.scene().spawn("wolf", {}));
  Player& lurker = ground.join({.x = 14, .z = 10}, "adept");
  std::string id_bytes;
  proto::append_varint(id_bytes, lurker.id().value);
  ASSERT_GT(id_bytes.size(), 4U);

  ground.apply("stealth", lurker.id());
  settle();
  player.forget();
  lurker.client.cast({.skill = id("call")});
  ground.order(player.id(), deed::Apply{ground.game.effect("burn")}, lurker.id());
  settle();

  ASSERT_EQ(player.heard.entered.size(), 1U);
  const EntityId imp = player.heard.entered[0];
  EXPECT_EQ(seen(imp).owner, EntityId{});
  EXPECT_EQ(client.stance(seen(imp)), Stance::friendly);
  EXPECT_EQ(lurker.client.find(imp)->owner, lurker.id());
  EXPECT_EQ(lurker.client.find(imp)->side.master, lurker.id());
  for (const auto& frame : player.frames) EXPECT_EQ(frame.SerializeAsString().find(id_bytes), std::string::npos);

  ground.order(lurker.id(), deed::Remove{ground.game.effect("stealth")});
  settle();
  EXPECT_EQ(seen(imp).owner, lurker.id());
  EXPECT_EQ(seen(imp).side, ground.world().side(imp));
}

}  // namespace
}  // namespace fray::testing
