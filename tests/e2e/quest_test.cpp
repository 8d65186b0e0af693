// The example examples/quest as its own program, played by real clients over TCP.
#include <algorithm>
#include <csignal>
#include <deque>
#include <map>

#include <gmock/gmock.h>

#include <fray/transport/transport.hpp>

#include "outside.hpp"

namespace fray::testing {
namespace {

using client::Client;
using ::testing::Contains;
using ::testing::FieldsAre;
using ::testing::HasSubstr;

constexpr const char* kQuest = FRAY_SOURCE_DIR "/examples/quest";

Value potions(int count) {
  return Value::Map{{"potion", count}};
}

class Quest : public ::testing::Test {
 protected:
  void start(const std::string& game = kQuest) {
    server_.emplace(FRAY_QUEST, std::vector<std::string>{game, data_.path() / "saves", "127.0.0.1:0", "127.0.0.1:0"});
    address_ = net::Address::parse(server_->first_line());
  }

  /// Returns what it printed.
  std::string stop() {
    server_->signal(SIGTERM);
    const auto outcome = server_->wait();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  }

  void until(const std::function<bool()>& done) {
    wait_until(done, [this] {
      transport_.flush();
      nap();
      transport_.poll();
      for (Client& client : clients_) {
        const client::Events& events = client.update(client::local_time());
        for (const auto& answer : events.verdicts) answers_[{&client, answer.request}] = answer.refusal;
        for (const auto& message : events.messages) heard[&client].push_back(message);
        hits.insert(hits.end(), events.hits.begin(), events.hits.end());
      }
    });
  }

  /// Returns once it is playing or closed.
  Client& log_in(const std::string& character) {
    Client& client = clients_.emplace_back(client::Login{.character = character});
    transport_.connect(client, address_, net::Transport::tcp);
    until([&] { return client.status() != client::Status::connecting; });
    return client;
  }

  std::optional<Refusal> ask(Client& client, std::string_view name, Value body = {}) {
    const std::pair<const Client*, std::uint32_t> request{&client, client.send(name, std::move(body))};
    until([&] { return answers_.contains(request); });
    return answers_[request];
  }

  /// It has then had the reply of the guild service, and the shop's grant has been tried.
  Client& settle_in(const std::string& character) {
    Client& client = log_in(character);
    for (int round = 0; round < 2; ++round)
      EXPECT_EQ(ask(client, "use", Value::Map{{"item", "air"}}), Refusal::declined);
    return client;
  }

  static const Value& own(const Client& client, std::string_view key) { return client.property(client.self(), key); }

  static const client::Entity* live_rat(const Client& client) {
    const auto found = std::ranges::find_if(client.visible(), [&](const client::Entity& other) {
      return other.health > 0 && client.property(other, "name") == "Cellar rat";
    });
    return found == client.visible().end() ? nullptr : &*found;
  }

  void kill_a_rat(Client& client) {
    const SkillId spark = client.rules().skills.find("spark").value();
    until([&] { return live_rat(client) != nullptr && client.ready_at(spark) <= client.now(); });

    const Value before = own(client, "experience");
    ASSERT_EQ(client.cast({.skill = spark, .target = live_rat(client)->id}).refusal, std::nullopt);
    until([&] { return own(client, "experience") != before; });
  }

  std::map<const Client*, std::vector<client::Received>> heard;
  std::vector<Hit> hits;

 private:
  TempFolder data_;
  std::optional<Process> server_;
  net::Address address_;
  std::deque<Client> clients_;
  client::Transport transport_;
  std::map<std::pair<const Client*, std::uint32_t>, std::optional<Refusal>> answers_;
};

TEST_F(Quest, TwoRatsMakeALevelThatOthersSeeAndARestartKeeps) {
  start();
  Client& ann = log_in("ann");
  Client& bob = log_in("bob");
  const EntityId hero = ann.self().id;
  const SkillId fireball = ann.rules().skills.find("fireball").value();

  kill_a_rat(ann);
  EXPECT_EQ(ann.self().level, 1);
  EXPECT_EQ(ann.skill(fireball), nullptr);
  kill_a_rat(ann);
  until([&] { return bob.find(hero) != nullptr && bob.find(hero)->level == 2 && !heard[&bob].empty(); });
  EXPECT_THAT(heard[&bob], Contains(FieldsAre(hero, "level_up", Value{Value::Map{{"level", 2}}})));
  EXPECT_NE(ann.skill(fireball), nullptr);

  stop();
  start();
  const Client& again = log_in("ann");
  EXPECT_EQ(again.self().level, 2);
  EXPECT_EQ(again.self().max_health, 100 + 25);
  EXPECT_EQ(own(again, "experience"), 100);
  EXPECT_NE(again.skill(fireball), nullptr);
  EXPECT_EQ(again.gear().at("weapon"), again.rules().gear.find("oak_staff"));
}

TEST_F(Quest, OthersSeeANameAndAGuildTagButNoBag) {
  start();
  const Client& ann = settle_in("ann");
  const Client& cat = settle_in("cat");
  until([&] { return cat.find(ann.self().id) != nullptr && ann.find(cat.self().id) != nullptr; });

  const client::Entity& seen = *cat.find(ann.self().id);
  EXPECT_EQ(cat.property(seen, "name"), "ann");
  EXPECT_EQ(cat.property(seen, "guild_tag"), "OAK");
  EXPECT_EQ(seen.properties.size(), 2);
  EXPECT_EQ(own(ann, "bag"), potions(2));
  EXPECT_TRUE(ann.property(*ann.find(cat.self().id), "guild_tag").nothing());
}

TEST_F(Quest, PotionHealsARatsBiteAndGoingHomeEscapesIt) {
  start();
  Client& ann = settle_in("ann");
  until([&] { return live_rat(ann) != nullptr; });
  ann.walk({ann.pose(*live_rat(ann)).position});
  until([&] { return ann.self().health < 100; });

  const std::int64_t hurt = ann.self().health;
  EXPECT_EQ(ask(ann, "use", Value::Map{{"item", "potion"}}), std::nullopt);
  EXPECT_TRUE(std::ranges::any_of(hits, [&](const Hit& hit) {
    return hit.kind == Amount::Kind::heal && hit.target == ann.self().id && hit.amount >= 100 - hurt;
  }));
  EXPECT_EQ(own(ann, "bag"), potions(1));

  EXPECT_EQ(ask(ann, "go_home"), std::nullopt);
  until([&] { return flat_distance(ann.pose(ann.self()).position, {10, 0, 20}) < 0.1; });
}

TEST_F(Quest, ShopTriesItsGiftAtEveryLoginAndItIsGivenOnce) {
  start();
  EXPECT_EQ(own(settle_in("ann"), "bag"), potions(2));
  EXPECT_THAT(stop(), HasSubstr("ann has the gift"));

  start();
  EXPECT_EQ(own(settle_in("ann"), "bag"), potions(2));
  EXPECT_EQ(own(settle_in("bob"), "bag"), potions(2));
  EXPECT_THAT(stop(), ::testing::AllOf(HasSubstr("bob has the gift"), ::testing::Not(HasSubstr("ann has"))));
}

TEST_F(Quest, CharacterOfTheFirstVersionFindsItsPotionsInTheBag) {
  const TempFolder first;
  first.write("game.toml", "name = 'Quest'\nlogic = 'logic'");
  first.write("archetypes.toml", "hero.player = true");
  first.write("scenes.toml", "village.size = [80, 40]");
  first.write("properties.toml", "potions = { type = 'integer', visible = 'owner', saved = true }");
  first.write("scripts/logic.lua", "return { create = function(player) fray.set_property(player, 'potions', 4) end }");
  start(first.path());
  EXPECT_EQ(own(log_in("ann"), "potions"), 4);
  stop();

  // With the shop's gift, and however often it is loaded.
  for (int run = 0; run < 2; ++run) {
    start();
    EXPECT_EQ(own(settle_in("ann"), "bag"), potions(4 + 1));
    stop();
  }
}

TEST_F(Quest, LongNameIsRefusedInTheGamesOwnWords) {
  start();
  EXPECT_THAT(std::string{log_in(std::string(25, 'a')).close_reason()}, HasSubstr("that name is too long"));
}

TEST_F(Quest, WarningOfFewDescriptorsGoesToStandardError) {
  const TempFolder data;
  Process server{"/bin/sh",
                 {"-c", R"(ulimit -n 1024 && exec "$@")", "sh", FRAY_QUEST, kQuest, data.path() / "saves",
                  "127.0.0.1:0", "127.0.0.1:0"}};
  EXPECT_TRUE(server.first_line().starts_with("127.0.0.1:"));

  server.signal(SIGTERM);
  EXPECT_THAT(server.wait().err, HasSubstr("only 512 connections fit"));
}

TEST_F(Quest, AlsoRunsUnderThePlainProgram) {
  const auto outcome = Process{FRAY_PROGRAM, {"sim", kQuest, "--bots", "6", "--seconds", "20"}}.wait();
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

}  // namespace
}  // namespace fray::testing
