// What holds of every journey, whether the two scenes are on one shard or on two.
#include "networked.hpp"

namespace fray::testing {
namespace {

class Travel : public Networked, public ::testing::WithParamInterface<bool> {
 protected:
  Site& home = add_site("a", {.scenes = GetParam() ? std::vector<std::string>{"yard"} : std::vector<std::string>{}});
  Site& away = GetParam() ? add_site("b", {.scenes = {"field", "closet", "crypt"}}) : home;
  Visitor& ann = log_in(home, "ann");

  void cast(const Visitor& caster, std::string_view skill) {
    World& world = world_of(caster);
    world.submit(caster.entity, Cast{.skill = game.skill(skill), .stamp = world.now()});
    tick();
  }
};

INSTANTIATE_TEST_SUITE_P(, Travel, ::testing::Bool(),
                         [](const auto& across) { return across.param ? "TwoShards" : "OneShard"; });

TEST_P(Travel, PortalTakesAPlayerToItsOtherSide) {
  world_of(ann).teleport(ann.entity, {{30, 0, 10}});
  tick();

  const Visitor& there = follow(ann);
  EXPECT_EQ(where("ann"), away.name + " field");
  EXPECT_EQ(place_of(there), (Vec3{5, 0, 6}));
  EXPECT_EQ(ann.goodbye.value().onward().scene(), "field");
  EXPECT_TRUE(ann.hung_up);
  EXPECT_FALSE(ann.dismissed);
  EXPECT_THAT(home.log, ::testing::ElementsAre(GetParam() ? "1 handed to field" : "1 to field"));
}

TEST_P(Travel, WithNoPlaceGivenItArrivesAtAStartAndIsSavedThere) {
  send(ann, {"field"});
  EXPECT_EQ(place_of(follow(ann)), (Vec3{20, 0, 20}));
  EXPECT_EQ(saved("ann").scene(), "field");
}

TEST_P(Travel, PlaceFarOffTheMapCountsAsNone) {
  send(ann, {"field", "", Pose{{1e12, 0, 5}}});
  EXPECT_EQ(place_of(follow(ann)), (Vec3{20, 0, 20}));
}

TEST_P(Travel, HealthEffectsCooldownsAndTheGamesDataArrive) {
  World& world = world_of(ann);
  const std::int64_t health = world.health(ann.entity) - 10;
  world.perform({{}, ann.entity, deed::Apply{game.effect("poison")}});
  home.host.grant(1, {"ann", "loot", Value::Map{{"gold", 7}}});
  cast(ann, "recall");
  const Time began = now;
  pass(31s);

  send(ann, {"field"});
  const Visitor& there = follow(ann);
  const Snapshot arrived = world_of(there).snapshot(there.entity);

  EXPECT_EQ(arrived.health, health);
  EXPECT_EQ(arrived.data, (Value::Map{{"gold", 7}}));
  EXPECT_THAT(arrived.grants, ::testing::ElementsAre("loot"));
  // Effects wait while their bearer is in no scene, which is for a tick at most.
  ASSERT_EQ(arrived.effects.size(), 1);
  EXPECT_LE(std::chrono::abs(arrived.effects[0].ends - Time{90s - (now - began)}), 100ms);
  ASSERT_EQ(arrived.cooldowns.skills.size(), 1);
  EXPECT_LE(std::chrono::abs(arrived.cooldowns.skills[0].ready - Time{120s - (now - began)}), 50ms);
}

TEST_P(Travel, TimeErrorIsNotLeftBehind) {
  Snapshot indebted = world_of(ann).snapshot(ann.entity);
  indebted.cast_error = 900ms;
  indebted.move_error = 800ms;
  world_of(ann).restore(ann.entity, indebted);
  const Time began = now;

  send(ann, {"field"});
  const Visitor& there = follow(ann);

  // Time pays it back here as anywhere.
  const Snapshot arrived = world_of(there).snapshot(there.entity);
  EXPECT_GE(arrived.cast_error, 900ms - (now - began));
  EXPECT_GE(arrived.move_error, 800ms - (now - began));
}

TEST_P(Travel, VehicleCrossesWithEachRiderInItsSeat) {
  const Visitor& bob = log_in(home, "bob");
  const EntityId wagon = board({&ann, &bob});
  World& yard = world_of(ann);
  yard.perform({{}, wagon, deed::Apply{game.effect("poison")}});

  send(bob, {"field", "", Pose{{30, 0, 30}}});
  const Visitor& driver = follow(ann);
  const Visitor& passenger = follow(bob);

  const World& field = world_of(driver);
  const EntityId brought = field.motion(driver.entity).vehicle;
  ASSERT_TRUE(brought);
  EXPECT_EQ(field.pose(brought).position, (Vec3{30, 0, 30}));
  EXPECT_EQ(field.snapshot(brought).effects.size(), 1);
  EXPECT_EQ(field.motion(driver.entity).seat, 0);
  EXPECT_EQ(field.motion(passenger.entity).vehicle, brought);
  EXPECT_EQ(field.motion(passenger.entity).seat, 1);
  EXPECT_FALSE(yard.exists(wagon));
}

TEST_P(Travel, NobodyCrossesUnlessThereIsRoomForEveryRider) {
  log_in(away, "cy", "field");
  log_in(away, "di", "field");
  const Visitor& bob = log_in(home, "bob");
  const EntityId wagon = board({&ann, &bob});

  send(ann, {"field"});
  EXPECT_EQ(refusal(ann), wire::Stay::REASON_FULL);
  EXPECT_EQ(refusal(bob), wire::Stay::REASON_FULL);
  EXPECT_EQ(where("ann") + ", " + where("bob"), "a yard, a yard");
  EXPECT_EQ(world_of(bob).motion(bob.entity).vehicle, wagon);
}

TEST_P(Travel, TwoWhoSetOutTogetherCannotBothHaveTheLastPlace) {
  log_in(away, "cy", "field");
  log_in(away, "di", "field");
  const Visitor& bob = log_in(home, "bob");

  home.host.travel("ann", {"field"});
  send(bob, {"field"});
  EXPECT_EQ(refusal(bob), wire::Stay::REASON_FULL);
  follow(ann);
  EXPECT_EQ(where("ann") + ", " + where("bob"), away.name + " field, a yard");
}

TEST_P(Travel, LoginThatIsWelcomedKeepsItsPlace) {
  log_in(away, "cy", "field");
  log_in(away, "di", "field");
  const Visitor& slow = dial(away, hello("eve", "", "field"));
  tick();
  settle([&] { return slow.welcome.has_value(); });

  send(ann, {"field"});
  EXPECT_EQ(refusal(ann), wire::Stay::REASON_FULL);
  EXPECT_TRUE(log_in(away, "flo", "field").told(wire::Goodbye::REASON_FULL, "\"field\" is full"));
}

TEST_P(Travel, VehicleStaysOutOfASceneWhoseViewsCannotHoldIt) {
  board({&ann});
  send(ann, {"closet"});
  EXPECT_EQ(refusal(ann), wire::Stay::REASON_UNFIT);
  EXPECT_EQ(ann.stays.at(0).scene(), "closet");
}

TEST_P(Travel, TicketIsGoodForOneJoinOfItsOwnCharacter) {
  const Visitor& bob = log_in(home, "bob");
  send(ann, {"field"});
  send(bob, {"field"});
  const wire::ClientFrame ticket = ticketed(ann);
  wire::ClientFrame borrowed = ticket;
  borrowed.mutable_hello()->set_character("bob");
  ticketed(bob);

  EXPECT_TRUE(enter(dial(away, borrowed)).told(wire::Goodbye::REASON_EXPIRED, "not waiting here"));
  const Visitor& there = enter(dial(away, ticket));
  EXPECT_TRUE(there.entity);
  say(there, {});
  EXPECT_TRUE(enter(dial(away, ticket)).told(wire::Goodbye::REASON_EXPIRED, "not waiting here"));
  EXPECT_FALSE(there.goodbye);
}

TEST_P(Travel, ConnectionThatFailsBeforeItPlaysCanShowTheTicketAgain) {
  send(ann, {"field"});
  const Visitor& failed = dial(away, ticketed(ann));
  settle([&] { return failed.welcome.has_value(); });
  away.host.closed(failed.peer);

  away.host.closed(follow(ann).peer);
  EXPECT_TRUE(follow(ann).entity);
}

TEST_P(Travel, FreshLoginEndsTheTicket) {
  send(ann, {"field"});
  settle([&] { return where("ann") == away.name + " field"; });
  const Visitor& fresh = dial(away, hello("ann"));
  tick();
  ASSERT_TRUE(fresh.welcome);

  EXPECT_TRUE(follow(ann).told(wire::Goodbye::REASON_EXPIRED, "not waiting here"));
  EXPECT_FALSE(fresh.goodbye);
}

TEST_P(Travel, ClientThatMissedTheNewsGetsItOnResuming) {
  home.host.closed(ann.peer);
  send(ann, {"field"});
  settle([&] { return where("ann") == away.name + " field"; });

  Visitor stranger = ann;
  stranger.session.set_token("0123456789abcdef");
  EXPECT_TRUE(resume(stranger).told(wire::Goodbye::REASON_EXPIRED, "cannot be resumed"));
  EXPECT_EQ(place_of(follow(resume(ann))), (Vec3{20, 0, 20}));
}

TEST_P(Travel, ClientCatchesUpWithACharacterThatHasGoneOnWithoutIt) {
  send(ann, {"field"});
  settle([&] { return where("ann") == away.name + " field"; });
  away.host.travel("ann", {"yard", "", Pose{{50, 0, 5}}});
  tick();
  settle([&] { return where("ann") == "a yard"; });

  const Visitor* latest = &follow(ann);
  if (GetParam()) latest = &follow(*latest);
  EXPECT_EQ(place_of(*latest), (Vec3{50, 0, 5}));
  EXPECT_TRUE(latest->entity);
}

TEST_P(Travel, PlayerWhoseClientNeverFollowsIsSavedAndLeaves) {
  send(ann, {"field", "", Pose{{7, 0, 9}}});
  settle([&] { return where("ann") == away.name + " field"; });
  pass(59s);
  EXPECT_NE(where("ann"), "");

  pass(2s);
  EXPECT_EQ(where("ann"), "");
  EXPECT_EQ(saved("ann").x(), 7);
}

TEST_P(Travel, GrantIsGivenOnceWhicheverSideItIsRetriedOn) {
  home.host.grant(1, {"ann", "loot", Value::Map{{"gold", 7}}});
  send(ann, {"field"});
  follow(ann);
  away.host.grant(2, {"ann", "loot", Value::Map{{"gold", 7}}});
  tick();
  settle([&] { return home.receipts.contains(1) && away.receipts.contains(2); });

  EXPECT_EQ(home.receipts[1], Receipt::Outcome::given);
  EXPECT_EQ(away.receipts[2], Receipt::Outcome::repeated);
}

TEST_P(Travel, OrderForNoSuchSceneOrCharacterIsRefused) {
  EXPECT_FALSE(home.host.travel("nobody", {"field"}));
  EXPECT_THROW(home.host.travel("ann", {"moon"}), std::invalid_argument);
  EXPECT_THROW(home.host.travel("ann", {"field", "second"}), std::invalid_argument);
}

}  // namespace
}  // namespace fray::testing
