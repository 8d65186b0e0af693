// A client that is sent on, with the test as its transport and its shards.
#include <gmock/gmock.h>

#include "joining.hpp"

namespace fray::testing {
namespace {

using client::Status;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class Travel : public ::testing::Test {
 protected:
  void hear(const wire::ServerFrame& frame) { ann.receive(frame.SerializeAsString(), now); }

  wire::ClientFrame said() {
    wire::ClientFrame frame;
    EXPECT_TRUE(frame.ParseFromString(std::string{ann.take_frame()}));
    return frame;
  }

  /// Hangs up, waits until it is time to connect, and returns the hello.
  wire::Hello redial() {
    ann.dropped("refused", now);
    while (ann.status() != Status::closed && !ann.redial(now)) ++now;
    return said().hello();
  }

  /// From the welcome on. Returns how many assets it fetched.
  int join(const Joining& scene) {
    hear(scene.welcome);
    for (int fetched = 0;; ++fetched) {
      const wire::ClientFrame frame = said();
      EXPECT_THAT(frame.commands(), IsEmpty());
      hear(scene.answer(frame));
      if (!frame.has_fetch()) return fetched;
    }
  }

  void log_in() {
    said();
    join(town);
    ann.update(now);
  }

  int travel_to(const Joining& scene) {
    hear(moved("pass"));
    redial();
    return join(scene);
  }

  SkillId jab() const { return ann.rules().skills.find("jab").value(); }

  Joining town{60};
  Joining crypt{40};
  Millis now{1000};
  std::shared_ptr<client::AssetCache> cache = std::make_shared<client::AssetCache>();
  client::Client ann{{.character = "ann", .scene = "town", .credential = "secret"}, cache};
};

TEST_F(Travel, TheGameIsToldWhereItGoesAndEveryoneLeaves) {
  log_in();
  hear(moved("pass", {"there:7000", "ws://there:8000/ws"}));

  const client::Events& events = ann.update(now);
  EXPECT_EQ(ann.status(), Status::travelling);
  EXPECT_EQ(events.departed, "crypt");
  EXPECT_THAT(events.left, ElementsAre(town.wolf));
  EXPECT_THAT(ann.visible(), IsEmpty());
  EXPECT_NEAR(ann.pose(ann.self()).position.x, 10, 0.01);
  EXPECT_TRUE(ann.link_dead(now));
  EXPECT_EQ(ann.destination().address, "there:7000");
}

TEST_F(Travel, TheHelloHasTheTicketInPlaceOfSceneCredentialAndResume) {
  log_in();
  hear(moved("pass"));

  const wire::Hello hello = redial();
  EXPECT_EQ(now, 1000ms);
  EXPECT_EQ(hello.character(), "ann");
  EXPECT_EQ(hello.onward_ticket(), "pass");
  EXPECT_EQ(hello.scene() + hello.credential(), "");
  EXPECT_FALSE(hello.has_resume());
}

TEST_F(Travel, ItArrivesOnTheNewScenesMapAndClockThoughThatIsEarlier) {
  town.first.set_time(900'000);
  crypt.first.set_time(50);
  log_in();
  travel_to(crypt);

  const client::Events& events = ann.update(now);
  EXPECT_EQ(ann.status(), Status::playing);
  EXPECT_TRUE(events.arrived);
  EXPECT_THAT(events.left, ElementsAre(town.wolf));
  EXPECT_THAT(events.entered, ElementsAre(crypt.wolf));
  EXPECT_EQ(ann.now(), Time{50ms});
  EXPECT_EQ(ann.scene().terrain->bounds().max.x, 40);
}

TEST_F(Travel, EventsThatTheGameAsksForTooLateAreNotTakenForTheNewScenes) {
  log_in();
  wire::ServerFrame blow;
  wire::Update& update = *blow.add_updates();
  update.set_entity(town.wolf.value);
  update.add_hits()->set_amount(5);
  blow.add_messages()->set_name("farewell");
  hear(blow);
  travel_to(crypt);

  const client::Events& events = ann.update(now);
  EXPECT_THAT(events.hits, IsEmpty());
  EXPECT_EQ(events.messages.size(), 1U);
}

TEST_F(Travel, OnlyAMapThatItDoesNotHoldIsFetchedAndItHoldsTheLatestFew) {
  cache->max_terrains = 2;
  log_in();
  EXPECT_EQ(travel_to(crypt), 1);
  EXPECT_EQ(travel_to(town), 0);
  EXPECT_EQ(travel_to(Joining{30}), 1);
  EXPECT_EQ(cache->terrains.size(), 2U);
  EXPECT_EQ(travel_to(town), 0);
  EXPECT_EQ(travel_to(crypt), 1);
}

TEST_F(Travel, NoCommandCrossesIntoTheNewSceneAndEachIsAnsweredOnce) {
  log_in();
  const std::uint32_t sent = ann.send("wave");
  said();
  hear(moved("pass"));
  redial();

  const std::uint32_t on_the_way = ann.send("wave");
  ann.set_target(town.wolf);
  ann.walk({{.x = 20, .z = 10}});
  EXPECT_EQ(ann.cast({.skill = jab(), .target = town.wolf}).refusal, Refusal::unable);
  EXPECT_FALSE(ann.jump());
  join(crypt);

  const auto answers = ann.update(now + 200ms).verdicts;
  EXPECT_THAT(said().commands(), IsEmpty());
  ASSERT_EQ(answers.size(), 2U);
  EXPECT_TRUE(answers[0].request == sent && answers[0].lost);
  EXPECT_TRUE(answers[1].request == on_the_way && answers[1].unsent);
  EXPECT_GT(ann.send("wave"), on_the_way);
}

TEST_F(Travel, AConnectionThatFailsIsTriedAgainWithTheTicketForHalfAMinute) {
  log_in();
  hear(moved("pass"));

  int tries = 0;
  for (wire::Hello hello = redial(); ann.status() == Status::travelling; hello = redial()) {
    EXPECT_EQ(hello.onward_ticket(), "pass");
    ++tries;
  }
  EXPECT_THAT(ann.close_reason(), HasSubstr("could not be followed: refused"));
  EXPECT_GE(now, 31s);
  EXPECT_LE(now, 33s);
  EXPECT_LE(tries, 35);
}

TEST_F(Travel, AHandshakeThatFallsSilentBeginsAgain) {
  log_in();
  hear(moved("pass"));
  redial();
  hear(crypt.welcome);
  EXPECT_FALSE(ann.link_dead(now + 9s));
  EXPECT_TRUE(ann.link_dead(now + 10s));

  EXPECT_EQ(redial().onward_ticket(), "pass");
  join(crypt);
  EXPECT_EQ(ann.status(), Status::playing);
}

TEST_F(Travel, AnExpiredTicketEndsTheSession) {
  log_in();
  hear(moved("pass"));
  redial();

  wire::ServerFrame frame;
  frame.mutable_goodbye()->set_reason(wire::Goodbye::REASON_EXPIRED);
  frame.mutable_goodbye()->set_message("too late");
  hear(frame);
  EXPECT_EQ(ann.close_reason(), "too late");
  EXPECT_FALSE(ann.redial(now + 1min));
}

TEST_F(Travel, AResumeMayBeSentOnAndTheNextResumeIsOfTheNewSession) {
  crypt.first.mutable_session()->set_token("of the crypt");
  log_in();
  EXPECT_TRUE(redial().has_resume());
  hear(moved("pass", {"there:7000"}));
  EXPECT_EQ(redial().onward_ticket(), "pass");
  join(crypt);

  const wire::Hello hello = redial();
  EXPECT_EQ(hello.resume().token(), "of the crypt");
  EXPECT_EQ(hello.onward_ticket(), "");
  EXPECT_EQ(ann.destination().address, "there:7000");
}

TEST_F(Travel, ASceneOfTheSameShardIsWhereItLastConnected) {
  log_in();
  hear(moved("pass", {"there:7000"}));
  redial();
  join(crypt);
  travel_to(town);
  EXPECT_EQ(ann.destination().address, "there:7000");
}

TEST_F(Travel, ALoginAtTheWrongShardIsMadeAgainAsItWas) {
  const std::string login = said().hello().SerializeAsString();
  hear(moved("", {"there:7000"}));
  EXPECT_EQ(ann.status(), Status::connecting);
  EXPECT_EQ(redial().SerializeAsString(), login);

  join(town);
  EXPECT_EQ(ann.status(), Status::playing);
  EXPECT_EQ(ann.update(now).departed, std::nullopt);
}

TEST_F(Travel, ShardsThatKeepSendingALoginOnAreGivenUpAfterSomeSeconds) {
  said();
  int hops = 0;
  for (; ann.status() != Status::closed; ++hops) {
    hear(moved("", {"there:7000"}));
    redial();
  }
  EXPECT_EQ(hops, 9);
  EXPECT_GE(now, 5s);
  EXPECT_THAT(ann.close_reason(), HasSubstr("keep sending"));
}

TEST_F(Travel, ClosingOnTheWayLogsOutOnlyIfItHasAskedToJoin) {
  log_in();
  hear(moved("pass"));
  redial();
  hear(town.welcome);
  ann.send("wave");
  ann.close("done");

  const wire::ClientFrame joining = said();
  EXPECT_TRUE(joining.join() && joining.commands().empty());
  EXPECT_TRUE(said().logout());
}

TEST_F(Travel, TheWelcomesPortalsAreTheScenesAndEachMustHaveItsRegion) {
  wire::Portal& sent = *town.welcome.mutable_welcome()->add_portals();
  sent.mutable_at()->set_x(3);
  sent.set_radius(1.5);
  sent.set_scene("crypt");
  *crypt.welcome.mutable_welcome()->add_portals() = sent;
  town.welcome.mutable_welcome()->add_regions("stairs");
  log_in();

  const client::Portal portal = ann.scene().portals.at(0);
  EXPECT_EQ(ann.scene().regions.at(static_cast<std::size_t>(portal.region)), "stairs");
  EXPECT_EQ(portal.pose.position.x, 3);
  EXPECT_EQ(portal.radius, 1.5);
  EXPECT_EQ(portal.scene, "crypt");

  travel_to(crypt);
  EXPECT_THAT(ann.close_reason(), HasSubstr("a region that the scene lacks"));
}

TEST_F(Travel, AStayIsAnEventAndPlayGoesOn) {
  log_in();
  wire::ServerFrame frame;
  for (const int reason : {1, 2, 3, 40}) {
    wire::Stay& stay = *frame.add_stays();
    stay.set_scene("crypt");
    stay.set_reason(static_cast<wire::Stay::Reason>(reason));
  }
  hear(frame);

  using enum client::Stay::Reason;
  std::vector<client::Stay::Reason> reasons;
  for (const client::Stay& stay : ann.update(now).stays) {
    EXPECT_EQ(stay.scene, "crypt");
    reasons.push_back(stay.reason);
  }
  EXPECT_THAT(reasons, ElementsAre(full, down, unfit, unknown));
  EXPECT_EQ(ann.status(), Status::playing);
}

TEST_F(Travel, AClockThatRanAheadWaitsForTheScenesAfterABadStamp) {
  town.first.set_time(0);
  log_in();
  now += 1500ms;
  ann.update(now);
  const Time ahead = ann.now();

  wire::ServerFrame frame;
  frame.set_time(500);
  frame.mutable_own()->add_verdicts()->set_refusal(wire::REFUSAL_BAD_STAMP);
  hear(frame);
  ann.update(now + 900ms);
  EXPECT_EQ(ann.now(), ahead);

  ann.update(now + 2s);
  EXPECT_LE(ann.now(), Time{2500ms});
  EXPECT_GE(ann.now(), Time{2490ms});
}

}  // namespace
}  // namespace fray::testing
