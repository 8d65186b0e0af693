// How a bot uses each mechanic. The rows are in support/rich_game.
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include <gmock/gmock.h>

#include <fray/bots/swarm.hpp>

#include "support/playground.hpp"

namespace fray::testing {
namespace {

using ::testing::IsEmpty;

/// One bot of the game's first archetype for players, on a link with no delay.
class LoneBot final : private Host::Handler {
 public:
  explicit LoneBot(Game loaded) : game_(std::move(loaded)) {
    while (swarm_.gathering()) tick();
  }

  Scene& scene() { return host_.scene(0); }
  EntityId id() const { return client_->self().id; }
  void run(Millis time) {
    for (const Time end = scene().world().now() + time; scene().world().now() < end;) tick();
  }

  /// Its accepted casts, by key.
  std::map<std::string, int> casts;

 private:
  void tick() {
    swarm_.update(scene().world().now().time_since_epoch());
    if (const auto frame = client_->take_frame(); !frame.empty()) host_.received(PeerId{}, frame);
    host_.step(host_.next_step(), Date{});
  }
  void connect(client::Client& client) {
    client_ = &client;
    host_.opened(PeerId{});
  }

  void send(PeerId /*peer*/, std::string_view frame) override {
    client_->receive(frame, scene().world().now().time_since_epoch());
  }
  void dismiss(PeerId /*peer*/, std::string_view reason) override { ADD_FAILURE() << reason; }
  void stepped(std::size_t /*scene*/, const Events& events) override {
    EXPECT_THAT(events.suspicions, IsEmpty());
    for (const Verdict& verdict : events.verdicts) {
      if (verdict.skill && !verdict.refusal) ++casts[game_.rules->skills[*verdict.skill].key];
    }
  }

  Game game_;
  Host host_{game_, *this, {}, Date{}};
  client::Client* client_ = nullptr;
  bots::Swarm swarm_{{}, [this](client::Client& client) { connect(client); }};
};

Game game_for_bots() {
  return rich_game("size = [20, 20]\nstarts = [{ at = [10, 10] }]",
                   {{"archetypes.toml",
                     "[a_bot]\nplayer = true\nfaction = 'blue'\n"
                     "skills = ['finisher', 'jab', 'shout', 'immolate', 'raise', 'stab']\n"}});
}

TEST(Bots, OneFollowsUpEachOpenerLeavesAToggleOnTurnsToFaceAndRaisesTheDead) {
  LoneBot bot{game_for_bots()};
  bot.scene().spawn("wolf", {.x = 10, .z = 2});
  const EntityId ally = bot.scene().spawn("fallen", {.x = 12, .z = 10});
  bot.scene().world().perform({.target = ally, .deed = deed::Deal{.amount = 5000}});
  bot.run(15s);

  EXPECT_GE(bot.casts["finisher"], 3);
  EXPECT_NEAR(bot.casts["finisher"], bot.casts["jab"], 1);
  EXPECT_EQ(bot.casts["immolate"], 1);
  EXPECT_GE(bot.casts["stab"], 2);
  EXPECT_EQ(bot.scene().world().health(ally), 500);
}

TEST(Bots, AGunnerFitsAPartAndFiresItAndItsSeatsOwnSkill) {
  LoneBot bot{game_for_bots()};
  const EntityId tank = bot.scene().spawn("tank", {.x = 11, .z = 10});
  bot.scene().submit(bot.scene().spawn("squire", {.x = 12, .z = 10}), Board{tank, 0});
  bot.scene().spawn("wolf", {.x = 19, .z = 10});
  bot.run(11s);

  EXPECT_EQ(bot.scene().world().motion(bot.id()).vehicle, tank);
  EXPECT_GE(bot.casts["shoot"], 2);
  EXPECT_GE(bot.casts["bombard"], 2);
}

}  // namespace
}  // namespace fray::testing
