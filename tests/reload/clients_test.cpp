// What clients are told of a reload, and that none is blamed for what it could not know. Live checks the second.
#include "reload/live.hpp"

namespace fray::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::SizeIs;

class ClientsTest : public Live {
 protected:
  /// It comes first by key, so a fresh load gives every other skill another id.
  void add_a_skill() const {
    draft.set("skills.toml", "axe", "aim = 'enemy'\nrange = 50\ncooldown = 100\ndamage = 77");
    draft.edit("archetypes.toml", "\"jab\"", "'axe', 'jab'");
  }
  std::ptrdiff_t catalogs_sent() const {
    return std::ranges::count_if(hero->frames, [](const wire::ServerFrame& frame) { return !frame.catalog().empty(); });
  }
};

TEST_F(ClientsTest, AClientLearnsANewSkillAndNewNumbersWithOneEvent) {
  start();
  hero->next_update = 1h;
  add_a_skill();
  draft.edit("skills.toml", "cooldown = \"5s\"", "cooldown = '9s'");
  reload();
  play->run(500ms);

  EXPECT_TRUE(hero->client.update(play->local()).reloaded);
  EXPECT_FALSE(hero->client.update(play->local()).reloaded);
  EXPECT_EQ(hero->client.skill(play->game.skill("blast"))->cooldown, 9s);
  EXPECT_EQ(catalogs_sent(), 1);

  hero->next_update = {};
  cast("axe", wolf);
  play->run(500ms);
  EXPECT_THAT(hits_on(wolf), ElementsAre(77));
}

TEST_F(ClientsTest, AChangeThatStaysWithTheServerSendsNoCatalog) {
  start();
  draft.edit("skills.toml", "damage = 10\n", "damage = 11\n");
  reload();
  cast("jab", wolf);
  play->run(500ms);

  EXPECT_THAT(hits_on(wolf), ElementsAre(11));
  EXPECT_EQ(catalogs_sent(), 0);
}

TEST_F(ClientsTest, ACastOnItsWayMeansTheSameSkill) {
  start();
  hero->lag(300ms);
  cast("jab", wolf);
  play->run(100ms);
  add_a_skill();
  reload();
  play->run(1s);
  EXPECT_THAT(hits_on(wolf), ElementsAre(10));
}

TEST_F(ClientsTest, ACastOfASkillThatIsGoneIsRefusedWithoutBlame) {
  start();
  hero->lag(300ms);
  cast("blast", wolf);
  draft.drop("skills.toml", "blast");
  draft.edit("archetypes.toml", "\"blast\", ", "");
  reload();
  play->run(1s);

  ASSERT_THAT(hero->heard.verdicts, SizeIs(1));
  EXPECT_EQ(hero->heard.verdicts[0].refusal, Refusal::unknown_skill);
  EXPECT_EQ(hero->client.resource(ResourceId{0}), 100);
}

TEST_F(ClientsTest, CastsTimedByTheOldCooldownAreRefusedWithoutBlame) {
  start();
  hero->lag(400ms);
  hero->act = [&] { cast("jab", wolf); };
  play->run(2s);
  draft.edit("skills.toml", "global_cooldown = 200", "cooldown = '1s'\nglobal_cooldown = 900");
  reload();
  play->run(2s);
  EXPECT_THAT(hero->heard.verdicts,
              ::testing::Contains(::testing::Field(&client::Verdict::refusal, Refusal::cooldown)));

  hero->forget();
  play->run(5s);
  EXPECT_THAT(hits_on(wolf), SizeIs(5));
}

TEST_F(ClientsTest, AHitListByTheOldShapeIsNotBlamed) {
  draft.edit("skills.toml", "radius = 4", "radius = 25");
  start();
  const EntityId far = play->scene().spawn("wolf", {.x = 50, .z = 70});
  play->run(2s);
  hero->lag(300ms);
  cast("cleave");
  draft.edit("skills.toml", "radius = 25", "radius = 4");
  reload();
  play->run(1s);

  EXPECT_THAT(hits_on(wolf), ElementsAre(10));
  EXPECT_THAT(hits_on(far), IsEmpty());
}

TEST_F(ClientsTest, AWalkerSlowsToTheNewSpeedWithoutACorrection) {
  start();
  hero->lag(150ms);
  hero->client.walk({{.x = 190, .z = 50}});
  play->run(1s);
  draft.set("attributes.toml", "speed", "base = 2");
  reload();
  play->run(1s);

  const double before = play->world().pose(hero->id()).position.x;
  play->run(5s);
  EXPECT_NEAR(play->world().pose(hero->id()).position.x - before, 10, 0.5);
  EXPECT_THAT(hero->heard.corrections, IsEmpty());
}

TEST_F(ClientsTest, AJumpFollowsTheNewGravityAndHeight) {
  start();
  draft.append("game.toml", "[jumping]\ngravity = 8");
  draft.edit("archetypes.toml", "[hero]", "[hero]\njump_height = 4");
  reload();
  play->run(200ms);
  ASSERT_TRUE(hero->client.jump());
  play->run(1s);

  // 4 m = 8 m/s² × (1 s)² / 2
  EXPECT_NEAR(hero->client.pose(hero->client.self()).position.y, 4, 0.01);
  play->run(2s);
  EXPECT_THAT(hero->heard.corrections, IsEmpty());
}

TEST_F(ClientsTest, ADriverIsNotBlamedForTheOldHandling) {
  start();
  const EntityId wagon = play->scene().spawn("wagon", {.x = 52, .z = 50});
  play->run(500ms);
  hero->client.board(wagon, 0);
  play->run(500ms);
  hero->lag(200ms);
  hero->client.walk({{.x = 150, .z = 50}});
  draft.edit("archetypes.toml", "[wagon]", "[wagon]\nhandling = { acceleration = 1, turn_rate = '90deg' }");
  reload();
  play->run(1s);

  hero->client.walk({{.x = 52, .z = 150}});
  play->run(4s);
  EXPECT_NEAR(play->world().pose(wagon).position.z, 50 + 3.8 * 3.8 / 2, 1.5);
  EXPECT_THAT(hero->heard.corrections, IsEmpty());
}

TEST_F(ClientsTest, NewPropertiesAndInitialValuesReachThoseWhoMaySeeThem) {
  draft.set("properties.toml", "title", "type = 'text'\nvisible = 'all'\ninitial = 'old'");
  start();
  draft.edit("properties.toml", "old", "new");
  draft.set("properties.toml", "gold", "type = 'integer'\nvisible = 'owner'\ninitial = 5");
  reload();
  play->run(200ms);

  EXPECT_EQ(hero->client.property(seen(wolf), "title").text(), "new");
  EXPECT_EQ(hero->client.property(hero->client.self(), "gold").integer(), 5);
  EXPECT_TRUE(hero->client.property(seen(wolf), "gold").nothing());
}

TEST_F(ClientsTest, AClientWhoseLinkDropsWithTheCatalogGetsItOnResuming) {
  start();
  hero->lag(300ms);
  add_a_skill();
  reload();
  play->run(100ms);
  play->drop(*hero);
  play->run(5s);

  cast("axe", wolf);
  play->run(1s);
  EXPECT_THAT(hits_on(wolf), ElementsAre(77));
}

TEST_F(ClientsTest, ALoginSurvivesAReloadAtAnyStage) {
  start();
  for (int ticks = 0; ticks < 16; ++ticks) {
    Player& late = play->connect();
    late.lag(30ms);
    play->run(ticks * 50ms);
    const std::string key = "skill" + std::to_string(ticks);
    draft.set("skills.toml", key, "cooldown = 100");
    draft.edit("archetypes.toml", "skills = [", "skills = ['" + key + "', ");
    reload();

    play->await(late);
    play->run(200ms);
    EXPECT_NE(late.client.skill(late.client.rules().skills.find(key).value()), nullptr) << ticks;
  }
}

TEST_F(ClientsTest, ADisabledSkillIsRefusedInEverySceneThroughAReloadUntilItIsEnabled) {
  draft.append("scenes.toml", "[cellar]\nsize = [50, 50]");
  start();
  Player& below = play->log_in({.character = "below", .archetype = "hero", .scene = "cellar"});
  play->await(below);

  play->host.set_skill_enabled("shout", false);
  add_a_skill();
  reload();
  EXPECT_THAT(play->host.disabled_skills(), ElementsAre("shout"));
  for (const bool enabled : {false, true}) {
    play->run(200ms);
    for (Player* player : {hero, &below}) {
      player->forget();
      player->client.cast({.skill = play->game.skill("shout")});
      play->run(200ms);
      ASSERT_THAT(player->heard.verdicts, SizeIs(1));
      EXPECT_EQ(player->heard.verdicts[0].refusal, enabled ? std::nullopt : std::optional{Refusal::disabled});
    }
    play->host.set_skill_enabled("shout", true);
  }
  EXPECT_THROW(play->host.set_skill_enabled("shuot", false), std::invalid_argument);
}

}  // namespace
}  // namespace fray::testing
