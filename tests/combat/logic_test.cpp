#include <functional>
#include <limits>
#include <stdexcept>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <fray/combat/logic.hpp>

#include "combat/arena.hpp"

namespace fray::testing {
namespace {

using Outcome = Receipt::Outcome;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// A game of gold. It notes each hook that runs, and `also` may add to any.
struct LogicTest : ArenaTest, Logic {
  LogicTest() {
    logic = this;
    rules.messages.add({.key = "pay",
                        .formerly = {"give"},
                        .fields = {{"gold", {Value::Type::integer}}, {"note", {.optional = true}}}});
  }

  void note(Turn& turn, const std::string& hook) {
    heard.push_back(hook);
    if (also) also(turn, hook);
  }
  static void earn(Turn& turn, EntityId entity, std::int64_t amount) {
    turn.set_property(entity, "gold", turn.property(entity, "gold").integer() + amount);
  }

  Admission admit(Turn& turn, const Applicant& applicant, const Answer* answer) override {
    note(turn, "admit");
    if (applicant.credential.empty()) return {.refusal = "no token"};
    if (answer == nullptr || answer->body["again"].boolean()) turn.order({}, deed::Call{"login", applicant.credential});
    if (answer != nullptr && !answer->error.empty()) return {.refusal = answer->error};
    return {.pass = answer != nullptr ? answer->body : Value{}};
  }
  void create(Turn& turn, EntityId /*player*/, const Value& /*pass*/) override { note(turn, "create"); }
  void load(Turn& turn, EntityId /*player*/, Value::Map& data, std::uint32_t version) override {
    note(turn, "load");
    if (version == 1 && data.contains("silver")) data["gold"] = data.extract("silver").mapped().integer() / 100;
  }
  void enter(Turn& turn, EntityId /*player*/, const Value& /*pass*/) override { note(turn, "enter"); }
  void leave(Turn& turn, EntityId /*player*/) override { note(turn, "leave"); }
  void kill(Turn& turn, EntityId killer, EntityId /*victim*/) override {
    earn(turn, killer, 100);
    note(turn, "kill");
  }
  void die(Turn& turn, EntityId victim, EntityId /*killer*/) override {
    earn(turn, victim, -1);
    note(turn, "die");
  }
  void cross(Turn& turn, const Crossing& crossing) override {
    note(turn, std::string{turn.facts.character(crossing.entity)} + (crossing.entered ? " in" : " out"));
  }
  void suspect(Turn& turn, const Suspicion& suspicion) override { note(turn, std::string{name(suspicion.reason)}); }
  void timer(Turn& turn, EntityId /*entity*/, const std::string& what, const Value& /*body*/) override {
    note(turn, what + " at " + std::to_string(turn.facts.now().time_since_epoch().count()));
  }
  bool message(Turn& turn, EntityId player, const std::string& what, const Value& body) override {
    note(turn, what);
    if (turn.property(player, "gold").integer() < body["gold"].integer()) return false;
    earn(turn, player, -body["gold"].integer());
    return true;
  }
  void reply(Turn& turn, const Answer& answer) override {
    note(turn, answer.character + " " + answer.context.text() + " " + answer.body.text() + answer.error);
  }
  void notice(Turn& turn, EntityId player, const std::string& what, const Value& /*body*/) override {
    note(turn, what + (player ? " for one" : " for all"));
  }
  bool grant(Turn& turn, EntityId player, const std::string& /*key*/, const Value& body) override {
    earn(turn, player, body.integer());
    note(turn, "grant");
    return body.integer() > 0;
  }

  EntityId join(const std::string& character, std::optional<Snapshot> saved = {}) {
    const EntityId entity = world().spawn({.archetype = blue, .enters = true});
    refusal = world().enter(entity, {character, std::move(saved)}).value_or(ScriptError{}).message;
    return entity;
  }
  Snapshot quit(EntityId entity) {
    world().leave(entity);
    Snapshot saved = world().snapshot(entity);
    world().despawn(entity);
    return saved;
  }
  void post(Input input) {
    world().post(std::move(input));
    run_to(world().now());
  }
  Outcome give(const std::string& key, std::int64_t amount) {
    post(Grant{"ann", key, amount});
    return log.receipts.back().outcome;
  }
  std::int64_t gold_of(EntityId entity) { return world().property(entity, gold).integer(); }

  PropertyId gold = rules.properties.add(
      {.key = "gold", .formerly = {"coins"}, .type = Value::Type::integer, .saved = true, .initial = 10});
  PropertyId mood = rules.properties.add({.key = "mood"});
  std::vector<std::string> heard;
  std::function<void(Turn&, const std::string&)> also;
  std::string refusal;
};

// ---- Values ----

TEST(ValueTest, AValueThatSomeClientCouldNotHoldHasAFault) {
  EXPECT_THAT(fault_of(Value::Map{{"名", Value::List{true, kMaxAmount, -0.5, "\xf0\x9f\x97\xa1", Value{}}}}),
              IsEmpty());

  EXPECT_THAT(fault_of(Value{kMaxAmount + 1}), HasSubstr("2^53"));
  EXPECT_THAT(fault_of(Value::List{std::numeric_limits<double>::quiet_NaN()}), HasSubstr("finite"));
  EXPECT_THAT(fault_of(Value{std::string(Value::kMaxBytes - 8, 'a')}), IsEmpty());
  EXPECT_THAT(fault_of(Value{std::string(Value::kMaxBytes - 7, 'a')}), HasSubstr("256 KiB"));

  // Cut short, overlong, a surrogate, past U+10FFFF, and a lone continuation.
  for (const char* bad : {"\xe5\x90", "\xc0\xaf", "\xe0\x80\xaf", "\xed\xa0\x80", "\xf4\x90\x80\x80", "a\x80"}) {
    EXPECT_THAT(fault_of(Value{bad}), HasSubstr("UTF-8"));
    EXPECT_THAT(fault_of(Value::Map{{bad, 1}}), HasSubstr("UTF-8"));
  }

  Value nested = 1;
  for (int depth = 0; depth < 16; ++depth) nested = Value::Map{{"in", nested}};
  EXPECT_THAT(fault_of(nested), IsEmpty());
  EXPECT_THAT(fault_of(Value::Map{{"in", nested}}), HasSubstr("16 deep"));
}

// ---- Characters ----

TEST_F(LogicTest, ANewCharacterIsCreatedOnceAndLoadedAfterwards) {
  join("ann", quit(join("ann")));
  EXPECT_THAT(heard, ElementsAre("create", "enter", "leave", "load", "enter"));
}

TEST_F(LogicTest, ALevelAddsGrowthAndIsSaved) {
  rules.archetypes[blue].growth = {{.attribute = kMaxHealth, .flat = 20}};
  also = [](Turn& turn, const std::string& hook) {
    if (hook == "create") turn.order(turn.facts.player("ann"), deed::SetLevel{3});
  };

  EntityId ann = join("ann");
  EXPECT_EQ(health(ann), 140);
  EXPECT_EQ(world().account(ann, kMaxHealth).layers.at(0).parts.at(0).source, "level 3");

  ann = join("ann", quit(ann));
  EXPECT_EQ(world().level(ann), 3);
  EXPECT_EQ(health(ann), 140);
}

TEST_F(LogicTest, WhatLeavingOrdersIsSavedButAnUnsavedPropertyIsNot) {
  also = [](Turn& turn, const std::string& hook) {
    if (hook != "leave") return;
    earn(turn, turn.facts.player("ann"), 5);
    turn.set_property(turn.facts.player("ann"), "mood", "tired");
  };
  EXPECT_EQ(quit(join("ann")).data, (Value::Map{{"gold", 15}}));
}

TEST_F(LogicTest, LoadMigratesOldDataAndWhatTheGameLacksIsKept) {
  rules.data_version = 2;
  const EntityId ann = join("ann", Snapshot{.health = 1, .data = {{"silver", 700}, {"pet", "cat"}}, .data_version = 1});
  EXPECT_EQ(gold_of(ann), 7);

  const Snapshot saved = quit(ann);
  EXPECT_EQ(saved.data, (Value::Map{{"gold", 7}, {"pet", "cat"}}));
  EXPECT_EQ(saved.data_version, 2);
}

TEST_F(LogicTest, ARenamedPropertyKeepsItsValue) {
  EXPECT_EQ(quit(join("ann", Snapshot{.health = 1, .data = {{"coins", 3}}})).data, (Value::Map{{"gold", 3}}));
}

TEST_F(LogicTest, ACharacterThatCannotBeLoadedWholeDoesNotEnter) {
  EXPECT_FALSE(world().exists(join("ann", Snapshot{.health = 1, .data = {{"gold", "lots"}}})));
  EXPECT_THAT(refusal, HasSubstr("\"gold\""));

  EXPECT_FALSE(world().exists(join("ann", Snapshot{.health = 1, .data_version = 2})));
  EXPECT_THAT(refusal, HasSubstr("later version"));

  also = [](Turn& /*turn*/, const std::string& /*hook*/) { throw std::runtime_error("no bag"); };
  EXPECT_FALSE(world().exists(join("ann", Snapshot{.health = 1})));
  EXPECT_EQ(refusal, "no bag");
}

// ---- In play ----

TEST_F(LogicTest, EachKillOfOneBlowPaysAndEachLifeDiesOnce) {
  const SkillId blast =
      add(Skill{.key = "blast", .steps = {{.shape = Shape{.radius = 5}, .amount = Amount{.flat = 500}}}});
  const EntityId ann = join("ann");
  const EntityId first = spawn(red, {.x = 1});
  spawn(red, {.x = 2});

  send(ann, Cast{.skill = blast});
  world().perform({ann, first, deed::Deal{.amount = 60}});
  EXPECT_EQ(gold_of(ann), 210);
  EXPECT_EQ(gold_of(first), 9);
}

TEST_F(LogicTest, ASkillsScriptCountsEachTargetOfOneBlow) {
  const SkillId blast = add(Skill{
      .key = "blast", .steps = {{.shape = Shape{.radius = 5}, .amount = Amount{.flat = 1}}}, .script = ScriptId{}});
  hooks.on_stage = [&](Stage stage, Blow& blow, Facts& facts, std::vector<Order>& orders) {
    const deed::SetProperty count{gold, facts.property(blow.source, gold).integer() + 1};
    if (stage == Stage::after) orders.push_back({{}, blow.source, count});
    return true;
  };
  const EntityId ann = join("ann");
  for (const double x : {1, 2, 3}) spawn(red, {.x = x});

  send(ann, Cast{.skill = blast});
  EXPECT_EQ(gold_of(ann), 13);
}

TEST_F(LogicTest, DyingReadsWhatKillingOrdered) {
  const EntityId ann = join("ann");
  world().perform({ann, ann, deed::Deal{.amount = 500}});
  EXPECT_EQ(gold_of(ann), 109);
}

TEST_F(LogicTest, AHookWithOneBadOrderDoesNothing) {
  const EntityId ann = join("ann");
  also = [&](Turn& turn, const std::string& /*hook*/) { turn.order(ann, deed::SetProperty{mood, 5}); };

  EXPECT_EQ(send(ann, Message{"pay", Value::Map{{"gold", 4}}}), "declined");
  EXPECT_EQ(gold_of(ann), 10);
  EXPECT_THAT(log.script_failures.at(0).error.message, HasSubstr("property's type"));
}

TEST_F(LogicTest, ALogicThatFeedsItselfIsStopped) {
  const EntityId ann = join("ann");
  also = [&](Turn& turn, const std::string& hook) {
    if (hook != "die") return;
    turn.order(ann, deed::Revive{});
    turn.orders.push_back({{}, ann, deed::Deal{.amount = 500}});
  };
  world().perform({{}, ann, deed::Deal{.amount = 500}});
  run_to(at(1));
  EXPECT_THAT(log.script_failures.at(0).error.message, HasSubstr("65,536"));
}

TEST_F(LogicTest, TheLogicHearsOfSuspicion) {
  send(join("ann"), Aim{std::numeric_limits<double>::infinity()});
  EXPECT_EQ(heard.back(), "bad_value");
}

TEST_F(LogicTest, ATimerFiresAtItsMillisecondUnlessItsEntityHasGone) {
  const EntityId wolf = spawn(red);
  world().perform({.deed = deed::After{130ms, "dawn"}});
  world().perform({.target = wolf, .deed = deed::After{70ms, "howl"}});
  world().perform({.target = wolf, .deed = deed::After{900ms, "sleep"}});
  run_to(at(500));
  world().despawn(wolf);
  run_to(at(1000));
  EXPECT_THAT(heard, ElementsAre("howl at 70", "dawn at 130"));
}

// ---- Clients and services ----

TEST_F(LogicTest, OnlyAMessageThatFitsItsKindReachesTheLogic) {
  const EntityId ann = join("ann");
  heard.clear();

  for (const Value& body :
       Value::List{Value{}, 4, Value::List{4}, Value::Map{{"gold", 4.5}}, Value::Map{{"gold", 4}, {"x", 1}},
                   Value::Map{{"gold", 4}, {"note", 1}}, Value::Map{{"gold", kMaxAmount + 1}}}) {
    EXPECT_EQ(send(ann, Message{"pay", body}), "bad_value");
  }
  EXPECT_EQ(send(ann, Message{"steal"}), "bad_value");
  EXPECT_THAT(heard, IsEmpty());

  EXPECT_EQ(send(ann, Message{"give", Value::Map{{"gold", 6}}}), "accepted");
  EXPECT_EQ(send(ann, Message{"pay", Value::Map{{"gold", 6}, {"note", "rent"}}}), "declined");
  EXPECT_THAT(heard, ElementsAre("pay", "pay"));
  EXPECT_EQ(gold_of(ann), 4);
}

TEST_F(LogicTest, AMessageThatDoesNotFitIsToldWhichField) {
  const EntityId ann = join("ann");
  const auto told = [&](const Value& body) {
    EXPECT_EQ(send(ann, Message{"pay", body}), "bad_value");
    return log.verdicts.back().explanation;
  };

  EXPECT_EQ(told(Value{}), "the field \"gold\" is missing");
  EXPECT_EQ(told(Value::Map{{"gold", 4.5}}), "the field \"gold\" must be of type integer");
  EXPECT_EQ(told(Value::Map{{"glod", 4}}), "there is no field \"glod\"");
  EXPECT_EQ(told(Value::Map{{"a\nb", 4}}), "there is no such field");
  EXPECT_EQ(told(Value{4}), "the body must be a table of named fields");
}

TEST_F(LogicTest, OnlyADeclinedMessageCarriesTheLogicsExplanation) {
  const EntityId ann = join("ann");
  std::string words = "too dear";
  also = [&](Turn& turn, const std::string& /*hook*/) { turn.explanation = words; };

  for (const int price : {1, 99, 1}) world().submit(ann, Message{"pay", Value::Map{{"gold", price}}});
  run_to(world().now());
  ASSERT_EQ(log.verdicts.size(), 3U);
  EXPECT_EQ(log.verdicts[0].explanation + log.verdicts[2].explanation, "");
  EXPECT_EQ(log.verdicts[1].refusal, Refusal::declined);
  EXPECT_EQ(log.verdicts[1].explanation, "too dear");

  words.assign(257, 'a');
  EXPECT_EQ(send(ann, Message{"pay", Value::Map{{"gold", 99}}}), "declined");
  EXPECT_EQ(log.verdicts.back().explanation, "");
  EXPECT_THAT(log.script_failures.at(0).error.message, HasSubstr("at most 256 bytes"));
}

TEST_F(LogicTest, ACallIsAnsweredExactlyOnce) {
  const EntityId ann = join("ann");
  heard.clear();
  world().perform({.target = ann, .deed = deed::Call{"shop", "potion?", "first"}});
  world().perform({.target = ann, .deed = deed::Call{"shop", "sword?", "second", 2s}});
  run_to(at(50));
  ASSERT_EQ(log.calls.size(), 2);
  EXPECT_EQ(log.calls[0].character, "ann");

  post(Reply{log.calls[0].id, "yes"});
  post(Reply{log.calls[0].id, "yes again"});
  post(Reply{log.calls[1].id + (std::uint64_t{1} << 32), "not this call"});
  run_to(at(20'000));
  post(Reply{log.calls[1].id, "too late"});
  EXPECT_THAT(heard, ElementsAre("ann first yes", "ann second timeout"));
}

TEST_F(LogicTest, ANoticeForAnAbsentCharacterIsDropped) {
  join("ann");
  heard.clear();
  post(Notice{"mail", {}, "ann"});
  post(Notice{"mail", {}, "bob"});
  post(Notice{"storm"});
  EXPECT_THAT(heard, ElementsAre("mail for one", "storm for all"));
  EXPECT_THROW(post(Notice{""}), std::invalid_argument);
}

TEST_F(LogicTest, APlayersCrossingsComeInPairsBetweenEnteringAndLeaving) {
  regions.push_back({.key = "inn", .radius = 5});
  const EntityId ann = join("ann");
  world().teleport(ann, {{.x = 20}});
  world().teleport(ann, {});
  quit(ann);
  EXPECT_THAT(heard, ElementsAre("create", "enter", "ann in", "ann out", "ann in", "ann out", "leave"));
}

TEST_F(LogicTest, AGrantIsGivenOnceEvenAcrossALogin) {
  EXPECT_EQ(give("order-1", 5), Outcome::absent);
  EntityId ann = join("ann");
  EXPECT_EQ(give("order-1", 5), Outcome::given);
  EXPECT_EQ(give("order-1", 5), Outcome::repeated);

  ann = join("ann", quit(ann));
  EXPECT_EQ(give("order-1", 5), Outcome::repeated);
  world().perform({.target = ann, .deed = deed::Grant{"order-1", 5}});
  world().perform({.target = ann, .deed = deed::Grant{"order-2", 1}});
  EXPECT_EQ(gold_of(ann), 16);
}

TEST_F(LogicTest, AGrantThatIsDeclinedOrFailsGivesNothingAndCanBeRetried) {
  const EntityId ann = join("ann");
  EXPECT_EQ(give("order-1", -5), Outcome::declined);

  also = [](Turn& turn, const std::string& /*hook*/) { turn.error = {.message = "broken"}; };
  EXPECT_EQ(give("order-1", 5), Outcome::declined);
  EXPECT_EQ(gold_of(ann), 10);

  also = nullptr;
  EXPECT_EQ(give("order-1", 5), Outcome::given);
  EXPECT_EQ(gold_of(ann), 15);
}

TEST_F(LogicTest, AdmittingWaitsForTheServiceThatItCalls) {
  post(Applicant{.request = 1, .character = "ann"});
  EXPECT_EQ(log.admissions.at(0).refusal, "no token");

  post(Applicant{.request = 2, .character = "ann", .credential = "secret"});
  ASSERT_EQ(log.admissions.size(), 1);
  post(Reply{log.calls.at(0).id, "account-9"});
  EXPECT_EQ(log.admissions.at(1).request, 2);
  EXPECT_EQ(log.admissions.at(1).refusal, std::nullopt);
  EXPECT_EQ(log.admissions.at(1).pass, Value{"account-9"});

  post(Applicant{.request = 3, .character = "ann", .credential = "secret"});
  run_to(at(10'000));
  EXPECT_EQ(log.admissions.at(2).refusal, "timeout");
}

TEST_F(LogicTest, AnAdmitThatFailsOrNeverDecidesRefuses) {
  post(Applicant{.request = 1, .character = "ann", .credential = "secret"});
  for (int round = 0; round < 20; ++round) post(Reply{log.calls.back().id, Value::Map{{"again", true}}});
  EXPECT_EQ(log.calls.size(), 8);
  EXPECT_TRUE(log.admissions.at(0).refusal);

  also = [](Turn& /*turn*/, const std::string& /*hook*/) { throw std::runtime_error("a secret"); };
  post(Applicant{.request = 2, .character = "ann", .credential = "secret"});
  EXPECT_EQ(log.admissions.at(1).refusal, "the game cannot check logins just now");
}

}  // namespace
}  // namespace fray::testing
