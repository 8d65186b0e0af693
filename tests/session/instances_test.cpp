// Scenes that begin and end while a shard runs.
#include "networked.hpp"

namespace fray::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::Not;

class Instances : public Networked {
 protected:
  Visitor& go(const std::string& character, const std::string& instance) {
    const Visitor& outside = log_in(site, character);
    send(outside, {"crypt", instance});
    return follow(outside);
  }

  Site& site = add_site("a");
};

TEST_F(Instances, ThoseWhoGiveOneNameMeetAndOthersHaveTheirOwn) {
  EXPECT_THAT(site.host.scenes(), ElementsAre(0, 1, 2));
  const Visitor& ann = go("ann", "red");
  const Visitor& bob = go("bob", "red");
  const Visitor& cy = go("cy", "blue");

  EXPECT_EQ(&scene_of(ann), &scene_of(bob));
  EXPECT_EQ(where("cy"), "a crypt/blue");
  EXPECT_EQ(world_of(ann).entities().size(), 3) << "two players and the wolf";
  EXPECT_EQ(world_of(cy).entities().size(), 2);
  EXPECT_THAT(site.host.scenes(), ElementsAre(0, 1, 2, 3, 4));
}

TEST_F(Instances, ItsTimeBeginsWithItAndItsTicksFallWithTheOthers) {
  pass(3s);
  now += 20ms;
  site.host.step(now, kFirstDate);
  const std::size_t crypt = site.host.open_instance("crypt", "red").value();
  now += 30ms;
  site.host.step(now, kFirstDate);

  EXPECT_EQ(site.host.scene(crypt).world().now(), Time{50ms});
  EXPECT_EQ(site.host.next_step(), now + 50ms);
}

TEST_F(Instances, ShardRunsNoMoreThanTheScenesMost) {
  go("ann", "red");
  go("bob", "blue");
  const Visitor& cy = log_in(site, "cy");
  send(cy, {"crypt", "green"});

  EXPECT_EQ(refusal(cy), wire::Stay::REASON_FULL);
  EXPECT_EQ(site.host.open_instance("crypt", "green"), std::nullopt);
  EXPECT_EQ(site.host.open_instance("crypt", "red"), site.host.scene_of("ann"));
}

TEST_F(Instances, EmptyOneLingersAndItsNumberIsNotUsedAgain) {
  const Visitor& ann = go("ann", "red");
  const std::size_t first = site.host.scene_of("ann").value();
  pass(20s);
  send(ann, {"yard"});
  pass(9900ms);
  EXPECT_TRUE(site.host.has_scene(first));

  pass(200ms);
  EXPECT_FALSE(site.host.has_scene(first));
  EXPECT_THROW(site.host.scene(first), std::out_of_range);
  EXPECT_EQ(site.log.back(), "ended crypt/red");
  EXPECT_GT(site.host.open_instance("crypt", "red"), first);
}

TEST_F(Instances, EndingOneSendsEveryoneToItsExit) {
  const Visitor& ann = go("ann", "red");
  const Visitor& bob = go("bob", "red");
  site.host.closed(bob.peer);
  world_of(ann).perform({.deed = deed::EndInstance{}});
  site.calls.clear();
  tick();

  EXPECT_EQ(place_of(follow(ann)), (Vec3{40, 0, 30}));
  EXPECT_EQ(where("bob"), "a yard");
  EXPECT_THAT(site.log, Contains("ended crypt/red"));
  EXPECT_EQ(site.calls.size(), 2) << "the calls that `leave` made there";
}

TEST_F(Instances, ReplyToOneThatHasEndedIsDropped) {
  go("ann", "red");
  ASSERT_TRUE(site.host.end_instance(site.host.scene_of("ann").value()));
  pass(200ms);
  ASSERT_EQ(site.calls.back().body, Value{"crypt"});

  site.host.reply({.call = site.calls.back().id});
  tick();
  EXPECT_EQ(where("ann"), "a yard");
}

TEST_F(Instances, LoginGoesBackIntoOneThatStillRuns) {
  const Visitor& before = go("ann", "red");
  world_of(before).teleport(before.entity, {{3, 0, 4}});
  log_out(before);

  EXPECT_EQ(place_of(log_in(site, "ann")), (Vec3{3, 0, 4}));
  EXPECT_EQ(where("ann"), "a crypt/red");
}

TEST_F(Instances, LoginAfterItHasEndedGoesToTheExitEvenIfTheNameIsInUseAgain) {
  log_out(go("ann", "red"));
  log_out(go("bob", "red"));
  pass(11s);
  EXPECT_EQ(place_of(log_in(site, "ann")), (Vec3{40, 0, 30}));

  go("cy", "red");
  EXPECT_EQ(place_of(log_in(site, "bob")), (Vec3{40, 0, 30}));
  EXPECT_EQ(where("bob"), "a yard");
}

TEST_F(Instances, OneWaitsForALoginThatItHasWelcomed) {
  log_out(go("ann", "red"));
  Visitor& slow = dial(site, hello("ann"));
  tick();
  settle([&] { return slow.welcome.has_value(); });
  pass(20s);

  EXPECT_THAT(site.log, Not(Contains("ended crypt/red")));
  enter(slow);
  EXPECT_EQ(where("ann"), "a crypt/red");
}

TEST_F(Instances, HelloCannotNameOneAndOnlyOneCanBeEnded) {
  EXPECT_TRUE(log_in(site, "ann", "crypt").told(wire::Goodbye::REASON_BAD_LOGIN, "only by travel"));
  EXPECT_FALSE(site.host.end_instance(0));
  EXPECT_THROW(site.host.open_instance("field", "red"), std::invalid_argument);
  EXPECT_THROW(site.host.open_instance("crypt", ""), std::invalid_argument);
}

TEST_F(Instances, ReloadsAndDisabledSkillsReachThoseThatRunAndThoseToCome) {
  site.host.set_skill_enabled("jab", false);
  folder.write("effects.toml", "[poison]\nduration = '5s'\n");
  Host::Reload reload{site.host.game(), load(), site.host.scenes().size()};
  const Visitor& ann = go("ann", "red");
  site.host.reload(reload);
  const Visitor& bob = go("bob", "blue");

  for (const Visitor* visitor : {&ann, &bob}) {
    EXPECT_EQ(scene_of(*visitor).rules().effects[game.effect("poison")].duration, 5s);
    EXPECT_THAT(world_of(*visitor).disabled_skills(), ElementsAre(game.skill("jab")));
  }
}

TEST_F(Instances, HostNeedsAPlainSceneThatTheGameHas) {
  EXPECT_THROW(add_site("b", {.scenes = {"crypt"}}), std::invalid_argument);
  EXPECT_THROW(add_site("b", {.scenes = {"moon"}}), std::invalid_argument);
}

}  // namespace
}  // namespace fray::testing
