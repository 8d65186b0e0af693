// A game's own properties and messages, as real clients get them.
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <fray/combat/random.hpp>
#include <fray/sim/invariants.hpp>

#include "support/playground.hpp"

namespace fray::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

constexpr PropertyId kName{0};
constexpr PropertyId kReady{1};
constexpr PropertyId kBag{2};
constexpr PropertyId kSecret{3};

Game game_with_properties() {
  Game game = small_game("size = [400, 400]");
  auto rules = std::make_shared<Rules>(*game.rules);
  rules->properties.add({.key = "name", .visible = Audience::all});
  rules->properties.add({.key = "ready", .type = Value::Type::boolean, .visible = Audience::party, .initial = false});
  rules->properties.add({.key = "bag", .type = Value::Type::table, .visible = Audience::owner});
  rules->properties.add({.key = "secret"});
  game.rules = rules;
  return game;
}

struct OwnDataTest : ::testing::Test, Playground {
  OwnDataTest() : Playground(game_with_properties()) {
    for (const Player* member : {&ann, &friend_near, &friend_far}) order(member->id(), deed::SetSide{.party = 7});
    run(200ms);
  }

  void set(PropertyId property, Value value) {
    order(ann.id(), deed::SetProperty{property, std::move(value)});
    run(200ms);
  }
  /// What a player knows of Ann.
  const Value& known(const Player& player, std::string_view key) const {
    return player.client.property(*player.client.find(ann.id()), key);
  }
  static std::vector<std::string> names(const Player& player) {
    std::vector<std::string> heard;
    heard.reserve(player.heard.messages.size());
    for (const auto& message : player.heard.messages) heard.push_back(message.name);
    return heard;
  }

  Player& ann = join({10, 0, 10});
  Player& friend_near = join({12, 0, 10});
  Player& friend_far = join({390, 0, 390});
  Player& stranger = join({14, 0, 10});
  Player& hermit = join({390, 0, 10});
};

TEST_F(OwnDataTest, EachPropertyReachesOnlyItsAudience) {
  const Value bag = Value::Map{{"potion", 2}, {"gems", Value::List{0.5, "ruby", true}}, {"none", Value::List{}}};
  set(kName, "安");
  set(kReady, true);
  set(kBag, bag);
  set(kSecret, "ruby-thief");

  for (const Player* player : {&ann, &friend_near, &stranger}) EXPECT_EQ(known(*player, "name"), Value{"安"});
  EXPECT_EQ(known(ann, "ready"), Value{true});
  EXPECT_EQ(known(friend_near, "ready"), Value{true});
  EXPECT_TRUE(known(stranger, "ready").nothing());
  EXPECT_EQ(known(ann, "bag"), bag);
  EXPECT_THROW(known(ann, "secret"), std::invalid_argument);

  for (const Player* player : {&ann, &friend_near, &stranger}) {
    for (const auto& frame : player->frames) {
      EXPECT_THAT(frame.SerializeAsString(), Not(HasSubstr(player == &ann ? "thief" : "ruby")));
    }
  }
}

TEST_F(OwnDataTest, OneWhoComesIntoViewIsToldWhatItMissed) {
  set(kName, "Ann");
  set(kReady, true);
  order(ann.id(), deed::SetLevel{12});
  world().teleport(friend_far.id(), {{11, 0, 11}});
  run(200ms);

  EXPECT_EQ(known(friend_far, "name"), Value{"Ann"});
  EXPECT_EQ(known(friend_far, "ready"), Value{true});
  EXPECT_EQ(friend_far.client.find(ann.id())->level, 12);
}

TEST_F(OwnDataTest, APropertyIsSentOnlyWhenItChanges) {
  set(kName, "Ann");
  stranger.forget();
  set(kName, "Ann");
  EXPECT_THAT(stranger.heard.properties, IsEmpty());

  set(kName, {});
  EXPECT_EQ(stranger.heard.properties.size(), 1);
  EXPECT_TRUE(known(stranger, "name").nothing());
}

TEST_F(OwnDataTest, MirrorsFollowAnyChangesOfValuePartyAndView) {
  Random random{5};
  const std::vector players{&ann, &friend_near, &friend_far, &stranger, &hermit};

  for (int round = 0; round < 150; ++round) {
    for (int change = 0; change < 4; ++change) {
      const EntityId entity = players[random.below(players.size())]->id();
      const auto or_nothing = [clears = random.chance(0.2)](const Value& value) { return clears ? Value{} : value; };
      switch (random.below(5)) {
        case 0: order(entity, deed::SetSide{.party = random.below(3)}); break;
        case 1: world().teleport(entity, {{random.chance(0.7) ? 10.0 : 300.0, 0, 10}}); break;
        case 2: order(entity, deed::SetProperty{kName, or_nothing(std::to_string(round))}); break;
        case 3: order(entity, deed::SetProperty{kReady, or_nothing(random.chance(0.5))}); break;
        default: order(entity, deed::SetProperty{kBag, or_nothing(Value::List{round})});
      }
      if (random.chance(0.5)) tick();
    }
    run(400ms);
    for (const Player* player : players) ASSERT_THAT(sim::check_mirror(scene(), player->client), IsEmpty()) << round;
  }
}

TEST_F(OwnDataTest, MessagesReachTheirAudienceOnceAndInOrder) {
  order(ann.id(), deed::Send{"say", "hello", Audience::all});
  order(ann.id(), deed::Send{"whisper"});
  order({}, deed::Send{"storm"});
  order(ann.id(), deed::Send{"plan", {}, Audience::party});
  run(200ms);

  EXPECT_THAT(names(ann), ElementsAre("say", "whisper", "storm", "plan"));
  EXPECT_THAT(names(friend_near), ElementsAre("say", "storm", "plan"));
  EXPECT_THAT(names(friend_far), ElementsAre("say", "storm", "plan"));
  EXPECT_THAT(names(stranger), ElementsAre("say", "storm"));
  EXPECT_THAT(names(hermit), ElementsAre("storm"));
  EXPECT_EQ(stranger.heard.messages[0].entity, ann.id());
  EXPECT_EQ(stranger.heard.messages[0].body, Value{"hello"});
}

TEST_F(OwnDataTest, AMessageThatNoShardCouldReadIsNotSent) {
  ann.client.send("say", "\xff");
  ann.client.send("say", std::string(13'000, 'a'));
  ann.client.send("undeclared", std::string(12'000, 'a'));
  ann.client.send("undeclared", std::string(12'000, 'a'));
  for (auto frame = ann.client.take_frame(); !frame.empty(); frame = ann.client.take_frame()) {
    EXPECT_LE(frame.size(), 16 * 1024);
    host.received(ann.peer, frame);
  }
  run(100ms);

  std::vector<bool> unsent;
  for (const client::Verdict& answer : ann.heard.verdicts) {
    EXPECT_EQ(answer.refusal, Refusal::bad_value);
    unsent.push_back(answer.unsent);
  }
  EXPECT_THAT(unsent, ElementsAre(true, true, false, false));
}

}  // namespace
}  // namespace fray::testing
