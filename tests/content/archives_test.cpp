// A game that names animation archives.
#include <gmock/gmock.h>

#include <fray/anim/codec.hpp>
#include <fray/content/actions.hpp>
#include <fray/content/patch.hpp>

#include "game_folder.hpp"
#include "support/wardrobe.hpp"

namespace fray::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Key;

class Archives : public Content {
 protected:
  Archives() {
    write("game.toml", settings);
    write("skills.toml", "[tumble]\ndash = 'roll'\n");
    write("archetypes.toml", hero + "skills = ['tumble']\n");
  }

  void remove(const std::string& action) const {
    std::filesystem::remove(file_of(archive, *index.action("knight", action)));
  }
  static const Archetype& hero_of(const Game& game) { return game.rules->archetypes[game.archetype("hero")]; }

  std::string settings = "name = 'a'\n[animation]\narchives = ['anim']\n";
  std::string hero = "[hero]\nplayer = true\nanimation = 'dame'\n";
  std::filesystem::path archive = folder.path() / "anim";
  anim::Index index = anim::write_archive(wardrobe(), archive);
};

TEST_F(Archives, OnlyTheActionsThatContentNamesAreLoadedWithIt) {
  remove("dance");
  const Game game = load();

  EXPECT_THAT(hero_of(game).clips, ElementsAre(Key("roll")));
  EXPECT_EQ(hero_of(game).root_scale, 0.5);
  ASSERT_EQ(game.rules->clips.size(), 1U);
  EXPECT_EQ(game.rules->clips[0], wardrobe().actions[0].directions[0]);
  EXPECT_THAT(game.animations->residents.at(index.action("knight", "roll")->hash).holders,
              ElementsAre("archetype hero"));
  EXPECT_EQ(game.animations->hash, anim::hash_of(index)) << "a client can ship the archive as it is";
  EXPECT_EQ(game.animation_cache.line, 400U * 1024 * 1024);
}

TEST_F(Archives, WhatASkillItMightLearnAScriptOrItsOwnRowNamesIsHeldToo) {
  write("archetypes.toml", hero + "hold = ['dance']\n");
  write("skills.toml", "[tumble]\ndash = 'roll'\n[greet]\naim = 'enemy'\nrange = 5\ndamage = 1\nscript = 'greet'\n");
  write("scripts/greet.lua", "-- It's polite.\nreturn { value = function() return #'bow' end }");

  EXPECT_THAT(hero_of(load()).clips, ElementsAre(Key("bow"), Key("dance"), Key("roll")));
}

TEST_F(Archives, ANamedActionThatCannotBeReadRefusesTheContent) {
  remove("roll");
  EXPECT_TRUE(only_problem("archetypes.toml:3: hero.animation: anim/actions/", R"("roll" of "knight": it is missing)"));
}

TEST_F(Archives, ACheckReadsTheActionsThatLoadingLeavesAlone) {
  EXPECT_NO_THROW(check_actions(load()));

  remove("dance");
  const Game game = load();
  const std::string file = file_of("anim", *index.action("knight", "dance")).string();
  EXPECT_THAT([&] { check_actions(game); },
              ::testing::ThrowsMessage<ContentError>(file + R"(: action "dance" of "knight": it is missing)"));
}

TEST_F(Archives, HandWrittenRowsStandBesideAnArchiveAndMayBeItsVariants) {
  write("game.toml", settings + "kinds = ['pet']\ndecorative = ['pet']\ncache_mb = 0.5\ndescriptors = 9\n");
  write("animations.toml", R"(
    [long_cape]
    raw = "cape"
    shadow = 2
    [owl]
    kind = "pet"
    stand = [0, 1, 0]
    actions.turn = { delays = [100, 150], root = [[250, 0, 0, 0, "180deg"]] })");
  write("archetypes.toml", hero + "parts = ['owl', 'long_cape']\n");
  const Game game = load();
  const anim::Library& library = *game.animations;

  EXPECT_THAT(library.repertoire.parts, ElementsAre(ElementsAre("dame", "owl", "long_cape")));
  EXPECT_EQ(*library.index.descriptor("long_cape"), (anim::Descriptor{"long_cape", "cape", 1, "wings", {}, 2}));
  EXPECT_EQ(library.index.descriptor("owl")->stand, (Vec3{.y = 1}));
  for (const anim::Kind& kind : library.repertoire.kinds) EXPECT_EQ(kind.decorative, kind.key == "pet");
  EXPECT_EQ(game.animation_cache.line, 512U * 1024);
  EXPECT_EQ(game.animation_cache.descriptors, 9U);

  const Clip turn = library.load(*library.index.action("owl", "turn"))->directions.at(0);
  EXPECT_EQ(turn.duration, 250ms);
  EXPECT_NEAR(root_yaw(turn, 125ms), 1.5708, 1e-4);
}

TEST_F(Archives, AnAnimationThatIsNotFoundPointsAtTheArchiveThatIsNotListed) {
  write("game.toml", "name = 'a'\n");
  write("archetypes.toml", hero);
  EXPECT_TRUE(only_problem("archetypes.toml:3: hero.animation: there is no animation",
                           R"(the archive "anim" is not read until game.toml lists it in `animation.archives`)"));
}

TEST_F(Archives, AMistakeAboutAnArchiveIsOneProblem) {
  anim::write_archive({.descriptors = {{"owl", "owl", 1, "pet"}}}, folder.path() / "pets");
  anim::write_archive({.actions = {wardrobe().actions[0]}}, folder.path() / "rolls");
  write("junk/index.fray", "hello");
  const std::string start = "name = 'a'\n[animation]\narchives = ";
  expect_each_alone("game.toml",
                    {
                        {start + "['anin']", "3: animation.archives[1]: anin/index.fray: it is missing"},
                        {start + "['junk']", "3: animation.archives[1]: junk/index.fray: it is not the index"},
                        {start + "'anim'", "3: animation.archives: must be a list"},
                        {start + "['anim', 'anim']", "3: animation.archives[2]: an earlier archive has the animation"},
                        {start + "['anim', 'rolls']", "3: animation.archives[2]: an earlier archive has actions"},
                        {start + "['anim', 'pets']", "3: animation.archives[2]:", "`animation.kinds` does not list"},
                        {settings + "decorative = ['wing']", "4: animation.decorative[1]:", R"(mean "wings")"},
                    });
}

TEST_F(Archives, AMistakeAboutPartsOrActionsIsOneProblem) {
  expect_each_alone("archetypes.toml",
                    {
                        {hero + "parts = ['knight']", "4: hero.parts[1]:", "one part of each kind"},
                        {hero + "parts = ['cap']", "4: hero.parts[1]: there is no animation", R"(mean "cape")"},
                        {hero + "hold = ['danse']", R"(4: hero.hold[1]: "dame" has no action)", R"(mean "dance")"},
                        {"[hero]\nplayer = true\nparts = ['cape']", "3: hero.parts: has no effect without"},
                    });
  write("archetypes.toml", hero);
  expect_each_alone("animations.toml",
                    {
                        {"[dame]\nscale = 2", "1: dame: is in one of the game's archives too"},
                        {"[a]\nkind = 'hare'", "2: a.kind: there is no kind of part"},
                        {"[a.actions.b]\nduration = 5\ndelays = [1, 2]", "1: a.actions.b:", "add up to 3 ms"},
                    });
}

TEST_F(Archives, AChangedClipIsListedAsAPatchForClients) {
  const Game before = load();
  anim::Archive changed = wardrobe();
  changed.actions[1].directions[1].events = {{"nod", 5ms}};
  anim::write_archive(changed, archive);

  const auto clients = breakage(before, load()).clients;
  ASSERT_EQ(clients.size(), 1U);
  EXPECT_THAT(clients[0].message, HasSubstr(R"(knight: has other timing or motion for "bow")"));
}

}  // namespace
}  // namespace fray::testing
