// What a reload may not change, and what it may not cost.
#include "reload/live.hpp"

namespace fray::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

using RefusalsTest = Live;

TEST_F(RefusalsTest, WhatIsBuiltIntoARunningSceneIsNamedAndAsksForARestart) {
  struct Change {
    std::string file;
    std::string piece;
    std::string with;
    std::string named;
  };
  const std::vector<Change> changes{
      {"scenes.toml", "200, 200", "200, 300", "scenes.toml:1: yard.map"},
      {"scenes.toml", "size", "tick = 25\nsize", "yard.tick"},
      {"scenes.toml", "size", "frame = 50\nsize", "yard.frame"},
      {"scenes.toml", "size", "interest = { cap = 9 }\nsize", "yard.interest"},
      {"scenes.toml", "size", "lag = { window = 900 }\nsize", "yard.lag"},
      {"scenes.toml", "size", "path_budget = 900\nsize", "yard.path_budget"},
      {"scenes.toml", "size", "witnesses = { sample = 0.5 }\nsize", "yard.witnesses"},
      {"scenes.toml", "size", "spawns = [{ archetype = 'wolf', at = [9, 9] }]\nsize", "yard.spawns"},
      {"scenes.toml", "size", "regions = { pit = { at = [9, 9], radius = 2 } }\nsize", "yard.regions"},
      {"scenes.toml", "size", "blockers = { door = { at = [9, 9], size = [2, 2, 2] } }\nsize", "yard.blockers"},
      {"scenes.toml", "size", "portals.pit = { at = [9, 9], radius = 2, to = 'cellar' }\nsize", "yard.portals"},
      {"scenes.toml", "size", "max_players = 9\nsize", "yard.max_players"},
      {"scenes.toml", "[cellar]", "[cellar]\ninstanced.exit = 'yard'", "cellar.instanced"},
      {"scenes.toml", "[cellar]", "[attic]", "attic: cannot be added"},
      {"scenes.toml", "[cellar]", "[attic]", "cellar: cannot be removed"},
      {"game.toml", "name", "default_scene = 'cellar'\nname", "default_scene"},
      {"game.toml", "name", "data_version = 2\nname", "data_version"},
      {"animations.toml", "land = 900", "land = 800", "the animations"},
      {"archetypes.toml", ", { offset = [3, 1, 0] }", "", "wagon.seats"},
      {"archetypes.toml", "[wagon]", "[wagon]\nhandling = { footprint = 1 }", "wagon.handling.footprint"},
      {"archetypes.toml", "mind = true", "", "imp.mind"},
      {"properties.toml", "integer", "text", "gold.type"},
      {"properties.toml", "owner", "all", "gold.visible"},
  };
  draft.append("scenes.toml", "[cellar]\nsize = [50, 50]");
  draft.set("archetypes.toml", "imp", "skills = ['jab']\nmind = true");
  draft.set("properties.toml", "gold", "type = 'integer'\nvisible = 'owner'");
  start();

  for (const auto& [file, piece, with, named] : changes) {
    const std::string before = draft.read(file);
    draft.edit(file, piece, with);
    EXPECT_THAT(refusal(), AllOf(HasSubstr(named), HasSubstr("restart"))) << with;
    draft.write(file, before);
  }
  EXPECT_EQ(play->host.game().edition, 0);
  EXPECT_EQ(refusal(), "");
}

TEST_F(RefusalsTest, WherePlayersStartMayChange) {
  start();
  draft.append("scenes.toml", "starts = [{ at = [120, 30] }]");
  reload();
  Player& late = play->connect();
  play->await(late);
  EXPECT_EQ(play->world().pose(late.id()).position, (Vec3{120, 0, 30}));
}

TEST_F(RefusalsTest, OfTwoReloadsThatWerePreparedTogetherOnlyTheFirstIsTaken) {
  start();
  Host::Reload first{play->host.game(), draft.load()};
  Host::Reload second{play->host.game(), draft.load()};
  play->host.reload(first);

  EXPECT_THROW(play->host.reload(second), ContentError);
  EXPECT_THROW(play->host.reload(first), ContentError);
  EXPECT_EQ(play->host.game().edition, 1);
}

TEST_F(RefusalsTest, TagsThatReloadsHaveUsedUpAskForARestart) {
  const auto tag_with = [&](const std::string& word) {
    std::string tags;
    for (int number = 0; number < 200; ++number) tags += "'" + word + std::to_string(number) + "', ";
    draft.set("effects.toml", "marked", "duration = 100\ntags = [" + tags + "]");
  };
  tag_with("old");
  start();
  tag_with("new");
  EXPECT_THAT(refusal(), AllOf(HasSubstr("tags"), HasSubstr("restart")));
}

TEST_F(RefusalsTest, ACatalogTooLargeToSendInPlayAsksForARestart) {
  start();
  std::string rows;
  for (int number = 0; number < 9000; ++number) {
    rows += '[' + std::string(55, 'x') + std::to_string(number) + "]\nduration = 100\n";
  }
  draft.append("effects.toml", rows);
  EXPECT_THAT(refusal(), AllOf(HasSubstr("512 KiB"), HasSubstr("restart")));
}

TEST_F(RefusalsTest, ReloadsLeaveNothingOfEarlierContentBehind) {
  start();
  const auto first_rules = std::weak_ptr{play->game.rules};
  const auto first_catalog = std::weak_ptr{hero->client.scene().catalog};
  const std::uint64_t first_hash = play->host.catalog_hash();
  const std::size_t skills = play->game.rules->skills.size();
  cast("meditate");

  for (int round = 0; round < 10; ++round) {
    draft.set("skills.toml", "fad", "cooldown = " + std::to_string(100 + round) + "\nscript = 'fad'");
    draft.write("scripts/fad.lua", "return { land = function() end }");
    reload();
    play->run(100ms);
    draft.drop("skills.toml", "fad");
    draft.remove("scripts/fad.lua");
    reload();
    play->run(100ms);
  }
  EXPECT_TRUE(first_rules.expired());
  EXPECT_EQ(play->game.rules->skills.size(), skills + 1);
  EXPECT_EQ(play->game.scripts.size(), 1);

  // The channel is the last to need the first catalog.
  play->run(9s);
  EXPECT_THAT(hits_on(hero->id()), ::testing::SizeIs(10));
  EXPECT_TRUE(first_catalog.expired());

  EXPECT_NE(play->host.asset(first_hash), nullptr);
  play->host.step(Time{1h}, Date{1h});
  EXPECT_EQ(play->host.asset(first_hash), nullptr);
}

}  // namespace
}  // namespace fray::testing
