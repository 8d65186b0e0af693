// Animations from an archive on disk to a real client.
#include <gmock/gmock.h>

#include <fray/anim/codec.hpp>
#include <fray/sim/simulate.hpp>

#include "support/playground.hpp"
#include "support/wardrobe.hpp"

namespace fray::testing {
namespace {

using client::Status;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class Actions : public ::testing::Test {
 protected:
  Game game(const std::string& settings = "") const {
    Game loaded = small_game(
        "size = [40, 40]",
        {{"game.toml", "name = 'a'\n[animation]\narchives = ['" + archive.path().string() + "']\n" + settings},
         {"animations.toml", ""},
         {"archetypes.toml", "[hero]\nplayer = true\nskills = ['tumble']\nanimation = 'dame'\nparts = ['cape']"}});
    loaded.animation_cache.own_thread = false;
    return loaded;
  }

  const anim::Entry& knight(const std::string& action) const { return *index.action("knight", action); }

  /// Sends what an SDK would not. Returns the answers of the next tick.
  static wire::ServerFrame ask(Playground& ground, Player& player, std::uint64_t hash, int times) {
    wire::ClientFrame frame;
    frame.mutable_actions()->Resize(times, hash);
    player.forget();
    ground.host.received(player.peer, frame.SerializeAsString());
    ground.tick();
    return player.frames.empty() ? wire::ServerFrame{} : player.frames.back();
  }

  TempFolder archive;
  anim::Index index = anim::write_archive(wardrobe(), archive.path());
};

TEST_F(Actions, AClientJoinsWithTheIndexItsPartsAndTheClipsThatTheRulesUse) {
  Playground ground{game()};
  const client::Client& client = ground.join({}).client;
  const anim::Repertoire& repertoire = client.scene().catalog->repertoire;

  EXPECT_EQ(*client.scene().animations, index);
  EXPECT_THAT(repertoire.parts.at(static_cast<std::size_t>(client.self().archetype)), ElementsAre("dame", "cape"));
  ASSERT_EQ(repertoire.clips.size(), 1U);
  EXPECT_EQ(repertoire.clips[0].raw_id + '/' + repertoire.clips[0].name, "knight/roll");
  EXPECT_THAT(client.rules().clips, ElementsAre(wardrobe().actions[0].directions[0]));
  EXPECT_EQ(ground.host.animations().stats().loads, 0U);
}

TEST_F(Actions, AHeldRollStillDashesWithNoCacheAndNoFiles) {
  Playground ground{game("cache_mb = 0")};
  std::filesystem::remove_all(archive.path() / "actions");
  Player& player = ground.join({.x = 10, .z = 10});
  const Player& observer = ground.join({.x = 12, .z = 10});

  player.client.cast({.skill = ground.game.skill("tumble"), .yaw = 0});
  ground.run(1s);
  EXPECT_NEAR(ground.world().pose(player.id()).position.z, 11.5, 1e-6);
  EXPECT_NEAR(observer.place(player.id()).z, 11.5, 0.01);
}

TEST_F(Actions, AClientFetchesEveryActionWhileItWalksAndEachComesWhole) {
  Playground ground{game("cache_mb = 0")};
  Player& player = ground.join({.x = 10, .z = 10});
  player.lag(60ms);
  player.client.walk({{.x = 30, .z = 10}});
  player.act = [&] {
    for (const anim::Entry& entry : index.actions) player.client.action(entry);
  };
  ground.run(2s);

  for (const auto& [raw_id, name, directions] : wardrobe().actions) {
    const auto fetched = player.client.action(*index.action(raw_id, name));
    ASSERT_NE(fetched.directions, nullptr) << name;
    EXPECT_EQ(*fetched.directions, directions);
  }
  for (const wire::ServerFrame& frame : player.frames) EXPECT_LT(frame.ByteSizeLong(), 17U * 1024);
  EXPECT_GT(knight("dance").size, 3U * 16 * 1024);
  EXPECT_EQ(ground.host.animations().stats().loads, 42U) << "each once, but for the roll";
  EXPECT_THAT(player.heard.corrections, IsEmpty());
  EXPECT_THAT(ground.suspicions, IsEmpty());
}

TEST_F(Actions, TwoClientsThatAskTogetherCauseOneLoadAndOneThatLeavesHoldsNothing) {
  Playground ground{game()};
  Player& ann = ground.join({});
  Player& bob = ground.join({});
  ann.client.action(knight("dance"));
  bob.client.action(knight("dance"));
  ground.tick();
  ground.host.closed(bob.peer);
  ground.run(1s);

  EXPECT_NE(ann.client.action(knight("dance")).directions, nullptr);
  EXPECT_EQ(ground.host.animations().stats().loads, 1U);
  EXPECT_EQ(ground.host.animations().state(knight("dance").hash), anim::LoadState::unused);
}

TEST_F(Actions, AnActionThatADroppedLinkCutShortComesAfterTheSessionResumes) {
  Playground ground{game()};
  Player& player = ground.join({});
  player.client.action(knight("dance"));
  ground.tick();
  ground.drop(player);
  ASSERT_EQ(player.client.action(knight("dance")).directions, nullptr);
  player.client.action(knight("bow"));
  ground.run(2s);

  EXPECT_EQ(player.client.status(), Status::playing);
  EXPECT_NE(player.client.action(knight("dance")).directions, nullptr);
  EXPECT_NE(player.client.action(knight("bow")).directions, nullptr);
}

TEST_F(Actions, AMissingFileIsToldWithoutItsPathAndComesOnceItIsBack) {
  Playground ground{game()};
  Player& player = ground.join({});
  std::filesystem::remove(file_of(archive.path(), knight("bow")));
  player.act = [&] { player.client.action(knight("bow")); };
  ground.run(900ms);

  EXPECT_EQ(player.client.action(knight("bow")).failure, "the shard cannot load it now");
  EXPECT_THAT(ground.host.animations().take_warnings(), ElementsAre(HasSubstr(R"("bow" of "knight": it is missing)")));

  anim::write_archive(wardrobe(), archive.path());
  ground.run(500ms);
  EXPECT_NE(player.client.action(knight("bow")).directions, nullptr);
}

TEST_F(Actions, AnUnknownHashIsAnsweredAndSeventeenAtOnceEndTheSession) {
  Playground ground{game()};
  Player& ann = ground.join({});
  Player& bob = ground.join({});

  const wire::ServerFrame answers = ask(ground, ann, 7, 16);
  ASSERT_EQ(answers.actions_size(), 16);
  EXPECT_EQ(answers.actions(0).failure(), "the game has no such action");
  EXPECT_THAT(ask(ground, bob, knight("bow").hash, 17).goodbye().message(), HasSubstr("more than 16 actions"));
}

TEST_F(Actions, AClientThatShipsOtherAnimationsIsToldAndTheGameDecides) {
  const auto log_in = [&](const std::string& settings, std::optional<std::uint64_t> shipped) -> std::string {
    Playground ground{game(settings)};
    Player& player = ground.log_in({.character = "ann", .animations = shipped});
    ground.run(1s);
    if (player.client.status() != Status::playing) return std::string{player.client.close_reason()};
    return player.client.scene().animations_out_of_date ? "told" : "playing";
  };
  const std::uint64_t current = anim::hash_of(anim::read_index(archive.path()));

  EXPECT_EQ(log_in("", current + 1), "told");
  EXPECT_EQ(log_in("", current), "playing");
  EXPECT_THAT(log_in("refuse_out_of_date = true", current + 1), HasSubstr("out of date"));
  EXPECT_EQ(log_in("refuse_out_of_date = true", current), "playing");
  EXPECT_EQ(log_in("refuse_out_of_date = true", std::nullopt), "playing");
}

TEST_F(Actions, ASimulationGivesTheSameHashWithATinyCacheAsWithALargeOne) {
  const auto play = [&](const std::string& settings, bool fetch) {
    return sim::simulate(game(settings), {.bots = {.count = 8, .seed = 3, .fetch_actions = fetch}, .duration = 20s});
  };
  const sim::Result large = play("", true);
  const sim::Result tiny = play("cache_mb = 0.0001\ndescriptors = 1", true);

  EXPECT_EQ(tiny.hash, large.hash);
  EXPECT_EQ(tiny.hash, play("", false).hash);
  EXPECT_EQ(tiny.violations + large.violations, 0U);
  EXPECT_GT(tiny.bots.casts, 0U);
  EXPECT_GT(tiny.bots.actions_fetched, 200U);
  EXPECT_GT(tiny.animations.evictions, 200U);
  EXPECT_EQ(large.animations.evictions, 0U);
  EXPECT_GT(large.animations.hits, 200U);
}

}  // namespace
}  // namespace fray::testing
