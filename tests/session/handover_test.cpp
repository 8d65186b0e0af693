// What only happens between shards: finding the right one, and all that can fail on the way.
#include <fray/proto/letter.pb.h>

#include "networked.hpp"

namespace fray::testing {
namespace {

class Handover : public Networked {
 protected:
  /// With the places that it keeps, as the database has it.
  std::size_t listed_players(Site& site) const {
    site.host.advertise(site.name, "");
    const std::vector<Listing> listings = a.store.listings();
    return std::ranges::find(listings, site.name, &Listing::address)->players;
  }

  /// `b`, which was empty, has promised the places, and `a` has yet to read that.
  void get_promise(const Visitor& visitor, const deed::Travel& travel = {"crypt", "red"}) {
    b.paused = true;
    send(visitor, travel);
    a.paused = true;
    b.paused = false;
    settle([&] { return listed_players(b) > 0; });
    a.paused = false;
  }

  Site& a = add_site("a", {.scenes = {"yard"}});
  Site& b = add_site("b", {.limits = {.players = 2}, .scenes = {"field", "crypt"}});
};

TEST_F(Handover, LoginGoesToTheShardThatHoldsTheCharacter) {
  const Visitor& playing = log_in(b, "ann", "field");
  const Visitor& again = log_in(a, "ann");
  ASSERT_TRUE(again.goodbye);
  EXPECT_EQ(again.goodbye.value().onward().address(), "b");
  EXPECT_THAT(again.goodbye.value().onward().url(), ::testing::StartsWith("ws://b"));
  EXPECT_EQ(again.goodbye.value().onward().ticket(), "");
  EXPECT_FALSE(playing.goodbye);

  EXPECT_EQ(follow(again).entity, playing.entity);
  EXPECT_TRUE(playing.told(wire::Goodbye::REASON_REPLACED, "logged in again"));
}

TEST_F(Handover, LoginGoesToAShardOfItsSceneOnlyOnceTheCharacterIsFree) {
  log_out(log_in(b, "ann", "field"));
  const Visitor& lost = log_in(a, "ann");
  EXPECT_EQ(database.holder("ann"), std::nullopt);
  follow(lost);
  EXPECT_EQ(where("ann"), "b field");

  follow(log_in(b, "bob"));
  EXPECT_EQ(where("bob"), "a yard") << "a new character starts in the default scene";
}

TEST_F(Handover, LoginTicketIsGoodOnceInTheWholeWorld) {
  wire::ClientFrame ticket = hello("ann");
  ticket.mutable_hello()->set_credential("first");
  ASSERT_TRUE(enter(dial(b, ticket)).goodbye.value().has_onward());
  const Visitor& outside = enter(dial(a, ticket));
  send(outside, {"field"});
  const Visitor& ann = follow(outside);

  EXPECT_TRUE(enter(dial(b, ticket)).told(wire::Goodbye::REASON_TICKET, "has been used"));
  EXPECT_FALSE(ann.goodbye);
  log_out(ann);
  EXPECT_TRUE(enter(dial(b, ticket)).told(wire::Goodbye::REASON_TICKET, "has been used"));

  ticket.mutable_hello()->set_credential("second");
  EXPECT_TRUE(enter(dial(b, ticket)).entity);
}

TEST_F(Handover, FullShardStillSendsOnThoseWhoBelongElsewhere) {
  log_in(b, "cy", "field");
  log_in(b, "di", "field");

  EXPECT_TRUE(log_in(b, "eve", "field").told(wire::Goodbye::REASON_FULL, "the shard is full"));
  EXPECT_TRUE(follow(log_in(b, "ann")).entity);
}

TEST_F(Handover, PlayerStaysIfTheOtherShardIsFull) {
  log_in(b, "cy", "field");
  log_in(b, "di", "field");
  const Visitor& ann = log_in(a, "ann");
  send(ann, {"field"});
  EXPECT_EQ(refusal(ann), wire::Stay::REASON_FULL);
}

TEST_F(Handover, SceneThatNoShardHostsIsDown) {
  const Visitor& ann = log_in(a, "ann");
  send(ann, {"closet"});
  EXPECT_EQ(refusal(ann), wire::Stay::REASON_DOWN);
  EXPECT_TRUE(log_in(a, "bob", "closet").told(wire::Goodbye::REASON_STORE, "no shard is running the scene"));
}

TEST_F(Handover, PlayerStaysIfTheOtherShardIsSilentAndALatePromiseIsGivenBack) {
  const Visitor& ann = log_in(a, "ann");
  b.paused = true;
  send(ann, {"crypt", "red"});
  pass(1900ms);
  EXPECT_TRUE(a.log.empty());
  pass(100ms);
  EXPECT_EQ(refusal(ann), wire::Stay::REASON_DOWN);

  a.paused = true;
  b.paused = false;
  settle([&] { return listed_players(b) == 1; });
  a.paused = false;
  settle([&] { return listed_players(b) == 0; });
  EXPECT_EQ(where("ann"), "a yard");
}

TEST_F(Handover, LetterOfAnEarlierVersionIsAnsweredAndOneOfALaterIsDropped) {
  a.paused = true;
  for (const std::uint32_t version : {2U, 0U, 1U}) {
    letter::Letter asking;
    asking.set_version(version);
    asking.set_request(version);
    asking.mutable_ask()->set_scene("field");
    asking.mutable_ask()->add_characters("guest " + std::to_string(version));
    a.store.send(b.store.shard(), asking.SerializeAsString());
  }

  // Letters keep their order, so an answer to the first would come before these.
  std::vector<std::uint64_t> answered;
  settle([&] {
    for (const Letter& taken : a.store.take_letters()) {
      letter::Letter reply;
      EXPECT_TRUE(reply.ParseFromString(taken.bytes) && reply.has_answer());
      answered.push_back(reply.request());
    }
    return answered.size() >= 2;
  });
  EXPECT_THAT(answered, ::testing::ElementsAre(0U, 1U));
}

TEST_F(Handover, NextShardOfASceneIsTriedWhenOneRefuses) {
  Site& c = add_site("c", {.scenes = {"field"}});
  const Visitor& ann = log_in(a, "ann");
  log_in(c, "eve", "field");
  gossip();
  b.paused = true;

  send(ann, {"field"});
  pass(2s);
  follow(ann);
  EXPECT_EQ(where("ann"), "c field");
}

TEST_F(Handover, DrainingShardIsTheLastResort) {
  add_site("c", {.scenes = {"field"}}).host.set_draining(true);
  b.host.set_draining(true);
  gossip();
  const Visitor& ann = log_in(a, "ann");
  send(ann, {"field"});
  follow(ann);
  EXPECT_EQ(where("ann"), "b field");

  sites.back().host.set_draining(false);
  gossip();
  const Visitor& bob = log_in(b, "bob", "field");
  EXPECT_EQ(&site_for(bob), &sites.back());
}

TEST_F(Handover, PartyMeetsInOneInstanceFromWhicheverShardItSetsOut) {
  Site& c = add_site("c", {.scenes = {"closet", "crypt"}});
  const Visitor& ann = log_in(a, "ann");
  const Visitor& bob = log_in(c, "bob", "closet");

  a.host.travel("ann", {"crypt", "red"});
  send(bob, {"crypt", "red"});
  follow(ann);
  follow(bob);
  EXPECT_THAT(where("ann"), ::testing::EndsWith(" crypt/red"));
  EXPECT_EQ(where("ann"), where("bob"));
}

TEST_F(Handover, RunningInstanceIsFoundWhereverItWasOpened) {
  Site& c = add_site("c", {.scenes = {"closet", "crypt"}});
  b.host.open_instance("crypt", "red");
  c.host.open_instance("crypt", "blue");
  b.host.set_draining(true);
  gossip();

  for (const std::string name : {"red", "blue"}) {
    const Visitor& visitor = log_in(a, name);
    send(visitor, {"crypt", name});
    log_out(follow(visitor));
    follow(log_in(a, name));
  }
  EXPECT_EQ(where("red") + ", " + where("blue"), "b crypt/red, c crypt/blue");
}

TEST_F(Handover, RiderThatBoardsWhileTheOthersWaitGoesWithThem) {
  const Visitor& ann = log_in(a, "ann");
  const Visitor& bob = log_in(a, "bob");
  const EntityId wagon = board({&ann});
  get_promise(ann);
  scene_of(bob).seat(bob.entity, wagon, 2);

  follow(ann);
  const Visitor& late = follow(bob);
  EXPECT_EQ(where("bob"), "b crypt/red");
  EXPECT_EQ(world_of(late).motion(late.entity).seat, 2);
}

TEST_F(Handover, WhatHappensWhileAPlayerWaitsArrivesWithIt) {
  const Visitor& ann = log_in(a, "ann");
  get_promise(ann);
  world_of(ann).perform({{}, ann.entity, deed::Apply{game.effect("poison")}});

  const Visitor& there = follow(ann);
  EXPECT_EQ(world_of(there).snapshot(there.entity).effects.size(), 1);
}

TEST_F(Handover, OutageInTheMiddleOnlyDelaysIt) {
  const Visitor& ann = log_in(a, "ann");
  get_promise(ann);
  database.cut_off_after_handover(a.store.shard());
  b.paused = true;
  const wire::ClientFrame ticket = ticketed(ann);
  settle([&] { return database.holder("ann") == b.store.shard(); });

  database.set_down(true);
  Visitor& waiting = dial(b, ticket);
  b.paused = false;
  settle([&] { return !b.store.status().error.empty(); });
  pass(5s);
  EXPECT_FALSE(waiting.goodbye);

  database.set_down(false);
  database.set_cut_off(a.store.shard(), false);
  settle([&] {
    if (now < Time{25s} && b.store.status().error.empty()) now += 1ms;
    return waiting.welcome || waiting.goodbye;
  });
  EXPECT_TRUE(enter(waiting).entity);
  a.store.flush(10s);
  EXPECT_EQ(where("ann"), "b crypt/red");
  EXPECT_EQ(database.holder("ann"), b.store.shard());
}

TEST_F(Handover, CharacterSentToAShardThatThenDiesIsFreeAsItLeft) {
  const Visitor& ann = log_in(a, "ann");
  a.host.grant(1, {"ann", "loot", Value::Map{{"gold", 7}}});
  get_promise(ann);
  b.paused = true;
  ticketed(ann);
  a.store.flush();
  database.set_cut_off(b.store.shard(), true);
  database.expire(b.store.shard());
  settle([&] { return a.store.listings().size() == 1; });
  pass(250ms);

  const Visitor& again = log_in(a, "ann");
  EXPECT_EQ(place_of(again), (Vec3{40, 0, 30})) << "the instance went with its shard";
  EXPECT_EQ(world_of(again).snapshot(again.entity).data, (Value::Map{{"gold", 7}}));
}

TEST_F(Handover, CharacterWhoseLetterIsLostIsFoundByItsNextLogin) {
  const Visitor& ann = log_in(a, "ann");
  get_promise(ann, {"field", "", Pose{{7, 0, 9}}});
  database.set_losing_letters(true);

  const Visitor& waiting = dial(b, ticketed(ann));
  a.store.flush();
  pass(31s);
  EXPECT_TRUE(waiting.told(wire::Goodbye::REASON_EXPIRED, "log in again"));
  EXPECT_EQ(place_of(follow(log_in(a, "ann"))), (Vec3{7, 0, 9}));
}

TEST_F(Handover, ShardThatWakesPastItsLeaseCannotHandOverWhatAnotherHasTaken) {
  const Visitor& stale = log_in(a, "ann");
  get_promise(stale);
  a.paused = true;
  database.set_cut_off(a.store.shard(), true);
  database.expire(a.store.shard());
  const Visitor& ann = log_in(b, "ann", "field");

  database.set_cut_off(a.store.shard(), false);
  a.paused = false;
  settle([&] { return stale.goodbye.has_value(); });
  pass(100ms);
  a.store.flush(10s);
  pass(100ms);

  EXPECT_EQ(where("ann"), "b field");
  EXPECT_FALSE(ann.goodbye);
  log_out(ann);
  EXPECT_EQ(saved("ann").scene(), "field");
}

TEST_F(Handover, ThoseWhoCannotLeaveAnEndedInstanceAreLoggedOutAndComeBackAtItsExit) {
  const Visitor& outside = log_in(a, "ann");
  send(outside, {"crypt", "red"});
  const Visitor& ann = follow(outside);
  a.paused = true;
  b.host.end_instance(b.host.scene_of("ann").value());
  pass(2500ms);
  EXPECT_TRUE(ann.told(wire::Goodbye::REASON_EXPIRED, "the instance has ended"));
  EXPECT_EQ(b.log.back(), "ended crypt/red");

  a.paused = false;
  settle([&] { return !database.holder("ann"); });
  gossip();
  EXPECT_EQ(place_of(log_in(a, "ann")), (Vec3{40, 0, 30}));
}

}  // namespace
}  // namespace fray::testing
