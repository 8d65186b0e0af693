// A game's own logic, in C++, as a Host runs it: logins, saves, calls and grants. And sessions that lose their links.
#include <fray/combat/logic.hpp>

#include "hosted.hpp"

namespace fray::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::Pair;
using wire::Goodbye;
using enum Receipt::Outcome;

/// It writes what it hears in the diary.
class Realm final : public Logic {
 public:
  Realm(std::string scene, std::vector<std::string>& diary) : scene_(std::move(scene)), diary_(diary) {}

  Admission admit(Turn& turn, const Applicant& applicant, const Answer* answer) override {
    if (applicant.credential.empty()) return {};
    if (answer == nullptr) turn.order({}, deed::Call{"accounts", applicant.credential});
    if (answer == nullptr || answer->error.empty()) return {.pass = answer != nullptr ? answer->body : Value{}};
    return {.refusal = "no entry: " + answer->error};
  }
  void create(Turn& turn, EntityId player, const Value& pass) override {
    turn.set_property(player, "title", pass["title"]);
    turn.order(player, deed::SetLevel{7});
  }
  void load(Turn& /*turn*/, EntityId /*player*/, Value::Map& data, std::uint32_t version) override {
    if (version == 1 && doubles_gold) data["gold"] = data["gold"].integer() * 2;
  }
  void enter(Turn& turn, EntityId player, const Value& pass) override {
    turn.set_property(player, "gold", turn.property(player, "gold").integer() + 1);
    if (pass["cursed"].boolean()) throw std::runtime_error("the secret ledger is torn");
  }
  void leave(Turn& turn, EntityId player) override {
    turn.set_property(player, "gold", turn.property(player, "gold").integer() + 10);
    turn.order(player, deed::Call{"presence", "left"});
  }
  void reply(Turn& /*turn*/, const Answer& answer) override {
    diary_.push_back(scene_ + ": " + answer.body.text() + answer.error);
  }
  void notice(Turn& turn, EntityId player, const std::string& name, const Value& body) override {
    if (name == "ban") turn.order(player, deed::Kick{body.text()});
    if (name == "ask") turn.order(player, deed::Call{body.text()});
    if (name == "news") diary_.push_back(scene_ + " has news");
  }
  bool grant(Turn& turn, EntityId player, const std::string& /*key*/, const Value& body) override {
    turn.set_property(player, "gold", turn.property(player, "gold").integer() + body.integer());
    return body.integer() > 0;
  }

  bool doubles_gold = false;

 private:
  std::string scene_;
  std::vector<std::string>& diary_;
};

class Ruled : public Hosted {
 protected:
  Ruled() {
    logic = [this](const SceneDefinition& scene) {
      auto realm = std::make_unique<Realm>(scene.key, diary);
      realm->doubles_gold = game.rules->data_version > 1;
      return realm;
    };
    restart();
  }

  /// It waits for the service "accounts".
  Guest& apply(const std::string& character, const std::string& credential) {
    wire::ClientFrame frame = hello(character);
    frame.mutable_hello()->set_credential(credential);
    Guest& guest = connect();
    say(guest, frame);
    tick();
    return guest;
  }
  void answer(const Guest& guest, Value body, const std::string& error = "") {
    host->reply({calls.back().id, std::move(body), error});
    tick();
    await_answer(guest);
  }

  const Value& property(const Guest& guest, std::string_view key, std::size_t scene = 0) {
    return host->scene(scene).world().property(guest.entity, game.rules->properties.find(key).value());
  }
  std::int64_t gold(const Guest& guest, std::size_t scene = 0) { return property(guest, "gold", scene).integer(); }

  /// Lets the store write, and the host notice.
  void settle() {
    tick();
    store->flush();
    tick();
  }

  Guest& resume(const Guest& before, std::uint32_t attempt = 1, const std::string& character = "ann") {
    wire::ClientFrame frame = hello(character);
    frame.mutable_hello()->mutable_resume()->set_token(before.frames.at(1).session().token());
    frame.mutable_hello()->mutable_resume()->set_attempt(attempt);
    Guest& guest = connect();
    say(guest, frame);
    tick();
    return guest;
  }

  std::vector<std::string> diary;
};

TEST_F(Ruled, CredentialGoesToTheServiceAndItsAnswerToTheNewCharacter) {
  const Guest& ann = apply("ann", "sesame");
  pass(1s);
  EXPECT_FALSE(ann.welcome);
  ASSERT_EQ(calls.size(), 1U);
  EXPECT_EQ(calls[0].character, "ann");
  EXPECT_EQ(calls[0].body.text(), "sesame");

  answer(ann, Value::Map{{"title", "Dame"}});
  say(ann, join());
  tick();

  EXPECT_EQ(property(ann, "title").text(), "Dame");
}

TEST_F(Ruled, RefusedLoginIsToldWhyLoadsNothingAndDisturbsNobody) {
  const Guest& ann = log_in("ann");
  disk.set_loads(Disk::Calls::hang);

  for (const char* character : {"ann", "bob"}) {
    const Guest& thief = apply(character, "guess");
    answer(thief, {}, "wrong password");
    EXPECT_TRUE(thief.told(Goodbye::REASON_REFUSED, "no entry: wrong password"));
    EXPECT_THAT(*thief.dismissed, Not(HasSubstr("guess")));
  }
  log_out(apply("ann", "and hangs up"));
  EXPECT_TRUE(apply("ann", std::string(8193, 'x')).told(Goodbye::REASON_BAD_LOGIN, "hello.credential is longer"));
  EXPECT_FALSE(ann.goodbye);

  log_in("ann");
  EXPECT_TRUE(ann.told(Goodbye::REASON_REPLACED, "logged in again"));
}

TEST_F(Ruled, FailedEntryIsRefusedExplainedToTheOperatorAloneAndSavesNothing) {
  log_out(log_in("ann"));
  const auto before = records();

  for (const char* character : {"ann", "new"}) {
    const Guest& guest = apply(character, "sesame");
    answer(guest, Value::Map{{"cursed", true}});
    say(guest, join());

    EXPECT_TRUE(guest.told(Goodbye::REASON_STORE, "the game could not bring it in"));
    EXPECT_THAT(guest.goodbye->message(), Not(HasSubstr("ledger")));
    EXPECT_THAT(*guest.dismissed, HasSubstr("the secret ledger is torn"));
  }
  EXPECT_THAT(world().entities(), IsEmpty());
  restart();
  EXPECT_EQ(records(), before);
}

TEST_F(Ruled, LeaveComesBeforeTheLastSaveAndItsCallGoesOutEvenAtShutdown) {
  log_out(log_in("ann"));
  host->closed(log_in("ann").peer);
  calls.clear();
  restart();
  ASSERT_EQ(calls.size(), 1U);
  EXPECT_EQ(calls[0].character, "ann");

  const Guest& ann = log_in("ann");
  EXPECT_EQ(gold(ann), 1 + 10 + 1 + 10 + 1);
  EXPECT_EQ(world().level(ann.entity), 7U);
}

TEST_F(Ruled, SavedDataIsMigratedOnceAndNeverOpenedByAnOlderGame) {
  log_out(log_in("ann"));
  edit("game.toml", "name", "data_version = 2\nname");
  restart();
  log_out(log_in("ann"));
  EXPECT_EQ(gold(log_in("ann")), 11 * 2 + 11 + 1);

  edit("game.toml", "data_version = 2", "");
  restart();
  const Guest& ann = greet(hello("ann"));
  say(ann, join());
  EXPECT_THAT(ann.dismissed.value_or(""), HasSubstr("data_version 2"));
  EXPECT_EQ(saved("ann").data_version(), 2U);
}

TEST_F(Ruled, KickEndsTheSessionWithItsReasonAndLeavesNothingToResume) {
  const Guest& ann = log_in("ann");
  const Guest& bob = log_in("bob");
  host->closed(bob.peer);

  EXPECT_TRUE(host->notify({"ban", "no cheating", "ann"}));
  EXPECT_TRUE(host->notify({"ban", "", "bob"}));
  tick();

  EXPECT_TRUE(ann.told(Goodbye::REASON_KICKED, "no cheating"));
  EXPECT_THAT(world().entities(), IsEmpty());
  EXPECT_EQ(records().size(), 2U);
  EXPECT_TRUE(resume(ann).told(Goodbye::REASON_EXPIRED, "log in again"));
}

TEST_F(Ruled, NoticesAndRepliesFindTheirScenes) {
  log_in("ann", "", "cellar");
  EXPECT_FALSE(host->notify({"news", {}, "bob"}));
  EXPECT_THROW(host->notify({""}), std::invalid_argument);
  host->notify({"news", {}, "ann"});
  host->notify({"ask", "oracle"});
  tick();

  ASSERT_EQ(calls.size(), 2U);
  host->reply({calls[0].id, "yes"});
  host->reply({calls[1].id, "\xff"});
  host->reply({calls[0].id, "again"});
  host->reply({UINT64_MAX, "to nothing"});
  tick();

  EXPECT_THAT(diary,
              ElementsAre("cellar has news", "yard: yes", HasSubstr("cellar: the service's answer will not do")));
}

TEST_F(Ruled, CallToAServiceThatNobodyProvidesFailsInTheNextTick) {
  log_in("ann");
  host->notify({"ask", "nobody", "ann"});
  pass(100ms);

  EXPECT_THAT(diary, ElementsAre("yard: there is no service \"nobody\""));
}

TEST_F(Ruled, GrantIsGivenOnceInWhicheverSceneAndOutlastsARestart) {
  log_in("ann", "", "cellar");
  host->grant(1, {"ann", "order-1", 100});
  host->grant(2, {"ann", "order-1", 100});
  host->grant(3, {"ann", "order-2", -5});
  host->grant(4, {"bob", "order-1", 100});
  EXPECT_THROW(host->grant(9, {"ann", "", 100}), std::invalid_argument);
  settle();
  restart();

  const Guest& ann = log_in("ann");
  host->grant(5, {"ann", "order-1", 100});
  host->grant(6, {"ann", "order-2", 5});
  settle();

  EXPECT_THAT(receipts, ElementsAre(Pair(1, given), Pair(2, repeated), Pair(3, declined), Pair(4, absent),
                                    Pair(5, repeated), Pair(6, given)));
  EXPECT_EQ(gold(ann, 1), 1 + 100 + 10 + 1 + 5);
}

TEST_F(Ruled, NoReceiptIsGivenUntilTheKeyIsOnDiskNotEvenForARetryAfterARelog) {
  const Guest& ann = log_in("ann");
  disk.set_full(true);
  host->grant(1, {"ann", "order-1", 100});
  log_out(ann);

  log_in("ann");
  host->grant(2, {"ann", "order-1", 100});
  tick();
  EXPECT_THROW(store->flush(), StoreError);
  pass(1s);
  EXPECT_THAT(receipts, IsEmpty());

  disk.set_full(false);
  settle();
  EXPECT_THAT(receipts, ElementsAre(Pair(1, given), Pair(2, repeated)));
  EXPECT_THAT(saved("ann").grants(), ElementsAre("order-1"));
}

TEST_F(Ruled, DroppedCharacterIsSavedAndGrantedToUntilItsGraceEnds) {
  const Guest& ann = log_in("ann");
  host->closed(ann.peer);
  pass(31s);
  EXPECT_TRUE(records().contains("ann"));

  host->grant(1, {"ann", "order-1", 100});
  settle();
  pass(28s);
  EXPECT_EQ(gold(ann), 101);

  pass(1s);
  EXPECT_THAT(world().entities(), IsEmpty());
  EXPECT_TRUE(resume(ann).told(Goodbye::REASON_EXPIRED, "log in again"));
}

TEST_F(Ruled, OnlyItsOwnLatestTokenResumesASessionAndALateTryDisplacesNoNewerOne) {
  const Guest& ann = log_in("ann");
  const Guest& bob = log_in("bob");
  EXPECT_TRUE(resume(bob).told(Goodbye::REASON_EXPIRED, "log in again"));
  EXPECT_FALSE(ann.goodbye);

  const Guest& second = resume(ann, 2);
  EXPECT_EQ(second.entity, ann.entity);
  EXPECT_TRUE(ann.told(Goodbye::REASON_REPLACED, "resumed on another connection"));
  EXPECT_TRUE(resume(ann, 1).told(Goodbye::REASON_EXPIRED, "log in again"));
  EXPECT_FALSE(second.goodbye);

  const Guest& fresh = log_in("ann");
  EXPECT_TRUE(resume(ann, 3).told(Goodbye::REASON_EXPIRED, "log in again"));
  EXPECT_FALSE(fresh.goodbye);
  EXPECT_EQ(gold(fresh), 1) << "it never left, so it entered once";
}

TEST_F(Ruled, LoginThatFetchesSlowlyKeepsTheEntityAndOneThatGivesUpLetsItGo) {
  const Guest& ann = log_in("ann");
  const Guest& slow = greet(hello("ann"));
  jump(100s);
  say(slow, join());
  tick();
  EXPECT_EQ(slow.entity, ann.entity);

  const Guest& quitter = greet(hello("ann"));
  jump(100s);
  log_out(quitter);
  EXPECT_THAT(world().entities(), IsEmpty());
}

TEST_F(Ruled, SilentConnectionIsLetGoButNotForAStallOfTheShardsOwn) {
  settings.idle_time = 30s;
  restart();
  const Guest& ann = log_in("ann");
  const Guest& bob = log_in("bob");
  pass(5s);

  say(bob, {});
  jump(40s);

  EXPECT_TRUE(ann.hung_up);
  EXPECT_FALSE(bob.hung_up);
  EXPECT_EQ(resume(ann).entity, ann.entity);
}

}  // namespace
}  // namespace fray::testing
